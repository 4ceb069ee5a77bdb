package workbench

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed testdata/contrast.js
var faintTexts string

// isLegible checks the contrast of all text on show, in light and dark, once an element is there.
func (p page) isLegible(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	if faults := evaluate[[]string](p, faintTexts); len(faults) > 0 {
		p.t.Errorf("some text is too faint:\n%s", strings.Join(faults, "\n"))
	}
}

func TestFaintTextIsNoticed(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "")})
	evaluate[string](p, `document.body.innerHTML = '<p>clear</p><p style="opacity: 0.3">faded</p>' +
		'<svg><rect width="99" height="99" fill="#222"/><text y="20" fill="#444">drawn</text></svg>'`)
	if faults := evaluate[[]string](p, faintTexts); len(faults) != 4 {
		t.Errorf("want two texts in two schemes, got %q", faults)
	}
}

const colourful = `import "lib.ccs"; // a comment
P(n) = 'put(n, "text").(tau.P(1 - n) + if n == 2 then 'lost(n + 1, "text").P(n) else stop.0);
Sys = (P(0) | Cell) \ {put};
check "holds": Sys |= [tau]<->tt;
check "stops": Sys |= DeadlockFree;
check "loops": Sys |= ltl eventually {stop};
`

func TestAllTextOfTheViewsIsLegible(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", colourful, "lib.ccs", "Cell = put(n, s).Cell;")})
	p.isLegible(".claims", "holds")
	p.click("button", "Verify all")
	p.isLegible("#tally", "2 failed")
	p.click("button", "Trace: loops")
	p.click("button", "Next")
	p.isLegible(".marked", "put")
	p.click(".tabs button", "Graph")
	p.isLegible("#graph-panel .state", "")
	p.choose("Quotient", "weak")
	p.isLegible("#sizes", "class")
	p.click(".tabs button", "Claims")
	p.click("button", "Play: holds")
	p.click(".game .choice", "")
	p.isLegible(".log .yours", "")
	p.click(".tabs button", "Coverage")
	p.click("button", "Measure coverage")
	p.isLegible(".cm-line .shaded", "lost")
	p.click(".tabs button", "Linda history")
	p.click("button", "Show a sample")
	p.isLegible(".marked", "square")
}

func TestAllTextOfTheEditorIsLegible(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", colourful+"check Cell ~ ", "lib.ccs", "// It forgets.\nCell = put(n, s).Cell;")})
	p.see(".problems", "wanted")
	p.add("Ce")
	p.isLegible(".cm-completionInfo", "It forgets.")
	p.keys(kb.Tab)
	p.chord("i", chromedp.ModifierCtrl)
	p.isLegible(".description .link", "")
	p.keys(" | Lost;")
	p.see(".cm-lintRange-error", "Lost")
	p.keys(kb.F8)
	p.isLegible(".cm-diagnostic", "Lost")
	p.chord("M", chromedp.ModifierCtrl)
	p.isLegible(".cm-panel-lint", "Lost")
	p.keys(kb.Escape)
	p.chord("f", chromedp.ModifierCtrl)
	p.keys("t" + kb.Enter)
	p.isLegible(".cm-searchMatch-selected", "")
	p.press("Hide the views")
	p.isLegible("button", "Show the views")
}

func TestAllTextOfAConflictIsLegible(t *testing.T) {
	path := folder(t, "m.ccs", "const N = 1;\nP = a.0;\n")
	p := visit(t, Options{File: path})
	p.click("button", "Constants")
	p.isLegible("dialog", "N")
	p.keys(kb.Escape)
	p.add("Mine = 0;")
	rewrite(t, path, "const N = 1;\nP = b.0;\n")
	p.isLegible(".notice", "on disk")
	p.chord("s", chromedp.ModifierCtrl)
	p.isLegible(".difference .new", "Mine")
}
