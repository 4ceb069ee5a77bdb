package ccs

// The story of a walk.

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// A cast is what a narrator knows of the components at some point of its story.
type cast struct {
	lanes []int
	named int
}

// Tell gives the story of some moves that lead on from the initial state.
func (w *Walker) Tell(ctx context.Context, path []Move) (*Story, error) {
	w.store.Within(ctx)
	state := w.states[0]
	n := newNarrator(w.voice, w.store, state, w.positions)
	for _, m := range path {
		if m.from != state || m.Fault != nil {
			return nil, errNoPath
		}
		if err := n.add(m.Step, state, m.move, m.values); err != nil {
			return nil, err
		}
		state = w.states[m.To]
	}
	return n.end(state), nil
}

// Retell is [Walker.Tell] for a path that changes at its end. The first kept moves must be those
// of the last call, and cost no time. The story is valid until the next call.
//
// Deprecated: This is plumbing, which may gain no more features. Use [Walker.Tell].
func (w *Walker) Retell(ctx context.Context, path []Move, kept int) (*Story, error) {
	w.store.Within(ctx)
	if w.teller == nil {
		w.teller = newNarrator(w.voice, w.store, w.states[0], w.positions)
		w.casts = []cast{{slices.Clone(w.teller.lanes), len(w.teller.Components)}}
	}
	n, state := w.teller, w.states[0]
	if kept = min(kept, len(path), len(w.casts)-1); kept > 0 {
		state = w.states[path[kept-1].To]
	}
	w.casts = w.casts[:kept+1]
	n.rewind(kept, w.casts[kept])
	for _, m := range path[kept:] {
		if m.from != state || m.Fault != nil {
			return nil, errNoPath
		}
		if err := cmp.Or(w.store.Spend(len(n.lanes)), n.add(m.Step, state, m.move, m.values)); err != nil {
			return nil, err
		}
		lanes := w.casts[len(w.casts)-1].lanes
		if !slices.Equal(lanes, n.lanes) {
			lanes = slices.Clone(n.lanes)
		}
		w.casts, state = append(w.casts, cast{lanes, len(n.Components)}), w.states[m.To]
	}
	return n.end(state), nil
}

var errNoPath = errors.New("ccs: the moves are not a path from the initial state")

// rewind forgets all but the first steps, and the components that started after them.
func (n *narrator) rewind(steps int, to cast) {
	for _, name := range n.bases[to.named:] {
		n.copies[name]--
	}
	n.bases = n.bases[:to.named]
	n.Story = Story{Components: n.Components[:to.named], Steps: n.Steps[:steps]}
	n.lanes = append(n.lanes[:0], to.lanes...)
}
