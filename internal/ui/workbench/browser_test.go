package workbench

// What the tests of the page need of Chromium.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type page struct {
	t   testing.TB
	ctx context.Context
}

// quitBrowser ends the browser that the tests share, if one was started.
var quitBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { quitBrowser() }()
	m.Run()
}

// browser starts the one that CHROMIUM names, or else that the PATH has. It gives nil if there is none.
var browser = sync.OnceValues(func() (context.Context, error) {
	program := os.Getenv("CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		found, _ := exec.LookPath(name)
		program = cmp.Or(program, found)
	}
	if program == "" {
		return nil, nil
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		// Each window would otherwise start renderers for controls that no test uses.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	quitBrowser = func() { closeBrowser(); release() }
	return ctx, chromedp.Do(ctx)
})

// browse opens a window of a laptop's size, with storage of its own. The test is skipped if there is no browser.
func browse(t testing.TB) page {
	t.Helper()
	ctx, err := browser()
	if err != nil {
		t.Fatal(err)
	} else if ctx == nil {
		t.Skip("skipped a test of the workbench's page: Chromium is not on the PATH, and CHROMIUM is not set")
	}
	ctx, stop := context.WithTimeout(ctx, 5*time.Minute)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	messages, listened := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(listened)
		for m, err := range messages {
			if err != nil {
				return
			} else if m.IsException() || m.Source == "security" {
				t.Errorf("the page reports: %v", m)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); stop(); <-listened })
	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 800))
	return p
}

// visit opens the page of a new server.
func visit(t *testing.T, opts Options) page {
	t.Helper()
	p := browse(t)
	p.do(chromedp.Navigate(serve(t, opts).Address()))
	p.see(".cm-content", "")
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func evaluate[T any](p page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// finding is a script for the first element on show that matches a selector, and has a text in it or in its label.
func finding(selector, text string) string {
	quoted, _ := json.Marshal([]string{selector, text})
	return fmt.Sprintf(`(([selector, text]) => [...document.querySelectorAll(selector)].find(e =>
		e.checkVisibility() && !e.disabled && (e.textContent.includes(text) || e.ariaLabel?.includes(text))))(%s)`, quoted)
}

func (p page) await(condition, what string) {
	p.t.Helper()
	for start := time.Now(); !evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			p.t.Fatalf("waited in vain for %s on:\n%s", what, evaluate[string](p, "document.body.innerText"))
		}
	}
}

func (p page) see(selector, text string) {
	p.t.Helper()
	p.await(finding(selector, text), selector+" with "+text)
}

func (p page) miss(selector string) {
	p.t.Helper()
	p.await("!"+finding(selector, ""), "no "+selector)
}

func (p page) click(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	at := evaluate[[2]float64](p, `(e => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2] })(`+finding(selector, text)+")")
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// reach presses Tab until an element has the focus.
func (p page) reach(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	for presses := 0; !evaluate[bool](p, "document.activeElement === "+finding(selector, text)); presses++ {
		if p.keys(kb.Tab); presses > 200 {
			p.t.Fatalf("Tab does not reach %s with %s", selector, text)
		}
	}
}

// press uses a button by the keyboard alone.
func (p page) press(text string) {
	p.t.Helper()
	p.reach("button", text)
	p.keys(kb.Enter)
}

func (p page) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// add types at the end of the model.
func (p page) add(text string) {
	p.t.Helper()
	p.reach(".cm-content", "")
	p.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.keys(text)
}

func (p page) choose(label, value string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`(e => { e.value = %q; return e.dispatchEvent(new Event("change")) })(%s)`, value, finding("select", label)))
}

func (p page) count(selector string) int {
	p.t.Helper()
	return evaluate[int](p, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

// downloaded gives the text of the file that an action downloads.
func (p page) downloaded(action func()) string {
	p.t.Helper()
	evaluate[bool](p, `(HTMLAnchorElement.prototype.click = () => {}, URL.createObjectURL = blob => (window.offered = blob, ""), true)`)
	action()
	return evaluate[string](p, "window.offered.text()")
}
