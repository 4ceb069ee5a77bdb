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

// firstWithRepeats gives the first row that has a repeat, or 0 if one is long. It notes for each short hash the
// start of the row where it last was, and only a hit from the current row calls for a search. One loop
// goes through all the rows, since the processor would guess the end of each wrongly.
func (b *Batch) firstWithRepeats() int {
	b.kept = append(b.kept[:0], make([]uint32, len(b.Labels)+1)...)
	starts, start := b.kept, uint32(0)
	for _, end := range b.Ends {
		if end-start > longRow {
			return 0
		}
		starts[end], start = end, end
	}
	var last [1 << 12]uint16 // one more than a position, which may wrap around
	labels := b.Labels
	hashes, starts := b.hashes[:len(labels)], starts[:len(labels)]
	start = 0
	for at, label := range labels {
		start = max(start, starts[at])
		seen := &last[(hashes[at]+uint64(label)*mix2)>>52]
		if *seen == uint16(start+1) && b.occursIn(at, int(start), at) {
			return b.rowOf(at)
		}
		*seen = uint16(start + 1)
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
