package workbench

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

// settled waits until the server has all that the page wants kept.
func (p page) settled() {
	p.t.Helper()
	p.await(`!Object.keys(localStorage).some(key => key.startsWith("ccscheck/1/draft/"))`, "the server to keep the drafts")
}

// bringBack restores the text that was dropped for a reason.
func (p page) bringBack(why string) {
	p.t.Helper()
	p.click("header button", "Dropped")
	p.click("dialog .options button", why)
	p.see("dialog [aria-pressed=true]", why)
	p.click("dialog button", "Bring it back")
}

func TestDraftsFollowToAnotherPort(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", "P = 0;"), Drafts: t.TempDir()}
	p := visit(t, opts)
	p.add("Q = 0;")
	p.pickFiles("Open…", folder(t, "hw.ccs", "Picked = 0;"))
	p.see("#saved", "Kept as a draft")
	p.settled()
	p.do(chromedp.Navigate(serve(t, opts).Address()))
	p.see(".cm-content", "P = 0;Q = 0;")
	p.see("#saved", "Not saved")
	p.choose("Model", `["draft","hw.ccs"]`)
	p.see(".cm-content", "Picked = 0;")

	opts.File = folder(t, "m.ccs", "Other = 0;")
	p.do(chromedp.Navigate(serve(t, opts).Address()))
	p.see(".cm-content", "Other = 0;")
	p.see("#saved", "Saved")
}

func TestDraftsOfTheFirstReleaseOpen(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;")
	p := visit(t, Options{File: path})
	base, _ := revisionOf([]byte("P = 0;"))
	stored, _ := json.Marshal(map[string]string{
		"file/" + path:                fmt.Sprintf(`{"origin":"file","name":"m.ccs","text":"Edited = 0;","base":{"text":%q,"version":%q}}`, base.Text, base.Version),
		"draft/hw.ccs":                `{"origin":"draft","name":"hw.ccs","text":"Picked = 0;"}`,
		"example/example:classic/abp": `{"origin":"example","name":"example:classic/abp","text":"Mine = 0;","base":{"text":"","version":""}}`,
	})
	evaluate[bool](p, fmt.Sprintf(`Object.entries(%s).every(([key, draft]) => !localStorage.setItem("ccscheck/1/draft/" + key, draft))`, stored))
	p.do(chromedp.Reload())
	p.see(".cm-content", "Edited = 0;")
	p.click("button", "Save")
	p.see("#saved", "Saved")
	wantFile(t, path, "Edited = 0;")
	p.choose("Model", `["draft","hw.ccs"]`)
	p.see(".cm-content", "Picked = 0;")
	p.choose("Model", `["example","example:classic/abp"]`)
	p.see(".cm-content", "Mine = 0;")
}

func TestAConflictShowsTheDifferenceAndLosesNeitherText(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;\n")
	p := visit(t, Options{File: path})
	p.add("Mine = 0;")
	rewrite(t, path, "P = 0;\nTheirs = 0;\n")
	p.click("button", "Save")
	p.see(".difference .old", "Theirs = 0;")
	p.see(".difference .new", "Mine = 0;")
	p.click("dialog button", "Load the file")
	p.see(".cm-content", "Theirs = 0;")
	p.do(chromedp.Reload())
	p.bringBack("Replaced by the file")
	p.see(".cm-content", "Mine = 0;")
	p.click("button", "Save")
	p.click("dialog button", "Overwrite it")
	p.see("#saved", "Saved")
	wantFile(t, path, "P = 0;\nMine = 0;")
	p.do(chromedp.Reload())
	p.bringBack("Overwritten on disk")
	p.see(".cm-content", "Theirs = 0;")
	p.see("#saved", "Not saved")
}

func TestRevertAndDeleteKeepWhatTheyDrop(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "P = 0;")})
	p.add("Q = 0;")
	p.click("button", "Revert")
	p.see("#saved", "Saved")
	path := folder(t, "hw.ccs", `import "lib.ccs"; check L |= <a>tt;`, "lib.ccs", "L = a.0;")
	p.pickFiles("Open…", path, beside(path, "lib.ccs"))
	p.click("button", "Delete")
	p.see("#saved", "Saved")
	p.do(chromedp.Reload())
	p.bringBack("Deleted")
	p.see(".cm-content", "lib.ccs")
	p.verifyAll("1 passed")
	p.bringBack("Reverted")
	p.see(".cm-content", "P = 0;Q = 0;")
}

