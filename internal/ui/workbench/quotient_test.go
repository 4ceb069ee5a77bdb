package workbench

import (
	"fmt"
	"slices"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func TestAClassIsShownByItsFirstState(t *testing.T) {
	s := serve(t, Options{})
	opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: document{Name: "m.ccs", Text: "P = a.tau.tau.Q; Q = b.P;"}, Agent: "P", Quotient: "weak"})
	states, _ := ask[[]state](t, s, "states", statesRequest{opened.View, []lts.State{0, 1}})
	if opened.States != 4 || len(states) != 2 || states[1].Text != "tau.tau.Q" || states[1].Members != 3 || states[1].Moves[0].Label != "b" {
		t.Errorf("got %+v, %+v", opened, states)
	}
}

func TestAClassSaysWhatItsStatesComeTo(t *testing.T) {
	s := serve(t, Options{})
	for _, c := range []struct {
		agent    string
		by       bisim.Relation
		want     string
		deadlock bool
	}{
		{"a.L", bisim.Weak, "[diverges L]", false},
		{"a.tau.tau.L", bisim.Weak, "[diverges tau.L]", false},
		{"a.L", bisim.Branching, "[diverges L]", false},
		{"a.L", bisim.Strong, "[]", false},
		{"a.Busy", bisim.Weak, "[diverges Busy]", false},
		{"a.tau.b.0", bisim.Weak, "[]", false},
		{"a.tau.0", bisim.Weak, "[ends 0]", true},
		{"a.0 + a.Stuck", bisim.Strong, `[ends 0 deadlocks Stuck]`, true},
		{"a.(tau.L + tau.Stuck)", bisim.Weak, "[deadlocks Stuck diverges L]", true},
	} {
		model := document{Name: "m.ccs", Text: `L = tau.L; Busy = tau.tau.Busy + b.0; Stuck = (x.0) \ {x};`}
		opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: c.agent, Quotient: c.by})
		first, _ := ask[[]state](t, s, "states", statesRequest{opened.View, []lts.State{opened.Initial}})
		next, _ := ask[[]state](t, s, "states", statesRequest{opened.View, []lts.State{first[0].Moves[0].To}})
		var got []string
		for _, f := range next[0].Fates {
			got = append(got, string(f.Kind), f.Text)
		}
		if fmt.Sprint(got) != c.want || next[0].Deadlock != c.deadlock {
			t.Errorf("%s by %s: got %v, deadlock %v", c.agent, c.by, got, next[0].Deadlock)
		}
	}
}

func TestSilentCyclesAreThoseThatASearchFinds(t *testing.T) {
	for seed := range 300 {
		l := random.LTS(random.New(seed), 10)
		onCycle, err := silentCycles(t.Context(), l)
		if err != nil {
			t.Fatal(err)
		}
		for s := range lts.State(l.States()) {
			reached, returns := []lts.State{s}, false
			for i := 0; i < len(reached); i++ {
				for _, e := range l.Out(reached[i]) {
					returns = returns || e.Label == lts.Tau && e.To == s
					if e.Label == lts.Tau && !slices.Contains(reached, e.To) {
						reached = append(reached, e.To)
					}
				}
			}
			if onCycle(s) != returns {
				t.Fatalf("seed %d: state %d of %s", seed, s, random.Text(l))
			}
		}
	}
}

func TestPageSaysThatAClassDiverges(t *testing.T) {
	p := visitGraph(t, "P = a.L + b.P; L = tau.L; Both = a.L + b.0;")
	p.choose("Quotient", "weak")
	p.click(".state", "L, diverges")
	p.see(".details h2", "No visible moves: it diverges")
	p.miss(".state.stuck")

	p.choose("Agent", "Both")
	p.click(".state", "2 states, ends or diverges")
	p.click(".details .line", "0 has ended")
	p.see(".details .scene", "0")
	p.click(".details .line", "L can take silent steps for ever")
	p.see(".details .scene", "L")
}

func TestAQuotientIsOfTheAgentThatIsTyped(t *testing.T) {
	p := visitGraph(t, "P = a.P; PQ = a.tau.tau.b.PQ;")
	p.choose("Quotient", "strong")
	p.see("#sizes", "1 state in 1 class")
	p.click("input", "Process")
	p.keys("Q")
	p.see("#graph-panel .notice", "This is the graph of P.")
	p.miss("#sizes")
	p.choose("Quotient", "weak")
	p.see("#sizes", "4 states in 2 classes")

	// A process that is not one leaves no graph under its name.
	p.click("input", "Process")
	p.keys("R")
	p.choose("Quotient", "strong")
	p.see("#graph-panel .failure", "PQR")
	p.miss(".state")
}
