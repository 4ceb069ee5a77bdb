package verify

import (
	"context"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
)

func TestAVerdictOutlastsAnInterrupt(t *testing.T) {
	const model = `P = a.b.0;  S = (P | 'a.0) \ {a};`
	for _, claim := range []string{"check S |= DeadlockFree;", "check S |= Inevitably({c});", "check S |= ltl eventually {c};", "check S ~ P;"} {
		for _, m := range []Method{Auto, Direct, PartialOrder, Compositional, Random} {
			ctx, cancel := context.WithCancel(t.Context())
			all := outcomes(ctx, t, model+claim, Options{Method: m, ExplainFailed: true, Decided: func(int, Outcome) { cancel() }})
			if got := summary(all); got != "false" || all[0].Stop != nil || ctx.Err() == nil {
				t.Errorf("%s by %s: got %s, with the stop %v and the context's %v", claim, m, got, all[0].Stop, ctx.Err())
			}
			cancel()
		}
	}
}

func TestAnInterruptLeavesWhatAScanFoundForLaterClaims(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const model = `C(n) = up.C(n + 1);  check C(0) |= DeadlockFree;  check C(0) |= Never({up});  check C(0) |= Never({down});`
	all := outcomes(ctx, t, model, Options{Method: Direct, Explore: interruptAfter(5000, cancel)})
	if got := summary(all); got != "undecided false undecided" {
		t.Errorf("got %s", got)
	}
}

func interruptAfter(states int, cancel func()) ccs.ExploreOptions {
	return ccs.ExploreOptions{Progress: func(size lts.Size) {
		if size.States > states {
			cancel()
		}
	}}
}
