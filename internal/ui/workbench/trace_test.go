package workbench

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ccscheck/internal/evidence"
)

func TestPageFollowsThePhilosophersDeadlock(t *testing.T) {
	p := visit(t, Options{File: "example:bench/philosophers", Constants: map[string]string{"Fixed": "false"}})
	p.press("Verify all")
	p.press("Trace: deadlock")
	p.see("#story", "a deadlock after 3 steps")
	for _, i := range []string{"1", "2", "3"} {
		p.miss(".state.stuck.selected")
		p.press("Next")
		p.see(".row[aria-selected=true]", "up["+i+"], Phil("+i+") to Fork("+i+")")
		p.see(".caption.taken", "up["+i+"]")
		p.see(".marked", "'up[first(i)]")
		p.see(".marked", "up[i]")
	}
	p.see(".state.stuck.selected", "")
	p.reach(".lanes", "")
	p.keys(kb.ArrowUp)
	p.see(".stepper", "Step 2 of 3")
}

func TestPageSumsUpALongTrace(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P(n) = if n < 2000 then a.P(n + 1) else 0; check P(0) |= DeadlockFree;`)})
	p.press("Verify all")
	p.press("Trace: ")
	p.see("#story", "a deadlock after 2,000 steps")
	p.reach("input[type=range]", "")
	p.keys(kb.End)
	p.see(".state.stuck.selected", "")
}

func TestPageTellsThreadsInTheirOwnTerms(t *testing.T) {
	p := visit(t, Options{File: "example:threads/hyman"})
	p.press("Verify all")
	p.press("Trace: mutual exclusion")
	p.press("Next")
	p.see(".row[aria-selected=true]", "] := 1, P(")
	p.see(".marked", "b[i]")
	p.press("Graph")
	p.see(".details", "P(1) on line")
}

func TestPageCountsStepsAsVerifyDoes(t *testing.T) {
	p := visit(t, Options{File: "example:threads/hyman.svl"})
	p.press("Verify all")
	p.see("#tally", "2 passed")
	p.press("Trace: mutual exclusion")
	p.see("#story", "after 7 steps")
	p.see(".stepper", "Step 0 of 7")
	p.press("Claims")
	p.press("Trace: no thread starves, if the scheduler is fair")
	p.see("#story", "after 2 steps, 4 steps can repeat for ever")
	p.see(".stepper", "Step 0 of 6")
}

func TestPagePlaysTheTraceOfAComparison(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Short = a.0; Long = a.tau.b.Done + a.0; Done = c.0; check "same": Short ~~ Long;`)})
	p.press("Verify all")
	p.press("Trace: same")
	p.see(".story", "only the right side has the trace a . b")
	p.see(".stepper", "Step 0 of 3")
	for range 3 {
		p.press("Next")
	}
	p.see(".moment", "Done")
}

func TestPageMarksWhatAStepChanged(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `
		Box(id, items) = if size(items) < 400 then swap.Box(id, items - {200} + {"<b>new</b>", 0}) else full(x: {}).Box(id, items);
		Sys = Box(7, 1..399);
		check "stuck": Sys |= DeadlockFree;
		check "swaps": Sys |= [swap][swap]ff;`)})
	p.press("Verify all")
	p.press("Trace: stuck")
	p.see(".scene", "Box(id = 7, items = {1,2,")
	p.miss(".scene ins")
	p.press("Next")
	p.see(".scene del", "gone 200")
	p.see(".scene ins", "<b>new</b>")
	if !evaluate[bool](p, `(e => e.scrollWidth <= e.clientWidth)(`+finding(".stated > .scroll", "")+`)`) {
		t.Error("a long value does not wrap")
	}
	p.press("Back")
	p.miss(".scene ins")

	p.press("Graph")
	p.reach("#graph-panel button", "swap")
	p.keys(kb.Enter)
	p.see("#graph-panel .scene del", "gone 200")

	p.press("Claims")
	p.press("Play: swaps")
	p.see(".choice .scene", ",199,gone 200,201,")
}

func TestPageFollowsAClaimUnderItsSettings(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `const N = 1; enum Msg = {done(after)};
		Count(n) = if n < N then tick.Count(n = n + 1) else 'say(done(n)).0;
		check "quiet" with N in 2..3: Count(0) |= ['say]ff and [tick*.'say(done(3))]ff;
		check "same" with N = 2: Count(0) ~ tick.'say(done(1)).0;`)})
	p.press("Verify all")
	p.see("#tally", "1 passed, 2 failed")
	p.press("Trace: quiet (N = 3)")
	p.see(".stepper", "Step 0 of 4")
	for range 3 {
		p.press("Next")
	}
	p.see(".scene", "Count(n = 3)")
	p.press("Next")
	p.see(".row[aria-selected=true]", "'say(done(3))")
	p.see(".marked", "'say(done(n))")
	p.press("Claims")
	p.press("Play: quiet (N = 3)")
	p.see(".log", "'say(done(3))")
	p.see(".prompt", "You lose")
	p.press("Claims")
	p.press("Play: same")
	p.see(".rules", "you defend")
	p.play()
}

