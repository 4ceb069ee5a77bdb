package ccs

// The story of a walk.

import (
	"context"
	"errors"
)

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
	return n.take(Step{Label: m.Label, Choice: m.Choice, Way: m.Way}, m.taking)
}

// Retell is [Walker.Tell] for a path that changes at its end. The first kept moves must be those
// of the last call, and cost no time. The story is valid until the next call.
//
// Deprecated: This is plumbing, which may gain no more features. Use [Walker.Tell].
func (w *Walker) Retell(ctx context.Context, path []Move, kept int) (*Story, error) {
	w.store.Within(ctx)
	if w.teller == nil {
		w.teller = newNarrator(w.speaker, w.states[0], w.positions)
	}
	n := w.teller
	kept = min(kept, len(path), len(n.Steps))
	n.rewind(kept)
	for _, m := range path[kept:] {
		if err := w.repeat(n, m); err != nil {
			return nil, err
		}
	}
	return n.end(), nil
}

var errNoPath = errors.New("ccs: the moves are not a path from the initial state")
