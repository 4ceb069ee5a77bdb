package ccs_test

import (
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
)

// Constructors, patterns, maps and kept parameters neither add states nor merge any.
func TestPaxosHasTheStatesThatItHasWithLists(t *testing.T) {
	for _, constants := range []map[string]string{{"C": "1"}, {"A": "2", "B": "3"}, {"A": "2", "Bug": "true"}} {
		model, err := ccs.Load(t.Context(), "testdata/paxos-lists.ccs", ccs.Options{Constants: constants})
		if err != nil {
			t.Fatal(err)
		}
		agent, err := model.Agent(t.Context(), "Sys")
		if err != nil {
			t.Fatal(err)
		}
		lists, err := agent.Explore(t.Context(), ccs.ExploreOptions{})
		if err != nil {
			t.Fatal(err)
		}
		fields := exploreExample(t, "protocols/paxos", "Sys", constants)
		if fields.States() != lists.States() || fields.Transitions() != lists.Transitions() {
			t.Errorf("%v: got %d states and %d transitions, and with lists %d and %d",
				constants, fields.States(), fields.Transitions(), lists.States(), lists.Transitions())
		}
		result, err := bisim.Compare(t.Context(), fields, lists, bisim.Options{By: bisim.Strong})
		if err != nil || result.Verdict != lts.True {
			t.Errorf("%v: strong bisimilarity is %v (%v)", constants, result.Verdict, err)
		}
	}
}