func TestATextIsCalledKeptOnlyIfItIs(t *testing.T) {
	unusable := folder(t, "file", "")
	p := visit(t, Options{Drafts: unusable})
	p.click("button", "New")
	p.see("#saved", "Kept in this browser only")
	p.do(chromedp.Reload())
	p.see(".cm-content", "they look alike")
	evaluate[bool](p, `Boolean(Storage.prototype.setItem = ((set) => function (...entry) {
		if (this === localStorage) throw new DOMException("", "QuotaExceededError"); set.apply(this, entry) })(Storage.prototype.setItem))`)
	p.add("R = 0;")
	p.see("#saved", "Not kept")
	p.see(".failure", "a reload would lose it")
	remove(t, unusable)
	p.refocus()
	p.see("#saved", "Kept as a draft")
	p.do(chromedp.Reload())
	p.see(".cm-content", "R = 0;")
}

func TestTextTypedWithoutAServerIsKept(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;")
	p, port := visitPort(t, Options{File: path})
	p.add("Q = 0;")
	p.settled()
	port.stop()
	p.add("R = 0;")
	p.click("button", "Save")
	p.see(".failure", "m.ccs was not saved. The server did not answer.")
	port.restart(Options{File: path}) // with an empty folder of drafts
	p.do(chromedp.Reload())
	p.see(".cm-content", "P = 0;Q = 0;R = 0;")
}

func TestKeepingDropsOnlyWhatItsWriterHasNotSeen(t *testing.T) {
	drafts := beside(folder(t, "file", ""), "drafts")
	s := serve(t, Options{Drafts: drafts})
	keep := func(text string, at, after stamp, dropped string) {
		t.Helper()
		d := draft{draftLabel{Origin: "draft", ID: "../m.ccs", Stamp: at, Dropped: dropped}, draftContent{Text: text}}
		if _, failure := ask[struct{}](t, s, "keep", keepRequest{d, after}); failure != "" {
			t.Fatal(failure)
		}
	}
	texts := func() (texts []string) {
		labels, _ := ask[[]draftLabel](t, s, "drafts", struct{}{})
		for _, label := range labels {
			found, _ := ask[foundDraft](t, s, "draft", label)
			texts = append(texts, found.Draft.Text)
		}
		return texts
	}
	keep("first", stamp{"a", 2}, stamp{}, "")
	keep("overtaken", stamp{"a", 1}, stamp{}, "")
	keep("unseen", stamp{"b", 3}, stamp{"a", 2}, "")
	keep("last", stamp{"a", 4}, stamp{"a", 2}, "")
	if got := texts(); !slices.Equal(got, []string{"last", "unseen"}) {
		t.Errorf("got %q", got)
	}
	keep("left in a browser long ago", stamp{"c", 1}, stamp{}, "")
	ask[struct{}](t, s, "keep", keepRequest{draft: draft{draftLabel: draftLabel{Origin: "draft", ID: "../m.ccs", Stamp: stamp{"d", 5}, Gone: true}}})
	if found, _ := ask[foundDraft](t, s, "draft", draftLabel{Origin: "draft", ID: "../m.ccs"}); found.Draft.Text != "last" || len(texts()) != 3 {
		t.Errorf("got %+v among %q", found.Draft, texts())
	}
	for i := range int64(keptDropped) {
		keep("reverted", stamp{"a", 5 + i}, stamp{}, "Reverted")
	}
	if got := strings.Join(texts(), " "); got != strings.Repeat("reverted ", keptDropped)+"last" {
		t.Errorf("got %q", got)
	}
	if info, err := os.Stat(drafts); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v, %v", info, err)
	}
}

func TestDraftsStayInTheirFolderAndAreBounded(t *testing.T) {
	outside := folder(t, "outside.jsonl", "{}\n{\"text\": \"private\"}\n")
	s := serve(t, Options{Drafts: beside(outside, "drafts")})
	keep := func(origin, id string) string {
		return second(ask[struct{}](t, s, "keep", keepRequest{draft: draft{draftLabel: draftLabel{Origin: origin, ID: id}}}))
	}
	odd := []string{"", "..", "../../outside", outside, "a\x00b", "CON", strings.Repeat("long", 500)}
	for _, name := range odd {
		if found, _ := ask[foundDraft](t, s, "draft", draftLabel{Origin: name, ID: name}); found.Draft != nil {
			t.Errorf("%q: read %+v", name, found.Draft)
		}
		if failure := keep(name, name); failure != "" {
			t.Errorf("%q: %s", name, failure)
		}
	}
	for i := len(odd); i < mostDrafts; i++ {
		if err := s.writeDraft(draft{draftLabel: draftLabel{Origin: "draft", ID: fmt.Sprint(i)}}); err != nil {
			t.Fatal(err)
		}
	}
	if refused, taken := keep("draft", "one more"), keep("..", ".."); refused != errManyDrafts.Error() || taken != "" {
		t.Errorf("got %q and %q", refused, taken)
	}
	if kept, _ := os.ReadDir(s.draftFolder("draft")); len(kept) != mostDrafts {
		t.Errorf("the folder has %d files", len(kept))
	}
}

