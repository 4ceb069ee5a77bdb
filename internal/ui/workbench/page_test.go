package workbench

// These tests use the page in Chromium, mostly by the keyboard alone.

import (
	"encoding/xml"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPageVerifiesTheThesis(t *testing.T) {
	p := visit(t, Options{})
	p.choose("Model", `["example","example:linda/thesis"]`)
	p.see(".cm-content", "Sewry")
	p.see(".claims", "tuples are preserved")
	p.press("Verify all")
	p.see("#tally", " passed, 0 failed")
	if passed, claims := p.count(".badge.pass"), p.count(".claims > li"); passed != claims || claims < 30 {
		t.Errorf("%d of %d claims passed", passed, claims)
	}
	// A step's source is shown even if it is in an imported file.
	p.press("Trace: 3 the consumer must terminate")
	p.press("Next")
	p.see(".marked", "")
	p.see(".files", "read-only ●")
}

func TestPageKeepsTextAsText(t *testing.T) {
	const text = "<img src=x>&\x01"
	p := visit(t, Options{File: folder(t, "m.ccs", `P = 'a("`+text+`").tau.P; check "<b>bold</b>": P |= [-]ff;`)})
	p.press("Verify all")
	p.see(".title", "<b>bold</b>")
	p.press("Trace: <b>")
	p.see(".row", "<img src=x>")
	p.press("Graph")
	p.choose("Quotient", "weak")
	p.see("#sizes", "2 states in 1 class")
	var picture struct {
		Titles []string `xml:"g>title"`
	}
	err := xml.Unmarshal([]byte(p.downloaded(func() { p.press("Export SVG") })), &picture)
	if err != nil || len(picture.Titles) != 2 || !strings.Contains(picture.Titles[0], "<img src=x>&") || p.count("img[src=x], .title b") > 0 {
		t.Errorf("got %q, %v", picture.Titles, err)
	}
}

func TestPageOutlivesARunawayCheck(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P(n) = a.P(n + 1);\ncheck P(0) |= DeadlockFree;\n")})
	p.press("Verify all")
	p.see(".working", "states so far")
	p.press("Graph")
	p.see(".state", "P(3)")
	p.add("Q = R;")
	p.see(".cm-lintRange-error", "R")
	p.press("Claims")
	p.press("Cancel")
	p.see("#claims-panel", "Cancelled")
}

// play takes the first choice at each turn, until the game is lost.
func (p page) play() {
	p.t.Helper()
	for p.count(".prompt.over") == 0 {
		moves := p.count(".log b")
		p.reach(".game .choice", "")
		p.keys(kb.Enter)
		p.await(`document.querySelectorAll(".log b").length > `+strconv.Itoa(moves), "the checker's move")
	}
	p.see(".prompt", "You lose")
}
