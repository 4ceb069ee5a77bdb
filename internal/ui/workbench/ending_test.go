package workbench

import (
	"fmt"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
)

func TestADeadlockIsTheReasonOnlyIfAMoveWouldHelp(t *testing.T) {
	s := serve(t, Options{})
	for claim, want := range map[string]ending{
		`a.bad.0 |= Never({bad})`:                  byStep,
		`a.bad.P |= Never({bad})`:                  byStep,
		`a.bad.0 |= DeadlockFree and Never({bad})`: byStep,
		`a.b.0 |= <a><b>tt`:                        byStep,
		`'a(7).0 + c.P |= ['a(7)]ff`:               byStep,
		`a.b.0 + c.P |= DeadlockFree`:              byDeadlock,
		`(a.b.0) \ {b} |= [-*]<->tt`:               byDeadlock,
		`a.b.0 |= Possibly([-]ff)`:                 byDeadlock,
		`a.b.0 |= Inevitably({c})`:                 byDeadlock,
		`0 |= DeadlockFree`:                        byDeadlock,
		`a.0 |= [a]<c>tt`:                          byMoves,
		`a.0 |= <a>[c]ff`:                          byMoves,
		`a.P |= [a]<-p>tt`:                         byMoves,
		`a.0 + x.P |= [x]ff or [a]<c>tt`:           byMoves,
		`a.End |= Always(not @End)`:                byOther,
		`a.bad.0 |= ltl always not {bad}`:          byOther,
		`a.b.0 ~ a.0`:                              byOther,
	} {
		model, first := document{Name: "m.ccs", Text: "P = p.P; End = 0; check " + claim + ";"}, 0
		o, failure := ask[outcome](t, s, "verify", verifyRequest{document: model, Claim: &first})
		if o.Trace == nil {
			t.Fatalf("%s: got %+v, %s", claim, o, failure)
		}
		opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Claim: &first})
		ask[[]int](t, s, "follow", followRequest{View: opened.View, Steps: o.Trace.Steps})
		if got, failure := ask[ending](t, s, "ending", endingRequest{document: model, View: opened.View}); got != want {
			t.Errorf("%s: got %q, %s; want %s", claim, got, failure, want)
		}
	}
}

func TestPageGivesTheRealReasonOfATrace(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `
		check "never": a.bad.0 |= Never({bad});
		check "can": a.b.0 |= <a><b>tt;
		check "lacks": a.b.0 |= [a]<c>tt;
		check "stays": a.0 + b.0 |= ltl eventually {b};
		check "differ": a.0 ~ a.b.0 by trace;`)})
	p.press("Verify all")
	for _, c := range []struct{ title, story string }{
		{"never", "is false after 2 steps: the last one, bad, breaks it."},
		{"can", "is true after 2 steps: the last one, b, fulfils it."},
		{"lacks", "is false, because of which moves are possible after 1 step: b."},
		{"differ", "is false, as a run of the right side shows after 2 steps."},
		{"stays", "is false: after 1 step, no step is possible, and the run stays there for ever."},
	} {
		p.click("#tab-claims", "")
		p.click("button", "Trace: "+c.title)
		p.see("#story", c.story)
		p.click("button", "To the end")
		p.see(".moment", "The state after step")
		p.see(".state.selected", "")
		text := evaluate[string](p, `document.getElementById("trace-panel").innerText`)
		if blamed := strings.Contains(text, "deadlock") || p.count("#trace-panel .state.stuck") > 0; blamed != (c.title == "stays") {
			t.Errorf("%s: a deadlock is blamed: %v, in:\n%s", c.title, blamed, text)
		}
	}
}

func TestPageSaysWhyAnInvariantFailed(t *testing.T) {
	// Without the claim, the three calls of B are one state.
	p := visit(t, Options{File: folder(t, "m.ccs", `B(n) = b.0; Main = sum n in 1..3 . x.B(n);
		check "small": Main |= Always(forall n in 3..4 . not @B(n));`)})
	p.press("Verify all")
	p.see(".claims .why", "false: not @B(n), for n = 3 (m.ccs:2:")
	p.press("Trace: small")
	p.press("To the end")
	p.see(".moment", "B(n = 3)")
	p.see(".state.selected", "B(3)")
	p.press("(m.ccs:2:")
	p.see(".marked", "not")
}

