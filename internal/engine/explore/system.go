package explore

import (
	"context"
	"slices"

	"ccscheck/lts"
)

// A Key identifies a state of a [System]: equal states have equal keys.
type Key = uint64

// A System is anything that yields successors.
type System interface {
	Initial() Key
	// Alphabet gives the labels met so far, starting with tau.
	Alphabet() *lts.Alphabet
	// NewExpander gives an expander for one goroutine.
	NewExpander() Expander
}

// An Expander computes successors.
//
// A system may compile itself lazily. Calls with learn false run side by side
// and must leave the system as it is; they stop, without an error, before the
// first state that needs more. Calls with learn true run alone.
type Expander interface {
	// Expand appends one row to out for each state, in order. The order within a
	// row depends on the state alone. After an error, out holds the rows of the
	// states before the faulty one.
	Expand(ctx context.Context, states []Key, out *Batch, learn bool) error
}

// A Batch holds the transitions of consecutive states.
type Batch struct {
	// Row i is the transitions from Ends[i-1], or from 0, up to Ends[i].
	Ends    []uint32
	Labels  []lts.Label
	Targets []Key
}

// Add appends a transition to the open row.
func (b *Batch) Add(label lts.Label, target Key) {
	b.Labels = append(b.Labels, label)
	b.Targets = append(b.Targets, target)
}

// EndRow closes the open row.
func (b *Batch) EndRow() { b.Ends = append(b.Ends, uint32(len(b.Targets))) }

// Truncate keeps the first rows, and drops the rest and the open row.
func (b *Batch) Truncate(rows int) {
	end := b.start(rows)
	b.Ends, b.Labels, b.Targets = b.Ends[:rows], b.Labels[:end], b.Targets[:end]
}

func (b *Batch) start(row int) uint32 {
	if row == 0 {
		return 0
	}
	return b.Ends[row-1]
}

type transition struct {
	label  lts.Label
	target Key
}

// longRow is the length past which a row's repeats are found with a map.
const longRow = 200

// mayRepeat is a quick test that is false only if no row has a repeat.
func (b *Batch) mayRepeat() bool {
	var last [2048]uint32 // as in dropRepeats
	start := 0
	for _, end := range b.Ends {
		if int(end)-start > longRow {
			return true
		}
		targets := b.Targets[:end]
		for at := start; at < len(targets); at++ {
			seen := &last[targets[at]*mix1>>53]
			if int(*seen) > start && contains(b.Labels[start:at], targets[start:at], b.Labels[at], targets[at]) {
				return true
			}
			*seen = uint32(at) + 1
		}
		start = len(targets)
	}
	return false
}

// dropRepeats leaves the first of each set of equal transitions in a row.
func (b *Batch) dropRepeats() {
	if len(b.Targets) < 2 || !b.mayRepeat() {
		return
	}
	// last[h] is one more than the position of the latest transition with hash h.
	// Only a hit inside the current row calls for a search.
	var last [2048]uint32
	labels, targets := b.Labels, b.Targets
	var at, kept uint32
	for row, end := range b.Ends {
		start := kept
		var seen map[transition]bool
		if end-at > longRow {
			seen = make(map[transition]bool, end-at)
		}
		for ; at < end; at++ {
			label, target := labels[at], targets[at]
			h := (target + uint64(label)*mix2) * mix1 >> 53
			if seen != nil {
				if seen[transition{label, target}] {
					continue
				}
				seen[transition{label, target}] = true
			} else if last[h] > start && contains(labels[start:kept], targets[start:kept], label, target) {
				continue
			}
			labels[kept], targets[kept] = label, target
			kept++
			last[h] = kept
		}
		b.Ends[row] = kept
	}
	b.Labels, b.Targets = labels[:kept], targets[:kept]
}

func contains(labels []lts.Label, targets []Key, label lts.Label, target Key) bool {
	for i, t := range targets {
		if t == target && labels[i] == label {
			return true
		}
	}
	return false
}

// rowOf gives the row that holds a position.
func (b *Batch) rowOf(position int) int {
	row, _ := slices.BinarySearch(b.Ends, uint32(position)+1)
	return row
}
