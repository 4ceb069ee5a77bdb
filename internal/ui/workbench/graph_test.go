package workbench

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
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

func TestPageTellsAnEndFromADeadlock(t *testing.T) {
	p := visitGraph(t, `P = a.(b.0 | 0) + c.(d.0) \ {d};`)
	p.take("a", "b.0")
	p.take("b", "0, ended")
	p.see(".details h2", "No moves: it has ended")
	p.miss(".state.selected.stuck")
	p.click(".state.stuck", "deadlock")
	p.see(".details h2", "No moves: a deadlock")
}

func TestPageListsAStateByComponent(t *testing.T) {
	p := visit(t, Options{File: "example:protocols/paxos"})
	p.click("[role=tab]", "Graph")
	p.take("send", "Collect(1,1,")
	p.see(".scene .name", "Proposer(1,1)")
	p.see(".scene ins", "Collect")
	p.see(".moves .line", "by Net → Acceptor(2,…)")
	p.see(".moves .line", "· Net: msgs −prepare(3,1)")
	p.see(".state", "Net: msgs −prepare(3,1)")
	tip := evaluate[string](p, `document.querySelector(".state.selected > title").textContent`)
	if rows := strings.Split(tip, "\n"); len(rows) != 7 || !strings.HasPrefix(rows[5], "Proposer(1,1) now Collect(p = 1,") {
		t.Errorf("the tip is %q", tip)
	}
	descriptions := map[string]bool{}
	for _, name := range p.drawn() {
		_, description, _ := strings.Cut(name, " / ")
		if descriptions[description] {
			t.Errorf("two states read %q", description)
		}
		descriptions[description] = true
	}
	p.click(".tools button", "Numbers only")
	p.await(`document.querySelectorAll(".state.selected text").length === 1`, "a number alone")
}

func TestAStateIsDescribedByTheArrowThatIsDrawn(t *testing.T) {
	p := visitGraph(t, "Bit(place, on) = if not on then 'set(place).Bit(place, true) else idle.Bit(place, on); Sys = par i in 1..20 . Bit(i, false);")
	// The state with the bits 1 and 20 is first met from that with 1 alone, which stays folded.
	p.take("'set(20)", "Bit(20,…): on = true")
	p.take("'set(1)", "Bit(1,…): on = true")
}

func TestPageOffersAllOfALargeState(t *testing.T) {
	p := visitGraph(t, "Cell(i) = tick[i].Cell(i); Box(xs) = 'show(size(xs)).Box(xs); Sys = Box({2 * i for i in 1..2000}) | par i in 1..60 . Cell(i);")
	p.see(".scene", "and 21 more")
	p.click(".details button", "Show all")
	p.see(".scene", "Cell(i = 60)")
	p.see(".scene", ",2000,2002,")
}

func TestAGraphIsExportedWithoutItsSelection(t *testing.T) {
	p := visitGraph(t, counter+";")
	markup := p.downloaded(func() { p.click(".tools button", "Export SVG") })
	var picture struct {
		Groups []struct {
			Class string `xml:"class,attr"`
		} `xml:"g"`
		Legend string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(markup), &picture); err != nil || len(picture.Groups) == 0 || !strings.Contains(picture.Legend, "not drawn") {
		t.Fatalf("got %+v, %v", picture, err)
	}
	for _, group := range picture.Groups {
		if strings.Contains(group.Class, "selected") {
			t.Errorf("a state has the class %q", group.Class)
		}
	}
}

func TestTheLikeliestProcessComesFirst(t *testing.T) {
	s := serve(t, Options{})
	for _, c := range []struct{ name, text, want string }{
		{"m.ccs", "A = a.A; Sys = A | B; B = b.B;", "[Sys A B]"},
		{"m.ccs", "P = a.L + b.Q; L = tau.L; Q = c.P; Spare = d.0;", "[P Spare L Q]"},
		{"m.ccs", "A = a.A; B(n) = b.A; check 0 |= tt; check B(1) ~ B(2);", "[B(1) B(2) A]"},
		{"m.svl", "var x: 0..1; program x := 1; check reduces; check finally x == 1;", "[Main Outcome]"},
		{"m.svl", "thread P { sig(cs) } check exclusive cs;", "[Main Safety]"},
		{"m.svl", "var x: 0..1; macro A { x := 1 } context Idle { par reads x } check A equals A in Idle;", "[Fragment Fragment2 Main]"},
	} {
		if got, _ := ask[outline](t, s, "outline", document{Name: c.name, Text: c.text}); fmt.Sprint(got.Processes) != c.want {
			t.Errorf("%s: got %q, %v", c.text, got.Processes, got.Problems)
		}
	}
}

func TestPageOpensTheGraphOfAProgramOnThatProgram(t *testing.T) {
	p := visit(t, Options{File: "example:interference/race.svl"})
	p.click("[role=tab]", "Graph")
	p.see(".state.initial", "Main")
	p.see(".details .scene", "x = 1, y = 2, z = 0")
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
