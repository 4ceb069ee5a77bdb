package workbench

// These tests look for lost work, and for a verdict beside a text that it is not about.

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func rewrite(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// refocus is the user's return from another window.
func (p page) refocus() {
	p.t.Helper()
	evaluate[bool](p, `dispatchEvent(new Event("focus"))`)
}

// verifyAll checks the claims, and waits for their tally.
func (p page) verifyAll(tally string) {
	p.t.Helper()
	p.click("button", "Verify all")
	p.see("#tally", tally)
}

func TestSavingKeepsLineEndsAndTheByteOrderMark(t *testing.T) {
	for _, c := range []struct{ mark, end string }{{"", "\n"}, {"", "\r"}, {"\ufeff", "\r\n"}} {
		path := folder(t, "m.ccs", c.mark+"P = 0;"+c.end)
		s := serve(t, Options{File: path})
		first, _ := ask[revision](t, s, "open", openRequest{Name: "m.ccs"})
		if got, _ := ask[saved](t, s, "save", revision{first.Text + "Q = 0;\n", first.Version}); first.Text != "P = 0;\n" || got.Text != "P = 0;\nQ = 0;\n" {
			t.Errorf("%q: opened %q, and saved %q", c, first.Text, got.Text)
		}
		wantFile(t, path, c.mark+"P = 0;"+c.end+"Q = 0;"+c.end)
	}
}

// beside gives the path of another file in the same folder.
func beside(path, name string) string { return filepath.Join(filepath.Dir(path), name) }

func remove(t *testing.T, path string) {
	t.Helper()
	if err := os.RemoveAll(path); err != nil {
		t.Fatal(err)
	}
}

// unverified waits until no claim has a verdict.
func (p page) unverified() {
	p.t.Helper()
	p.miss(".badge.pass, .badge.fail")
}

func TestPageFollowsTheFileWhileItHasTheFocus(t *testing.T) {
	path := folder(t, "m.ccs", "P = a.0;\ncheck P |= <a>tt;\n")
	p := visit(t, Options{File: path})
	p.verifyAll("1 passed")
	rewrite(t, path, "P = b.0;\ncheck P |= <a>tt;\n")
	p.see(".notice", "m.ccs changed on disk")
	p.see("#saved", "Read from disk")
	p.unverified()
	p.click("button", "Show the change")
	p.see(".difference .old", "P = a.0;")
	p.see(".difference .new", "P = b.0;")
	p.click("dialog button", "Close")
	p.verifyAll("1 failed")
}

func TestPageFollowsTheImports(t *testing.T) {
	path := folder(t, "m.ccs", `import "lib.ccs"; check P |= <a>tt;`)
	p := visit(t, Options{File: path})
	p.see(".problems", "cannot import: there is no such file as lib.ccs")
	rewrite(t, beside(path, "lib.ccs"), "P = a.0;")
	p.refocus()
	p.verifyAll("1 passed")
	p.click(".notice button", "Dismiss")
	rewrite(t, beside(path, "lib.ccs"), "P = b.0;")
	p.see(".notice", "lib.ccs changed on disk")
	p.unverified()
	p.click(".files button", "lib.ccs")
	p.see(".cm-content", "P = b.0;")
	p.verifyAll("1 failed")
}

func TestNoCallIsAnsweredAboutOtherImportsThanItsOwn(t *testing.T) {
	path := folder(t, "m.ccs", "", "lib.ccs", "P = a.0;")
	s, d := serve(t, Options{File: path}), document{Name: "m.ccs", Text: `import "lib.ccs"; check P |= <a>tt;`}
	o, _ := ask[outline](t, s, "outline", d)
	d.Imported = o.Imported
	rewrite(t, beside(path, "lib.ccs"), "P = b.0;")
	if _, failure := ask[outcome](t, s, "verify", verifyRequest{document: d}); failure != errImportChanged.Error() {
		t.Errorf("got %q", failure)
	}
}

func TestPageKeepsTheTextOfADeletedFile(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;")
	p := visit(t, Options{File: path})
	remove(t, path)
	p.refocus()
	p.see(".notice", "m.ccs has been deleted")
	rewrite(t, path, "Other = 0;") // as some editors save
	p.refocus()
	p.see(".cm-content", "Other = 0;")
	remove(t, path)
	p.refocus()
	p.see("#saved", "Not saved")
	p.do(chromedp.Reload())
	p.click("button", "Save")
	p.see("#saved", "Saved")
	wantFile(t, path, "Other = 0;")
}

func TestPageReadsAFolderThatWasReplaced(t *testing.T) {
	const text = `import "lib.ccs"; check P |= <a>tt;`
	path, other := folder(t, "A/m.ccs", text, "A/lib.ccs", "P = a.0;"), folder(t, "B/m.ccs", text, "B/lib.ccs", "P = b.0;")
	p := visit(t, Options{File: path})
	p.verifyAll("1 passed")
	if err := cmp.Or(os.Rename(filepath.Dir(path), filepath.Dir(path)+".old"), os.Rename(filepath.Dir(other), filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.Reload())
	p.verifyAll("1 failed")
}

func TestPageTellsOfAChangeUnderADraft(t *testing.T) {
	path := folder(t, "m.ccs", "P = a.0;\ncheck P |= <a>tt;\n")
	p := visit(t, Options{File: path})
	p.add("Q = 0;")
	p.verifyAll("1 passed")
	rewrite(t, path, "P = b.0;\ncheck P |= <a>tt;\n")
	p.refocus()
	p.see(".notice", "m.ccs has changed on disk")
	p.unverified()
	p.do(chromedp.Reload())
	p.see(".notice", "m.ccs has changed on disk")
	p.see("#saved", "Not saved")
	p.see(".cm-content", "Q = 0;")
}

func TestAFailedSaveIsNotHidden(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "// caf\xe9\n")})
	p.add("P = ;")
	p.click("button", "Save")
	p.see(".failure", "m.ccs was not saved. m.ccs is not UTF-8")
	p.click("button", "Format")
	p.see(".failure", "m.ccs:2:5")
	p.see(".failure", "m.ccs was not saved")
}

