package verify

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

func TestAutoSaysNothingOfASmallModel(t *testing.T) {
	for _, o := range outcomes(t.Context(), t, "P = a.P; check P | P | P |= DeadlockFree; check P ~ P | P;", Options{}) {
		if o.Verdict != lts.True || o.Method != "" || o.Advice != nil {
			t.Errorf("got %+v", o)
		}
	}
}

// cells has 3^24 states, and its cells are all different.
const cells = `C(i) = 'on[i].'off[i].'rest[i].C(i); Sys = par i in 1..24 . C(i);`

func TestAutoFindsTheSameMethodWithAnyWorkers(t *testing.T) {
	const text = cells + `check Sys |= [-*.'on[1].(-'off[1])*.'on[1]]ff; check Sys |= [-*.'on[2].(-'off[2])*.'on[2]]ff;`
	var first []Outcome
	for _, workers := range []int{1, 3} {
		all := outcomes(t.Context(), t, text, Options{Explore: ccs.ExploreOptions{Workers: workers}})
		for _, o := range all {
			if o.Verdict != lts.True || o.Method == "" || o.Method == "explored directly" {
				t.Fatalf("got %+v", o)
			}
		}
		if first == nil {
			first = all
		}
		if !slices.EqualFunc(first, all, func(a, b Outcome) bool { return a.Method == b.Method && a.Sizes == b.Sizes }) {
			t.Errorf("%d workers gave %+v, and one gave %+v", workers, all, first)
		}
	}
}

const endless = `C(i, n) = up[i].C(i, n + 1) + if n == 5 then boom.0; Sys = C(1, 0) | C(2, 0) | C(3, 0);
	check Sys |= Always(<up>tt or [-]ff); check Sys |= Never({boom}); check a.0 ~ a.0; check Sys |= Always(Possibly(tt) and [crash]ff);`

func TestAHardClaimDoesNotStarveTheRest(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	// Time runs out long after the short tries, each of which ends at far fewer states.
	opts := Options{Method: Direct, ExplainFailed: true, Explore: ccs.ExploreOptions{Progress: func(s lts.Size) {
		if s.States > earlyWork/4 {
			cancel()
		}
	}}}
	all := outcomes(ctx, t, endless, opts)
	if got := summary(all); got != "undecided false true undecided" || all[1].Evidence == nil {
		t.Errorf("got %s", got)
	}
}

func TestEachClaimHasItsOwnTime(t *testing.T) {
	all := outcomes(t.Context(), t, strings.Replace(endless, "check Sys |= Never({boom});", "", 1), Options{ClaimTimeout: time.Second / 2})
	for _, o := range []Outcome{all[0], all[2]} {
		if limit.Name(o.Stop) != "claim-timeout" || !errors.Is(o.Stop, context.DeadlineExceeded) || o.Advice == nil {
			t.Errorf("got %+v", o)
		}
	}
}

func TestAMethodThatDoesNotFitGivesWay(t *testing.T) {
	const text = "P = a.b.P; check P |= <a><b>Always(Possibly(<a>tt)); check P |= ltl always eventually {b} fairly; check P ~ P by strong;"
	for _, m := range []Method{Symmetry, PartialOrder, BothReductions, Compositional, Random} {
		for i, o := range outcomes(t.Context(), t, text, Options{Method: m}) {
			if o.Verdict != lts.True || !strings.HasPrefix(o.Method, "explored directly: ") {
				t.Errorf("%s, claim %d: got %+v", m, i, o)
			}
		}
	}
	if o := outcomes(t.Context(), t, text, Options{Method: "quick"})[0]; o.Fault == nil {
		t.Errorf("an unknown method gave %+v", o)
	}
}

func TestALargeModelIsKnownToTheNextClaim(t *testing.T) {
	// The levels of a pipeline grow slowly.
	const text = `C(i) = c[i](x).'c[i + 1](x).C(i); S = 'c[0](0).S + 'c[0](1).S; E = c[20](x).out.E;
		Sys = (S | E | par i in 0..19 . C(i)) \ {c}; check Sys |= DeadlockFree; check Sys |= Inevitably({out});`
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	most, turn := [2]int{}, 0
	opts := Options{Explore: ccs.ExploreOptions{Progress: func(s lts.Size) { most[turn] = max(most[turn], s.States) }}}
	for _, o := range Run(t.Context(), Claims(model), opts) {
		if turn++; o.Verdict != lts.True || o.Method == "" {
			t.Errorf("got %+v", o)
		}
	}
	if most[1] > most[0]/4 {
		t.Errorf("the second claim explored %d states, and the first %d", most[1], most[0])
	}
}

func TestAnExplodingModelIsSeenToBeLargeEarly(t *testing.T) {
	most := 0
	opts := Options{Explore: ccs.ExploreOptions{Progress: func(s lts.Size) { most = max(most, s.States) }}}
	o := outcomes(t.Context(), t, "R = a.b.c.d.R; check par i in 1..20 . R |= Always(<a>tt or <b>tt or <c>tt or <d>tt);", opts)[0]
	if o.Verdict != lts.True || o.Method != "reduced by symmetry" || most > smallWork/64 {
		t.Errorf("got %+v, after %d states", o, most)
	}
}

// W, taken alone, and V, when it is looked ahead in, come to values of n for which orders would take years.
func TestDataThatTheModelNeverEvaluatesLetsOthersHaveTheirTurns(t *testing.T) {
	const text = `fun orders(n, placed) = if size(placed) == n then 1 else total([orders(n, placed + [c]) for c in 1..n if not c in placed]);
		W(n) = inc.W(n + 1) + if orders(n, []) > 0 then tau.W(n);
		check (W(0) | 'inc.0) \ {inc} |= Never({'go});
		V(n, m) = inc.V(n + 20, m) + if orders(n, []) > m then tau.V(n, 1 - m);
		check (V(0, -1) | stop.0 | go.'inc.0) \ {inc, go} |= Never({'go});`
	for i, m := range []Method{Compositional, PartialOrder} {
		ctx, cancel := context.WithCancel(t.Context())
		work, r := 0, newRunner(claimsOf(t, text), Options{})
		err := r.attempt(ctx, i, m)(limit.WithPacer(ctx, func(s limit.Stride) error {
			if work += s.Work; work > turnWork {
				cancel()
			}
			return ctx.Err()
		}), new(Outcome))
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, wanted the pacer to stop it", m, err)
		}
	}
}

func TestAHintOfFairnessOwesNothingToAReduction(t *testing.T) {
	const text = `Spin = tau.tau.Spin; check Spin | Spin | tau.a.0 |= ltl eventually {a};
		check Spin | Spin | a.0 | (tau.0 + b.0) |= ltl eventually {b};`
	for _, m := range []Method{Symmetry, PartialOrder, BothReductions} {
		all := outcomes(t.Context(), t, text, Options{Method: m, ExplainFailed: true})
		if hint := all[0].Evidence.Hint; hint != "" && !strings.Contains(hint, "the claim holds with") {
			t.Errorf("%s: got the hint %q, though fairness mends the claim", m, hint)
		}
		if hint := all[1].Evidence.Hint; hint != "" {
			t.Errorf("%s: got the hint %q, though no fairness mends the claim", m, hint)
		}
	}
}