// hide makes a page act as a tab that is not on show.
func (p page) hide(hidden bool) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %t, configurable: true})
		.dispatchEvent(new Event("visibilitychange"))`, hidden))
}

func TestATabThatComesBackLeavesAnothersDraftAlone(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", "P = 0;"), Drafts: t.TempDir()}
	idle := visit(t, opts)
	idle.hide(true)
	busy := visit(t, opts)
	busy.add("Q = 0;")
	busy.click("button", "Save")
	busy.see("#saved", "Saved")
	busy.add("R = 0;")
	busy.settled()
	idle.hide(false)
	idle.see(".cm-content", "P = 0;Q = 0;R = 0;")
	idle.see("#saved", "Not saved")

	idle.hide(true)
	busy.add("S = 0;")
	busy.settled()
	busy.hide(true)
	idle.add("T = 0;")
	idle.settled()
	busy.hide(false)
	busy.click(".notice button", "Bring it back")
	busy.see(".cm-content", "R = 0;S = 0;")
}

func TestADraftFollowsALinkAndTellsItsAge(t *testing.T) {
	path := folder(t, "m.ccs", "", "lib.ccs", "L = 0;")
	if err := os.Symlink(path, beside(path, "link.ccs")); err != nil {
		t.Skip(err)
	}
	drafts := t.TempDir()
	base, _ := revisionOf(nil)
	label := draftLabel{Origin: "file", ID: "link.ccs", Stamp: stamp{"a", time.Now().AddDate(0, 0, -1).UnixMilli()}}
	left := draft{label, draftContent{Name: "link.ccs", Text: `import "lib.ccs";`, Base: &base}}
	ask[struct{}](t, serve(t, Options{File: beside(path, "link.ccs"), Drafts: drafts}), "keep", keepRequest{draft: left})
	p := visit(t, Options{File: path, Drafts: drafts})
	p.see(".notice", "The editor has unsaved text of m.ccs from")
	p.see(".files button", "lib.ccs")
	p.click("button", "Save")
	p.see("#saved", "Saved")
	p.miss(".notice")
	wantFile(t, path, left.Text)
}

func TestALargeTextOutlivesAReloadRightAfterAKey(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", strings.Repeat("// a line that makes the text large\n", 6000)+"P = 0;")})
	p.add("Q")
	p.do(chromedp.Reload())
	p.add("R")
	p.see(".cm-content", "P = 0;QR")
}

func TestADamagedDraftIsSetAside(t *testing.T) {
	s, label := serve(t, Options{File: folder(t, "m.ccs", "")}), draftLabel{Origin: "file", ID: "m.ccs"}
	ask[struct{}](t, s, "keep", keepRequest{draft: draft{draftLabel: label}})
	const half = "{}\n{\"text\": \"P ="
	rewrite(t, s.draftPath(label), half)
	if found, failure := ask[foundDraft](t, s, "draft", label); found.Draft != nil || failure != "" {
		t.Errorf("got %+v, %q", found.Draft, failure)
	}
	wantFile(t, s.draftPath(label)+".damaged", half)
}

func TestDifference(t *testing.T) {
	s, middle := serve(t, Options{}), "1\n2\n3\n4\n5\n6\n7\n8\n"
	for request, want := range map[differenceRequest][][]diffLine{
		{"a", "a\n"}:         {},
		{"", "@@ -\n"}:       {{{0, 1, "@@ -"}}},
		{"a\n--- b", "a\n+"}: {{{1, 1, "a"}, {2, 0, "--- b"}, {0, 2, "+"}}},
		{"x\n" + middle, middle + "y"}: {
			{{1, 0, "x"}, {2, 1, "1"}, {3, 2, "2"}, {4, 3, "3"}},
			{{7, 6, "6"}, {8, 7, "7"}, {9, 8, "8"}, {0, 9, "y"}},
		},
	} {
		got, failure := ask[[][]diffLine](t, s, "difference", request)
		if difference := cmp.Diff(want, got); difference != "" {
			t.Errorf("%q: %s%s", request, failure, difference)
		}
	}
}
