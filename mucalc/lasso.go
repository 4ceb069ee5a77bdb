package mucalc

// A cycle wins for the player whom its lowest priority favours. In a strongly
// connected part, either the lowest priority is the winner's, and each vertex
// that has it lies on a winning cycle, or those vertices can be left out and the
// rest split again. That takes linear time for each priority.

import (
	"errors"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// lasso gives a shortest path to a vertex on a winning cycle, and a shortest such cycle through it.
func (x *explainer) lasso(reached []uint32) (stem, cycle []uint32, err error) {
	// region numbers, from 1, the parts in which every cycle through a lowest priority wins.
	region, lowestOf := make([]uint32, x.Vertices()), []uint32{0}
	for work := [][]uint32{reached}; len(work) > 0; {
		parts, err := x.cyclicParts(work[len(work)-1])
		if err != nil {
			return nil, nil, err
		}
		work = work[:len(work)-1]
		for _, part := range parts {
			lowest := uint32(parity.Neutral)
			for _, v := range part {
				lowest = min(lowest, x.equationOf(v).Priority)
			}
			if parity.Favoured(lowest) != x.winner {
				work = append(work, slices.DeleteFunc(part, func(v uint32) bool { return x.equationOf(v).Priority == lowest }))
				continue
			}
			for _, v := range part {
				region[v] = uint32(len(lowestOf))
			}
			lowestOf = append(lowestOf, lowest)
		}
	}
	stem, _, err = x.search(x.root, func(uint32) bool { return true }, func(v uint32) bool {
		return region[v] != 0 && x.equationOf(v).Priority == lowestOf[region[v]]
	})
	if err != nil {
		return nil, nil, err
	} else if stem == nil {
		return nil, nil, errors.New("mucalc: internal error: the winner has no winning cycle")
	}
	knot := stem[len(stem)-1]
	cycle, _, err = x.search(knot, func(v uint32) bool { return region[v] == region[knot] }, func(v uint32) bool {
		return slices.ContainsFunc(x.pathMoves(nil, v), func(m move) bool { return m.to == knot })
	})
	return stem, append(cycle, knot), err
}

// cyclicParts gives the strongly connected components of some vertices that hold a cycle.
func (x *explainer) cyclicParts(vertices []uint32) (parts [][]uint32, err error) {
	local := x.parent // free between searches; a stale entry fails the test below
	for i, v := range vertices {
		local[v] = uint32(i)
	}
	inside := graph.Graph{First: []uint32{0}}
	var moves []move
	for _, v := range vertices {
		moves = x.pathMoves(moves[:0], v)
		for _, m := range moves {
			if i := local[m.to]; int(i) < len(vertices) && vertices[i] == m.to {
				inside.Targets = append(inside.Targets, i)
			}
		}
		inside.First = append(inside.First, uint32(len(inside.Targets)))
	}
	component, count, err := inside.Components(x.poll.Context())
	if err != nil {
		return nil, err
	}
	groups, err := graph.Group(x.poll.Context(), component, count)
	for c := range uint32(max(0, groups.Vertices())) {
		if part := groups.Out(c); len(part) > 1 || slices.Contains(inside.Out(part[0]), part[0]) {
			for i, member := range part {
				part[i] = vertices[member]
			}
			parts = append(parts, part)
		}
	}
	return parts, err
}

// tighten starts the loop as early as the same infinite path allows.
func (e *Evidence) tighten(initial lts.State) {
	source := func(path []lts.Edge, i int, start lts.State) lts.State {
		if i == 0 {
			return start
		}
		return path[i-1].To
	}
	n, turned := len(e.Loop), 0
	for ; n > 0 && len(e.Trace) > 0; turned++ {
		last, at := len(e.Trace)-1, n-1-turned%n
		if e.Trace[last] != e.Loop[at] || source(e.Trace, last, initial) != source(e.Loop, at, e.Loop[n-1].To) {
			break
		}
		e.Trace = e.Trace[:last]
	}
	if n > 0 {
		e.Loop = slices.Concat(e.Loop[n-turned%n:], e.Loop[:n-turned%n])
	}
}
