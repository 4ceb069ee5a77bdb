package workbench

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPageMarksATypoAndForgetsOldVerdicts(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "Clock = tick.Clock;\ncheck Clock |= DeadlockFree;\n")})
	p.press("Verify all")
	p.see(".badge.pass", "")
	p.add("check Clokc ~ Clock;")
	p.see(".cm-lintRange-error", "Clokc")
	p.miss(".badge.pass")
	p.press("3:7 unknown agent Clokc; did you mean Clock?")
	p.await(`document.activeElement.matches(".cm-content")`, "the cursor")
	p.keys(strings.Repeat(kb.Delete, 5) + "0")
	p.miss(".cm-lintRange-error")
	p.press("Verify all")
	p.see("#tally", "1 passed, 1 failed")
	p.see(".claims", "Only the left side satisfies [tick]ff")
}

func TestPageFormats(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P=a . P")})
	p.see(".cm-content", "P=a . P")
	p.press("Format")
	p.see(".cm-content", "P = a.P;")
	p.see("#saved", "Not saved")
}

func TestPageMarksWhatNeverFires(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P = (a.P + stuck.Lost) \\ {stuck};\nLost = 0;\ncheck P |= DeadlockFree;\n")})
	p.press("Coverage")
	p.press("Measure coverage")
	p.see("#covered", "1 of 2 prefixes fired, 1 of 2 agents entered")
	p.see(".coverage", "Never fired")
	p.see(".marked", "stuck")
	p.see(".marked", "Lost")
	p.add("Q = 0;")
	p.miss(".coverage")
}
