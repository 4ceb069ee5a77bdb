package workbench

// These tests look for lost work, and for a verdict beside a text that it is not about.

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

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

func TestPageFollowsTheFileAndItsImports(t *testing.T) {
	const text = `import "lib.ccs"; check P |= <a>tt;`
	path := folder(t, "m.ccs", text, "lib.ccs", "P = a.0;")
	p := visit(t, Options{File: path})
	p.press("Verify all")
	p.see("#tally", "1 passed")
	rewrite(t, filepath.Join(filepath.Dir(path), "lib.ccs"), "P = b.0;")
	p.press("Trace: ")
	p.see(".failure", "an imported file has changed on disk")
	p.press("Claims")
	p.press("Verify all")
	p.see("#tally", "1 failed")
	p.press("lib.ccs")
	p.see(".cm-content", "P = b.0;")
	p.press("m.ccs")

	rewrite(t, path, "Other = 0;")
	p.refocus()
	p.see(".cm-content", "Other = 0;")
	p.see("#saved", "Saved")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	p.refocus()
	p.see("#saved", "Not saved")
	p.do(chromedp.Reload())
	p.press("Save")
	p.see("#saved", "Saved")
	wantFile(t, path, "Other = 0;")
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
	p.await(`localStorage.length === 0`, "both saves")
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
	opts := Options{File: folder(t, "m.ccs", "P = 0;"), Timeout: time.Minute, Explain: error.Error}
	port, p := 0, browse(t)
	start := func() (address string, stop func()) {
		s, err := Listen(port, opts)
		if err != nil {
			t.Fatal(err)
		}
		port = s.listener.Addr().(*net.TCPAddr).Port
		ctx, cancel := context.WithCancel(t.Context())
		served := make(chan error, 1)
		go func() { served <- s.Serve(ctx) }()
		return s.Address(), func() {
			cancel()
			if err := <-served; err != nil {
				t.Error(err)
			}
		}
	}
	address, stop := start()
	p.do(chromedp.Navigate(address))
	p.add("Q = 0;")
	stop()
	own := opts.File
	opts.File = folder(t, "m.ccs", "P = 0;")
	_, stop = start()
	p.press("Save")
	p.see(".failure", "m.ccs was not saved. The server was started again")
	wantFile(t, opts.File, "P = 0;")
	stop()
	opts.File = own
	_, stop = start()
	defer stop()
	p.press("Save")
	p.see("#saved", "Saved")
	wantFile(t, own, "P = 0;Q = 0;")
}

func TestASignalIsInTheLaneOfItsThread(t *testing.T) {
	model := document{Name: "m.svl", Text: `var n: 0..2; thread P(i in 1..2) { atomic n := n + 1; sig(done) } check |= [[done]]ff;`}
	o, failure := ask[outcome](t, serve(t, Options{}), "verify", verifyRequest{document: model})
	if o.Trace == nil {
		t.Fatalf("got %+v, %s", o, failure)
	}
	last := o.Trace.Steps[len(o.Trace.Steps)-1]
	if lane := o.Trace.Lanes[last.Receiver.Component]; last.Label != "done[P,1]" || lane != "P(1)" {
		t.Errorf("%s is in the lane of %s", last.Label, lane)
	}
}

func TestAStateIsShownAsTheRunReachedIt(t *testing.T) {
	s, model := serve(t, Options{}), document{Name: "m.ccs", Text: `A(n) = a.0; Main = x.A(1) + y.A(2);`}
	opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: "Main"})
	for label, want := range map[string]string{"x": "A(1)", "y": "A(2)"} {
		ask[[]int](t, s, "follow", followRequest{View: opened.View, Steps: []step{{Label: label}}})
		texts, failure := ask[[]string](t, s, "reached", reachedRequest{View: opened.View, Last: 1})
		if len(texts) != 2 || texts[1] != want {
			t.Errorf("after %s, got %q, %s; want %s", label, texts, failure, want)
		}
	}
}
