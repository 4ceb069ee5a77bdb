package ccs

import (
	"context"
	"errors"
	"math"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// An Agent is a closed process of a model. Its methods are safe for concurrent use.
type Agent struct {
	body    *program.Body
	program *program.Program
	voice
	// observed is nil unless its states get probes; a pointer keeps agents comparable. Detailed says that its labels are details.
	observed *[]*ground.Observation
	detailed bool
}

// String gives the expression that the agent was written as.
func (a *Agent) String() string { return a.body.Text(nil, nil) }

// ExploreOptions adjusts an exploration. Memory is bounded by [lts.WithMaxMemory], and time by the context.
type ExploreOptions struct {
	// Workers is the number of goroutines; 0 means one for each core. No result depends on it.
	Workers int
	// MaxStates stops the exploration if there are more states than this; 0 means no bound.
	MaxStates int
	// Progress, if set, is called now and then with the counts so far.
	Progress func(lts.Size)
}

// Explore gives the agent's LTS. States are numbered breadth-first, from 0.
//
// If a bound stops it, the error is an [lts.StoppedError]. When that bound is
// MaxStates, the part that was explored is returned too.
func (a *Agent) Explore(ctx context.Context, opts ExploreOptions) (*lts.LTS, error) {
	space := a.Space(opts)
	defer space.Close()
	l, err := space.Explore(ctx, math.MaxInt)
	if err != nil && !errors.Is(err, lts.ErrMaxStates) {
		return nil, err
	}
	return l, err
}

// Count is like [Agent.Explore], but keeps no transitions and so needs far less
// memory. After an error, it gives the counts so far.
func (a *Agent) Count(ctx context.Context, opts ExploreOptions) (lts.Size, error) {
	system, err := a.compile(ctx)
	if err != nil {
		return lts.Size{}, err
	}
	search := explore.New(system, opts.internal())
	defer search.Discard()
	err = search.Run(ctx)
	return search.Size(), err
}

func (o ExploreOptions) internal() explore.Options {
	return explore.Options{Workers: o.Workers, MaxStates: o.MaxStates, Progress: o.Progress}
}

func (a *Agent) compile(ctx context.Context) (*network.Network, error) {
	store, t, err := a.unfold(ctx)
	if err != nil {
		return nil, err
	}
	n := network.New(store, t, network.DefaultBudgets())
	for _, o := range a.observations() {
		n.Observe(o)
	}
	return n, nil
}

func (a *Agent) unfold(ctx context.Context) (*term.Store, term.Term, error) {
	store := term.NewStore(ctx, a.program)
	if a.observations() != nil || a.detailed {
		store.Observe(ground.AllSights(a.observations()), a.detailed)
	}
	return a.unfoldIn(store)
}

func (a *Agent) unfoldIn(store *term.Store) (*term.Store, term.Term, error) {
	t, err := store.Unfold(a.body)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Trace = []string{}
	} else if limit.Reached(err) {
		err = &lts.StoppedError{Cause: err}
	}
	return store, t, err
}
