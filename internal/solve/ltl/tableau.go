package ltl

// The automaton of a formula, built as far as a system leads it. It is the tableau of Couvreur ("On-the-fly
// verification of linear temporal logic", 1999), with acceptance on the moves. A state is a set of obligations.
// For one letter, which is the atoms of a state and of a step, they unfold by
//
//	a until b   = b or (a and next (a until b)), where the second choice makes a promise
//	a release b = b and (a or next (a release b))
//
// into options: what must hold next, and what was promised. An option is dropped if another asks for no more and
// promises no more (Gastin and Oddoux, "Fast LTL to Büchi automata translation", 2001). A run is accepted if
// no promise is made at all its moments from some one on. The states can be exponential in the formula.

import (
	"errors"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
)

// MaxStates bounds the states of an automaton, and the moves of one of them for one letter.
const MaxStates = 100_000

// ErrTooLarge says that a formula's automaton passes [MaxStates].
var ErrTooLarge = errors.New("the formula's automaton grows past the limit of 100,000 states")

// done is the state without obligations, which accepts whatever follows.
const done = 0

type tableau struct {
	*terms
	poll             *limit.Poller
	states, promises *numbered[node]
	initial          uint32
}

// A letter is the atoms that hold at one moment.
type letter struct{ state, step []int32 }

type option struct{ next, promised []node }

// A move is an option, by the numbers of its sets.
type move struct{ to, promised uint32 }

// newTableau gives the automaton of the runs that break f.
func newTableau(poll *limit.Poller, f *Formula) *tableau {
	t := &tableau{terms: newTerms(), poll: poll, states: newNumbered[node](), promises: newNumbered[node]()}
	t.initial = t.states.number(t.conjuncts(t.normal(f, true)))
	return t
}

// appendMoves adds the moves of a state for a letter.
func (t *tableau) appendMoves(moves []move, state uint32, l letter) ([]move, error) {
	options, err := t.ofAll(t.states.sets[state], l)
	if err != nil {
		return moves, err
	}
	for _, o := range options {
		moves = append(moves, move{t.states.number(t.essential(o.next)), t.promises.number(o.promised)})
	}
	if len(t.states.sets) > MaxStates {
		return moves, ErrTooLarge
	}
	return moves, nil
}

// essential drops the obligations that a release among them unfolds anyway. So "always eventually a" has one state.
func (t *tableau) essential(obligations []node) []node {
	var implied []node
	for _, n := range obligations {
		if x := t.all[n]; x.op == release {
			implied = append(implied, t.conjuncts(x.parts[1])...)
		}
	}
	slices.Sort(implied)
	return slices.DeleteFunc(slices.Clone(obligations), func(n node) bool { return has(implied, n) })
}

// free is the one option that asks for nothing.
var free = []option{{}}

func (t *tableau) options(n node, l letter) ([]option, error) {
	if err := t.poll.Spend(1); err != nil {
		return nil, err
	}
	x := t.all[n]
	switch x.op {
	case And:
		return t.ofAll(x.parts, l)
	case Or:
		return t.ofAny(x.parts, l)
	case Next:
		return []option{{next: t.conjuncts(x.parts[0])}}, nil
	case Until, release:
		return t.unfold(n, l)
	}
	atoms := l.state
	if x.op == Step {
		atoms = l.step
	}
	if has(atoms, x.atom) == x.negated {
		return nil, nil
	}
	return free, nil
}

func (t *tableau) unfold(n node, l letter) ([]option, error) {
	x, self := t.all[n], []node{n}
	a, err := t.options(x.parts[0], l)
	if err != nil {
		return nil, err
	}
	b, err := t.options(x.parts[1], l)
	if err != nil {
		return nil, err
	}
	if x.op == release {
		return t.both(b, append(slices.Clip(a), option{next: self}))
	}
	later, err := t.both(a, []option{{next: self, promised: self}})
	if err != nil {
		return nil, err
	}
	return t.least(slices.Concat(b, later))
}

func (t *tableau) ofAll(parts []node, l letter) ([]option, error) {
	all := free
	for i := 0; i < len(parts) && len(all) > 0; i++ {
		options, err := t.options(parts[i], l)
		if err != nil {
			return nil, err
		}
		if all, err = t.both(all, options); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (t *tableau) ofAny(parts []node, l letter) (all []option, err error) {
	for _, part := range parts {
		options, err := t.options(part, l)
		if err != nil {
			return nil, err
		}
		if all = append(all, options...); len(all) > MaxStates {
			return nil, ErrTooLarge
		}
	}
	return t.least(all)
}

// both gives each way to take one option of a and one of b.
func (t *tableau) both(a, b []option) ([]option, error) {
	if int64(len(a))*int64(len(b)) > MaxStates {
		return nil, ErrTooLarge
	}
	all := make([]option, 0, len(a)*len(b))
	for _, x := range a {
		for _, y := range b {
			o := option{union(x.next, y.next), union(x.promised, y.promised)}
			if err := t.poll.Spend(len(o.next)); err != nil {
				return nil, err
			}
			all = append(all, o)
		}
	}
	return t.least(all)
}

// mostCompared bounds the options that each one is compared with, which would otherwise take quadratic time.
const mostCompared = 64

// least drops, in place, the options that a smaller one makes needless.
func (t *tableau) least(options []option) ([]option, error) {
	slices.SortStableFunc(options, func(a, b option) int { return len(a.next) + len(a.promised) - len(b.next) - len(b.promised) })
	kept := options[:0]
	for _, o := range options {
		rivals := kept[:min(len(kept), mostCompared)]
		if err := t.poll.Spend(len(rivals)); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(rivals, func(r option) bool { return subset(r.next, o.next) && subset(r.promised, o.promised) }) {
			kept = append(kept, o)
		}
	}
	return kept, nil
}

// standing is the promises that all of some moves make. The zero value is that of no moves.
type standing struct {
	moved    bool
	promises []node
}

func (s *standing) add(promises []node) {
	if !s.moved {
		s.moved, s.promises = true, promises
	} else if len(s.promises) > 0 {
		s.promises = intersection(s.promises, promises)
	}
}

// accepting reports whether a loop through all the moves is accepted.
func (s *standing) accepting() bool { return s.moved && len(s.promises) == 0 }

// noPart is the part of a state that lies on no accepting loop of the automaton.
const noPart = ^uint32(0)

// parts numbers the strongly connected components that have an accepting loop, given the moves of each state.
func (t *tableau) parts(moves [][]move) (partOf []uint32, parts int, err error) {
	g := graph.Graph{First: []uint32{0}}
	for _, row := range moves {
		for _, m := range row {
			g.Targets = append(g.Targets, m.to)
		}
		g.First = append(g.First, uint32(len(g.Targets)))
	}
	component, count, err := g.Components(t.poll.Context())
	if err != nil {
		return nil, 0, err
	}
	inside := make([]standing, count)
	for from, row := range moves {
		for _, m := range row {
			if component[m.to] == component[from] {
				inside[component[from]].add(t.promises.sets[m.promised])
			}
		}
	}
	numbers := slices.Repeat([]uint32{noPart}, count)
	for c := range inside {
		if inside[c].accepting() {
			numbers[c] = uint32(parts)
			parts++
		}
	}
	for _, c := range component {
		partOf = append(partOf, numbers[c])
	}
	return partOf, parts, nil
}
