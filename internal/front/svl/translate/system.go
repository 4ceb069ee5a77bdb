package translate

// A system is one agent: the routines of a program, beside its variables.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/front/svl"
)

// A purpose is what a system is for. It is also the name of the first such agent.
type purpose string

const (
	// behaviour has each signal as an action.
	behaviour purpose = "Main"
	// safety has only the signals that claims speak of, and a thread that gives one stays there.
	safety purpose = "Safety"
	// termination is behaviour, with an action for the end of each thread.
	termination purpose = "Termination"
	// outcome is the safety of a program that tests its final state.
	outcome purpose = "Outcome"
	// refinement is a fragment in a context, without signals.
	refinement purpose = "Fragment"
)

type system struct {
	*translator
	name    string
	purpose purpose
	program *svl.Program
	probed  map[string]bool
	// build adds the routines.
	build func()

	// code holds the statements that it runs, as they were written.
	code     []*svl.Stmt
	routines []*routine
	accesses []heldAccess
	// overlaps is the most writes that a context may have under way to one variable.
	overlaps int
	// locks says that some code excludes other threads, and guardsSignals that some may, so that signals have to wait.
	locks, guardsSignals bool
	// overflows lists the places where a thread is stopped by one.
	overflows []*place
	// variables lists those that are shared, with the locals that the branches of a par share. keys names them.
	variables []*svl.Variable
	keys      map[*svl.Variable]string
	// delayed has the pairs of sync channels on which a statement waits, and delaying those on which it tells of its end.
	delayed, delaying map[*svl.Stmt][]int64
	delays            []int64
	syncs             int64
}

type heldAccess struct {
	*node
	index *svl.Expr
	held  bool
}

// toRow turns an access to a cell into one to the row of its variable, which is how Memory in memory.ccs has it.
func (s *system) toRow(a heldAccess) {
	a.indices = []*svl.Expr{text(quoted(s.keys[a.accessed])), text(strconv.FormatBool(a.held))}
	a.array, a.place = a.accessed, placeInRow(a.accessed, a.index)
}

