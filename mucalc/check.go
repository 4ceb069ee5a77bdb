// Package mucalc checks formulas of the modal mu-calculus on labelled transition systems.
//
// Fixpoints may alternate to any depth. Where they do not, the time is linear in
// the size of the formula times the size of the system.
package mucalc

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// Options adjusts [Check]. No option changes a verdict.
type Options struct {
	// Explain lists the verdicts for which evidence is wanted.
	Explain []lts.Verdict
	// Certify has a separate checker validate the winner's strategy. If it
	// rejects it, Check returns an error, and has a bug.
	Certify bool
}

// A Result is the answer of [Check].
type Result struct {
	Verdict lts.Verdict
	// Evidence is nil unless it was asked for, and made before any bound was reached.
	Evidence *Evidence
	// Certified is false unless that was asked for, and done before any bound was reached.
	Certified bool
}

// Check decides whether the initial state of l satisfies f.
//
// If l is not complete, Check solves twice, with the frontier once against the
// formula and once for it. The verdict is then Undecided unless it holds whatever
// the frontier does.
func Check(ctx context.Context, l *lts.LTS, f *Formula, opts Options) (Result, error) {
	g, err := newGame(ctx, l, f)
	if err != nil {
		return Result{}, err
	}
	defer g.free()
	for _, favoured := range []parity.Player{parity.Refuter, parity.Prover} {
		solution, err := g.solve(ctx, favoured, false)
		if err != nil {
			return Result{}, err
		}
		if winner := solution.Winner[g.root]; winner != favoured || !g.metFrontier {
			return g.result(ctx, solution, opts)
		}
	}
	return Result{Verdict: lts.Undecided}, nil
}

func verdictFor(winner parity.Player) lts.Verdict {
	if winner == parity.Prover {
		return lts.True
	}
	return lts.False
}

// result adds to the verdict of a solution what the options ask for.
func (g *game) result(ctx context.Context, solution parity.Solution, opts Options) (result Result, err error) {
	winner := solution.Winner[g.root]
	result.Verdict = verdictFor(winner)
	if opts.Certify {
		err = g.certify(ctx, solution)
		result.Certified = err == nil
	}
	if err == nil && slices.Contains(opts.Explain, result.Verdict) {
		// A shortest trace may run through any part of the game.
		if solution, err = g.solve(ctx, winner.Opponent(), true); err == nil {
			result.Evidence, err = g.explain(ctx, solution)
		}
	}
	if err != nil && !limit.Reached(err) {
		return Result{}, err
	}
	return result, nil
}
