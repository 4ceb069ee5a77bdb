package translate_test

// Coverage against the interpreter: the same lines must read, write, enter a section and give signals.

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"ccscheck/verify"
)

// taken gives the line and the text of each move that coverage lists.
func (g *space) taken(withSignals bool) map[string]bool {
	taken := map[string]bool{}
	for _, out := range g.out {
		for _, e := range out {
			variable, _, _ := strings.Cut(e.name, "[")
			texts := map[string]string{"read": "read " + variable, "write": "write " + variable, "begin-write": "write " + variable, "enter": "atomic"}
			if withSignals {
				texts["signal"] = "sig(" + e.name + ")"
			}
			if text := texts[e.kind]; text != "" {
				taken[fmt.Sprint(e.line, " ", text)] = true
			}
		}
	}
	return taken
}

func TestCoverageAgreesWithTheInterpreter(t *testing.T) {
	t.Parallel()
	met := forSeeds(t, 150, func(t *testing.T, seed int, met map[string]int) {
		g := newProgram(seed)
		s := explore(g.program, *mostStates, met, nil)
		if s == nil {
			return
		}
		g.print("check assertions; check |= tt;")
		for i, claim := range verify.Claims(load(t, g.program)) {
			coverage, got := verify.Cover(t.Context(), []verify.Claim{claim}, verify.Options{}), map[string]bool{}
			for _, p := range coverage.Prefixes {
				if p.Transitions > 0 {
					got[strings.Split(p.Position, ":")[1]+" "+p.Text] = true
				}
			}
			if want := s.taken(i == 1); !coverage.Complete() || !maps.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v (stop %v, fault %v)", claim.Title, got, want, coverage.Stop, coverage.Fault)
			}
			met["unfired"] += len(coverage.Unfired())
		}
	})
	wantEach(t, met, "unfired", "atomic", "overseer", "use", "one element twice")
}
