package verify

import (
	"context"

	"ccscheck/mucalc"
)

// checkByWalks is a placeholder. The real one runs Walks.Run in slices of turnWork, calls limit.Report(ctx, limit.Stride{Work: slice})
// after each and stops at its error, sets o.Method, and calls o.warnOfLength(). Its seed is r.opts.Seed. When r.opts.Method is Random
// and there is neither a deadline nor a ClaimTimeout, it gives limit.ErrWalks in an lts.StoppedError after about 20 s of one core's work.
// Whoever writes it deletes this file.
func (r *runner) checkByWalks(context.Context, Claim, *mucalc.Formula, *Outcome) error {
	return unfit("not built yet")
}