func TestPageOffersTheRestOfALongReason(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `B(s) = b.B(s); check B(1..200) |= Always(val(forall b in @B . size(b.s) < 9));`)})
	const isWhole = `(e => e.scrollHeight <= e.clientHeight + 2)(document.querySelector(".claims .why > code"))`
	p.press("Verify all")
	p.see(".claims .why", "199,200")
	p.await("!"+isWhole, "a reason that is cut")
	p.press("More…")
	p.await(isWhole, "the whole reason")
}

func TestARefutedClaimShowsItsReasonAtOnce(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `B(n) = b.0; refute x.B(3) |= Always(not @B(3)); refute "same": a.0 ~ b.0 by trace;`)})
	p.press("Verify all")
	p.see("#tally", "2 passed")
	p.see(".claims .why", "false: not @B(3)")
	p.see("button", "Trace: same")
}

func TestATraceKeepsTheArgumentsThatOnlyItsClaimReads(t *testing.T) {
	s := serve(t, Options{})
	for _, claim := range []string{"ltl eventually always not @B(2)", "[x](not @B(2) or [b][x]ff)", "Always(not (@B(2) and @Done))"} {
		text := "B(n) = b.Main; Main = sum n in 1..3 . x.B(n); Done = d.0; check Main | y.y.Done |= " + claim + ";"
		model, first := document{Name: "m.ccs", Text: text}, 0
		o, failure := ask[outcome](t, s, "verify", verifyRequest{document: model, Claim: &first})
		if o.Trace == nil {
			t.Fatalf("%s: got %+v, %s", claim, o, failure)
		}
		opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Claim: &first})
		ask[[]int](t, s, "follow", followRequest{View: opened.View, Steps: o.Trace.Steps})
		states, failure := ask[[]string](t, s, "reached", reachedRequest{View: opened.View, Last: len(o.Trace.Steps)})
		if !strings.Contains(strings.Join(states, "; "), "B(2)") {
			t.Errorf("%s: got %q, %s", claim, states, failure)
		}
	}
}

// The twin of the search for an ending: put other processes at the end of the run, and check the claim on each whole model.
func TestAnEndingTellsWhatOtherEndsWouldDo(t *testing.T) {
	s, seen := serve(t, Options{}), map[ending]int{}
	for seed := range 300 {
		r := random.New(seed)
		formula, prefixes := random.NewFormula(r, 3), make([]string, r.IntN(4))
		for i := range prefixes {
			prefixes[i] = []string{"a.", "b.", "tau."}[r.IntN(3)]
		}
		endingIn := func(end string) (document, outcome) {
			model := document{Name: "m.ccs", Text: fmt.Sprintf("All = a.All + b.All + tau.All; check %s%s |= %s;", strings.Join(prefixes, ""), end, formula)}
			o, failure := ask[outcome](t, s, "verify", verifyRequest{document: model, Claim: new(0)})
			if failure != "" {
				t.Fatalf("%s: %s", model.Text, failure)
			}
			return model, o
		}
		model, o := endingIn("0")
		if o.Trace == nil || len(o.Trace.Steps) < len(prefixes) {
			continue
		}
		opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Claim: new(0)})
		ask[[]int](t, s, "follow", followRequest{View: opened.View, Steps: o.Trace.Steps})
		got, _ := ask[ending](t, s, "ending", endingRequest{document: model, View: opened.View})
		seen[got]++
		for _, end := range []string{"other.0", "other.All", "a.0", "b.All", "tau.0", "All"} {
			mustStand := got == byStep || got == byMoves && strings.HasPrefix(end, "other")
			if _, other := endingIn(end); mustStand && other.Verdict != o.Verdict {
				t.Errorf("%s is settled by %q, but its verdict changes if the run ends in %s", model.Text, got, end)
			}
		}
	}
	if seen[byStep] < 10 || seen[byMoves] < 10 || seen[byDeadlock] == 0 {
		t.Errorf("too few endings were compared: %v", seen)
	}
}
