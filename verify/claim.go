package verify

import (
	"context"
	"regexp"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	runner "ccscheck/internal/analysis/verify"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Claim is a question, with the answer that is expected. Make one with [Claims], [Satisfies] or [Related].
type Claim struct {
	Title string
	// Expected is true for `check` and false for `refute`.
	Expected bool

	question runner.Claim
}

// A Subject is what a claim is about: an agent, or else a stored LTS.
type Subject struct {
	Agent  *ccs.Agent
	Stored *lts.LTS
}

// Claims gives the claims of a model's own file, in source order.
func Claims(model *ccs.Model) (claims []Claim) {
	for _, c := range runner.Claims(model) {
		claims = append(claims, Claim{c.Title, c.Expected, c})
	}
	return claims
}

// Satisfies gives the claim that a subject satisfies a formula, which is asked for when its turn comes.
// For a formula that follows `ltl`, pass on the error that package ccs gives, which has [ccs.ErrRuns].
func Satisfies(title string, s Subject, formula func(context.Context) (*mucalc.Formula, error)) Claim {
	return Claim{title, true, runner.Claim{Left: runner.Subject(s), Formula: formula}}
}

// Related gives the claim that two subjects are related. Of the options, only By and Refines count.
func Related(title string, left, right Subject, by bisim.Options) Claim {
	return Claim{title, true, runner.Claim{Left: runner.Subject(left), Right: runner.Subject(right), Comparison: by}}
}

// Pick gives the claims whose titles match, or all of them if only is nil.
func Pick(claims []Claim, only *regexp.Regexp) []Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool { return only != nil && !only.MatchString(c.Title) })
}
