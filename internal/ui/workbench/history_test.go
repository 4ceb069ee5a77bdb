package workbench

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func sampleText(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(sample, "sample/"+name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sampleFiles copies some files of the sample to a new folder, and gives the path of the first.
func sampleFiles(t *testing.T, names ...string) string {
	t.Helper()
	var files []string
	for _, name := range names {
		files = append(files, name, sampleText(t, name))
	}
	return folder(t, files...)
}

func visitHistory(t *testing.T, opts Options) page {
	t.Helper()
	p := browse(t)
	p.do(chromedp.Navigate(serve(t, opts).Address() + "#history"))
	p.see("#history-panel button", "Add specifications")
	return p
}

func (p page) pickForHistory(paths ...string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles("#history-panel input[type=file]", paths))
}

// seeRow waits until the current row has a line's number and a text.
func (p page) seeRow(line int, text string) {
	p.t.Helper()
	p.see(".run .row[aria-selected=true]", fmt.Sprintf("%d: %s", line, text))
}

// typeInto replaces the text of a field.
func (p page) typeInto(label, text string) {
	p.t.Helper()
	p.click("input", label)
	evaluate[bool](p, "document.activeElement.select() ?? true")
	p.keys(text)
}

func TestPageFindsAMismatchInAHistory(t *testing.T) {
	p := visitHistory(t, Options{File: sampleFiles(t, "squares.jsonl", "master.spec", "worker.spec")})
	p.see("#findings", "20 events, 1 mismatch")
	p.miss(".caveats")
	p.see(".row.mismatch[aria-selected=true]", "14: out('square', 3, 6), worker#2")
	p.see(".mismatches", "Line 14 worker#2 breaks Squares in field 3")
	p.see(".mismatches", "wanted out('square', 3, 9)")
	p.see(".marked", "out('square', N, N * N)")
	p.see(".space", "1 tuple in the space('square', 3, 6)")
	p.click(".row", "out('task', 3)")
	p.see(".space", "2 tuples in the space")
	p.see(".run h2", "master.spec")
	p.click(".space button", "('task', 2)")
	p.seeRow(7, "out('task', 2)")
}

func TestPickedSpecificationsJoinAHistory(t *testing.T) {
	p := visitHistory(t, Options{})
	p.pickForHistory(sampleFiles(t, "master.spec"))
	p.see(".empty", "check it against master.spec")
	p.pickForHistory(sampleFiles(t, "squares.jsonl"))
	p.see("#findings", "20 events, partly checked")
	p.see(".caveats", "Partly checked: worker has no specification")
	p.pickForHistory(folder(t, "worker.spec", "spec"))
	p.see("#history-panel .failure", "worker.spec:1")
	program := folder(t, "main.go", "package main")
	const adding = `#history-panel input[aria-label^="Add spec"]`
	p.do(chromedp.SetUploadFiles(adding, []string{program, sampleFiles(t, "worker.spec")}))
	p.see("#findings", "20 events, 1 mismatch")
	p.miss(".caveats")
	p.do(chromedp.SetUploadFiles(adding, []string{program}))
	p.see("#history-panel .failure", "named after its process")
	p.see(".row.mismatch", "")

	p.pickForHistory(sampleFiles(t, "squares.jsonl"), program, folder(t, "other.spec", "spec Idles; process other = NIL endspec"))
	p.see("#findings", "not checked")
	p.see(".caveats", "master and worker have no specification")
	p.see(".caveats", "is named for other.spec")
}

func TestAServedHistoryFollowsItsFolderOfSpecifications(t *testing.T) {
	specs := filepath.Dir(sampleFiles(t, "master.spec"))
	p := visitHistory(t, Options{Specs: specs, File: folder(t, "run.log", sampleText(t, "squares.jsonl"))})
	p.see("#findings", "partly checked")
	p.pickForHistory(sampleFiles(t, "worker.spec"))
	p.see("#findings", "1 mismatch")
	p.see(".run h2", "worker.spec as you added it")
	p.click("button", "Drop 1 added specification")
	p.see("#findings", "partly checked")

	lenient := filepath.Dir(folder(t, "master.spec", sampleText(t, "master.spec"), "worker.spec", "spec Any; process worker = rep(, , *). NIL endspec"))
	if err := cmp.Or(os.RemoveAll(specs), os.Rename(lenient, specs)); err != nil {
		t.Fatal(err)
	}
	p.see("#history-panel .notice", "has changed on disk")
	p.click("button", "Read again")
	p.see("#findings", "no mismatch")
}

func TestAnotherFolderOfSpecificationsIsAnotherServing(t *testing.T) {
	history := sampleFiles(t, "squares.jsonl")
	if serve(t, Options{File: history}).serving() == serve(t, Options{File: history, Specs: t.TempDir()}).serving() {
		t.Error("a page would go on with other specifications")
	}
}

// counting gives a history in which a master puts ('n', line) on each line from the third. A worker starts on the line after those.
func counting(last int) string {
	var text strings.Builder
	text.WriteString(`{"format":"linda-history","version":1}` + "\n" + `{"process":"master#1","event":"start"}` + "\n")
	for line := 3; line <= last; line++ {
		fmt.Fprintf(&text, `{"process":"master#1","event":"out","tuple":["n",%d]}`+"\n", line)
	}
	return text.String() + `{"process":"worker#1","event":"start"}` + "\n\n" + `{"process":"worker#1","event":"end"}` + "\n"
}

func TestAllOfALongHistoryIsReached(t *testing.T) {
	p := visitHistory(t, Options{File: folder(t, "run.jsonl", counting(1000))})
	p.seeRow(2, "start")
	p.see(".space", "0 tuples")
	const lanes = `[...document.querySelectorAll(".run .lane-name")].map(e => e.textContent + e.offsetLeft).join()`
	before := evaluate[string](p, lanes)
	for top, want := range map[int]string{6000: "210: out('n', 210)", 1e6: "1003: end, worker#1"} {
		evaluate[int](p, fmt.Sprintf(`document.querySelector(".run .lanes").scrollTop = %d`, top))
		p.see(".run .row", want)
		if now := evaluate[string](p, lanes); now != before || !strings.Contains(now, "worker#1") {
			t.Errorf("the lanes were %s, and are %s", before, now)
		}
	}

	p.typeInto("Go to line", "601"+kb.Enter)
	p.seeRow(601, "out('n', 601)")
	p.see(".stepper", "Line 601 of 1,003")
	p.see(".space", "and 399 older tuples")
	p.typeInto("Go to line", "1002"+kb.Enter)
	p.seeRow(1003, "end")
	p.see(".finder", "That line has no event")

	p.typeInto("Search the history", "'N',77")
	p.see(".finder", " of 11")
	p.typeInto("Go to line", "700"+kb.Enter)
	p.seeRow(700, "out")
	p.click("button", "Next match")
	p.seeRow(770, "out('n', 770)")
	p.see(".finder", "Match 2 of 11")
	p.click("button", "Match before")
	p.seeRow(77, "out('n', 77)")
	p.click("button", "Match before")
	p.seeRow(779, "out('n', 779)")
	p.typeInto("Search the history", "zz")
	p.see(".finder", "No match")
}

func TestALongTupleShowsTheFieldThatDiffers(t *testing.T) {
	fields := strings.Repeat("1000, ", 90)
	p := visitHistory(t, Options{File: folder(t,
		"run.jsonl", counting(2)+`{"process":"master#1","event":"out","tuple":[`+fields+"6, "+fields+"7]}\n",
		"master.spec", "spec Puts; process master = out("+fields+"9, "+fields+"7). NIL endspec")})
	p.see(".row.mismatch .label", "out(1000, …, 1000, 6, 1000, …)")
	p.see(".mismatches", "Puts in field 91")
	p.see(".mismatches mark", "6")
	p.see(".mismatches mark", "9")
	p.see(".readout", "out("+fields+"6, "+fields+"7)")
}

func TestTheLindaGuidesHistoryOpens(t *testing.T) {
	p, bin, examples := browse(t), t.TempDir(), t.TempDir()
	const root = "../../../"
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", bin, root+"cmd/ccscheck", root+"linda/examples/matrix")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	guide, err := os.ReadFile(root + "docs/linda-guide.md")
	if err := cmp.Or(err, os.CopyFS(examples, os.DirFS(root+"linda/examples"))); err != nil {
		t.Fatal(err)
	}
	// command gives the guide's first that starts with some words.
	command := func(start string, more ...string) *exec.Cmd {
		words := strings.Fields(regexp.MustCompile("ccscheck " + start + " .*").FindString(string(guide)))
		c := exec.CommandContext(t.Context(), filepath.Join(bin, words[0]), append(words[1:], more...)...)
		c.Dir, c.Env = examples, append(os.Environ(), "PATH="+bin, "HOME="+bin, "XDG_CONFIG_HOME="+bin)
		return c
	}
	report, err := command("linda run").CombinedOutput()
	line := regexp.MustCompile(`at line (\d+) of the history`).FindSubmatch(report)
	if line == nil {
		t.Fatalf("the run gives %v:\n%s", err, report)
	}
	server := command("serve", "--port", "0")
	output, err := server.StdoutPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.Navigate(strings.TrimSpace(address)))
	p.see("#findings", "events, 1 mismatch")
	p.see(".row.mismatch[aria-selected=true]", string(line[1])+": out('cell', 1, 1, 155)")
	p.see(".mismatches mark", "154")
	p.see(".marked", "out('cell'")
	p.typeInto("Search the history", "got ('row'")
	p.see(".finder", " of 4")
}

