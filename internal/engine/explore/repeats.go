package explore

// Sealing a batch hashes its targets, and drops the transitions that a row has twice.

import (
	"math/bits"
	"slices"

	"ccscheck/internal/base/hot"
)

// Seal ends the writing of b. It leaves the first of each set of equal transitions in a row.
func (b *Batch) Seal() {
	b.hashes = slices.Grow(b.hashes[:0], len(b.Labels))[:len(b.Labels)]
	b.Targets.hashes(b.hashes)
	if len(b.Labels) > 1 {
		if row := b.firstWithRepeats(); row < len(b.Ends) {
			b.dropRepeats(row)
		}
	}
}

func (b *Batch) transitionHash(at int) uint64 {
	return *hot.Of(b.hashes).At(at) + uint64(*hot.Of(b.Labels).At(at))*mix2
}

// longRow is the length past which a row would fill the table of firstWithRepeats.
const longRow = 200

// firstWithRepeats gives the first row that has a repeat or is long. It notes for each short
// hash where it last was, and only a hit inside the current row calls for a search.
func (b *Batch) firstWithRepeats() int {
	var last [1 << 11]uint16 // one more than a position, which may wrap around
	at := 0
	for row, end := range b.Ends {
		start := at
		if int(end)-start > longRow {
			return row
		}
		for ; at < int(end); at++ {
			seen := &last[b.transitionHash(at)>>53]
			if *seen-uint16(start)-1 < uint16(at-start) && b.occursIn(at, start, at) {
				return row
			}
			*seen = uint16(at) + 1
		}
	}
	return len(b.Ends)
}

// occursIn reports whether the transition at a position equals one of those from start up to end.
func (b *Batch) occursIn(at, start, end int) bool {
	for i := start; i < end; i++ {
		if b.same(i, at) {
			return true
		}
	}
	return false
}

func (b *Batch) same(i, j int) bool {
	return b.hashes[i] == b.hashes[j] && b.Labels[i] == b.Labels[j] && b.Targets.same(i, &b.Targets, j)
}

// dropRepeats works from the given row on, by open addressing. An entry is one more than the
// position of a transition that is kept, and those of earlier rows count as empty.
func (b *Batch) dropRepeats(first int) {
	longest, at := 0, b.start(first)
	for row := first; row < len(b.Ends); row++ {
		longest = max(longest, int(b.Ends[row])-b.start(row))
	}
	log := max(10, bits.Len(uint(longest))+1)
	b.kept = append(b.kept[:0], make([]uint32, 1<<log)...)
	table, kept := b.kept, at
	for row := first; row < len(b.Ends); row++ {
		for start, end := uint32(kept), int(b.Ends[row]); at < end; at++ {
			slot := int(b.transitionHash(at) >> (64 - log))
			for table[slot] > start && !b.same(int(table[slot])-1, at) {
				slot = (slot + 1) & (len(table) - 1)
			}
			if table[slot] > start {
				continue
			}
			b.Labels[kept], b.hashes[kept] = b.Labels[at], b.hashes[at]
			b.Targets.put(kept, &b.Targets, at)
			kept++
			table[slot] = uint32(kept)
		}
		b.Ends[row] = uint32(kept)
	}
	b.keep(kept)
}
