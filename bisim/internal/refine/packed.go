package refine

// Branching colouring reads every transition many times and in the order of the levels,
// which jumps about. So it works on a copy of half the size, laid out in that order.
// Making the copy takes linear time.

import (
	"context"
	"math/bits"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

// A packed system has its states in new places. A step holds the place of its target in
// the low bits and a code for its label in the rest. Only tau has code 0, but other labels
// may share a code: that makes more states bisimilar, never fewer.
type packed struct {
	place     []uint32 // by state
	first     []uint32 // by place
	steps     []uint32
	placeBits int
	// The places between two neighbouring stages may be coloured side by side, taskStates at a time.
	stages []int
}

// taskStates is how many states a core takes at a time.
const taskStates = 1 << 11

// pack copies a system so that silent steps lead to lower places. Silent loops become visible if they are to be kept.
func pack(ctx context.Context, arena *limit.Arena, system *lts.Rows, order *levels, kept loops) (packed, error) {
	n := system.States
	if n >= 1<<31-1 {
		return packed{}, limit.ErrCapacity
	}
	p := packed{
		place: limit.Array[uint32](arena, n), first: limit.Array[uint32](arena, n+1), steps: limit.Array[uint32](arena, len(system.Edges)),
		placeBits: bits.Len(uint(n)), stages: stagesOf(order.First),
	}
	if arena.Err() != nil {
		return packed{}, arena.Err()
	}
	for at, s := range order.Targets {
		p.place[s], p.first[at+1] = uint32(at), p.first[at]+system.First[s+1]-system.First[s]
	}
	codes := make([]uint32, len(system.Labels)+1)
	for label := 1; label < len(codes); label++ {
		codes[label] = (uint32(label-1)%(1<<(32-p.placeBits)-1) + 1) << p.placeBits
	}
	var loop uint32
	if kept == keepSelf {
		loop = codes[len(system.Labels)]
	}
	return p, parallel.Ranges(ctx, n, taskStates, func(lo, hi int) {
		for s := lts.State(lo); s < lts.State(hi); s++ {
			steps := p.steps[p.first[p.place[s]]:]
			for i, e := range system.Out(s) {
				if steps[i] = codes[e.Label] | p.place[e.To]; e.To == s && e.Label == lts.Tau {
					steps[i] |= loop
				}
			}
		}
	})
}

// stagesOf joins levels that together are no more than one task, which is done in order.
func stagesOf(levels []uint32) []int {
	stages := []int{0}
	for i := 1; i < len(levels); i++ {
		if i+1 == len(levels) || int(levels[i+1])-stages[len(stages)-1] > taskStates {
			stages = append(stages, int(levels[i]))
		}
	}
	return stages
}
