package verify

// Random search finds a run that settles a claim, or else goes on until something stops it.

import (
	"context"
	"fmt"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// mostWalkWork ends a random search that has no other bound. It takes one core about 20 s.
const mostWalkWork = 1 << 30

func (r *runner) checkByWalks(ctx context.Context, c Claim, f *mucalc.Formula, o *Outcome) error {
	if c.Left.Agent == nil {
		return unfit("a stored LTS is listed already")
	}
	walks, err := c.Left.Agent.Walks(ctx, f, ccs.WalkOptions{Seed: r.opts.Seed, Workers: r.opts.Explore.Workers})
	if err != nil {
		return err
	}
	_, hasDeadline := ctx.Deadline()
	isEndless := r.opts.Method == Random && !hasDeadline && r.opts.ClaimTimeout == 0
	for {
		before := walks.Work()
		found, err := walks.Run(ctx, before+r.turnOfWalks(before))
		if found != nil {
			o.Method = fmt.Sprintf("found by random search, with seed %d", r.opts.Seed)
			err := r.useWalk(ctx, c, f, found, o)
			o.warnOfLength()
			return err
		}
		if err == nil {
			err = limit.Report(ctx, limit.Stride{Work: walks.Work() - before})
		}
		if err == nil && isEndless && walks.Work() >= mostWalkWork {
			err = &lts.StoppedError{Cause: limit.ErrWalks}
		}
		if limit.Reached(err) {
			o.Method = "random search had no answer after " + words.Count(walks.Steps(), "step")
		}
		if err != nil {
			return err
		}
	}
}

// turnOfWalks gives the work to do next. With no rivals to wait for it, a search takes long turns, which keep all cores busy.
func (r *runner) turnOfWalks(done int) int {
	if r.opts.Method == Random {
		return max(turnWork, min(done, mostWalkWork/2))
	}
	return turnWork
}

// useWalk gives an outcome the verdict of a run that a random search has found, with the evidence and the certificate that are wanted.
// Its size is that of the run's states and their successors.
func (r *runner) useWalk(ctx context.Context, c Claim, f *mucalc.Formula, found *ccs.Found, o *Outcome) error {
	c.Left.Agent = found.Agent
	l, _ := found.Witness.Explore(ctx, 0) // it has that much
	o.addCaveats(c.Left, l)
	o.Sizes[0] = lts.Size{States: l.States(), Transitions: l.Transitions() - c.Left.probesIn(l)}
	o.Verdict = found.Verdict
	announce(ctx, *o)
	err := r.solve(ctx, c, f, l, found.Witness, o)
	o.Verdict = found.Verdict // a bound may take the evidence, but not the verdict
	return err
}