func TestPageFinishesEachSave(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;")
	s, p := serve(t, Options{File: path}), browse(t)
	p.do(chromedp.Navigate(s.Address()))
	p.add("Q = 0;")
	func() {
		s.saving.Lock() // a slow disk
		defer s.saving.Unlock()
		p.press("Save")
		p.add("R = 0;")
		p.press("Save")
		p.choose("Model", `["example","example:classic/abp"]`)
		p.await(`document.title.includes("abp")`, "the example")
	}()
	p.see("header select", "m.ccs")
	p.await("!"+finding("header select", "(edited)"), "both saves")
	wantFile(t, path, "P = 0;Q = 0;R = 0;")
}

func TestTwoTabsShareADraft(t *testing.T) {
	path := folder(t, "m.ccs", "P = 0;")
	address, first := serve(t, Options{File: path}).Address(), browse(t)
	first.do(chromedp.Navigate(address))
	first.see(".cm-content", "P = 0;")
	ctx, closeTab := chromedp.NewContext(first.ctx)
	defer closeTab()
	other := page{t, ctx}
	other.do(chromedp.Navigate(address))
	other.add("Q = 0;")
	first.see(".cm-content", "P = 0;Q = 0;")
	other.press("Save")
	first.see("#saved", "Saved")
	first.see(".cm-content", "P = 0;Q = 0;")
}

func TestPageNeverSavesOverTheFileOfALaterServer(t *testing.T) {
	own, other := folder(t, "m.ccs", "P = 0;"), folder(t, "m.ccs", "P = 0;")
	p, port := visitPort(t, Options{File: own})
	p.add("Q = 0;")
	port.restart(Options{File: other})
	p.press("Save")
	p.see(".failure", "m.ccs was not saved. The server was started again")
	wantFile(t, other, "P = 0;")
	port.restart(Options{File: own})
	p.press("Save")
	p.see("#saved", "Saved")
	wantFile(t, own, "P = 0;Q = 0;")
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

	p.pickFiles("Open…", folder(t, "m.ccs", "\xff\xfeR\x00=\x000\x00"))
	p.see(".cm-content", "R=0")
	p.do(chromedp.Reload())
	p.see(".cm-content", "R=0")
	if got := p.downloaded(func() { p.press("Download") }); got != "R=0" {
		t.Errorf("downloaded %q", got)
	}
	wantFile(t, path, "P = a.P; Q = 0;")
}

func TestSaving(t *testing.T) {
	path := folder(t, "m.ccs", "P = a.P;\r\n")
	s := serve(t, Options{File: path})
	first, _ := ask[revision](t, s, "open", openRequest{Name: "m.ccs"})
	if got, _ := ask[saved](t, s, "save", revision{first.Text + "Q = 0;\n", first.Version}); got.Conflict || got.Text != "P = a.P;\nQ = 0;\n" {
		t.Errorf("got %+v", got)
	}
	if got, _ := ask[saved](t, s, "save", revision{"stale", first.Version}); !got.Conflict {
		t.Errorf("got %+v", got)
	}
	wantFile(t, path, "P = a.P;\r\nQ = 0;\r\n")

	path = folder(t, "m.ccs", "// caf\xe9\n")
	s = serve(t, Options{File: path})
	first, _ = ask[revision](t, s, "open", openRequest{Name: "m.ccs"})
	if _, failure := ask[saved](t, s, "save", first); !strings.Contains(failure, "not UTF-8") {
		t.Errorf("got %q", failure)
	}
	wantFile(t, path, "// caf\xe9\n")

	path = filepath.Join(t.TempDir(), "new.ccs")
	ask[saved](t, serve(t, Options{File: path}), "save", revision{Text: "P = 0;"})
	wantFile(t, path, "P = 0;")
}

func TestItReadsOnlyWithinTheFolder(t *testing.T) {
	path := folder(t, "in/m.ccs", "", "in/lib/a.ccs", "A = a.0;", "outside.ccs", "Outside = 0;")
	outside := filepath.Join(filepath.Dir(path), "..", "outside.ccs")
	if err := os.Symlink(outside, filepath.Join(filepath.Dir(path), "link.ccs")); err != nil {
		t.Skip(err)
	}
	s := serve(t, Options{File: path})
	for _, c := range []struct {
		name, imported string
		want           bool
	}{
		{"m.ccs", "lib/a.ccs", true},
		{"m.ccs", "example:classic/abp", true},
		{"m.ccs", "../outside.ccs", false},
		{"m.ccs", "link.ccs", false},
		{"m.ccs", outside, false},
		{"../m.ccs", "outside.ccs", false},
		{outside + ".ccs", "outside.ccs", false},
		{"m.ccs", "example:../../outside.ccs", false},
	} {
		o, _ := ask[outline](t, s, "outline", document{Name: c.name, Text: `import "` + filepath.ToSlash(c.imported) + `";`})
		if got := len(o.Problems) == 0 && len(o.Imports) == 1; got != c.want {
			t.Errorf("%+v: got %+v", c, o)
		}
	}
	if got, failure := ask[revision](t, s, "open", openRequest{Name: "lib/a.ccs"}); failure == "" {
		t.Errorf("opened %+v", got)
	}
}