func TestALinkedSpecificationIsFollowed(t *testing.T) {
	history := sampleFiles(t, "squares.jsonl", "master.spec")
	link, target := filepath.Join(filepath.Dir(history), "worker.spec"), sampleFiles(t, "worker.spec")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	s := serve(t, Options{File: history})
	if got, failure := ask[openedHistory](t, s, "history", historyRequest{Source: "served"}); got.Found != 1 || len(got.Unchecked) > 0 {
		t.Errorf("got %+v, %s", got, failure)
	}
	if err := os.Remove(target); err != nil {
		t.Fatal(err)
	}
	if _, failure := ask[openedHistory](t, s, "history", historyRequest{Source: "served"}); !strings.Contains(failure, "worker.spec") {
		t.Errorf("a broken link gives %q", failure)
	}
}

func TestChoosingTheCurrentEventBringsItBack(t *testing.T) {
	p := visitHistory(t, Options{File: sampleFiles(t, "squares.jsonl", "master.spec", "worker.spec")})
	p.do(chromedp.EmulateViewport(1280, 400))
	const lanes = `document.querySelector(".run .lanes")`
	p.see(".row.mismatch", "")
	p.await(lanes+".scrollTop > 0", "the chart at the mismatch")
	evaluate[bool](p, lanes+".scrollTo(0, 0), true")
	p.click(".mismatches button", "Line 14")
	p.await(lanes+".scrollTop > 0", "the chart at the mismatch again")
}
