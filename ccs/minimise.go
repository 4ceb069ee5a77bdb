package ccs

import (
	"context"
	"errors"
	"fmt"

	"ccscheck/bisim"
	"ccscheck/internal/engine/compose"
	"ccscheck/lts"
)

// MinimiseOptions adjusts [Agent.Minimise]. MaxStates bounds each composition.
type MinimiseOptions struct {
	ExploreOptions
	// By is bisim.Strong, bisim.Branching or bisim.DivBranching.
	By bisim.Relation
	// Hide and HideAction, if set, each say which visible labels become tau first.
	Hide       func(label string) bool
	HideAction func(label string, action lts.Action) bool
}

func (o MinimiseOptions) hides(label string, action lts.Action) bool {
	return o.Hide != nil && o.Hide(label) || o.HideAction != nil && o.HideAction(label, action)
}

// An UnfitError says why an agent cannot be taken part by part. It can still be explored.
type UnfitError struct{ Reason string }

func (e *UnfitError) Error() string { return e.Reason }

// Minimise gives the quotient of the agent's LTS without building that LTS: it
// minimises parts of the network before it composes them, in an order that it chooses.
// For a program of threads it starts with the program's groups.
func (a *Agent) Minimise(ctx context.Context, opts MinimiseOptions) (*lts.LTS, error) {
	if !opts.By.HasQuotient() || opts.By == bisim.Weak {
		return nil, fmt.Errorf("ccs: cannot minimise part by part by %q", opts.By)
	}
	store, t, err := a.unfold(ctx)
	if err != nil {
		return nil, err
	}
	const firstBudget = 4096
	l, err := compose.Minimise(ctx, store, t, compose.Options{By: opts.By, Hide: opts.hides, Explore: opts.internal(), FirstBudget: firstBudget, Groups: speaker{a.voice, store}.groups(t)})
	if reason, ok := errors.AsType[compose.Unfit](err); ok {
		return nil, &UnfitError{string(reason)}
	}
	return l, err
}
