package ccs

// What package conform needs of an agent.

import (
	"context"
	"errors"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/follow"
	"ccscheck/internal/engine/network"
	"ccscheck/internal/engine/swarm"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/lts"
)

// Followed gives the agent as a system in which events can be followed.
//
// Deprecated: This is plumbing, which may gain no more features. Use package conform.
func (a *Agent) Followed(ctx context.Context) (follow.System, error) {
	store, start, err := a.unfoldIn(term.NewStore(ctx, a.program))
	if err != nil {
		return nil, err
	}
	return follow.Agent(a.program, store, start, a.CaveatOf), nil
}

// Firings explores as [Agent.Cover] does, until all prefixes have fired, or all the states that a bound allows are explored.
// It keeps the transitions. If some prefixes may still fire, random walks look for them.
//
// Deprecated: This is plumbing, which may gain no more features. Use package conform.
func (a *Agent) Firings(ctx context.Context, opts ExploreOptions) (front.Firings, error) {
	store, start, err := a.unfoldCovering(ctx)
	if err != nil {
		return front.Firings{}, err
	}
	n := network.New(store, start, network.DefaultBudgets())
	var tally network.Tally
	keeping := opts.internal()
	keeping.Store, keeping.Visit = true, func(v explore.Visited) { tally.Add(v.Labels) }
	search := explore.New(n, keeping)
	defer search.Discard()

	var f front.Firings
	for isDone := false; !isDone; {
		err := search.RunTo(ctx, max(smallModel, 2*search.Explored()))
		if err != nil && !errors.Is(err, lts.ErrMaxStates) {
			return f, err
		}
		f.Coverage = a.coverage(store, n.Firings(tally))
		isDone = err != nil || search.Complete() || len(f.Prefixes) > 0 && f.Unfired() == nil
	}
	if f.System, err = search.LTS(ctx); err != nil {
		return f, err
	}
	f.ByLabel = make([][2]uint32, len(f.System.Labels()))
	for label := range f.ByLabel {
		detail, _ := n.Detail(lts.Label(label)) // no transition has a label without one
		f.ByLabel[label] = detail.Prefixes
	}
	if f.System.Complete() || f.Unfired() == nil {
		return f, nil
	}
	if store, start, err = a.unfoldCovering(ctx); err != nil { // the first store's size depends on the workers
		return f, err
	}
	fired := n.Firings(tally)
	f.Walks, err = swarm.Fire(store, start, fired, opts.MaxStates, func() bool { return a.coverage(store, fired).Unfired() == nil })
	f.Coverage = a.coverage(store, fired)
	return f, err
}
