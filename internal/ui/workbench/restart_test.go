package workbench

// These tests stop the server under a page, and start it again.

import (
	"context"
	"net"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// A port is served by one workbench after another.
type port struct {
	t      *testing.T
	number int
	stop   func()
}

// visitPort opens the page of a server that can be stopped.
func visitPort(t *testing.T, opts Options) (page, *port) {
	t.Helper()
	p, own := browse(t), &port{t: t, stop: func() {}}
	t.Cleanup(func() { own.stop() })
	p.do(chromedp.Navigate(own.restart(opts)))
	p.see(".cm-content", "")
	return p, own
}

func (p *port) restart(opts Options) (address string) {
	p.t.Helper()
	p.stop()
	s, err := Listen(p.number, completed(p.t, opts))
	if err != nil {
		p.t.Fatal(err)
	}
	p.number = s.listener.Addr().(*net.TCPAddr).Port
	ctx, cancel := context.WithCancel(p.t.Context())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx) }()
	p.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			p.t.Error(err)
		}
	})
	return s.Address()
}

func TestAGameGoesOnWithANewServer(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", "check a.b.c.0 |= <a><b><d>tt;")}
	p, port := visitPort(t, opts)
	p.press("Play: ")
	p.click(".game .choice", "a")
	p.see(".log", "You")
	port.stop()
	p.press("Undo")
	p.see(".notice", "The server does not answer")
	port.restart(opts)
	p.see(".log", "No moves yet")
	p.miss(".notice")
	p.miss(".failure")
}

func TestAGraphGoesOnWithANewServer(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", "C(n) = up.C(n + 1) + leap.C(n + 100);\ncheck C(0) |= tt;")}
	p, port := visitPort(t, opts)
	p.click("[role=tab]", "Graph")
	for _, want := range []string{"100", "200", "300", "400", "500", "600", "700", "800"} {
		p.click("#graph-panel .line", "leap")
		p.see("#graph-panel .scene", want)
		if want == "600" {
			port.restart(opts)
		}
	}
	p.miss(".failure")
}

func TestAViewIsNotGoneOnWithIfItsModelHasChanged(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", `import "lib.ccs"; check P |= <a><b><d>tt;`, "lib.ccs", "P = a.b.c.0;")}
	p, port := visitPort(t, opts)
	p.press("Play: ")
	p.see(".game .choice", "a")
	port.stop()
	rewrite(t, filepath.Join(filepath.Dir(opts.File), "lib.ccs"), "P = a.c.0;")
	port.restart(opts)
	p.click(".game .choice", "a")
	p.see("#game-panel .failure", "has changed")
}

func TestATraceGoesOnWithANewServer(t *testing.T) {
	opts := Options{File: folder(t, "m.ccs", "C(n) = if n < 3 then (up.C(n + 1) + off.D(n)); D(n) = d[n].D(n); check C(0) |= DeadlockFree;")}
	p, port := visitPort(t, opts)
	p.press("Verify all")
	p.press("Trace: ")
	p.click("#trace-panel .state", "C(1)")
	p.see("#trace-panel .state", "D(1)")
	port.restart(opts)
	p.click("#trace-panel .state", "D(1)")
	p.see(".moment", "D(n = 1)")
	port.restart(opts)
	p.click("button", "To the end")
	p.see(".moment", "The state after step 3 is a deadlock")
	p.miss(".moment .outdated")
	p.miss(".failure")
}

func TestAHistoryGoesOnWithANewServer(t *testing.T) {
	opts := Options{File: sampleFiles(t, "squares.jsonl", "master.spec", "worker.spec")}
	p, port := visitPort(t, opts)
	p.see(".space", "1 tuple in the space")
	port.restart(opts)
	p.click(".row", "out('task', 3)")
	p.see(".space", "2 tuples in the space")
	p.miss(".failure")
}
