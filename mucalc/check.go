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
//
// For a formula that is expanded on demand, the error may be one in an instance that l
// reaches, or a [TooLargeError].
func Check(ctx context.Context, l *lts.LTS, f *Formula, opts Options) (Result, error) {
	if f.checkWhole != nil && l.Complete() {
		return f.checkWhole(ctx, l, opts)
	} else if f.checkWhole != nil {
		return Result{Verdict: lts.Undecided}, nil
	}
	if err := f.checkObserved(l); err != nil {
		return Result{}, err
	}
	verdict, swept, err := sweepFirst(ctx, l, f, opts)
	if err != nil || swept && (verdict == lts.Undecided || !slices.Contains(opts.Explain, verdict)) {
		return Result{Verdict: verdict}, err
	}
	result := Result{Verdict: verdict}
	err = eachGame(ctx, l, f, func(g *game) (bool, error) {
		defer g.free()
		if swept {
			return true, g.addEvidence(ctx, &result)
		}
		verdict, solution, err := g.decide(ctx, false)
		if verdict == lts.Undecided {
			return false, err
		}
		result.Verdict = verdict
		if opts.Certify {
			err = g.certify(ctx, solution)
			result.Certified = err == nil
		}
		solution.Free()
		if err == nil && slices.Contains(opts.Explain, verdict) {
			err = g.addEvidence(ctx, &result)
		}
		return true, err
	})
	// A bound may take the evidence or the certificate, but not the verdict.
	if err != nil && (result.Verdict == lts.Undecided || !limit.Reached(err)) {
		return Result{}, err
	}
	return result, nil
}

// sweepFirst tries to find the verdict without a game, unless one is needed anyway.
func sweepFirst(ctx context.Context, l *lts.LTS, f *Formula, opts Options) (verdict lts.Verdict, swept bool, err error) {
	if opts.Certify || f.fused == nil {
		return lts.Undecided, false, nil
	}
	plan := planSweeps(f.fused)
	if plan == nil {
		return lts.Undecided, false, nil
	}
	return plan.decide(ctx, l)
}

func verdictFor(winner parity.Player) lts.Verdict {
	if winner == parity.Prover {
		return lts.True
	}
	return lts.False
}

// addEvidence explains a verdict. A shortest trace may run through any part of the game, so it solves all of it.
func (g *game) addEvidence(ctx context.Context, result *Result) error {
	loser := parity.Prover
	if result.Verdict == lts.True {
		loser = parity.Refuter
	}
	solution, err := g.solve(ctx, loser, true)
	if err != nil {
		return err
	}
	defer solution.Free()
	// On a frontier the game is a little coarser than the sweeps, and may not show the verdict.
	if solution.Winner[g.root] == loser {
		return nil
	}
	result.Evidence, err = g.explain(ctx, solution)
	return err
}
