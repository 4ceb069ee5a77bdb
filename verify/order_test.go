package verify_test

// Partial order must give the verdicts of direct exploration, on whole spaces and on parts of them.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/verify"
)

func trafficModel(t *testing.T, text string) *ccs.Model {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "traffic.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return model
}

func byMethod(t *testing.T, claims []verify.Claim, m verify.Method, mostStates int) []verify.Result {
	t.Helper()
	opts := verify.Options{Method: m, Explain: verify.ExplainAll, Explore: ccs.ExploreOptions{MaxStates: mostStates}}
	return slices.Collect(verify.Run(t.Context(), claims, opts))
}

func TestPartialOrderAgreesWithDirectExploration(t *testing.T) {
	t.Parallel()
	const seeds, claimsEach, most = 1000, 4, 300
	unexplained := verify.Options{Method: verify.PartialOrder, Explain: verify.ExplainNone, Explore: ccs.ExploreOptions{MaxStates: most}}
	tally := map[string]int{}
	for seed := range seeds {
		r := random.New(seed)
		text := random.NewTraffic(r, false)
		for range claimsEach {
			claim := random.TrafficClaim(r)
			text += fmt.Sprintf("check %q: %s;\n", claim, claim)
		}
		claims := verify.Claims(trafficModel(t, text))
		for i, want := range byMethod(t, claims, verify.Direct, most) {
			if want.Fault != nil {
				t.Fatalf("seed %d: %v\n%s", seed, want.Fault, text)
			} else if want.Verdict == lts.Undecided {
				continue
			}
			// Without evidence, safety is decided as the search goes by, which expands some states twice.
			for got := range verify.Run(t.Context(), claims[i:i+1], unexplained) {
				if got.Verdict != want.Verdict && got.Stop == nil {
					t.Fatalf("seed %d, %s, without evidence: got %v, want %v\n%s", seed, want.Title, got.Verdict, want.Verdict, text)
				}
			}
			for name, got := range map[string]verify.Result{
				"whole": byMethod(t, claims[i:i+1], verify.PartialOrder, most)[0],
				"both":  byMethod(t, claims[i:i+1], verify.BothReductions, most)[0],
				"part":  byMethod(t, claims[i:i+1], verify.PartialOrder, 1+r.IntN(1+want.Left.States/2))[0],
			} {
				if got.Fault != nil || got.Verdict != want.Verdict && got.Stop == nil {
					t.Fatalf("seed %d, %s, %s: got %v and %v, want %v\n%s", seed, want.Title, name, got.Verdict, got.Fault, want.Verdict, text)
				}
				if strings.Contains(got.Method, "reduced by") && got.Verdict != lts.Undecided {
					checkReducedEvidence(t, got, want)
					if got.Left.States < want.Left.States {
						tally[fmt.Sprint(name, " ", kindOfClaim(got.Title), " ", got.Verdict)]++
					}
				}
			}
		}
	}
	t.Log(tally)
	for _, name := range []string{"whole", "part"} {
		for _, kind := range []string{"formula", "states", "runs", "relation"} {
			for _, verdict := range []lts.Verdict{lts.True, lts.False} {
				if key := fmt.Sprint(name, " ", kind, " ", verdict); tally[key] < 10 {
					t.Errorf("%s: only %d claims were decided on fewer states", key, tally[key])
				}
			}
		}
	}
}

func kindOfClaim(claim string) string {
	switch {
	case strings.Contains(claim, "ltl"):
		return "runs"
	case strings.Contains(claim, "Variant"):
		return "relation"
	case strings.Contains(claim, "@"):
		return "states"
	}
	return "formula"
}

// checkReducedEvidence asks for a run that the plain rules have told, and for no strategy. Symmetry may find one in the model itself.
func checkReducedEvidence(t *testing.T, got, want verify.Result) {
	t.Helper()
	e := got.Evidence
	if e == nil || e.Run == nil {
		if e == nil && want.Evidence != nil && got.Stop == nil {
			t.Fatalf("%s: there is no evidence", got.Title)
		}
		return
	}
	if e.Strategy != nil && !strings.Contains(got.Method, "symmetry") || e.Run.End == nil {
		t.Fatalf("%s: got the evidence %q, want a run of the model and no strategy", got.Title, e.Lines())
	}
	if len(e.Run.Steps) > 0 && strings.Contains(got.Method, "partial order") && !strings.Contains(got.Method, "may not be a shortest") {
		t.Fatalf("%s: %q does not say that the trace may be long", got.Title, got.Method)
	}
}

func TestPartialOrderSaysWhatItCannotKeep(t *testing.T) {
	for claim, want := range map[string]string{
		"Main |= <a>tt":                           "explored directly: the formula may count silent steps",
		"Main |= ltl next {a}":                    "explored directly: the formula may count the steps that it does not name",
		"Main |= ltl always {a}":                  "explored directly: the formula may count the steps that it does not name",
		"Main |= ltl eventually {tau}":            "explored directly: the formula names tau",
		"Main |= ltl eventually {a} fairly":       "explored directly: fairness depends on",
		"Main ~ Main":                             "explored directly: the relation strong sees every silent step",
		"Main |= ltl {a} leads to {b}":            "reduced by partial order",
		"Main |= ltl (not {b}) until {a}":         "reduced by partial order",
		"Main |= Always(Possibly(@P))":            "reduced by partial order",
		"Main |= nu X . mu Y . [a]X and [-a]Y":    "reduced by partial order",
		"Main |= Always(val(size(@P) <= 1))":      "reduced by partial order",
		"Main <= Main by failures-divergences":    "reduced by partial order",
		"Main |= Always([[a]]Inevitably({b, a}))": "reduced by partial order",
	} {
		claims := verify.Claims(trafficModel(t, "P = a.tau.b.P; Main = P | tau.tau.0; check \"c\": "+claim+";"))
		if got := byMethod(t, claims, verify.PartialOrder, 0)[0]; !strings.HasPrefix(got.Method, want) {
			t.Errorf("%s: got %q, want %q", claim, got.Method, want)
		}
	}
}

// Random claims seldom need these.
func TestPartialOrderIsNotMisledByClaims(t *testing.T) {
	for _, text := range []string{
		// A hidden step goes by the name that was hidden, whether or not the filters have merged.
		`Main = (a.0 | c.0)[b/a] / {b}; check Main |= ltl (not {c}) until {b};`,
		`Main = (a.0 | c.0)[b/a][tau/b]; check Main |= ltl (not {c}) until {b};`,
		`Main = ((go.a.0)[b/a] | tau.0) / {b}; check Main |= ltl always not {b};`,
		`Main = ('c.0 | c.0 | a.0) \ {c}; check Main |= ltl (not {a}) until {c};`,
		`Main = (tau.a.0 + tau.b.0) | go.0; check Main |= <-*.go>(Possibly(<<a>>tt) and Possibly(<<b>>tt));`,
		`P = tau.P + tau.0; Main = P | a.0; check Main |= ltl eventually {a} fairly;`,
		`P = tau.Q; Q = tau.P; Main = P | a.0; check Main |= ltl eventually {a} fairly;`,
	} {
		claims := verify.Claims(trafficModel(t, text))
		got, want := byMethod(t, claims, verify.PartialOrder, 0)[0], byMethod(t, claims, verify.Direct, 0)[0]
		if got.Verdict != want.Verdict || got.Verdict == lts.Undecided {
			t.Errorf("%s: got %v and %v, want %v", text, got.Verdict, got.Fault, want.Verdict)
		}
	}
}
