package refine

// A state's depth is the length of the longest path of silent steps into it, loops aside.
// Taking the deepest states first puts every state after its silent successors, and the
// states of one depth can be taken side by side, in the order in which their rows are
// stored. Peeling off the states that no silent step enters finds the depths or a silent
// cycle in linear time (Kahn, "Topological sorting of large networks", 1962).

import (
	"context"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// levels lists the states of each depth, the deepest first.
type levels struct {
	graph.Graph
	level []uint32 // by state
}

func (l *levels) free() {
	l.Free()
	limit.Free(l.level)
}

// silentLevels gives nil if the system has a silent cycle that is not a loop.
func silentLevels(ctx context.Context, system *lts.Rows) (*levels, error) {
	n := system.States
	// A state holds the number of silent steps into it that are left, and at last its level.
	level, err := limit.Make[uint32](ctx, n)
	if err != nil {
		return nil, err
	}
	queue, err := limit.Make[lts.State](ctx, n+1)
	if err != nil {
		return nil, err
	}
	defer limit.Free(queue)
	poll := limit.NewPoller(ctx)
	for s := range lts.State(n) {
		for _, e := range system.Out(s) {
			level[e.To] += leaves(s, e)
		}
		if err := poll.Spend(1); err != nil {
			return nil, err
		}
	}
	queued := 0
	for s, entering := range level {
		if entering == 0 {
			queue[queued] = lts.State(s)
			queued++
		}
	}
	var ends []int // of each depth in the queue
	for done := 0; done < queued; {
		ends = append(ends, queued)
		for batch := range slices.Chunk(queue[done:queued], touchStates) {
			queued, done = peel(system, batch, level, queue, queued), done+len(batch)
			if err := poll.Spend(len(batch)); err != nil {
				return nil, err
			}
		}
	}
	if queued < n {
		limit.Free(level)
		return nil, nil
	}
	start := 0
	for depth, end := range ends {
		for _, s := range queue[start:end] {
			level[s] = uint32(len(ends) - 1 - depth)
		}
		start = end
	}
	states, err := graph.Group(ctx, level, len(ends))
	if err != nil {
		return nil, err
	}
	return &levels{states, level}, nil
}

// leaves gives 1 for a silent step that is not a loop, and else 0, without a branch.
func leaves(s lts.State, e lts.Edge) uint32 {
	return uint32((uint64(e.Label) - 1) &^ (uint64(e.To^s) - 1) >> 63)
}

// peel takes away the silent steps of some states, and queues the states that are then not entered.
func peel(system *lts.Rows, states []lts.State, entering []uint32, queue []lts.State, queued int) int {
	touchRows(system, states)
	for _, s := range states {
		for _, e := range system.Out(s) {
			step := leaves(s, e)
			left := entering[e.To] - step
			entering[e.To], queue[queued] = left, e.To
			queued += int(step & uint32((uint64(left)-1)>>63))
		}
	}
	return queued
}

// touchStates is how many rows are fetched together.
const touchStates = 128

// touchRows loads both ends of some rows, so that their cache misses overlap.
// The result and the directive keep the compiler from dropping the loads.
//
//go:noinline
func touchRows[State ~uint32](system *lts.Rows, states []State) (sum lts.State) {
	for _, s := range states {
		if row := system.Out(lts.State(s)); len(row) > 0 {
			sum += row[0].To + row[len(row)-1].To
		}
	}
	return sum
}
