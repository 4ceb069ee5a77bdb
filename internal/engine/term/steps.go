package term

// The transitions of whole terms, when nothing is around them. This is the hot path of a model
// that is one agent, so it builds no form and no offers, and takes each prefix as it comes to it.
// Most lead to a call, and looking its closure up misses the processor's cache twice. So the
// calls are put off until the end, when those misses can overlap.

import (
	"ccscheck/internal/base/intern"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A Step is a transition to a canonical term.
type Step struct {
	Label lts.Label
	To    Term
}

// An Unlabelled is a step, by its place in the list, whose visible action has no label yet.
type Unlabelled struct {
	At     int
	Action Action
}

// A Stepper gives the transitions of terms, in the order of [Store.Moves] but perhaps with more repeats.
// It belongs to the goroutine of its store.
type Stepper struct {
	// List holds the steps of the last terms, and Ends has its length after those of each.
	List       []Step
	Ends       []int
	Unlabelled []Unlabelled
	// Networks lists the places of the steps whose targets are compositions.
	Networks []int

	store *Store
	label func(Action) lts.Label
	codes map[uint32]stepCode // by point
	last  struct {
		point uint32
		code  stepCode
	}

	filter *Filter       // around the present term
	marked Term          // likewise, or 0
	seen   map[Term]bool // its parts so far
	calls  intern.Queries[value.Value]
	late   []lateCall // by query
	sites  []*program.Call
}

// A lateCall is the target of a step. Its site indexes those of the stepper, and its filter is 0 or one more than a number.
type lateCall struct{ step, site, filter uint32 }

// Stepper gives a stepper that takes labels from a function. That gives tau for a visible action that has none yet.
func (s *Store) Stepper(label func(Action) lts.Label) *Stepper {
	return &Stepper{store: s, label: label, codes: map[uint32]stepCode{}}
}

// Step finds the transitions of some terms. If they meet several faults, the error is any of them.
func (x *Stepper) Step(terms []Term) (err error) {
	s := x.store
	defer s.machine.Catch(s.begin(), &err)
	x.List, x.Ends, x.Unlabelled, x.Networks = x.List[:0], x.Ends[:0], x.Unlabelled[:0], x.Networks[:0]
	x.calls.Reset()
	x.late = x.late[:0]
	for _, t := range terms {
		s.inlines = mostInlines
		x.filter, t = s.Unfilter(t)
		x.marked, t = s.bare(t)
		x.seen = nil
		x.addTerm(t)
		x.Ends = append(x.Ends, len(x.List))
	}
	x.finishCalls()
	return nil
}

func (x *Stepper) addTerm(t Term) {
	s := x.store
	if s.Kind(t) == Sequential {
		point := s.points[s.number(t)]
		env := s.machine.PushEnv(point.Slots())
		point.Restore(env, s.words(t))
		x.codeAt(point)(env)
		s.machine.PopEnv(env)
		return
	}
	for _, m := range s.moves(t) {
		action, messages := x.outside(m.Action, m.origin())
		for _, message := range messages {
			x.addStep(action.Receiving(message))
			x.reach(len(x.List)-1, x.filter, s.target(m, message))
		}
	}
}

// addPart adds the steps of a term that is one alternative, unless it has been one before.
func (x *Stepper) addPart(t Term) {
	canonical := x.store.Canonical(t)
	if x.seen[canonical] {
		return
	}
	if x.seen == nil {
		x.seen = map[Term]bool{}
	}
	x.seen[canonical] = true
	x.addTerm(t)
}

var noMessage = []Message{0}

// outside gives an action as the filter leaves it, and the messages that it can be taken with.
func (x *Stepper) outside(a Action, p prefix) (Action, []Message) {
	if a.Direction == program.Silent {
		return Action{}, noMessage
	}
	fate, name := x.store.Apply(x.filter, a.Name)
	if fate == Blocked {
		return a, nil
	}
	messages := noMessage
	if a.Direction == program.Input && a.Arity > 0 {
		messages = x.store.appendMessages(nil, a, p)
	}
	if fate == Hidden {
		return Action{}, messages
	}
	a.Name = name
	return a, messages
}

// addStep adds a step that has no target yet. It gives false if it has no label either.
func (x *Stepper) addStep(a Action) bool {
	label := lts.Tau
	if a.Direction != program.Silent {
		label = x.label(a)
	}
	x.List = append(x.List, Step{Label: label})
	if label == lts.Tau && a.Direction != program.Silent {
		x.Unlabelled = append(x.Unlabelled, Unlabelled{len(x.List) - 1, a})
		return false
	}
	return true
}

func (x *Stepper) reach(step int, filter *Filter, target Term) {
	s := x.store
	x.List[step].To = s.Canonical(s.boundedFiltered(filter, s.carry(x.marked, target)))
	if s.IsNetwork(x.List[step].To) {
		x.Networks = append(x.Networks, step)
	}
}

func (x *Stepper) finishCalls() {
	s := x.store
	s.machine.Work(len(x.late))
	found := s.records.FindAll(&x.calls)
	if s.observed != nil {
		x.finishEntries(found)
		return
	}
	for i, call := range x.late {
		closure := Term(found[i].Ref)
		if closure != 0 && Term(found[i].Note>>32) == closure && call.filter == 0 {
			x.List[call.step].To = closure
			continue
		}
		if closure == 0 {
			closure = x.newCall(x.sites[call.site], i)
		}
		x.reach(int(call.step), x.filterOf(call), s.shownAs(closure))
	}
}

func (x *Stepper) filterOf(call lateCall) *Filter {
	if call.filter == 0 {
		return nil
	}
	return x.store.filterNumbered(call.filter - 1)
}

// finishEntries is finishCalls in a store that observes. The note of an entry is its target, above the count of that one's components.
func (x *Stepper) finishEntries(found []intern.Answer) {
	s := x.store
	x.marked = 0 // a call leaves no marks to carry on
	for i, call := range x.late {
		note := found[i].Note
		if found[i].Ref == 0 {
			note = s.records.Note(x.newEntry(x.sites[call.site], i))
		}
		if target := Term(note >> 32); uint32(note) == 1 && call.filter == 0 {
			x.List[call.step].To = target
		} else {
			x.reach(int(call.step), x.filterOf(call), target)
		}
	}
}

func (x *Stepper) newEntry(call *program.Call, query int) intern.Ref {
	s, tag := x.store, tagOf(entry, call.Agent.Start.Number)
	hash, args := x.calls.At(query)
	if known := s.records.Find(hash, tag, args); known != 0 {
		return known
	}
	s.inlines = mostInlines
	callee := s.machine.PushEnv(call.Agent.Body.Slots)
	copy(callee, args)
	target := s.Canonical(s.resolveCall(call, callee))
	s.machine.PopEnv(callee)
	return s.records.Publish(hash, s.pen.Write(tag, noteOf(target, uint32(s.Count(target))), args))
}

func (x *Stepper) newCall(call *program.Call, query int) Term {
	s := x.store
	hash, args := x.calls.At(query)
	// An earlier query may have made it.
	if closure := s.records.Find(hash, tagOf(Sequential, call.Agent.Start.Number), args); closure != 0 {
		return Term(closure)
	}
	s.inlines = mostInlines
	callee := s.machine.PushEnv(call.Agent.Body.Slots)
	copy(callee, args)
	closure := s.newCall(call, callee, hash)
	s.machine.PopEnv(callee)
	return closure
}
