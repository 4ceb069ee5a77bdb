package ccs

// Claims of a front end that speak of fairness.

import (
	"context"
	"math"

	"ccscheck/internal/engine/meaning"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/mucalc"
)

// Fairer gives nil unless a front end's claim could have `fairly`, and does not. Then it gives
// the function that stands for [Claim.Expand] in the claim with that word.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (c Claim) Fairer() func(context.Context) (*mucalc.Formula, error) {
	if c.written.Fairer == nil {
		return nil
	}
	return func(ctx context.Context) (*mucalc.Formula, error) {
		property, err := c.Left.program.Formula(ctx, c.written.Fairer)
		if err != nil {
			return nil, err
		}
		return ground.WithoutNotes(ctx, property)
	}
}

// verdictOfRuns gives tt or ff, so that a program that checks each claim's formula on its agent gets the verdict of this one too.
func (c Claim) verdictOfRuns(ctx context.Context, written *ground.RunsError) (*mucalc.Formula, error) {
	runs, err := written.Expand(ctx)
	if err != nil {
		return nil, err
	}
	space := c.Left.ForRuns(runs.Observation).Space(ExploreOptions{})
	defer space.Close()
	l, err := space.Explore(ctx, math.MaxInt)
	if err != nil {
		return nil, err
	}
	system := meaning.Of(l, runs, space.Details(), space.Processes()).System(runs.Processes)
	result, err := ltl.Check(ctx, system, runs.Formula, ltl.Options{})
	if err != nil {
		return nil, err
	}
	return Decision{Verdict: result.Verdict, Reason: c.Title, Position: runs.Pos.Place().String()}.formula(ctx)
}
