package verify

// What to try next when a claim is undecided.

import (
	"errors"

	"ccscheck/ccs"
)

const smallerConstants = "smaller constants, with -D"

// advice takes a race that nobody has won.
func (x *race) advice() []string {
	var advice []string
	if leader := x.leader(); leader != nil {
		advice = append(advice, "--method "+string(leader.method)+", which was doing best")
	}
	for _, v := range x.rivals {
		refusal, isUnfit := errors.AsType[*ccs.UnfitError](v.err)
		switch {
		case v.method == Random && !isUnfit:
			advice = append(advice, "--method random, which looks for a deep fault in little memory")
		case v.method == Compositional && !v.ended:
			advice = append(advice, "--method compositional, which had only a share of the work")
		case v.method == Symmetry && isUnfit:
			advice = append(advice, "making symmetry apply ("+refusal.Reason+")")
		}
	}
	return append(advice, smallerConstants)
}

// generalAdvice is for a claim that a bound has stopped with no rival tried.
func (r *runner) generalAdvice(c Claim) []string {
	if c.agents() == nil {
		return nil
	}
	if r.opts.Method != Auto {
		return []string{"--method auto, which tries the other methods too", smallerConstants}
	}
	return []string{"a higher bound, since other methods join only in a large search", smallerConstants}
}
