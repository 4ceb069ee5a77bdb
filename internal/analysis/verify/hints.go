package verify

// When a loop breaks a claim only by neglecting a process, the evidence says which assumption would mend that.

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/engine/meaning"
	"ccscheck/internal/evidence"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
)

// hintStates is how far an agent is explored just for a hint.
const hintStates = 100_000

// hint decides the claim again under each fairness of processes that leaves the run out, the weaker first.
// It gives "" if the claim fails under those too.
func (c runsCheck) hint(ctx context.Context, claim Claim, l *meaning.Labelled, run *ltl.Run) string {
	if len(run.Loop) == 0 {
		return ""
	}
	rests := l.System(ground.Processes{Assumed: true}).Rests(run.Loop)
	if c.reduced { // no reduction keeps the runs that are fair to processes
		c.subject = Subject{Agent: claim.Left.Agent.ForRuns(c.Observation)}
		defer c.close(c.subject.Agent)
	}
	for _, fairness := range []ltl.Fairness{ltl.Weak, ltl.Strong} {
		at := slices.IndexFunc(rests, func(r ltl.Rest) bool {
			return r.Group >= len(c.Groups) && (r.Enabled == len(run.Loop) || fairness == ltl.Strong && r.Enabled > 0)
		})
		if at < 0 {
			continue
		}
		neglect, assumption := " could always move, and never does", `"fairly"`
		if fairness == ltl.Strong {
			neglect, assumption = " could move again and again, and never does", `"assuming strongly fair processes"`
		} else if len(c.Groups) > 0 {
			assumption = `"assuming fair processes"`
		}
		neglect = l.Processes[rests[at].Group-len(c.Groups)] + neglect
		switch c.verdictAssuming(ctx, fairness) {
		case lts.True:
			return neglect + "; the claim holds with " + assumption
		case lts.Undecided:
			return neglect + "; " + assumption + " leaves this run out"
		}
	}
	return ""
}

func (c runsCheck) verdictAssuming(ctx context.Context, fairness ltl.Fairness) lts.Verdict {
	l, _ := c.explore(ctx, c.subject, hintStates, new(lts.Size)) // a bound or a fault takes only the hint
	if l == nil {
		return lts.Undecided
	}
	system := c.label(l).System(ground.Processes{Assumed: true, Fairness: fairness})
	result, _ := ltl.Check(ctx, system, c.Formula, ltl.Options{Workers: c.opts.Explore.Workers})
	return result.Verdict
}

// hintFairly is the hint for a failed claim of a front end, which says itself what `fairly` would mean.
func (r *runner) hintFairly(ctx context.Context, c Claim, e *evidence.Evidence) {
	if c.Fairer == nil || !c.Expected || e == nil || e.Run == nil || e.Run.Loop == 0 {
		return
	}
	opts := Options{Explore: ccs.ExploreOptions{Workers: r.opts.Explore.Workers, MaxStates: hintStates}}
	for _, o := range Run(ctx, []Claim{{Left: c.Left, Formula: c.Fairer}}, opts) {
		if o.Verdict == lts.True {
			e.Hint = `this run neglects a thread; the claim holds with "fairly"`
		}
	}
}
