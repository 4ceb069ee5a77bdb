package workbench

// The panes, and the marks in the source.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// inSight waits until the whole of an element is within what its editor shows.
func (p page) inSight(selector, text string) {
	p.t.Helper()
	p.await(`(e => {
		const [inner, outer] = [e, e?.closest(".cm-scroller")].map(part => part?.getBoundingClientRect());
		return e && inner.top >= outer.top && inner.bottom <= outer.bottom && inner.left >= outer.left && inner.right <= outer.right;
	})(`+finding(selector, text)+")", selector+" with "+text+" in sight")
}

func (p page) sourceIsAbout(width int) {
	p.t.Helper()
	p.await(fmt.Sprintf(`Math.abs(document.querySelector(".source")?.offsetWidth - %d) < 10`, width), fmt.Sprint("a source of width ", width))
}

func TestPageResizesAndHidesItsPanes(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P = "+strings.Repeat("step.", 60)+"Last;\nLast = 0;")})
	p.inSight(".cm-line span", "Last")
	const bar = "Resize the source and the views"
	x, y := p.centreOf("hr", bar)
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseMoved, 320, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, 320, y, chromedp.ButtonLeft))
	p.sourceIsAbout(320)
	p.reach("hr", bar)
	p.keys(kb.ArrowRight)
	p.sourceIsAbout(355)
	p.inSight(".cm-line span", "Last")

	p.press("Hide the source")
	p.miss(".source")
	p.do(chromedp.Reload())
	p.press("Show the source")
	p.sourceIsAbout(355)
	p.press("Hide the views")
	p.miss(".tabs")
	p.sourceIsAbout(1255)
}

// handshake gives a model whose one step has its ends far down, and so many lines apart.
func handshake(apart int) string {
	return strings.Repeat("\n", 200) + "A = 'put(\")\",\n  1 + (2)).0;" + strings.Repeat("\n", apart) + "B = put(x, y).0;" +
		strings.Repeat("\n", 200) + "check (A | B) \\ {put} |= DeadlockFree;"
}

func (p page) traceFirstStep() {
	p.t.Helper()
	p.press("Verify all")
	p.press("Trace: ")
	p.press("Next")
}

func TestPageShowsBothEndsOfAHandshakeWhole(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", handshake(31))})
	p.traceFirstStep()
	for _, mark := range []string{`'put(")",`, "1 + (2))", "put(x, y)"} {
		p.inSight(".marked", mark)
	}
}

func TestPageLeadsToTheFarEndOfAHandshake(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", handshake(100))})
	p.press("Hide the source")
	p.traceFirstStep()
	p.press("Show the source")
	p.inSight(".marked", "1 + (2))")
	p.press("302:5 put(x, y)")
	p.inSight(".marked", "put(x, y)")
}

func TestPageMarksNoMoveInAnotherText(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P = go.P + stop.0;\n")})
	p.press("Graph")
	p.reach("#graph-panel button", "go")
	p.see(".marked", "go")
	p.reach(".cm-content", "")
	p.keys("Q = ((; ")
	p.see(".problems", "1:")
	p.reach("#graph-panel button", "stop")
	evaluate[float64](p, "new Promise(requestAnimationFrame)")
	if marks := p.count(".marked, .places"); marks > 0 {
		t.Errorf("%d marks are shown", marks)
	}
}
