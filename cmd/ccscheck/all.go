package main

import (
	"cmp"
	"context"
	"fmt"

	"ccscheck/bisim"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
	"ccscheck/verify"
)

// compareAll is bisim --all. A relation that does not hold is an answer, and no failure.
func (a *app) compareAll(ctx context.Context, sides []string, left, right verify.Subject, opts verify.Options) error {
	var claims []verify.Claim
	for _, by := range bisim.Relations() {
		comparison := bisim.Options{By: by, Refines: by.IsPreorder()}
		claims = append(claims, verify.Related(string(by), left, right, comparison))
		if by.IsPreorder() {
			claims = append(claims, verify.Related(string(by), right, left, comparison))
		}
	}
	opts.Explain = verify.ExplainNone
	verdicts := map[bisim.Relation][]lts.Verdict{}
	var stop error
	var report allReport
	for result := range a.runClaims(ctx, claims, opts) {
		a.ShowWarnings(result.Warnings)
		if result.Fault != nil {
			return result.Fault
		}
		by := bisim.Relation(result.Title)
		verdicts[by] = append(verdicts[by], result.Verdict)
		stop = cmp.Or(result.Stop, stop)
		if result.Certified {
			report.Certified++
		}
	}
	if !a.flags.json {
		a.Printf("P is %s, and Q is %s\n", diag.Printable(sides[0]), diag.Printable(sides[1]))
		a.Printf("%s", a.Paint(console.Faint, fmt.Sprintf("%-20s  %-9s  %-9s  %s", "relation", "P ~ Q", "P <= Q", "Q <= P")))
	}
	for _, by := range bisim.Relations() {
		row, both := verdicts[by], bothOf(verdicts[by])
		entry, line := relationReport{Relation: by, Holds: holds(both)}, fmt.Sprintf("%-20s  %s", by, both)
		if by.IsPreorder() {
			entry.Directions, line = []*bool{holds(row[0]), holds(row[1])}, fmt.Sprintf("%-20s  %-9s  %-9s  %s", by, both, row[0], row[1])
		}
		if report.Relations = append(report.Relations, entry); !a.flags.json {
			a.Printf("%s", line)
		}
	}
	if a.flags.json {
		if err := console.PrintJSON(a.Console, report); err != nil {
			return err
		}
	} else if opts.Certify {
		a.Printf("\n%d of %d verdicts certified", report.Certified, len(claims))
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
