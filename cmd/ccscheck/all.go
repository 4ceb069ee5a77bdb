package main

import (
	"context"
	"fmt"

	"ccscheck/bisim"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// compareAll is bisim --all. A relation that does not hold is an answer, and no failure.
func (a *app) compareAll(ctx context.Context, sides []string, pair verify.Claim, opts verify.Options) error {
	var claims []verify.Claim
	for _, by := range bisim.Relations() {
		comparison := bisim.Options{By: by, Refines: by.IsPreorder()}
		if claims = append(claims, verify.Claim{Left: pair.Left, Right: pair.Right, Comparison: comparison}); by.IsPreorder() {
			claims = append(claims, verify.Claim{Left: pair.Right, Right: pair.Left, Comparison: comparison})
		}
	}
	opts.ExplainFailed = false
	verdicts := map[bisim.Relation][]lts.Verdict{}
	var stop error
	var report allReport
	for claim, outcome := range verify.Run(ctx, claims, opts) {
		if a.showWarnings(outcome.Warnings); outcome.Fault != nil {
			return outcome.Fault
		}
		if verdicts[claim.Comparison.By] = append(verdicts[claim.Comparison.By], outcome.Verdict); outcome.Stop != nil {
			stop = outcome.Stop
		}
		if outcome.Certified {
			report.Certified++
		}
	}
	if !a.flags.json {
		a.printf("P is %s, and Q is %s\n", diag.Printable(sides[0]), diag.Printable(sides[1]))
		a.printf("%s", a.paint(faint, fmt.Sprintf("%-20s  %-9s  %-9s  %s", "relation", "P ~ Q", "P <= Q", "Q <= P")))
	}
	for _, by := range bisim.Relations() {
		row, both := verdicts[by], bothOf(verdicts[by])
		entry, line := relationReport{Relation: by, Holds: holds(both)}, fmt.Sprintf("%-20s  %s", by, both)
		if by.IsPreorder() {
			entry.Directions, line = []*bool{holds(row[0]), holds(row[1])}, fmt.Sprintf("%-20s  %-9s  %-9s  %s", by, both, row[0], row[1])
		}
		if report.Relations = append(report.Relations, entry); !a.flags.json {
			a.printf("%s", line)
		}
	}
	if a.flags.json {
		if err := printJSON(a.console, report); err != nil {
			return err
		}
	} else if opts.Certify {
		a.printf("\n%d of %d verdicts certified", report.Certified, len(claims))
	}
	return stop
}

// bothOf is conjunction in three values.
func bothOf(verdicts []lts.Verdict) lts.Verdict {
	both := lts.True
	for _, v := range verdicts {
		if both != lts.False && v != lts.True {
			both = v
		}
	}
	return both
}
