package models_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// hasTrace reports whether a context can see a fragment do these things, in this order.
func hasTrace(t *testing.T, fragment *ccs.Agent, trace []string) bool {
	t.Helper()
	type point struct {
		state lts.State
		seen  int
	}
	walker, met := walkerOf(t, fragment), map[point]bool{}
	var visit func(point) bool
	visit = func(p point) bool {
		if p.seen == len(trace) || met[p] {
			return p.seen == len(trace)
		}
		met[p] = true
		return slices.ContainsFunc(slices.Clone(movesOf(t, walker, p.state)), func(m ccs.Move) bool {
			if m.Label == "tau" {
				return visit(point{m.To, p.seen})
			}
			return fragment.Phrase(m.Label) == trace[p.seen] && visit(point{m.To, p.seen + 1})
		})
	}
	return visit(point{})
}

// wantOnlyInFirst checks that the first side of a claim has a trace, and that the second has all of it but its end.
func wantOnlyInFirst(t *testing.T, claim ccs.Claim, text string) {
	t.Helper()
	trace := strings.Split(text, ", ")
	if first, second := hasTrace(t, claim.Left, trace), hasTrace(t, claim.Right, trace); !first || second {
		t.Errorf("%s: %s is a trace of the first: %v; of the second: %v", claim.Title, text, first, second)
	}
	if !hasTrace(t, claim.Right, trace[:len(trace)-1]) {
		t.Errorf("%s: the second parts from %s before its end", claim.Title, text)
	}
}

func TestPulses(t *testing.T) {
	for claim, want := range map[string]lts.Verdict{
		"PP refines QQ in Glance": lts.True, "QQ refines PP in Glance": lts.True, "PP equals QQ in Glance": lts.True,
		"PP refines QQ in Stare": lts.True, "QQ refines PP in Stare": lts.False, "PP equals QQ in Stare": lts.False,
	} {
		if got := decide(t, "pulses", claim).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", claim, got, want)
		}
	}
	wantOnlyInFirst(t, loadThreads(t, "pulses", "check QQ refines PP in Stare").Claims()[0], "start, atomic begins, x = 1, y = 1")
}

func TestRefinementOfMaxima(t *testing.T) {
	// Each pair that is not listed is no refinement.
	for threads, refinements := range map[int]string{2: "BC CB BD CD AB AC AD", 3: "BC CB BD CD"} {
		for i := 1; i <= threads; i++ {
			t.Run(fmt.Sprintf("N=%d,i=%d", threads, i), func(t *testing.T) {
				t.Parallel()
				for pair := range strings.FieldsSeq("AB AC AD BA BC BD CA CB CD DA DB DC") {
					claim := fmt.Sprintf("with N = %d, K = 3, i in {%d}: Max%c refines Max%c in Others(i)", threads, i, pair[0], pair[1])
					if got, want := decide(t, "bakery", claim).Verdict == lts.True, strings.Contains(refinements, pair); got != want {
						t.Errorf("%s: got %v, want %v", claim, got, want)
					}
				}
			})
		}
	}
}

func TestTracesThatTellMaximaApart(t *testing.T) {
	const onlyA = "num[2] := 1, num[3] := 2, start, num[3] := 0, num[1] = 0, num[1] = 3"
	for pair, trace := range map[string]string{
		"AB": onlyA,
		"AD": onlyA,
		"BA": "num[2] := 1, start, num[1] = 1",
		"DC": "num[2] := 2, num[1] := 1, start, num[2] := 0, num[1] = 0",
	} {
		claim := fmt.Sprintf("check with i in {1}: Max%c refines Max%c in Others(i)", pair[0], pair[1])
		wantOnlyInFirst(t, loadThreads(t, "bakery", claim, "N=3", "K=3").Claims()[0], trace)
	}
}
