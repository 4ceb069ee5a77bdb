package workbench

// What the user has made of a graph stays, until the user changes it.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// visitGraph opens the graph of a model.
func visitGraph(t *testing.T, model string) page {
	t.Helper()
	p := visit(t, Options{File: folder(t, "m.ccs", model)})
	p.click("[role=tab]", "Graph")
	p.see(".state.selected", "")
	return p
}

// drawn gives the words in each state of the picture, sorted.
func (p page) drawn() []string {
	p.t.Helper()
	names := evaluate[[]string](p, `[...document.querySelectorAll("#graph-panel .state")].map(state =>
		[...state.querySelectorAll("text")].map(line => line.textContent).join(" / "))`)
	slices.Sort(names)
	return names
}

// take takes a move, and waits for the state where it leads.
func (p page) take(move, target string) {
	p.t.Helper()
	p.click(".moves .line", move)
	p.see(".state.selected", target)
}

// The text ends in the definition of C, so that typing changes that.
const counter = "check C(0) |= tt;\nC(n) = leap.C(n + 100) + up.C(n + 1)"

// retype puts some text in place of the last characters of the model.
func (p page) retype(characters int, text string) {
	p.t.Helper()
	p.click(".cm-line", "")
	p.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.keys(strings.Repeat(kb.Backspace, characters) + text)
}

func TestAnEditKeepsTheUnfoldingAndTheSelection(t *testing.T) {
	p := visitGraph(t, counter+";")
	for n := 1; n <= 7; n++ {
		p.take("up", fmt.Sprintf("C(%d)", n))
	}
	p.click(".tools button", "Start here")
	p.miss(".state.initial")
	p.take("leap", "C(107)")
	p.click(".tools button", "Fold")
	p.see(".state.selected.folded", "C(107)")
	before := p.drawn()

	// The new move gives the states other numbers.
	heading := evaluate[string](p, finding(".details h2", "State")+".textContent")
	p.retype(1, " + if n == 0 then other.C(-1);")
	p.await("!"+finding(".details h2", heading), "the new graph")
	p.see(".state.selected.folded", "C(107)")
	p.see(".details .scene", "C(n = 107)")
	if after := p.drawn(); !slices.Equal(before, after) {
		t.Errorf("%q became %q", before, after)
	}
}

func TestAnUnfoldingOutlastsARenamedActionAndATextThatLacksIt(t *testing.T) {
	p := visitGraph(t, counter+";")
	p.take("up", "C(1)")
	p.take("up", "C(2)")
	p.retype(len("up.C(n + 1);"), "rise.C(n + 3);")
	p.see(".state.selected", "C(6)")
	p.retype(len(" + rise.C(n + 3);"), ";")
	p.see(".state.selected.initial", "C(0)")
	p.retype(1, " + up.C(n + 1);")
	p.see(".state.selected", "C(2)")
}

func TestOnlyItsOwnControlFoldsAState(t *testing.T) {
	p := visitGraph(t, "P = a.b.c.P;")
	p.click(".state", "b.c.P")
	p.see(".state.selected", "b.c.P")
	p.click(".state", "b.c.P")
	p.keys(kb.Enter + kb.ArrowDown)
	p.see(".state.selected", "State 2")
	p.keys(kb.ArrowUp)
	p.see(".state.selected:not(.folded)", "b.c.P")
	p.keys(kb.Backspace)
	p.see(".tools", "2 states drawn")
	p.keys(kb.Enter)
	p.see(".tools", "The whole graph: 3 states")
}

func TestADoubleClickTakesOneMove(t *testing.T) {
	p := visitGraph(t, counter+";")
	p.take("up", "C(1)")
	evaluate[bool](p, finding(".moves .line", "up")+`.dispatchEvent(new MouseEvent("click", {detail: 2}))`)
	p.take("leap", "C(10")
	p.see(".state.selected", "C(101)")
}

func TestAMoveIsTakenInAFullPicture(t *testing.T) {
	// Each state has 24 moves to one state, so the picture fills with transitions, which are quick to lay out.
	p := visitGraph(t, "C(n) = sum i in 1..24 . 'go(i).C(n + 1); check C(0) |= tt;")
	for n := 1; n <= 20; n++ {
		p.take("'go(1)", fmt.Sprintf("C(%d)", n))
	}
	p.see("#graph-panel .notice", "The picture is full")
	p.take("'go(24)", "C(21)")
	p.see(".details .scene", "C(n = 21)")
	p.see(".details h2", "24 moves")
	p.see(".state.initial", "C(0)")
	p.click(".tools button", "Start here")
	p.miss("#graph-panel .notice")
}

func TestEveryMoveOfAStateCanBeTaken(t *testing.T) {
	p := visitGraph(t, "P = sum i in 1..450 . 'go(i).Q(i); Q(i) = 'at(i).0;")
	p.see(".details h2", "450 moves")
	p.click(".moves button", "the other 250")
	p.click(".moves button", "the other 50")
	p.take("'go(450)", "Q(450)")
	p.see(".tools", "27 states drawn")
}
