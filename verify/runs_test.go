package verify_test

import (
	"errors"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/verify"
)

func TestAClaimAboutRunsHasNoFormulaButIsDecided(t *testing.T) {
	model, _ := decideText(t, "check a.0 |= ltl eventually {b};", verify.Options{})
	claim := model.Claims()[0]
	f, err := claim.Formula(t.Context())
	fault, placed := errors.AsType[*ccs.Error](err)
	if !claim.Runs || f != nil || !errors.Is(err, ccs.ErrRuns) || !placed || fault.Column != 18 {
		t.Fatalf("got %v, %v", f, err)
	}
	other, err := model.Agent(t.Context(), "a.b.0")
	if err != nil {
		t.Fatal(err)
	}
	for agent, want := range map[*ccs.Agent]lts.Verdict{claim.Left: lts.False, other: lts.True} {
		claims := []verify.Claim{verify.Satisfies("again", verify.Subject{Agent: agent}, claim.Formula)}
		for result := range verify.Run(t.Context(), claims, verify.Options{}) {
			if result.Verdict != want {
				t.Errorf("%s: got %v (%v), want %v", agent, result.Verdict, result.Fault, want)
			}
		}
	}
}
