package verify

import (
	"runtime/debug"
	"testing"

	"ccscheck/lts"
)

func TestInstancesOnDemandUnderEveryOption(t *testing.T) {
	const text = `C(n) = (if n < 3000 then up.C(n + 1)) + if n > 0 then down.C(n - 1);
		prop Counts[start] = nu X[n = start] . [[up]]X[n + 1] and [[down]](val(n > 0) and X[n - 1]);
		check C(0) | tau.0 |= Counts[0]; check C(1) | tau.0 |= Counts[0];
		check C(0) | tau.0 |= nu X[n = 5] . [up]X[n - 1] and val(10 / n > 0);`
	for _, opts := range optionSets {
		if got := summary(outcomes(t.Context(), t, text, opts)); got != "true false error" {
			t.Errorf("%+v: got %s", opts, got)
		}
	}
}

// The 24 million transitions do not fit, so the second claim is undecided. The first needs none of them.
func TestAnInvariantIsDecidedWhenStoringDoesNotFit(t *testing.T) {
	const text = `B(i) = sum j in 1..10 . y[i, j].D; D = d.D; Sys = par i in 1..18 . B(i);
		check Sys |= Never({z}); check Sys |= Always(Possibly([y]ff));`
	debug.FreeOSMemory()
	if got := summary(outcomes(lts.WithMaxMemory(t.Context(), 150<<20), t, text, Options{})); got != "true undecided" {
		t.Errorf("got %s", got)
	}
}
