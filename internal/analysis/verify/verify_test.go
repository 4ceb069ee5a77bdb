package verify

import (
	"context"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
)

func outcomes(ctx context.Context, t *testing.T, text string, opts Options) (all []Outcome) {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range Run(ctx, Claims(model), opts) {
		all = append(all, o)
	}
	return all
}

func summary(all []Outcome) string {
	var words []string
	for _, o := range all {
		if o.Fault != nil {
			words = append(words, "error")
		} else {
			words = append(words, o.Verdict.String())
		}
	}
	return strings.Join(words, " ")
}

var optionSets = []Options{{ExplainFailed: true}, {ExplainFailed: true, ExplainPassed: true}, {Certify: true}, {Method: Compositional}}

func TestOneClaimsTroubleDoesNotStopTheOthers(t *testing.T) {
	const counter = "C(n) = up.C(n + 1) + (if n == 1000 then boom.0) + if n == Bad then 'e(1 / 0).0;"
	const claims = "check C(0) |= Never({crash}); check C(0) |= Never({boom}); check C(0) |= <up>tt;"
	for text, want := range map[string]string{
		"const Bad = 3000;" + counter + claims:                      "error false true",
		"const Bad = 3000;" + counter + claims + "check C(0) ~ 0;":  "error false true false",
		"const Bad = 1500;" + counter + claims:                      "error error error",
		"P = a.(P | 'b.0); check (b.c.0 | P) \\ {b} |= Never({c});": "false",
	} {
		for _, opts := range optionSets[:3] {
			if got := summary(outcomes(t.Context(), t, text, opts)); got != want {
				t.Errorf("%+v: got %s, want %s, for %s", opts, got, want, text)
			}
		}
	}
}

func TestShallowFaultsSurviveAnEarlierClaimsBound(t *testing.T) {
	const text = `C(n) = up.C(n + 1) + if n == 10 then boom.0; P = C(0) | x.0;
		check P |= Always(Possibly(<up>tt) or [up]ff); check P |= Never({boom}); check P ~ 0;`
	for _, opts := range optionSets {
		if got := summary(outcomes(lts.WithMaxMemory(t.Context(), 150<<20), t, text, opts)); got != "undecided false false" {
			t.Errorf("%+v: got %s", opts, got)
		}
	}
}

func TestAScanGivesAShortestTrace(t *testing.T) {
	for text, want := range map[string]string{
		"S = x.T + y.a.T + big.C(0); T = b.0 + a.S; C(n) = up.C(n + 1); check S |= [-*.a.-*.b]ff;": "y a b",
		// The fault lies past the size at which the trace comes from the scan's own path.
		"B(i) = on[i].'off.0; W(n) = if n == 0 then boom.0 else off.W(n - 1); check (W(3) | par i in 1..16 . B(i)) \\ {off} |= Never({boom});": "on on on tau tau tau boom",
	} {
		o := outcomes(t.Context(), t, text, Options{ExplainFailed: true})[0]
		var got []string
		for _, step := range o.Evidence.Run.Steps {
			got = append(got, step.Label)
		}
		if len(got) != len(strings.Fields(want)) || !slices.Equal(got[len(got)-1:], strings.Fields(want)[len(got)-1:]) {
			t.Errorf("got %v, want a trace like %s", got, want)
		}
	}
}
