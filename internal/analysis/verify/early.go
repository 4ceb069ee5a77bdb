package verify

// One hard claim must not starve the rest. Under a deadline, the first claim that proves hard waits
// while each later one gets a short try. Those that this decides keep their outcomes for their turns.

import (
	"context"
	"errors"
	"time"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// earlyWork is that of a short try.
const earlyWork = smallWork / 4

// bounded runs claim i within the time and the work that one claim may have.
func (r *runner) bounded(ctx context.Context, i int) Outcome {
	own, cancel := context.WithCancel(ctx)
	defer cancel()
	// The time is set by a timer of its own, since the short tries of others do not count.
	var timer *time.Timer
	if r.opts.ClaimTimeout > 0 {
		timer = time.AfterFunc(r.opts.ClaimTimeout, cancel)
		defer timer.Stop()
	}
	work, started := 0, time.Now()
	o := r.run(limit.WithPacer(own, func(s limit.Stride) error {
		if work += s.Work; work > earlyWork && r.isShortTry {
			cancel()
		} else if _, hasDeadline := ctx.Deadline(); work > earlyWork && hasDeadline && r.early == nil && (timer == nil || timer.Stop()) {
			left := r.opts.ClaimTimeout - time.Since(started)
			r.tryLaterClaims(ctx, i)
			if timer != nil {
				timer.Reset(left)
			}
		}
		return own.Err()
	}), i)
	if own.Err() == nil {
		return o
	}
	r.closeClaim(i) // what it shares with later claims has been cut short
	o.cutShort = true
	if ctx.Err() == nil && o.Stop != nil && errors.Is(o.Stop, context.Canceled) {
		o.Stop = &lts.StoppedError{Cause: limit.ErrClaimTime, Seen: o.Size()}
	}
	return o
}

func (r *runner) tryLaterClaims(ctx context.Context, turn int) {
	r.early = map[int]Outcome{}
	later := r.written[turn+1:]
	if len(later) == 0 {
		return
	}
	// Not all work is counted, so the tries have a bound on time too.
	deadline, _ := ctx.Deadline()
	opts, share := r.opts, max(1, time.Until(deadline)/time.Duration(len(later)+1))
	if opts.ClaimTimeout == 0 || share < opts.ClaimTimeout {
		opts.ClaimTimeout = share
	}
	opts.Decided = func(i int, o Outcome) { r.note(turn+1+i, o) }
	tries := newRunner(later, opts)
	defer tries.closeAll()
	tries.isShortTry = true
	for i := range later {
		started := time.Now()
		o := tries.turn(ctx, i)
		if o.Stop == nil && !o.cutShort {
			r.early[turn+1+i] = o
			r.moved[turn] -= time.Since(started)
		} else {
			r.chargeSince(started, turn, turn+1+i)
		}
	}
}
