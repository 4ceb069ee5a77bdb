package verify

import (
	"fmt"
	"strings"
	"testing"

	"ccscheck/ccs"
)

const counters = `Low(i, n) = if n < 4 then up[i].Low(i, n + 1) else rise[i].High(i, 0);
	High(i, unused) = fall[i].Low(i, 0) + quit[i].Done(i);
	Done(i) = 0;
	Sys = par i in 1..N . Low(i, 0);`

func TestClaimsAboutStatesKeepTheirOwnTroubles(t *testing.T) {
	const text = "const N = 3;" + counters + `
		check Sys |= Always(val(size(@High) <= N));
		check Sys |= DeadlockFree;
		check Sys |= Always(val(forall l in @Low . 1 / (3 - l.n) < 2));
		check Sys |= Possibly(@Done(1) and @High(2, _));
		check Sys |= Always(Possibly(@Done(1)));
		check Sys |= Always(not @Done(2));
		Spawner = go.(Spawner | Done(0));
		check Spawner |= Always(@Spawner);
		check Spawner |= Always(val(size(@Done) >= 0));`
	for _, opts := range optionSets {
		opts.Explore.MaxStates = 1000
		if got := summary(outcomes(t.Context(), t, text, opts)); got != "true false error true true false true undecided" {
			t.Errorf("%+v: got %s", opts, got)
		}
	}
}

func TestNoOutcomeShowsAProbe(t *testing.T) {
	const text = "const N = 6;" + counters + `
		check Sys |= Always(val(forall a in @High, b in @Low . a.i + b.n < 10));
		check Sys |= Always(Possibly(@Low(1, _)) or @Done(1));`
	for _, workers := range []int{1, 3} {
		all := outcomes(t.Context(), t, text, Options{ExplainFailed: true, Explore: ccs.ExploreOptions{Workers: workers}})
		var steps []string
		for _, step := range all[0].Evidence.Run.Steps {
			steps = append(steps, step.Label)
		}
		if got := strings.Join(steps, " "); got != "up[1] up[1] up[1] up[1] up[6] up[6] up[6] up[6] rise[6]" {
			t.Errorf("%d workers: the trace is %s", workers, got)
		}
		reasons := all[0].Evidence.Reasons
		if got := fmt.Sprint(reasons[len(reasons)-1].Values); got != "[{a High(6,_)} {b Low(_,4)}]" {
			t.Errorf("%d workers: the values are %s", workers, got)
		}
		// Each of six processes has seven states and seven transitions.
		if got := all[1].Size(); got.States != 117649 || got.Transitions != 6*117649 {
			t.Errorf("%d workers: the size is %+v", workers, got)
		}
	}
}