func placeInRow(of *svl.Variable, index *svl.Expr) *svl.Expr {
	if of.Indices == nil {
		return number(0)
	}
	return offset(svl.Subtract, index, number(of.Indices.Low))
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quoted(text string) string { return `"` + escapes.Replace(text) + `"` }

func (s *system) showsSignals() bool {
	return s.purpose == behaviour || s.purpose == termination
}

// newSync gives the first of two new channels.
func (s *system) newSync() int64 {
	s.syncs += 2
	return s.syncs - 1
}

func (s *system) isShared(v *svl.Variable) bool { return s.keys[v] != "" }

func (s *system) share(v *svl.Variable) {
	if s.isShared(v) {
		return
	}
	s.keys[v] = v.Text
	if !v.Shared && slices.ContainsFunc(s.variables, func(other *svl.Variable) bool { return other.Text == v.Text }) {
		s.keys[v] += "#" + strconv.Itoa(len(s.variables))
	}
	s.variables = append(s.variables, v)
}

func (s *system) key(v *svl.Variable, index *svl.Expr) *svl.Expr {
	if v.Indices == nil {
		return text(quoted(s.keys[v]))
	}
	return list(text(quoted(s.keys[v])), index)
}

// shareAcrossBranches shares each local that is used in another branch of a par than it is declared in.
func (s *system) shareAcrossBranches(code, branch *svl.Stmt, homes map[*svl.Variable]*svl.Stmt) {
	if code.Kind == svl.Declare {
		homes[code.Target.Variable] = branch
	}
	for _, e := range []*svl.Expr{code.Target, code.Expr} {
		if e != nil {
			e.Walk(func(e *svl.Expr) {
				if home, local := homes[e.Variable]; local && home != branch {
					s.share(e.Variable)
				}
			})
		}
	}
	for _, part := range code.Body {
		if code.Kind == svl.Par {
			branch = part
		}
		s.shareAcrossBranches(part, branch, homes)
	}
}

func hasAtomic(code *svl.Stmt) bool {
	return code.Kind == svl.Atomic || slices.ContainsFunc(code.Body, hasAtomic)
}

// whole adds the threads, or the program. Ending is what follows a program.
func (s *system) whole(ending *svl.Stmt) {
	p := s.program
	threads := p.Threads
	if p.Main != nil {
		threads = []*svl.Thread{{Name: svl.Name{Pos: p.Main.Pos}, Body: p.Main}}
	}
	s.guardsSignals = len(p.Overseers) > 0 || slices.ContainsFunc(threads, func(t *svl.Thread) bool { return hasAtomic(t.Body) })
	for _, d := range p.Delays {
		k := s.newSync()
		s.delays, s.delaying[d.Before], s.delayed[d.After] = append(s.delays, k), append(s.delaying[d.Before], k), append(s.delayed[d.After], k)
	}
	for _, t := range threads {
		var b *builder
		if p.Main != nil {
			s.shareAcrossBranches(p.Main, nil, map[*svl.Variable]*svl.Stmt{})
			b = s.newBuilder("program", nil, t.Pos)
		} else if len(t.Instances) > 0 {
			b = s.newBuilder(t.Text, t, t.Pos)
		} else {
			continue
		}
		s.code = append(s.code, t.Body)
		if b.stmt(t.Body); ending != nil {
			b.stmt(ending)
		}
		if b.pos = t.Pos; s.purpose == termination {
			b.act("ended!", b.identity...)
		}
		b.halt("ended")
	}
}

// write writes the system's agent, and those of its routines.
func (s *system) write() {
	for _, v := range s.program.Variables {
		s.share(v)
	}
	for _, o := range s.program.Overseers {
		s.code = append(s.code, o.Body)
	}
	s.build()
	for _, a := range s.accesses {
		if s.locks {
			s.toRow(a)
		}
	}
	var starts []string
	for _, r := range s.routines {
		if s.err == nil {
			s.err = r.finish(s.poll)
		}
		if s.err != nil {
			return
		}
		start := s.writeRoutine(r)
		if r.thread == nil {
			starts = append(starts, start)
			continue
		}
		for _, i := range r.thread.Instances {
			starts = append(starts, start+strings.TrimPrefix(i.String(), r.thread.Text))
		}
	}
	parts := slices.Concat(starts, s.memory(len(starts)+s.overlaps))
	for _, k := range s.delays {
		parts = append(parts, fmt.Sprintf("Delay(%d, %d)", k, k+1))
	}
	if len(parts) == 0 {
		parts = []string{"0"}
	}
	s.out.Put(s.top, s.name, " = (\n    ", strings.Join(parts, "\n  | "), "\n) \\ Inner#;\n")
}

// memory gives the processes of the variables. At most the given number of writes are under way at once.
func (s *system) memory(most int) (parts []string) {
	var variables, writers, rows []string
	for _, v := range s.variables {
		dirty := "{}"
		if v.Dirty {
			dirty = v.Values.String()
		}
		var row []string
		for i, c := range v.Cells() {
			s.spend(v.Pos)
			key, value := s.expr(s.key(v, number(c.Index))), itoa(v.Initial[i])
			row = append(row, value)
			if v.Dirty {
				parts = append(parts, fmt.Sprintf("Dirty(%s, %s, %d, 0, %s)", key, dirty, most, value))
			} else {
				parts = append(parts, fmt.Sprintf("Cell(%s, %s)", key, value))
			}
		}
		variables = append(variables, "["+quoted(s.keys[v])+", "+dirty+"]")
		writers = append(writers, "bag{}")
		rows = append(rows, "["+strings.Join(row, ", ")+"]")
	}
	if !s.locks {
		return parts
	}
	return []string{fmt.Sprintf("Memory(%q, [%s], %d, false, [%s], [%s], %s)",
		s.name, strings.Join(variables, ", "), most, strings.Join(writers, ", "), strings.Join(rows, ", "), s.posters())}
}
