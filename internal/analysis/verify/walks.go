package verify

import (
	"context"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// useWalk gives an outcome the verdict of a run that a random search has found, with the evidence and the certificate that are wanted.
// Its size is that of the run's states and their successors.
func (r *runner) useWalk(ctx context.Context, c Claim, f *mucalc.Formula, found *ccs.Found, o *Outcome) error {
	c.Left.Agent = found.Agent
	l, _ := found.Witness.Explore(ctx, 0) // it has that much
	o.addCaveats(c.Left, l)
	o.Sizes[0] = lts.Size{States: l.States(), Transitions: l.Transitions() - c.Left.probesIn(l)}
	err := r.solve(ctx, c, f, l, found.Witness, o)
	o.Verdict = found.Verdict // a bound may take the evidence, but not the verdict
	return err
}
