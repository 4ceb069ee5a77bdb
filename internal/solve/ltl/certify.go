package ltl

// A question, put in the terms of the separate checker.

import (
	"context"

	"ccscheck/internal/solve/certify"
)

// certifyVerdict checks that a run breaks f or, if it is nil, that none does.
func certifyVerdict(ctx context.Context, s *System, f *Formula, run *Run) error {
	claim := certify.Runs{System: s.LTS, Formula: forCertifier(f)}
	for _, m := range s.Meanings {
		claim.Labels = append(claim.Labels, certify.Label(m))
	}
	for _, fairness := range s.Groups {
		claim.Strong = append(claim.Strong, fairness == Strong)
	}
	if run == nil {
		return claim.CheckHolds(ctx)
	}
	return claim.CheckBroken(ctx, certify.Run(*run))
}

var certifierOps = [...]certify.Op{
	And: certify.And, Or: certify.Or, Not: certify.Not, Step: certify.Step, State: certify.State,
	Next: certify.Next, Always: certify.Always, Eventually: certify.Eventually, Until: certify.Until,
}

func forCertifier(f *Formula) *certify.Formula {
	same := &certify.Formula{Op: certifierOps[f.Op], Atom: f.Atom}
	for _, part := range f.Parts {
		same.Parts = append(same.Parts, forCertifier(part))
	}
	return same
}
