package main

import (
	"context"

	"ccscheck/verify"
)

// cover reports on the claims of all the files together, since several may import one model.
func (a *app) cover(ctx context.Context, sources []fileClaims) *verify.CoverageRecord {
	var claims []verify.Claim
	for _, s := range sources {
		claims = append(claims, s.claims...)
	}
	coverage, err := await(ctx, &a.patience, func() (verify.Coverage, error) { return verify.Cover(ctx, claims, a.verifyOptions(false)), nil })
	if err != nil {
		coverage.Stop = err
	}
	record := coverage.Record()
	if a.flags.json {
		return &record
	}
	a.Printf("\ncoverage: %s", coverage.Summary())
	if coverage.Stop != nil {
		a.Printf("  %s", a.flags.explain(coverage.Stop))
	}
	if coverage.Fault != nil {
		a.Printf("  an error stopped it: %s", record.Error)
	}
	for _, line := range coverage.Lines() {
		a.Printf("  %s", line)
	}
	return &record
}
