package interference_test

// The slow twins: every interleaving of a program, the order closed by brute force, and a reader of printed terms.

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"ccscheck/internal/front/svl"
)

type state map[svl.Cell]int64

// A run is what remains of a statement. Nil has ended.
type run struct {
	stmt    *svl.Stmt
	started bool
	parts   []*run
}

func (r *run) String() string {
	if r == nil {
		return "."
	}
	return fmt.Sprintf("%p%v%v", r.stmt, r.started, r.parts)
}

func (r *run) holds(s *svl.Stmt) (found bool) {
	if r != nil && !r.started {
		r.stmt.Walk(func(inner *svl.Stmt) { found = found || inner == s })
		return found
	}
	return r != nil && (r.stmt == s || slices.ContainsFunc(r.parts, func(part *run) bool { return part.holds(s) }))
}

// A move has no state if the program stops.
type move struct {
	rest  *run
	state state
}

// moves gives each next step of r, which is a part of whole. A step is an assignment or a test.
// An atomic is no more than a block, which can only add runs.
func moves(p *svl.Program, whole, r *run, s state) (all []move) {
	eval := func(e *svl.Expr) (int64, bool) {
		value, err := e.Eval(func(c svl.Cell) (int64, error) { return s[c], nil })
		return value, err == nil
	}
	if r.started {
		for i, part := range r.parts {
			for _, m := range moves(p, whole, part, s) {
				parts := slices.Clone(r.parts)
				if parts[i] = m.rest; m.rest == nil {
					parts = slices.Delete(parts, i, i+1)
				}
				rest := &run{r.stmt, true, parts}
				if len(parts) == 0 {
					rest = map[bool]*run{true: {stmt: r.stmt}}[r.stmt.Kind == svl.While]
				}
				all = append(all, move{rest, m.state})
			}
			if r.stmt.Kind != svl.Par {
				break
			}
		}
		return all
	}
	if slices.ContainsFunc(p.Delays, func(d svl.Delay) bool { return d.After == r.stmt && whole.holds(d.Before) }) {
		return nil
	}
	body, value, ok := r.stmt.Body, int64(1), true
	if r.stmt.Expr != nil {
		value, ok = eval(r.stmt.Expr)
	}
	switch kind := r.stmt.Kind; {
	case !ok || kind == svl.Assert && value == 0:
		return []move{{}}
	case kind == svl.Declare:
		s = maps.Clone(s)
		for i, c := range r.stmt.Target.Variable.Cells() {
			s[c] = c.Variable.Initial[i]
		}
	case kind == svl.Assign:
		var target svl.Cell
		_, err := r.stmt.Target.Eval(func(c svl.Cell) (int64, error) { target = c; return s[c], nil })
		v := r.stmt.Target.Variable
		if v.Wraps {
			value = v.Values.Wrap(value)
		}
		if err != nil || v.Values != nil && !v.Values.Has(value) {
			return []move{{}}
		}
		s = maps.Clone(s)
		s[target] = value
	case kind == svl.If && value != 0:
		body = body[:1]
	case kind == svl.If || kind == svl.While && value == 0:
		body = body[1:]
	}
	if len(body) == 0 {
		return []move{{nil, s}}
	}
	rest := &run{stmt: r.stmt, started: true}
	for _, part := range body {
		rest.parts = append(rest.parts, &run{stmt: part})
	}
	return []move{{rest, s}}
}

func sharedCells(p *svl.Program) (cells []svl.Cell) {
	for _, v := range p.Variables {
		cells = append(cells, v.Cells()...)
	}
	return cells
}

func (s state) text(p *svl.Program) string {
	var values []int64
	for _, c := range sharedCells(p) {
		values = append(values, s[c])
	}
	return fmt.Sprint(values)
}

