package workbench

import (
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ccscheck/lts"
)

func TestPageUnfoldsAHugeGraph(t *testing.T) {
	p := visit(t, Options{File: "example:bench/scheduler", Constants: map[string]string{"N": "40"}})
	p.press("Graph")
	p.reach(".state", "State 0")
	before := p.count(".state")
	for p.count(".state.folded.selected") == 0 {
		p.keys(kb.ArrowDown)
	}
	p.keys(kb.Enter)
	p.await(`document.querySelectorAll(".state").length > `+strconv.Itoa(before), "more states")
	p.click("button", "Start here")
	p.miss(".state.initial")
}

func TestPageMarksAStateThatMeetsAnError(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P(n) = a.'b(6 / n).P(n - 1); check P(1) |= DeadlockFree;`)})
	p.press("Graph")
	p.click(".state.faulty", "with an error")
	p.see(".details .failure", "by zero")
	p.miss(".state.stuck")
}

// BenchmarkFirstGraph times from asking for the page to seeing states of the scheduler with 7 million.
func BenchmarkFirstGraph(b *testing.B) {
	p, s := browse(b), serve(b, Options{File: "example:bench/scheduler", Constants: map[string]string{"N": "18"}})
	for b.Loop() {
		p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(s.Address()+"#graph"))
		p.see(".state", "State 0")
	}
}

func TestAClassIsShownByItsFirstState(t *testing.T) {
	s := serve(t, Options{})
	opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: document{Name: "m.ccs", Text: "P = a.tau.tau.Q; Q = b.P;"}, Agent: "P", Quotient: "weak"})
	states, _ := ask[[]state](t, s, "states", statesRequest{opened.View, []lts.State{0, 1}})
	if opened.States != 4 || len(states) != 2 || states[1].Text != "tau.tau.Q" || states[1].Members != 3 || states[1].Moves[0].Label != "b" {
		t.Errorf("got %+v, %+v", opened, states)
	}
}

// Only the model bounds the counter, so the fixpoint cannot be expanded whole.
func TestPageFollowsInstancesThatAreMadeOnDemand(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Slot = put.get.Slot; Leaky = put.get.get.Leaky;
		prop Owes = nu X[n = 0] . [put]X[n + 1] and [get](val(n > 0) and X[n - 1]);
		check "slot": Slot |= Owes; check "leaky": Leaky |= Owes;`)})
	p.press("Verify all")
	p.see("#tally", "1 passed, 1 failed")
	p.press("Trace: leaky")
	p.see(".stepper", "Step 0 of 3")
	for claim, rules := range map[string]string{"leaky": "you try to prove it", "slot": "you try to refute it"} {
		p.press("Claims")
		p.press("Play: " + claim)
		p.see(".rules", rules)
		p.play()
	}
}
