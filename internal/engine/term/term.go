// Package term holds the states of agents as normal forms, and their moves by Milner's rules.
//
// Take this model:
//
//	Stack(xs) = push(x).Stack([x] + xs) + if xs != [] then 'pop(head(xs)).Stack(tail(xs));
//	Main      = (Stack([7]) | 'push(1).0) \ {push};
//
// The term of Main is a filter around a parallel term with two components. A filter is any stack
// of restrictions, hidings and relabellings, as one function on names. A name is a channel with
// its indices. A component is a sequential process, and is stored as a closure: a point of control
// and the words of its data, here the start of Stack and [7].
//
// Unfolding a closure evaluates it up to its next prefixes, and gives its form: the choice of
// push(x) and 'pop(7), each with the data that its continuation captures. The form is what the
// state is, so two closures with one form are one state. But a form is large, so it only ever
// lies in scratch space. The first closure that has a form is the canonical term for it, and a
// later one points to that. A run keeps the closures that it made, to be shown in its own words,
// and a search keeps just the canonical terms.
//
// The prefixes of a form are its offers. A move is an offer, or a handshake of two, as the
// compositions and filters above them see it. Its target is built only when it is taken, so a
// move that never fires causes no error.
//
// The constructors drop finished components, flatten compositions and merge stacked filters,
// which keeps recursion through them finite. All terms are hash-consed records without pointers.
package term

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A Term is a process in normal form. The zero Term is 0, which does nothing.
// Two terms are the same state if they have the same [Store.Canonical].
type Term intern.Ref

// A Kind is the outermost operator of a term.
type Kind uint8

// The kinds of term. The tag of a record is its kind, below the number that is named here.
const (
	Nil Kind = iota
	// A Sequential term is a closure. Its number is its point, and its words are its data.
	Sequential
	// The words of a Parallel term are its parts.
	Parallel
	// The number of a Filtered term is its filter. Its words are its part, and the closure of the call that it is shown as, or 0.
	Filtered
	// A Hole stands for a component in the outline of a network. Its number tells it from the others.
	Hole
	// A Stored term is a state of an LTS. Its number is that of the LTS, and its word is the state.
	Stored
	// A Marked term is a closure or 0, with what a claim observes of it. Its words are in marks.go.
	Marked
	// An entry is no term. It has the number and the words of a call's closure, and its note says what marked term that call gives.
	entry

	kindBits = 3
)

// MaxComponents bounds the sequential components of one state.
const MaxComponents = 1_000_000

// shared is what the forks of a store have in common.
type shared struct {
	records intern.Table[value.Value]
	// forms finds the canonical closures by the hashes of their forms.
	forms        intern.Index
	points       []*program.Point
	defersFaults bool
	observed     *observing    // nil unless terms carry marks
	entered      []atomic.Bool // by point; nil unless the store covers

	mutex   sync.Mutex
	filters filters
	systems []*stored
}

// A Store makes terms. It belongs to one goroutine at a time, but each of its forks can serve another, with the same terms.
type Store struct {
	*shared
	pen     intern.Pen[value.Value]
	machine *program.Machine
	heap    *value.Heap
	unfolding
	marking

	knownFilters []*Filter // a prefix of the shared list, which needs no lock
	names        *[namedEntries]naming
	applied      *[appliedEntries]application
	leafMoves    map[Term][]*Move
	leafCount    int
}

// NewStore returns an empty store that works within the bounds of ctx. It can unfold
// what p has resolved so far. A store that has only [Store.Stored] terms needs no program.
func NewStore(ctx context.Context, p *program.Program) *Store {
	if p == nil {
		return newStore(ctx, new(shared), value.NewHeap())
	}
	return newStore(ctx, &shared{points: p.Points()}, p.NewHeap())
}

func newStore(ctx context.Context, common *shared, heap *value.Heap) *Store {
	return &Store{shared: common, pen: intern.Pen[value.Value]{Table: &common.records}, machine: program.NewMachine(ctx, heap), heap: heap}
}

// Fork gives the same store for another goroutine.
func (s *Store) Fork() *Store { return newStore(s.machine.Context(), s.shared, s.heap.Fork()) }

// DeferFaults lets s and its forks stop unfolding a new closure as soon as it is known to be a new state.
// A fault in the rest is then met with the moves of that state, and not on the way to it.
func (s *Store) DeferFaults() { s.defersFaults = true }

// Heap gives the heap of the values in the terms.
func (s *Store) Heap() *value.Heap { return s.heap }

// Within makes later work respect the bounds of ctx.
func (s *Store) Within(ctx context.Context) { s.machine.Within(ctx) }

// Context gives the context whose bounds s respects.
func (s *Store) Context() context.Context { return s.machine.Context() }

// Spend records work, and gives an error if a bound has been reached.
func (s *Store) Spend(work int) error { return s.machine.Spend(work) }

// Poller gives the one that counts the work of s.
func (s *Store) Poller() *limit.Poller { return s.machine.Poller }

func tagOf(kind Kind, number uint32) uint32 { return number<<kindBits | uint32(kind) }

// Kind gives the outermost operator of t.
func (s *Store) Kind(t Term) Kind {
	if t == 0 {
		return Nil
	}
	return Kind(s.records.Tag(intern.Ref(t)) & (1<<kindBits - 1))
}

func (s *Store) number(t Term) uint32       { return s.records.Tag(intern.Ref(t)) >> kindBits }
func (s *Store) words(t Term) []value.Value { return s.records.Words(intern.Ref(t)) }

// The note of a record is its canonical term above one more number. For a canonical closure that is the hash
// of its form, or 0 if that is not known, and for another closure the term that it is shown as. Any other term counts its components there.
func noteOf(canonical Term, more uint32) uint64 { return uint64(canonical)<<32 | uint64(more) }

