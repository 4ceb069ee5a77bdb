package ccs

// The story of a walk.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/engine/term"
)

// A cast is what a narrator knows at some point of its story.
type cast struct {
	at    term.Term
	lanes []int
	named int
}

// Tell gives the story of some moves that lead on from the initial state.
func (w *Walker) Tell(ctx context.Context, path []Move) (*Story, error) {
	w.store.Within(ctx)
	n := newNarrator(w.speaker, w.states[0], w.positions)
	for _, m := range path {
		if err := w.repeat(n, m); err != nil {
			return nil, err
		}
	}
	return n.end(), nil
}

// repeat takes a move from a narrator's present state, which the walker may have reached in other words.
func (w *Walker) repeat(n *narrator, m Move) error {
	if m.walker != w || m.Fault != nil || n.store.Canonical(m.from) != n.store.Canonical(n.at) {
		return errNoPath
	}
	if m.from != n.at {
		moves, err := n.store.Moves(n.at)
		if err != nil {
			return err
		}
		m.taking.Move = moves[m.taking.Index]
	}
	if err := n.store.Spend(len(n.lanes)); err != nil {
		return err
	}
	return n.take(Step{Label: m.Label, Choice: m.Choice}, m.taking)
}

// Retell is [Walker.Tell] for a path that changes at its end. The first kept moves must be those
// of the last call, and cost no time. The story is valid until the next call.
//
// Deprecated: This is plumbing, which may gain no more features. Use [Walker.Tell].
func (w *Walker) Retell(ctx context.Context, path []Move, kept int) (*Story, error) {
	w.store.Within(ctx)
	if w.teller == nil {
		w.teller = newNarrator(w.speaker, w.states[0], w.positions)
		w.casts = []cast{{w.states[0], slices.Clone(w.teller.lanes), len(w.teller.Components)}}
	}
	n := w.teller
	kept = min(kept, len(path), len(w.casts)-1)
	w.casts = w.casts[:kept+1]
	n.rewind(kept, w.casts[kept])
	for _, m := range path[kept:] {
		if err := w.repeat(n, m); err != nil {
			return nil, err
		}
		lanes := w.casts[len(w.casts)-1].lanes
		if !slices.Equal(lanes, n.lanes) {
			lanes = slices.Clone(n.lanes)
		}
		w.casts = append(w.casts, cast{n.at, lanes, len(n.Components)})
	}
	return n.end(), nil
}

var errNoPath = errors.New("ccs: the moves are not a path from the initial state")

// rewind forgets all but the first steps, and the components that started after them.
func (n *narrator) rewind(steps int, to cast) {
	for _, name := range n.bases[to.named:] {
		n.copies[name]--
	}
	n.bases = n.bases[:to.named]
	n.Story = Story{Components: n.Components[:to.named], Steps: n.Steps[:steps]}
	n.at, n.lanes = to.at, append(n.lanes[:0], to.lanes...)
}
