// Package translate turns a program of threads into a model in CCS, and tells that model's steps and states in the program's terms.
//
// A thread and a shared variable are each a process, and a read or a write is one handshake between them.
// Local work is the evaluation of data, and so takes no step.
package translate

import (
	"cmp"
	"context"
	_ "embed"
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

//go:embed memory.ccs
var memoryText string

// A translation may have maxNodes nodes, and maxText bytes. That is within what a model may have.
const maxNodes, maxText = 400_000, 2 << 20

type translator struct {
	result *model
	out    *diag.Translation
	top    diag.Pos
	poll   *limit.Poller
	nodes  int
	err    error

	systems  []*system
	counts   map[purpose]int
	prefixes map[string]bool
	// names has each variable's name in CCS, and order the place of each local among all.
	names map[*svl.Variable]string
	taken map[string]int
	order map[*svl.Variable]int
	// readFrom has the variable that each temporary holds a value of.
	readFrom map[*svl.Variable]string
	postings []posting
	// row and rowPlace name, in any read of a whole row, that row and the place that is wanted.
	row, rowPlace *svl.Variable
	// memoryCall and allCells name, in any test of a state, a process that holds variables and the values of them all.
	memoryCall, allCells *svl.Variable
	// madeUp lists the names that a formula can see, and that the user did not write.
	madeUp []string
}

// translateFile translates a file. The agent Main is its program, with the constants as they are declared or given.
func translateFile(ctx context.Context, f *svl.File) (*model, error) {
	t := &translator{
		result: &model{claims: f.Claims, places: map[string]*place{}, systems: map[string]*system{}, fairer: map[*svl.Claim]*diag.Source{}},
		out:    new(diag.Translation), top: diag.Pos{Source: f.Source}, poll: limit.NewPoller(ctx),
		counts: map[purpose]int{}, prefixes: map[string]bool{}, names: map[*svl.Variable]string{},
		taken: map[string]int{"min": 1, "max": 1, "update": 1}, order: map[*svl.Variable]int{}, readFrom: map[*svl.Variable]string{},
		madeUp: []string{"Inner#"},
	}
	t.row, t.rowPlace = &svl.Variable{Name: svl.Name{Text: "row"}}, &svl.Variable{Name: svl.Name{Text: "place"}}
	t.memoryCall, t.allCells = &svl.Variable{Name: svl.Name{Text: "memory"}}, &svl.Variable{Name: svl.Name{Text: "cells"}}
	t.declarations(f.Program)
	t.systemOf(f.Program, behaviour)
	subjects := make([][]*system, len(f.Claims))
	for i, c := range f.Claims {
		subjects[i] = t.subjectsOf(c)
	}
	// The claims stand first, but some depend on what their systems turn out to have.
	agents := t.writeSystems()
	for i := 0; i < len(f.Claims) && t.err == nil; i++ {
		t.claim(f.Claims[i], subjects[i], f.Program)
		if t.out.Len()+agents.Len() > maxText {
			t.tooLarge(f.Claims[i].Pos)
		}
	}
	t.out.Append(agents)
	if t.err != nil {
		return nil, t.err
	}
	t.writePostings()
	t.out.Put(t.top, "\n", memoryText)
	source := t.out.Source(f.Source.Name)
	source.Reword = func(string) string {
		return "a loop here goes round for ever, or many thousands of times, without a read, a write or a signal"
	}
	source.MadeUp = t.madeUp
	t.result.source = source
	return t.result, nil
}

// writeSystems gives the agents of all the systems, apart from the text so far.
func (t *translator) writeSystems() *diag.Translation {
	before, agents := t.out, new(diag.Translation)
	t.out = agents
	for _, s := range t.systems {
		if t.err == nil {
			s.write()
		}
	}
	t.out = before
	return agents
}

// declarations writes the names that a formula may use.
func (t *translator) declarations(p *svl.Program) {
	for _, c := range p.Constants {
		t.taken[c.Text]++
		t.out.Put(c.Pos, "const ", c.Text, " = ", t.expr(number(c.Value)), ";\n")
	}
	var symbols []*svl.Expr
	for _, thread := range p.Threads {
		t.taken[thread.Text]++
		symbols = append(symbols, text(thread.Text))
	}
	if symbols != nil {
		name := t.fresh("Threads")
		t.madeUp = append(t.madeUp, name)
		t.out.Put(p.Threads[0].Pos, "enum ", name, " = {", t.exprs(symbols), "};\n")
	}
}

func (t *translator) fail(pos diag.Pos, message string) {
	if t.err == nil {
		t.err = diag.Errorf(pos, "%s", message)
	}
}

func (t *translator) tooLarge(pos diag.Pos) {
	t.fail(pos, "the translation, with a copy of the program for each setting of a claim, is past the limit of 2 MiB")
}

// spend counts a piece of the translation.
func (t *translator) spend(pos diag.Pos) {
	if t.nodes++; t.nodes > maxNodes {
		t.tooLarge(pos)
	} else if t.err == nil {
		t.err = t.poll.Spend(16)
	}
}

// affords counts a piece of a formula, and reports whether the translation is still within its limit.
func (t *translator) affords(piece string, pos diag.Pos) bool {
	t.nodes += len(piece) / 8
	if t.nodes > maxNodes {
		t.tooLarge(pos)
	}
	return t.err == nil
}

// fresh gives a name of data that nothing else has.
func (t *translator) fresh(wanted string) string {
	name := wanted
	for t.taken[name] > 0 {
		t.taken[wanted]++
		name = wanted + "_" + strconv.Itoa(t.taken[wanted])
	}
	t.taken[name]++
	return name
}

func (t *translator) note(v *svl.Variable) {
	if t.order[v] == 0 {
		t.order[v] = len(t.order) + 1
	}
}

func (t *translator) nameOf(v *svl.Variable) string {
	if t.names[v] == "" {
		t.names[v] = t.fresh(v.Text)
	}
	return t.names[v]
}

// temporary makes a local that holds what was read from the named variable or, with no name, anything else.
func (t *translator) temporary(from string, values *svl.Range) *svl.Variable {
	v := &svl.Variable{Name: svl.Name{Text: cmp.Or(from, "t")}, Values: values}
	t.note(v)
	t.readFrom[v] = from
	return v
}

func (t *translator) newSystem(p *svl.Program, purpose purpose) *system {
	s := &system{
		translator: t, name: string(purpose), purpose: purpose, program: p, probed: map[string]bool{},
		keys: map[*svl.Variable]string{}, delayed: map[*svl.Stmt][]int64{}, delaying: map[*svl.Stmt][]int64{},
	}
	if t.counts[purpose]++; t.counts[purpose] > 1 {
		s.name += strconv.Itoa(t.counts[purpose])
	}
	s.build = func() { s.whole(nil) }
	t.systems, t.result.systems[s.name] = append(t.systems, s), s
	return s
}

// systemOf gives the one system of a program for a purpose, so that its claims share a state space.
func (t *translator) systemOf(p *svl.Program, purpose purpose) *system {
	for _, s := range t.systems {
		if s.program == p && s.purpose == purpose {
			return s
		}
	}
	return t.newSystem(p, purpose)
}
