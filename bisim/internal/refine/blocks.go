package refine

import (
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// blocks is a partition under refinement. Each block is a range of one array.
type blocks struct {
	of       []uint32 // by state
	position []uint32 // by state
	members  []lts.State
	ranges   []span
}

type span struct{ start, end uint32 }

// newBlocks puts n states in one block. The caller checks the arena.
func newBlocks(arena *limit.Arena, n int) blocks {
	b := blocks{limit.Array[uint32](arena, n), limit.Array[uint32](arena, n), limit.Array[lts.State](arena, n), limit.Array[span](arena, n)}
	if arena.Err() == nil {
		for s := range n {
			b.position[s], b.members[s] = uint32(s), lts.State(s)
		}
		b.ranges = append(b.ranges[:0], span{0, uint32(n)})
	}
	return b
}

// blocksOf takes over the block of each state. The caller checks the arena.
func blocksOf(arena *limit.Arena, of []uint32, count int) blocks {
	n := len(of)
	b := blocks{of, limit.Array[uint32](arena, n), limit.Array[lts.State](arena, n), limit.Array[span](arena, n)}
	if arena.Err() != nil {
		return b
	}
	b.ranges = b.ranges[:count]
	for _, block := range of {
		b.ranges[block].end++
	}
	var start uint32
	for block, r := range b.ranges {
		b.ranges[block], start = span{start, start}, start+r.end
	}
	for s, block := range of {
		b.put(lts.State(s), block)
	}
	return b
}

func (b *blocks) size(block uint32) uint32 { return b.ranges[block].end - b.ranges[block].start }

func (b *blocks) states(block uint32) []lts.State {
	return b.members[b.ranges[block].start:b.ranges[block].end]
}

// sendToEnd takes a state out of its block's range, leaving it just behind the range.
func (b *blocks) sendToEnd(s lts.State) {
	r := &b.ranges[b.of[s]]
	r.end--
	at, other := b.position[s], b.members[r.end]
	b.members[at], b.position[other] = other, at
	b.members[r.end], b.position[s] = s, r.end
}

// add makes a block, so far empty, that will be filled from the given position up.
func (b *blocks) add(start uint32) uint32 {
	b.ranges = append(b.ranges, span{start, start})
	return uint32(len(b.ranges) - 1)
}

// put appends a state to a block whose range has room.
func (b *blocks) put(s lts.State, block uint32) {
	r := &b.ranges[block]
	b.members[r.end], b.position[s], b.of[s] = s, r.end, block
	r.end++
}
