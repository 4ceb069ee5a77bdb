package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ccscheck/internal/base/diag"
)

func TestAPointAndItsOffsetAgree(t *testing.T) {
	text := &diag.Source{Text: "a😀é\r\n\rb\n\n😀"}
	for offset, r := range text.Text + " " {
		if r == '\n' && text.Text[offset-1] == '\r' {
			continue
		}
		if point := pointAt(text, offset); point.offsetIn(text.Text) != offset {
			t.Errorf("%v is at %d, not %d", point, offset, point.offsetIn(text.Text))
		}
	}
	for point, want := range map[textPoint]int{{1, 99}: 7, {1, -1}: 0, {99, 1}: len(text.Text), {0, 0}: len(text.Text)} {
		if got := point.offsetIn(text.Text); got != want {
			t.Errorf("%v is at %d, not %d", point, want, got)
		}
	}
}

func TestTheEditorAsksOnlyAboutAModelsOwnFiles(t *testing.T) {
	s := serve(t, Options{File: folder(t, "m.ccs", "", "lib.ccs", "Served = 0;")})
	picked := document{Name: "m.ccs", Text: "import \"lib.ccs\";\nP = ", Files: pickedFiles{"lib.ccs": "Picked = 0;"}}
	found, failure := ask[completions](t, s, "complete", editingQuestion{picked, filePoint{"m.ccs", textPoint{2, 5}}})
	offers := func(text string) bool {
		return slices.ContainsFunc(found.Offers, func(o offeredWord) bool { return o.Text == text })
	}
	if failure != "" || !offers("Picked") || offers("Served") {
		t.Errorf("got %v, %q", found, failure)
	}
	question := editingQuestion{document{Name: "m.ccs"}, filePoint{"lib.ccs", textPoint{1, 1}}}
	if _, failure := ask[meaning](t, s, "meaning", question); failure != "m.ccs does not import lib.ccs" {
		t.Errorf("got %q", failure)
	}
}

func TestTheEditorSaysThatItCannotReadAnotherToolsNames(t *testing.T) {
	question := editingQuestion{document{Name: "m.cwb", Text: "agent P = a.P;"}, filePoint{"m.cwb", textPoint{1, 13}}}
	if _, failure := ask[meaning](t, serve(t, Options{}), "meaning", question); !strings.Contains(failure, "another tool's language") {
		t.Errorf("got %q", failure)
	}
}

func (p page) chord(key string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers...)))
}

// cursorBefore waits until the editor of a file has the focus, and a text follows its cursor.
func (p page) cursorBefore(file, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`(({ activeElement: editor }) => {
		if (editor.ariaLabel !== "The text of " + %q || !editor.contains(getSelection().focusNode)) return false;
		const rest = new Range();
		rest.selectNodeContents(editor);
		rest.setStart(getSelection().focusNode, getSelection().focusOffset);
		return rest.toString().startsWith(%q);
	})(document)`, file, text), "the cursor before "+text+" in "+file)
}

// centreOf gives the middle of an element on show.
func (p page) centreOf(selector, text string) (x, y float64) {
	p.t.Helper()
	p.see(selector, text)
	at := evaluate[[2]float64](p, "(r => [r.x + r.width / 2, r.y + r.height / 2])("+finding(selector, text)+".getBoundingClientRect())")
	return at[0], at[1]
}

