package workbench

// These tests use the page in Chromium, mostly by the keyboard alone.

import (
	"encoding/xml"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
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

func TestPageKeepsWorkAndNeverOverwritesSilently(t *testing.T) {
	path := folder(t, "m.ccs", "P = a.P;")
	p := visit(t, Options{File: path})
	p.add(" Q = 0;")
	p.see("#saved", "Not saved")
	if err := os.WriteFile(path, []byte("Other = 0;"), 0o666); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.Reload())
	p.see(".cm-content", "P = a.P; Q = 0;")
	p.press("Save")
	p.see("dialog", "m.ccs has changed on disk")
	wantFile(t, path, "Other = 0;")
	p.press("Overwrite it")
	p.see("#saved", "Saved")
	wantFile(t, path, "P = a.P; Q = 0;")

	p.do(chromedp.SetUploadFiles("header input[type=file]", []string{folder(t, "m.ccs", "\xff\xfeR\x00=\x000\x00")}))
	p.see(".cm-content", "R=0")
	p.do(chromedp.Reload())
	p.see(".cm-content", "R=0")
	if got := p.downloaded(func() { p.press("Download") }); got != "R=0" {
		t.Errorf("downloaded %q", got)
	}
	wantFile(t, path, "P = a.P; Q = 0;")
}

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

func TestPageLosesGames(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Late = a.(b.0 + c.0); Early = a.b.0 + a.c.0; Loop = a.Loop + b.0;
		refute "strong": Late ~ Early; check "weak": a.tau.b.0 ~~ a.b.0; refute "formula": Loop |= mu X . <a>X;`)})
	for claim, rules := range map[string]string{"strong": "you defend", "weak": "you attack", "formula": "you try to prove it"} {
		p.press("Claims")
		p.press("Play: " + claim)
		p.see(".rules", rules)
		p.play()
		p.see(".log .yours", "You")
		p.press("Restart")
		p.miss(".prompt.over")
	}
}

func TestPageFindsAMismatchInAHistory(t *testing.T) {
	var files []string
	for _, name := range []string{"squares.jsonl", "master.spec", "worker.spec"} {
		text, err := fs.ReadFile(sample, "sample/"+name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, name, string(text))
	}
	p := browse(t)
	p.do(chromedp.Navigate(serve(t, Options{File: folder(t, files...)}).Address()))
	p.see("#findings", "20 events, 1 mismatch")
	p.see(".row.mismatch[aria-selected=true]", "out('square', 3, 6), worker#2")
	p.see(".mismatches", "wanted out('square', 3, 9)")
	p.see(".marked", "out('square', N, N * N)")
	p.see(".space", "1 tuple in the space('square', 3, 6)")
	p.click(".row", "out('task', 3)")
	p.see(".space", "2 tuples in the space")
	p.see(".run h2", "master.spec")

	p.do(chromedp.SetUploadFiles("#history-panel input[type=file]", []string{folder(t, files[:2]...)}))
	p.see("#findings", "not checked")
	p.do(chromedp.SetUploadFiles("#history-panel input[type=file]", []string{folder(t, files[:2]...), folder(t, files[4:]...)}))
	p.see("#findings", "1 mismatch")
}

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

// BenchmarkFirstGraph times from asking for the page to seeing states of the scheduler with 7 million.
func BenchmarkFirstGraph(b *testing.B) {
	p, s := browse(b), serve(b, Options{File: "example:bench/scheduler", Constants: map[string]string{"N": "18"}})
	for b.Loop() {
		p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(s.Address()+"#graph"))
		p.see(".state", "State 0")
	}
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
	p.see(".notes", "only the right side has the trace a . b")
	p.see(".stepper", "Step 0 of 3")
	for range 3 {
		p.press("Next")
	}
	p.see(".details", "Done")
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
	p.press("swap")
	p.see("#graph-panel .scene del", "gone 200")

	p.press("Claims")
	p.press("Play: swaps")
	p.see(".choice .scene", ",199,gone 200,201,")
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
	p.see(".notes", "Idle(1) may rest")
	p.press("Next")
	p.press("Next")
	p.see(".row[aria-selected=true]", "want[2]")
	p.see(".marked", "want[i]")
}
