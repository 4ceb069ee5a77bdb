// Package refine computes bisimilarities by partition refinement.
package refine

import (
	"context"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

// A Partition divides the states of a complete system into classes, which are
// numbered in the order of their first states.
type Partition struct {
	Class []uint32
	Count int

	// The quotient takes the transitions of class c from the states sources.Out(c)
	// of system, whose classes are in classOf.
	system  *lts.Rows
	classOf []uint32
	sources graph.Graph
	loops   loops
}

// loops says which silent steps within a class a quotient keeps.
type loops uint8

const (
	keepAll  loops = iota
	keepSelf       // those from a state to itself, which mark divergence
	keepNone
)

// Strong gives the classes of strong bisimilarity.
func Strong(ctx context.Context, system *lts.Rows) (*Partition, error) {
	return bySignatures(ctx, system, nil, keepAll)
}

// Branching gives the classes of branching bisimilarity, which may also preserve divergence.
func Branching(ctx context.Context, system *lts.Rows, divergence bool) (*Partition, error) {
	kept := keepNone
	if divergence {
		kept = keepSelf
	}
	order, err := silentLevels(ctx, system)
	if err != nil {
		return nil, err
	}
	if order != nil {
		defer order.free()
		return bySignatures(ctx, system, order, kept)
	}
	component, count, err := SilentComponents(ctx, system)
	if err != nil {
		return nil, err
	}
	defer limit.Free(component)
	acyclic, err := Merge(ctx, system, component, count)
	if err != nil {
		return nil, err
	}
	p, err := Branching(ctx, acyclic, divergence)
	if err != nil {
		return nil, err
	}
	return p.pulledBack(component), nil
}

func identity(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// SilentComponents numbers the cycles of silent steps, so that no silent step leads to a higher number.
func SilentComponents(ctx context.Context, system *lts.Rows) (component []uint32, count int, err error) {
	silent := graph.Graph{}
	if silent.First, err = limit.Make[uint32](ctx, system.States+1); err != nil {
		return nil, 0, err
	}
	defer func() { silent.Free() }()
	err = parallel.Ranges(ctx, system.States, taskStates, func(lo, hi int) {
		for s := lts.State(lo); s < lts.State(hi); s++ {
			for _, e := range system.Out(s) {
				silent.First[s+1] += leaves(s, e)
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	for s := range system.States {
		silent.First[s+1] += silent.First[s]
	}
	silent.Targets, err = limit.Make[uint32](ctx, int(silent.First[system.States]))
	if err != nil {
		return nil, 0, err
	}
	err = parallel.Ranges(ctx, system.States, taskStates, func(lo, hi int) {
		at := silent.First[lo]
		for s := lts.State(lo); s < lts.State(hi); s++ {
			for _, e := range system.Out(s) {
				if leaves(s, e) == 1 {
					silent.Targets[at] = uint32(e.To)
					at++
				}
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	return silent.Components(ctx)
}

// Merge makes one state of each group of states. Silent steps within a group become a loop.
func Merge(ctx context.Context, system *lts.Rows, group []uint32, groups int) (*lts.Rows, error) {
	members, err := graph.Group(ctx, group, groups)
	if err != nil {
		return nil, err
	}
	defer members.Free()
	return (&Partition{Count: groups, system: system, classOf: group, sources: members}).Quotient(ctx)
}

// pulledBack turns a partition of the images of some states into one of the states.
func (p *Partition) pulledBack(image []uint32) *Partition {
	class := make([]uint32, len(image))
	for s, i := range image {
		class[s] = p.Class[i]
	}
	number := renumber(class, p.Count)
	for s, c := range p.classOf {
		p.classOf[s] = number[c]
	}
	old := make([]uint32, p.Count)
	for c, n := range number {
		old[n] = uint32(c)
	}
	sources := graph.Graph{First: make([]uint32, 1, p.Count+1)}
	for _, c := range old {
		sources.Targets = append(sources.Targets, p.sources.Out(c)...)
		sources.First = append(sources.First, uint32(len(sources.Targets)))
	}
	p.Class, p.sources = class, sources
	return p
}

// renumber numbers the classes in the order of their first states, and gives the new number of each.
func renumber(class []uint32, count int) []uint32 {
	const unseen = ^uint32(0)
	number := slices.Repeat([]uint32{unseen}, count)
	var next uint32
	for s, c := range class {
		if number[c] == unseen {
			number[c] = next
			next++
		}
		class[s] = number[c]
	}
	return number
}

// element packs a label and a number so that they sort in that order.
func element(label lts.Label, number uint32) uint64 { return uint64(label)<<32 | uint64(number) }

// sortSet sorts and drops repeats, in place.
func sortSet(set []uint64) []uint64 {
	const short = 24
	if len(set) > short {
		slices.Sort(set)
		return slices.Compact(set)
	}
	// Insertion by min and max has no branch that depends on the data.
	for i := 1; i < len(set); i++ {
		x := set[i]
		for j, y := range set[:i] {
			set[j], x = min(x, y), max(x, y)
		}
		set[i] = x
	}
	n := min(1, len(set))
	for i := 1; i < len(set); i++ {
		x, previous := set[i], set[n-1]
		if set[n] = x; x != previous {
			n++
		}
	}
	return set[:n]
}