// accept presses Enter on the chosen word. The driver's own Enter would type a line end even if the page had handled the key.
func (p page) accept(word string) {
	p.t.Helper()
	p.see(".cm-tooltip-autocomplete [aria-selected]", word)
	evaluate[bool](p, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true, cancelable: true}))`)
	p.miss(".cm-tooltip-autocomplete")
}

func TestPageMarksATypoAndForgetsOldVerdicts(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "Clock = tick.Clock;\ncheck Clock |= DeadlockFree;\n")})
	p.press("Verify all")
	p.see(".badge.pass", "")
	p.add("check Clokc ~ Clock;")
	p.see(".cm-lintRange-error", "Clokc")
	p.miss(".badge.pass")
	p.press("3:7 unknown agent Clokc; did you mean Clock?")
	p.cursorBefore("m.ccs", "Clokc")
	p.keys(strings.Repeat(kb.Delete, 5) + "0")
	p.miss(".cm-lintRange-error")
	p.press("Verify all")
	p.see("#tally", "1 passed, 1 failed")
	p.see(".claims", "Only the left side satisfies [tick]ff")
}

func TestPageShowsAProblemInItsImport(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `import "lib.ccs";`, "lib.ccs", strings.Repeat("\r\n", 99)+"/* 😀 */ L = a.Lots;")})
	p.see(".files button", "lib.ccs read-only · 1 error")
	p.press("lib.ccs:100:15 unknown agent Lots")
	p.cursorBefore("lib.ccs", "Lots;")
	p.inSight(".cm-lintRange-error", "Lots")
}

func TestPageStaysInTheModelWhenAnImportComesBack(t *testing.T) {
	path := folder(t, "m.ccs", `import "lib.ccs";`, "lib.ccs", "L = 0;")
	p := visit(t, Options{File: path})
	p.press("lib.ccs")
	p.see(".cm-content", "L = 0;")
	lib := filepath.Join(filepath.Dir(path), "lib.ccs")
	if err := os.Rename(lib, lib+".old"); err != nil {
		t.Fatal(err)
	}
	p.miss(".files")
	if err := os.Rename(lib+".old", lib); err != nil {
		t.Fatal(err)
	}
	p.see(".files [aria-pressed=true]", "m.ccs")
}

func TestPageKeepsTheCursorInSightOfANewProblem(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", strings.Repeat("\n", 99))})
	p.add("P = Lost;")
	p.see(".problems", "Lost")
	p.inSight(".cm-line", "P = Lost;")
}

func TestPageFormats(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P=a . P")})
	p.see(".cm-content", "P=a . P")
	p.press("Format")
	p.see(".cm-content", "P = a.P;")
	p.see("#saved", "Not saved")
}

func TestPageFormatsByAKeyAndKeepsTheCursor(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P=a . Q /* 😀 */\nQ=b . c .  P")})
	p.add(strings.Repeat(kb.ArrowLeft, len("c .  P")))
	p.chord("F", chromedp.ModifierAlt, chromedp.ModifierShift)
	p.see(".cm-line", "Q = b.c.P;")
	p.cursorBefore("m.ccs", "c.P;")
	p.chord("z", chromedp.ModifierCtrl)
	p.cursorBefore("m.ccs", "c .  P")
}

func TestPageCompletesInATextThatDoesNotParse(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "import \"lib.ccs\";\nBroken = ((;\nP(count) = 'say(\"😀😀\", ",
		"lib.ccs", "// It never stops.\nClock(period) = tick.Clock(period);")})
	p.see(".problems", "2:")
	p.add("cou")
	p.see(".cm-tooltip-autocomplete [aria-selected]", "parameter")
	p.accept("count")
	p.keys(").Clo")
	p.see(".cm-completionInfo", "It never stops.")
	p.accept("Clock")
	p.see(".cm-line", `'say("😀😀", count).Clock`)

	// A word that is typed in full does not swallow Enter.
	p.chord(" ", chromedp.ModifierCtrl)
	p.accept("Clock")
	p.await(`document.querySelector(".cm-content").childElementCount === 4`, "a new line")
}

func TestPageExplainsNamesAndLeadsToThem(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "import \"lib.ccs\";\nBroken = ((;\nP = 'say(\"😀😀\").Clock",
		"lib.ccs", "Rest = 0;"+strings.Repeat("\r\n", 99)+"// It is <b>slow</b>.\r\nClock = /* 😀 */ tick.Rest;")})
	p.see(".files", "lib.ccs")
	p.add("")
	p.chord("i", chromedp.ModifierCtrl)
	p.see(".description", "Clock · agentIt is <b>slow</b>.Go to lib.ccs:101")
	p.keys(kb.Escape)
	p.miss(".description")
	p.keys(kb.F12)
	p.cursorBefore("lib.ccs", "Clock = ")
	p.inSight(".cm-line", "Clock = ")

	x, y := p.centreOf(".cm-line:last-child span:last-child", "Rest")
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	p.click(".cm-tooltip-hover button", "Go to lib.ccs:1 ")
	p.cursorBefore("lib.ccs", "Rest = 0;")
	p.keys(kb.End + kb.F12)
	p.see(".description", "There is no known name here.")
}