func (s *Store) note(t Term) (canonical Term, more uint32) {
	note := s.records.Note(intern.Ref(t))
	return Term(note >> 32), uint32(note)
}

// Canonical gives the one term that stands for the state of t.
func (s *Store) Canonical(t Term) Term {
	if t == 0 {
		return 0
	}
	canonical, _ := s.note(t)
	return canonical
}

// Count gives the number of sequential processes that run side by side in t. For 0 it is 1.
func (s *Store) Count(t Term) int {
	if s.Kind(t) <= Sequential {
		return 1
	}
	_, components := s.note(t)
	return int(components)
}

// IsNetwork reports whether t is a composition, perhaps under a filter.
func (s *Store) IsNetwork(t Term) bool { return s.Count(t) > 1 }

// Parts gives the parts of a parallel term.
func (s *Store) Parts(t Term) []Term {
	words := s.words(t)
	parts := make([]Term, len(words))
	for i, word := range words {
		parts[i] = Term(word)
	}
	return parts
}

// Unfilter gives the filter at the top of t, or nil, and what is under it.
func (s *Store) Unfilter(t Term) (*Filter, Term) {
	if s.Kind(t) != Filtered {
		return nil, t
	}
	return s.filterNumbered(s.number(t)), Term(s.words(t)[0])
}

// intern gives a term other than a closure. If canonical is 0, it is its own.
func (s *Store) intern(tag uint32, words []value.Value, canonical Term, components int) Term {
	hash := intern.Hash(tag, words)
	if found := s.records.Find(hash, tag, words); found != 0 {
		return Term(found)
	}
	written := s.pen.Write(tag, 0, words)
	if canonical == 0 {
		canonical = Term(written)
	}
	s.records.SetNote(written, noteOf(canonical, uint32(components)))
	return Term(s.records.Publish(hash, written))
}

// Hole gives the hole with this index.
func (s *Store) Hole(index int) Term { return s.intern(tagOf(Hole, uint32(index)), nil, 0, 1) }

// HoleIndex gives the index of a hole.
func (s *Store) HoleIndex(hole Term) int { return int(s.number(hole)) }

// Parallel gives the composition of parts.
func (s *Store) Parallel(parts []Term) Term {
	flat := s.flatParts[:0]
	for _, t := range parts {
		switch s.Kind(t) {
		case Nil:
		case Parallel:
			flat = append(flat, s.words(t)...)
		default:
			flat = append(flat, value.Value(t))
		}
	}
	count := len(flat)
	switch count {
	case 0:
		return 0
	case 1:
		return Term(flat[0])
	}
	for _, part := range flat[:count] {
		flat = append(flat, value.Value(s.Canonical(Term(part))))
	}
	s.flatParts = flat
	components := s.countAll(parts)
	canonical := s.intern(tagOf(Parallel, 0), flat[count:], 0, components)
	if slices.Equal(flat[:count], flat[count:]) {
		return canonical
	}
	return s.intern(tagOf(Parallel, 0), flat[:count], canonical, components)
}

func (s *Store) countAll(parts []Term) int {
	n := 0
	for _, t := range parts {
		if t != 0 {
			n += s.Count(t)
		}
	}
	return n
}

// Filtered gives t under a filter, which may be nil.
func (s *Store) Filtered(filter *Filter, t Term) Term {
	if filter == nil {
		return t
	}
	inner, t := s.Unfilter(t)
	return s.filtered(s.compose(inner, filter, func(int) {}), t, 0)
}

// boundedFiltered is [Store.Filtered] within an operation, which a bound may end.
func (s *Store) boundedFiltered(filter *Filter, t Term) Term {
	if filter == nil {
		return t
	}
	inner, t := s.Unfilter(t)
	return s.filtered(s.compose(inner, filter, s.machine.Work), t, 0)
}

// filtered takes a term that has no filter of its own.
func (s *Store) filtered(filter *Filter, t, call Term) Term {
	if filter == nil || t == 0 {
		return t
	}
	words := [2]value.Value{value.Value(s.Canonical(t))}
	canonical := s.intern(tagOf(Filtered, filter.canonical.number), words[:], 0, s.Count(t))
	shown := [2]value.Value{value.Value(t), value.Value(call)}
	if filter == filter.canonical && shown == words {
		return canonical
	}
	return s.intern(tagOf(Filtered, filter.number), shown[:], canonical, s.Count(t))
}

// Components lists the sequential processes of t, from left to right. The term 0 has none.
func (s *Store) Components(t Term) []Term {
	if t == 0 {
		return nil
	}
	return s.appendComponents(make([]Term, 0, s.Count(t)), t)
}

func (s *Store) appendComponents(list []Term, t Term) []Term {
	if !s.IsNetwork(t) {
		return append(list, t)
	}
	_, t = s.Unfilter(t)
	for _, part := range s.words(t) {
		list = s.appendComponents(list, Term(part))
	}
	return list
}

// MapComponents gives t with each component replaced, from left to right.
func (s *Store) MapComponents(t Term, replace func(Term) Term) Term {
	if !s.IsNetwork(t) {
		return replace(t)
	}
	filter, t := s.Unfilter(t)
	parts := s.Parts(t)
	for i, part := range parts {
		parts[i] = s.MapComponents(part, replace)
	}
	return s.Filtered(filter, s.Parallel(parts))
}

// OnlyCopies reports whether t is nothing but copies of part side by side, or nothing at all.
func (s *Store) OnlyCopies(t, part Term) bool {
	t, part = s.Canonical(t), s.Canonical(part)
	if s.Kind(t) != Parallel || t == part {
		return t == 0 || t == part
	}
	return !slices.ContainsFunc(s.words(t), func(word value.Value) bool { return Term(word) != part })
}
