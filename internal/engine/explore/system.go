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
	kept   []uint32 // scratch space for sealing
	probes []Probe
}

// Reset empties b, for the transitions of some states.
func (b *Batch) Reset(states Keys) {
	b.States, b.Fault, b.Bulk, b.probes = states, nil, 0, b.probes[:0]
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
	b.keep(b.start(rows))
	b.Ends = b.Ends[:rows]
}

func (b *Batch) start(row int) int {
	if row == 0 {
		return 0
	}
	return int(b.Ends[row-1])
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
