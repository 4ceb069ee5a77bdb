package evidence_test

import (
	"slices"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/evidence"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// hasTrace follows the set of states that some labels allow. If weak, taus are free.
func hasTrace(l *lts.LTS, labels []string, weak bool) bool {
	after := func(states []lts.State, label string) (next []lts.State) {
		for _, s := range states {
			for _, e := range l.Out(s) {
				if l.Labels()[e.Label] == label && !slices.Contains(next, e.To) {
					next = append(next, e.To)
				}
			}
		}
		return next
	}
	states := []lts.State{l.Initial()}
	for _, label := range labels {
		for i := 0; weak && i < l.States(); i++ {
			states = slices.Compact(slices.Sorted(slices.Values(append(after(states, "tau"), states...))))
		}
		states = after(states, label)
	}
	return len(states) > 0
}

func TestTheTraceOfAnyRelationTellsTheSidesApart(t *testing.T) {
	met := map[bisim.Relation]int{}
	for seed := range 400 {
		r := random.New(seed)
		left, right := random.LTS(r, 5), random.LTS(r, 5)
		for _, by := range []bisim.Relation{bisim.Strong, bisim.Weak, bisim.Branching, bisim.DivBranching, bisim.Simulation, bisim.ReadySimulation, bisim.WeakSimulation} {
			result, err := bisim.Compare(t.Context(), left, right, bisim.Options{By: by, Explain: true})
			if err != nil {
				t.Fatal(err)
			}
			e := result.Evidence
			if e == nil || e.Trace == nil {
				continue
			}
			met[by]++
			has, lacks := left, right
			if e.Reversed {
				has, lacks = right, left
			}
			weak := by != bisim.Strong && by != bisim.Simulation && by != bisim.ReadySimulation
			if !hasTrace(has, e.Trace, weak) || hasTrace(lacks, e.Trace, weak) {
				t.Fatalf("seed %d, %s: %+v does not tell the sides apart", seed, by, e)
			}
			path, _, err := evidence.Trace{Labels: e.Trace}.Search(t.Context(), has, has.Labels(), 1000)
			var labels []string
			for _, edge := range path {
				if edge.Label != lts.Tau || !weak {
					labels = append(labels, has.Labels()[edge.Label])
				}
			}
			if err != nil || weak && !slices.Equal(labels, e.Trace) || len(labels) < len(e.Trace) {
				t.Fatalf("seed %d, %s: the run of %v is %v, %v", seed, by, e.Trace, labels, err)
			}
		}
	}
	if len(met) < 7 {
		t.Errorf("only these relations gave traces: %v", met)
	}
}
