package ccs

// Random search. The walks only propose a run. It is taken again by the plain rules, and the verdict is that of a solver on its states.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/internal/engine/swarm"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// WalkOptions adjusts a random search.
type WalkOptions struct {
	// Seed says which walks are taken.
	Seed uint64
	// Workers is the number of goroutines; 0 means one for each core. No result depends on it.
	Workers int
}

// Walks is a random search for one run that settles a formula. Its memory does not grow with
// its work. It belongs to one goroutine at a time.
type Walks struct {
	agent   *Agent
	formula *mucalc.Formula
	search  *swarm.Search
	found   *Found
	fault   error
}

// Found is a run that settles a formula. It has been shortened, but may not be a shortest one.
type Found struct {
	Verdict lts.Verdict
	// Work, Walks and Steps are what the search had done by then.
	Work, Walks, Steps int
	// Witness is a space of Agent in which just the states of the run are explored. That is enough for the verdict and its evidence.
	Witness *Space
	Agent   *Agent
}

// Walks gives a random search that has done nothing yet. It can refute a formula of safety, and prove one of
// reachability. For any other the error is an [UnfitError].
func (a *Agent) Walks(ctx context.Context, f *mucalc.Formula, opts WalkOptions) (*Walks, error) {
	if err := limit.Check(ctx); err != nil {
		return nil, &lts.StoppedError{Cause: err}
	}
	if mucalc.NewTracker(f) == nil {
		return nil, &UnfitError{Reason: "the formula is not one of safety or reachability that a single finite run can settle"}
	}
	plain := (&Agent{body: a.body, program: a.program, voice: a.voice}).For(f)
	search := swarm.New(swarm.Options{Start: plain.unfold, Formula: f, Seed: opts.Seed, Workers: opts.Workers})
	return &Walks{agent: plain, formula: f, search: search}, nil
}

// Work gives the work so far, in units of about 20 ns of one core. It does not depend on the workers, or on time.
func (w *Walks) Work() int { return w.search.Work }

// Steps counts the steps of all the walks so far.
func (w *Walks) Steps() int { return w.search.Steps }

// Run goes on until [Walks.Work] has reached the given work, and gives nil if nothing is found by then.
// How the work is split among calls makes no difference.
//
// The error is a fault in the model, with its trace, or an [lts.StoppedError]. After the latter, the search can go on.
func (w *Walks) Run(ctx context.Context, work int) (*Found, error) {
	if w.found != nil || w.fault != nil {
		return w.found, w.fault
	}
	run, err := w.search.RunTo(ctx, work)
	if run != nil {
		w.found, err = w.judge(ctx, run)
	}
	if _, isStopped := errors.AsType[*lts.StoppedError](err); !isStopped && limit.Reached(err) {
		err = &lts.StoppedError{Cause: err}
	}
	if !limit.Reached(err) {
		w.fault = err
	}
	return w.found, err
}

var errBadWalk = errors.New("ccs: a random walk has found a run that settles nothing when it is replayed; this is a bug in ccscheck")

// judge replays a run, and checks the formula on its states.
func (w *Walks) judge(ctx context.Context, run *swarm.Run) (*Found, error) {
	n := network.New(run.Store, run.Start, network.DefaultBudgets())
	for _, o := range w.agent.observations() {
		n.Observe(o)
	}
	keys := make([]explore.Key, len(run.States))
	for i, state := range run.States {
		keys[i] = n.Key(state)
	}
	witness, faultAt, err := w.agent.spaceAlong(ctx, n, keys)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Trace = slices.Concat([]string{}, run.Labels[:faultAt], fault.Trace)
		n.Place(ctx, keys[1:faultAt+1], fault)
	}
	if err != nil {
		return nil, err
	}
	store, reached := n.Store(ctx), run.Start
	for _, state := range run.States[1:] {
		if reached, err = store.Follow(reached, state); err != nil {
			return nil, err
		}
	}
	result, err := mucalc.Check(ctx, witness.latest, w.formula, mucalc.Options{})
	if err != nil {
		return nil, err
	}
	if result.Verdict == lts.Undecided {
		return nil, errBadWalk
	}
	return &Found{result.Verdict, w.search.Work, w.search.Walks, w.search.Steps, witness, w.agent}, nil
}
