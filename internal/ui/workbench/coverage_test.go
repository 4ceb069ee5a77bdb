package workbench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPageShadesWhatNeverFires(t *testing.T) {
	p := visit(t, Options{File: folder(t,
		"m.ccs", "import \"lib.ccs\";\nP = (a.P + stuck.Lost) \\ {stuck};\ncheck P |= DeadlockFree;\n",
		"lib.ccs", strings.Repeat("\n", 99)+"Lost = 'gone!.0;")})
	p.press("Coverage")
	p.press("Measure coverage")
	p.see("#covered", "1 of 3 prefixes fired, 1 of 2 agents entered")
	p.see(".coverage", "Never fired")
	p.see(`.cm-line .shaded[title="Never fired"]`, "stuck")
	p.see(".files button", "lib.ccs read-only · 2 shaded")
	p.miss(".marked")

	p.press("Hide the source")
	p.press("'gone! in Lost")
	p.inSight(".marked", "'gone!")
	p.press("Claims")
	p.miss(".marked")
	p.see(`.cm-line .shaded[title="Never entered"]`, "Lost")

	p.press("m.ccs")
	p.add(" ")
	p.miss(".cm-line .shaded")
	p.press("Coverage")
	p.see(".empty", "The model has changed")
	p.add(kb.Backspace)
	p.see(".cm-line .shaded", "stuck")
	p.click(".coverage input", "")
	p.miss(".cm-line .shaded")
}

func TestPageListsEveryGap(t *testing.T) {
	d := document{Name: "m.ccs", Text: "check P |= tt;\nP = if false then (0"}
	for i := range mostGaps + 1 {
		d.Text += fmt.Sprintf("\n+ a%d.0", i)
	}
	d.Text += ");"
	opts := Options{File: folder(t, d.Name, d.Text)}
	if c, failure := ask[coverage](t, serve(t, opts), "coverage", d); len(c.Unfired.Sites) != mostGaps || c.Unfired.More != 1 {
		t.Errorf("got %d and %d more, %q", len(c.Unfired.Sites), c.Unfired.More, failure)
	}
	p := visit(t, opts)
	p.press("Coverage")
	p.press("Measure coverage")
	p.click(".coverage > button", "List more (1 left)")
	p.click(".coverage li:last-child button", "a1000 in P")
	p.inSight(".shaded", "a1000")
}
