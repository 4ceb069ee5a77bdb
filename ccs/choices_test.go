package ccs_test

import (
	"testing"

	"ccscheck/ccs"
)

// Prove explores each component before it tells its run, and a walker starts afresh.
func TestChoicesDoNotDependOnWhatWasExplored(t *testing.T) {
	agent := agentOf(t, `Z = 0; A = 'a.v.0 + a.Z; B = a.'v.0 + tau.v.0 + 'a.B; Main = (A | A | A | B) \ {a, v};`, "Main")
	for _, component := range []string{"A", "A #2", "A #3", "B"} {
		story, w := prove(t, agent, ccs.ProveOptions{Component: component, Action: "v"}).Story, walkerOf(t, agent)
		path, err := w.Follow(t.Context(), story.Steps)
		if err != nil {
			t.Errorf("%s: %v", component, err)
		} else if end := w.Text(path[len(path)-1].To); end != story.End {
			t.Errorf("%s: the run leads to %s, not to %s", component, end, story.End)
		}
	}
}
