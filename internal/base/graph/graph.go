// Package graph has the algorithms on plain directed graphs that several solvers share.
package graph

import (
	"context"

	"ccscheck/internal/base/limit"
)

// A Graph lists the successors of vertex v in Targets[First[v]:First[v+1]].
type Graph struct {
	First   []uint32
	Targets []uint32
}

// Vertices gives the number of vertices.
func (g Graph) Vertices() int { return len(g.First) - 1 }

// Out gives the successors of v.
func (g Graph) Out(v uint32) []uint32 { return g.Targets[g.First[v]:g.First[v+1]] }

// Free hands the memory of g back.
func (g Graph) Free() {
	limit.Free(g.First)
	limit.Free(g.Targets)
}

// Reverse gives g with every edge turned round.
func (g Graph) Reverse(ctx context.Context) (Graph, error) {
	arena := limit.NewArena(ctx)
	first, targets := limit.Array[uint32](arena, len(g.First)+1), limit.Array[uint32](arena, len(g.Targets))
	if arena.Err() != nil {
		return Graph{}, arena.Err()
	}
	for _, to := range g.Targets {
		first[to+2]++
	}
	for v := 2; v < len(first); v++ {
		first[v] += first[v-1]
	}
	poll := limit.NewPoller(ctx)
	for v := range uint32(g.Vertices()) {
		for _, to := range g.Out(v) {
			targets[first[to+1]] = v
			first[to+1]++
		}
		if err := poll.Spend(1); err != nil {
			return Graph{}, err
		}
	}
	return Graph{first[:len(g.First)], targets}, nil
}

// Group lists, for each of some groups, the indices of group that hold its number, in ascending order.
func Group(ctx context.Context, group []uint32, groups int) (Graph, error) {
	arena := limit.NewArena(ctx)
	first, members := limit.Array[uint32](arena, groups+2), limit.Array[uint32](arena, len(group))
	if arena.Err() != nil {
		return Graph{}, arena.Err()
	}
	for _, g := range group {
		first[g+2]++
	}
	for g := 2; g < len(first); g++ {
		first[g] += first[g-1]
	}
	for i, g := range group {
		members[first[g+1]] = uint32(i)
		first[g+1]++
	}
	return Graph{first[:groups+1], members}, nil
}
