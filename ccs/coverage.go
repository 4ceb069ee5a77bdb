package ccs

// Which prefixes an agent fires, and which agents it enters.

import (
	"context"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/lts"
)

// Cover explores the agent, with equal text in different places kept apart, and says which parts of the model it uses.
// Errors are those of [Agent.Explore]. With one, the results are those of the part that was explored.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) Cover(ctx context.Context, opts ExploreOptions) (front.Coverage, lts.Size, error) {
	store, start, err := a.unfoldCovering(ctx)
	if err != nil {
		return a.coverage(store, nil), lts.Size{}, err
	}
	n := network.New(store, start, network.DefaultBudgets())
	var tally network.Tally
	counting := opts.internal()
	counting.Visit = func(v explore.Visited) { tally.Add(v.Labels) }
	search := explore.New(n, counting)
	defer search.Discard()
	err = search.Run(ctx)
	return a.coverage(store, n.Firings(tally)), search.Size(), err
}

func (a *Agent) unfoldCovering(ctx context.Context) (*term.Store, term.Term, error) {
	store := term.NewStore(ctx, a.program)
	store.Cover()
	return a.unfoldIn(store)
}

func (a *Agent) coverage(store *term.Store, firings map[uint32]int) front.Coverage {
	var c front.Coverage
	own := a.front.Translation().Source
	for _, d := range a.program.Definitions(a.body) {
		agent := front.Site{Pos: d.Pos, Text: d.Name}
		if !d.IsCalled {
			if d.Pos.Source == own {
				c.Unused = append(c.Unused, agent)
			}
			continue
		}
		if store.HasEntered(d.Agent) {
			agent.Count = 1
		}
		c.Agents = append(c.Agents, agent)
		for _, p := range d.Prefixes {
			c.Prefixes = append(c.Prefixes, front.Site{Pos: p.Pos, Text: p.Text(), Agent: d.Name, Count: firings[p.Point.Number]})
		}
	}
	return a.front.Restate(c)
}
