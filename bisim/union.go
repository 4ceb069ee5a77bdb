package bisim

import (
	"context"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

// Every union has these labels after tau. No action has their texts.
const (
	// unknown loops on each frontier state, so that no reduction takes it for a deadlock.
	unknown lts.Label = iota + 1
	// rooted is a silent first step, which observation congruence can see.
	rooted
	// diverges is the move of a state with a silent loop.
	diverges
	firstAction
)

// union puts two systems side by side. The states of the right one come after
// those of the left. Two more states follow, one for each side, that have just
// its silent first steps, as rooted ones.
func union(ctx context.Context, left, right *lts.LTS) (*lts.Rows, error) {
	sides := []*lts.LTS{left, right}
	states, transitions := 2, 2
	for _, side := range sides {
		states += side.States()
		transitions += side.Transitions() + side.States() - side.Explored() + len(side.Out(side.Initial()))
	}
	if uint64(max(states, transitions)) >= math.MaxUint32-2 {
		return nil, lts.ErrCapacity
	}
	arena := limit.NewArena(ctx)
	first, edges := limit.Array[uint32](arena, states+1), limit.Array[lts.Edge](arena, transitions)
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	both := &lts.Rows{Labels: make([]string, firstAction), Initial: left.Initial(), States: states, First: first[:1], Edges: edges[:0]}
	both.Labels[lts.Tau] = "tau"
	endRow := func(unexplored bool) {
		if unexplored {
			both.Edges = append(both.Edges, lts.Edge{Label: unknown, To: lts.State(len(both.First) - 1)})
		}
		both.First = append(both.First, uint32(len(both.Edges)))
	}
	numbers, offsets := map[string]lts.Label{"tau": lts.Tau}, []lts.State{0, lts.State(left.States())}
	for _, side := range sides {
		labels := make([]lts.Label, len(side.Labels()))
		for i, text := range side.Labels() {
			if _, ok := numbers[text]; !ok {
				numbers[text], both.Labels = lts.Label(len(both.Labels)), append(both.Labels, text)
			}
			labels[i] = numbers[text]
		}
		if err := appendExplored(ctx, both, side, labels); err != nil {
			return nil, err
		}
		for range side.States() - side.Explored() {
			endRow(true)
		}
	}
	for i, side := range sides {
		for _, e := range side.Out(side.Initial()) {
			if e.Label == lts.Tau {
				both.Edges = append(both.Edges, lts.Edge{Label: rooted, To: offsets[i] + e.To})
			}
		}
		endRow(int(side.Initial()) >= side.Explored())
	}
	return both, ctx.Err()
}

// appendExplored copies the rows of a side's explored states, with new labels, to rows that have room for them.
func appendExplored(ctx context.Context, both *lts.Rows, side *lts.LTS, labels []lts.Label) error {
	const taskEdges = 1 << 16
	rows := side.Rows()
	offset, start := lts.State(len(both.First)-1), len(both.Edges)
	for _, end := range rows.First[1 : side.Explored()+1] {
		both.First = append(both.First, uint32(start)+end)
	}
	both.Edges = both.Edges[:both.First[len(both.First)-1]]
	edges := both.Edges[start:]
	return parallel.Ranges(ctx, len(edges), taskEdges, func(lo, hi int) {
		for i, e := range rows.Edges[lo:hi] {
			edges[lo+i] = lts.Edge{Label: labels[e.Label], To: offset + e.To}
		}
	})
}
