package explore

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// A System is anything that yields successors.
type System interface {
	Initial() Key
	// Alphabet gives the labels met so far, starting with tau.
	Alphabet() *lts.Alphabet
	// Expand fills some empty batches and seals them, on at most the given number of goroutines.
	// What it writes must not depend on that number, and the order within a row must depend
	// on the state alone. An error is a bound, and leaves the batches unspecified.
	Expand(ctx context.Context, batches []*Batch, workers int) error
	// Place may correct the position of a fault, given the states after the initial one that lead to it.
	Place(ctx context.Context, path []Key, fault *diag.Error)
}

// A Batch holds the transitions of some states, a row for each.
type Batch struct {
	States Keys

	// Row i is the transitions from Ends[i-1], or from 0, up to Ends[i].
	Ends    []uint32
	Labels  []lts.Label
	Targets Keys
	// Fault is an error in the model. The rows then stop before the state that meets it.
	Fault error
	// Bulk is the bytes that the system needed for these states. It keeps rounds small where states are large.
	Bulk int

	hashes []uint64 // of the targets, once the batch is sealed
}

// Reset empties b, for the transitions of some states.
func (b *Batch) Reset(states Keys) {
	b.States, b.Fault, b.Bulk = states, nil, 0
	b.Targets.Width = states.Width
	b.Truncate(0)
}

// Add appends a transition to the open row.
func (b *Batch) Add(label lts.Label, target Key) {
	b.Labels = append(b.Labels, label)
	b.Targets.Append(target)
}

// EndRow closes the open row.
func (b *Batch) EndRow() { b.Ends = append(b.Ends, uint32(len(b.Labels))) }

// Truncate keeps the first rows, and drops the rest and the open row.
func (b *Batch) Truncate(rows int) {
	end := 0
	if rows > 0 {
		end = int(b.Ends[rows-1])
	}
	b.Ends = b.Ends[:rows]
	b.keep(end)
}

func (b *Batch) keep(transitions int) {
	b.Labels, b.Targets = b.Labels[:transitions], b.Targets.Slice(0, transitions)
	b.hashes = b.hashes[:min(transitions, len(b.hashes))]
}

// rowOf gives the row that holds a position.
func (b *Batch) rowOf(position int) int {
	row, _ := slices.BinarySearch(b.Ends, uint32(position)+1)
	return row
}

// Seal ends the writing of b. It leaves the first of each set of equal transitions in a row.
func (b *Batch) Seal() {
	b.hashes = slices.Grow(b.hashes[:0], len(b.Labels))[:len(b.Labels)]
	b.Targets.hashes(b.hashes)
	if len(b.Labels) > 1 {
		b.dropRepeats()
	}
}

// longRow is the length past which a row's repeats are found with a map.
const longRow = 200

// dropRepeats notes for each short hash where it last was. Only a hit inside the current row calls for a search.
func (b *Batch) dropRepeats() {
	var last [2048]uint32 // one more than a position
	labels, hashes := b.Labels, b.hashes[:len(b.Labels)]
	var at, kept uint32
	for row, end := range b.Ends {
		start := kept
		if end-at > longRow {
			kept = b.dropFromLongRow(at, end, kept)
			at = end
		}
		for ; at < end; at++ {
			seen := &last[(hashes[at]+uint64(labels[at])*mix2)>>53]
			if *seen > start && b.repeats(at, start, kept) {
				continue
			}
			if kept != at {
				b.move(at, kept)
			}
			kept++
			*seen = kept
		}
		b.Ends[row] = kept
	}
	b.keep(int(kept))
}

// repeats reports whether the transition at a position equals one of those from start up to end.
func (b *Batch) repeats(at, start, end uint32) bool {
	for i := start; i < end; i++ {
		if b.hashes[i] == b.hashes[at] && b.Labels[i] == b.Labels[at] && b.Targets.same(int(i), b.Targets, int(at)) {
			return true
		}
	}
	return false
}

func (b *Batch) move(from, to uint32) {
	b.Labels[to], b.hashes[to] = b.Labels[from], b.hashes[from]
	b.Targets.put(int(to), b.Targets, int(from))
}

func (b *Batch) dropFromLongRow(start, end, kept uint32) uint32 {
	type transition struct {
		label  lts.Label
		target Key
	}
	seen := make(map[transition]bool, end-start)
	for at := start; at < end; at++ {
		if t := (transition{b.Labels[at], b.Targets.At(int(at))}); !seen[t] {
			seen[t] = true
			b.move(at, kept)
			kept++
		}
	}
	return kept
}