// outcomes lists the final states of all runs, with "stops", "diverges" and "deadlocks" for those that have none.
func outcomes(p *svl.Program, start state) []string {
	cells := sharedCells(p)
	p.Main.Walk(func(s *svl.Stmt) {
		if s.Kind == svl.Declare {
			cells = append(cells, s.Target.Variable.Cells()...)
		}
	})
	found, open := map[string]bool{}, map[string]bool{}
	var visit func(m move)
	visit = func(m move) {
		if m.state == nil {
			found["stops"] = true
			return
		} else if m.rest == nil {
			found[m.state.text(p)] = true
			return
		}
		key := m.rest.String()
		for _, c := range cells {
			key += " " + strconv.FormatInt(m.state[c], 10)
		}
		if isOpen, seen := open[key]; seen {
			if isOpen {
				found["diverges"] = true
			}
			return
		}
		open[key] = true
		next := moves(p, m.rest, m.rest, m.state)
		if len(next) == 0 {
			found["deadlocks"] = true
		}
		for _, n := range next {
			visit(n)
		}
		open[key] = false
	}
	visit(move{&run{stmt: p.Main}, start})
	return slices.Sorted(maps.Keys(found))
}

func declared(p *svl.Program) state {
	s := state{}
	for _, v := range p.Variables {
		for i, c := range v.Cells() {
			s[c] = v.Initial[i]
		}
	}
	return s
}

func allStates(p *svl.Program) []state {
	states := []state{{}}
	for _, c := range sharedCells(p) {
		var longer []state
		for _, s := range states {
			for value := c.Variable.Values.Low; value <= c.Variable.Values.High; value++ {
				longer = append(longer, maps.Clone(s))
				longer[len(longer)-1][c] = value
			}
		}
		states = longer
	}
	return states
}

var token = regexp.MustCompile(`\w+(\[-?\d+\])?|[<>=!]=|&&|\|\||\S`)

var levels = []map[string]svl.Op{
	{"||": svl.Or}, {"&&": svl.And},
	{"==": svl.Equal, "!=": svl.Unequal, "<": svl.Less, "<=": svl.AtMost, ">": svl.Greater, ">=": svl.AtLeast},
	{"+": svl.Add, "-": svl.Subtract}, {"*": svl.Multiply, "/": svl.Divide, "%": svl.Remainder},
}

type formula func(values map[string]int64) int64

// readTerm turns a printed term into a function.
func readTerm(t *testing.T, text string) formula {
	tokens := append(token.FindAllString(text, -1), "")
	next := func(wanted ...string) string {
		got := tokens[0]
		if tokens = tokens[1:]; len(wanted) > 0 && got != wanted[0] {
			t.Fatalf("%s: found %q, wanted %q", text, got, wanted[0])
		}
		return got
	}
	join := func(op svl.Op, a, b formula) formula {
		return func(values map[string]int64) int64 {
			left, right := a(values), int64(0)
			if (op != svl.And || left != 0) && (op != svl.Or || left == 0) {
				right = b(values)
			}
			value, err := op.Apply(left, right)
			if err != nil {
				t.Fatalf("%s at %v: %v", text, values, err)
			}
			return value
		}
	}
	var read func(level int) formula
	read = func(level int) formula {
		if level < len(levels) {
			f := read(level + 1)
			for levels[level][tokens[0]] != 0 {
				op := levels[level][next()]
				f = join(op, f, read(level+1))
			}
			return f
		}
		until := func(end string) formula { f := read(0); next(end); return f }
		switch word := next(); word {
		case "(":
			return until(")")
		case "-":
			return join(svl.Subtract, func(map[string]int64) int64 { return 0 }, read(level))
		case "min", "max":
			next("(")
			return join(map[string]svl.Op{"min": svl.Min, "max": svl.Max}[word], until(","), until(")"))
		case "if":
			test, yes, no := until("then"), until("else"), read(0)
			return func(values map[string]int64) int64 {
				if test(values) != 0 {
					return yes(values)
				}
				return no(values)
			}
		default:
			return func(values map[string]int64) int64 {
				value, err := strconv.ParseInt(word, 10, 64)
				if named, ok := values[word]; ok {
					return named
				} else if err != nil {
					t.Fatalf("%s: unknown name %s", text, word)
				}
				return value
			}
		}
	}
	f := read(0)
	next("")
	return f
}