func TestPageDecidesByTheChosenMethod(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Sys = (a.'m.0 | m.b.0) \ {m}; check "same": Sys ~~ a.b.0;`)})
	p.see(".claims", "same")
	p.choose("Method", "compositional")
	p.press("Verify all")
	p.see(".method", "minimised part by part")
}

func TestPagePlaysAFairLasso(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Lock = get.put.Lock;
		Idle(i) = want[i].Waiting(i); Waiting(i) = 'get.'put.Idle(i);
		Mutex = (Lock | Idle(1) | Idle(2)) \ {get, put};
		refute "starves": Mutex |= ltl @Waiting(1) leads to @Idle(1) fairly;
		check "served": Mutex |= ltl always eventually {get};`)})
	p.press("Verify all")
	p.see("#tally", "2 passed")
	p.miss(`[aria-label="Trace: served"], [aria-label^="Play"]`)
	p.press("Trace: starves")
	p.see("#story", "after 1 step, 3 steps can repeat for ever")
	p.see(".story", "Idle(1) may rest")
	p.press("Next")
	p.press("Next")
	p.see(".row[aria-selected=true]", "want[2]")
	p.see(".marked", "want[i]")
}

func TestASignalIsInTheLaneOfItsThread(t *testing.T) {
	model := document{Name: "m.svl", Text: `var n: 0..2; thread P(i in 1..2) { atomic n := n + 1; sig(done) } check |= [[done]]ff;`}
	o, failure := ask[outcome](t, serve(t, Options{}), "verify", verifyRequest{document: model})
	if o.Trace == nil {
		t.Fatalf("got %+v, %s", o, failure)
	}
	last := o.Trace.Steps[len(o.Trace.Steps)-1]
	if lane := o.Trace.Lanes[last.Receiver.Component]; last.Label != "done[P,1]" || lane != "P(1)" {
		t.Errorf("%s is in the lane of %s", last.Label, lane)
	}
}

func TestAStateIsShownAsTheRunReachedIt(t *testing.T) {
	s, model := serve(t, Options{}), document{Name: "m.ccs", Text: `A(n) = a.0; Main = x.A(1) + y.A(2);`}
	opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: "Main"})
	for label, want := range map[string]string{"x": "A(1)", "y": "A(2)"} {
		ask[[]int](t, s, "follow", followRequest{View: opened.View, Steps: []step{{Label: label}}})
		texts, failure := ask[[]string](t, s, "reached", reachedRequest{View: opened.View, Last: 1})
		if len(texts) != 2 || texts[1] != want {
			t.Errorf("after %s, got %q, %s; want %s", label, texts, failure, want)
		}
	}
}

func TestPageTracesByTheChosenMethod(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P = a.b.0; refute "stops": P |= DeadlockFree;`)})
	p.press("Verify all")
	p.see(".claims .method", "explored directly")
	p.choose("Method", "random")
	p.press("Trace: stops")
	p.see(".story .method", "random search")
	p.click("#tab-claims", "")
	p.see(".claims .method", "explored directly")
}

func TestPageFollowsTheComponentThatTookAStep(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `A(n) = a.End; End = 0; Main = x.A(1) + x.A(2);
		check "two": Main |= [x](not @A(2) or [a]not @End);`)})
	p.press("Verify all")
	p.press("Trace: two")
	p.press("Next")
	p.see(".moment", "A(n = 2)")
}

func TestATraceThatCannotBeSentBackIsRefused(t *testing.T) {
	label := strings.Repeat("x", maxUpload/4)
	run := &evidence.Run{End: &evidence.State{}}
	for number := range 5 {
		run.Steps = append(run.Steps, evidence.Step{Label: label, Number: number + 1})
	}
	var o outcome
	if o.addEvidence(&evidence.Evidence{Run: run}); o.Trace != nil || len(o.Notes) != 1 || !strings.Contains(o.Notes[0], "of 5 steps, is too large") {
		t.Errorf("got the notes %q", o.Notes)
	}
}

func TestMarksEndWithTheirTraceOrGraph(t *testing.T) {
	p, port := visitPort(t, Options{File: folder(t, "m.ccs", `P = a.b.P; check "first": P |= [a]ff; check "second": P |= [a][b]ff;`)})
	p.press("Verify all")
	p.see("#tally", "2 failed")
	p.click("#tab-graph", "")
	p.reach("#graph-panel .line", "a")
	p.see(".marked", "a")
	p.typeInto("Process", "Unknown"+kb.Enter)
	p.see("#graph-panel .failure", "Unknown")
	p.miss(".marked")

	p.click("#tab-claims", "")
	p.click("button", "Trace: first")
	p.click("button", "To the end")
	p.see(".marked", "a")
	port.stop()
	p.click("#tab-claims", "")
	p.click("button", "Trace: second")
	p.see("#trace-panel h2", "second")
	p.miss(".marked")
}
