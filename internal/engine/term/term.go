// Package term holds the states of agents as normal forms, and their moves by Milner's rules.
//
// A term has its agents unfolded up to the next prefixes and its data evaluated.
// Terms are hash-consed, so equal states are the same pointer. The constructors
// drop finished components, flatten compositions and merge stacked restrictions,
// hidings and relabellings, which keeps recursion through them finite.
package term

import (
	"context"
	"encoding/binary"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A Kind is the outermost operator of a term.
type Kind uint8

// The kinds of term.
const (
	Nil Kind = iota
	Prefix
	Choice
	Parallel
	Filtered
	// A Hole stands for a component in the outline of a network.
	Hole
	// A Stored term is a state of an LTS.
	Stored
)

// MaxComponents bounds the sequential components of one state.
const MaxComponents = 1_000_000

// A Term is a process in normal form.
type Term struct {
	Kind   Kind
	listed bool // only while a choice is being made
	id     uint32
	// Components counts the sequential processes that run side by side in the term.
	Components int32
	// Index tells holes apart, and is the state of a stored term.
	Index int32
	// Home is free for the store's user: a network notes here where the term is a local state.
	Home   struct{ Slot, Local uint32 }
	Parts  []*Term
	Filter *Filter

	prefix *prefix
	stored *stored
	moves  []*Move
	call   *call // the first call that unfolded to this term
}

type prefix struct {
	Move
	written  *program.Prefix
	captured []value.Value
	next     *Term // what follows, if the prefix receives no value and has been taken
}

// IsNetwork reports whether t is a composition, perhaps under a filter.
func (t *Term) IsNetwork() bool { return t.Components > 1 }

// A Name is a channel with its indices. Names are hash-consed.
type Name struct {
	Channel string
	Indices []value.Value
	id      uint32
}

// A Store makes terms. It belongs to one goroutine at a time.
type Store struct {
	machine *program.Machine
	work    int
	nothing *Term
	// Each list is indexed by the numbers of its keys.
	termKeys, nameKeys, callKeys keys
	terms                        []*Term
	names                        []*Name
	calls                        []*Term // nil until the call has been unfolded

	values value.Table
	key    []byte

	filters  map[string]*Filter
	composed map[[2]*Filter]*Filter
	unfolded []*call // the calls being unfolded, outermost first
}

// NewStore returns an empty store that works within the bounds of ctx.
func NewStore(ctx context.Context) *Store {
	return &Store{
		machine: program.NewMachine(ctx), nothing: &Term{Kind: Nil, Components: 1},
		filters: map[string]*Filter{}, composed: map[[2]*Filter]*Filter{},
	}
}

// Within makes later work respect the bounds of ctx.
func (s *Store) Within(ctx context.Context) {
	if s.machine.Context() != ctx {
		s.machine = program.NewMachine(ctx)
	}
}

// Spend records work, and fails if a bound has been reached.
func (s *Store) Spend(work int) error {
	s.work += work
	return s.machine.Spend(work)
}

// Work gives what has been spent on building terms and moves.
func (s *Store) Work() int { return s.work }

// Code gives a string that is equal exactly for equal sequences of values.
func (s *Store) Code(values []value.Value) string {
	s.key = s.values.Append(s.key[:0], values)
	return string(s.key)
}

// Name gives the name with this channel and these indices.
func (s *Store) Name(channel string, indices []value.Value) *Name {
	s.key = append(s.values.Append(s.key[:0], indices), channel...)
	number, isNew := s.nameKeys.number(s.key)
	if isNew {
		s.names = limit.Append(s.names, &Name{channel, indices, number + 1})
	}
	return s.names[number]
}

func (s *Store) startKey(kind Kind, number uint32, parts []*Term) {
	s.key = binary.AppendUvarint(append(s.key[:0], byte(kind)), uint64(number))
	for _, part := range parts {
		s.key = binary.AppendUvarint(s.key, uint64(part.id))
	}
}

// intern gives the term that the current key describes, and whether the caller must fill it in.
func (s *Store) intern(kind Kind) (t *Term, isNew bool) {
	number, isNew := s.termKeys.number(s.key)
	if isNew {
		s.terms = limit.Append(s.terms, &Term{Kind: kind, id: number + 1, Components: 1})
	}
	return s.terms[number], isNew
}

// Hole gives the hole with this index.
func (s *Store) Hole(index int) *Term {
	s.startKey(Hole, uint32(index), nil)
	t, _ := s.intern(Hole)
	t.Index = int32(index)
	return t
}

// choice gives the sum of parts. It takes the slice over.
func (s *Store) choice(parts []*Term) *Term {
	parts = slices.DeleteFunc(parts, func(t *Term) bool {
		drop := t.Kind == Nil || t.listed
		t.listed = t.Kind != Nil
		return drop
	})
	for _, t := range parts {
		t.listed = false
	}
	return s.compose(Choice, parts)
}

// Parallel gives the composition of parts.
func (s *Store) Parallel(parts []*Term) *Term {
	flat := make([]*Term, 0, len(parts))
	for _, t := range parts {
		if t.Kind == Parallel {
			flat = append(flat, t.Parts...)
		} else if t.Kind != Nil {
			flat = append(flat, t)
		}
	}
	return s.compose(Parallel, flat)
}

func (s *Store) compose(kind Kind, parts []*Term) *Term {
	switch len(parts) {
	case 0:
		return s.nothing
	case 1:
		return parts[0]
	}
	s.work += len(parts)
	s.startKey(kind, 0, parts)
	t, isNew := s.intern(kind)
	if isNew {
		if t.Parts = parts; kind == Parallel {
			t.Components = int32(components(parts))
		}
	}
	return t
}

func components(parts []*Term) int {
	n := 0
	for _, t := range parts {
		if t.Kind != Nil {
			n += int(t.Components)
		}
	}
	return n
}

// Filtered gives t under a filter, which may be nil.
func (s *Store) Filtered(filter *Filter, t *Term) *Term {
	if t.Kind == Filtered {
		filter, t = s.Compose(t.Filter, filter), t.Parts[0]
	}
	if filter == nil || t.Kind == Nil {
		return t
	}
	parts := []*Term{t}
	s.startKey(Filtered, filter.id, parts)
	outer, isNew := s.intern(Filtered)
	if isNew {
		outer.Parts, outer.Filter, outer.Components = parts, filter, t.Components
	}
	return outer
}

// MapComponents gives t with each component replaced, from left to right.
func (s *Store) MapComponents(t *Term, replace func(*Term) *Term) *Term {
	switch {
	case !t.IsNetwork():
		return replace(t)
	case t.Kind == Filtered:
		return s.Filtered(t.Filter, s.MapComponents(t.Parts[0], replace))
	}
	parts := make([]*Term, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = s.MapComponents(part, replace)
	}
	return s.Parallel(parts)
}

// OnlyCopies reports whether t is nothing but copies of part side by side, or nothing at all.
func OnlyCopies(t, part *Term) bool {
	return t.Kind == Nil || t == part || t.Kind == Parallel && !slices.ContainsFunc(t.Parts, func(p *Term) bool { return p != part })
}
