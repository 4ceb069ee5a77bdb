// Package mucalc checks formulas of the modal mu-calculus on labelled transition systems.
//
// Fixpoints may alternate to any depth. Where they do not, the time is linear in
// the size of the formula times the size of the system.
package mucalc

import (
	"context"

	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// Options adjusts [Check].
type Options struct{}

// A Result is the answer of [Check].
type Result struct {
	Verdict lts.Verdict
}

// Check decides whether the initial state of l satisfies f.
//
// If l is not complete, Check solves twice, with the frontier once against the
// formula and once for it. The verdict is then Undecided unless it holds whatever
// the frontier does.
func Check(ctx context.Context, l *lts.LTS, f *Formula, _ Options) (Result, error) {
	g, err := newGame(ctx, l, f)
	if err != nil {
		return Result{}, err
	}
	defer g.free()
	for _, favoured := range []parity.Player{parity.Refuter, parity.Prover} {
		solution, err := g.solve(ctx, favoured)
		if err != nil {
			return Result{}, err
		}
		winner := solution.Winner[g.root]
		if winner == favoured && g.metFrontier {
			continue
		}
		if winner == parity.Prover {
			return Result{Verdict: lts.True}, nil
		}
		return Result{Verdict: lts.False}, nil
	}
	return Result{Verdict: lts.Undecided}, nil
}
