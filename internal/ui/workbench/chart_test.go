package workbench

import (
	"encoding/xml"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// inChart is a script that tells whether an element lies wholly in the part of the trace's chart that is on show.
func inChart(selector, text string) string {
	return `((e, box) => { if (!e) return false; const r = e.getBoundingClientRect(), b = box.getBoundingClientRect();
		return r.left >= b.left - 1 && r.right <= b.left + box.clientWidth + 1 && r.top >= b.top - 1 && r.bottom <= b.top + box.clientHeight + 1
	})(` + finding("#trace-panel "+selector, text) + `, document.querySelector("#trace-panel .lanes"))`
}

func (p page) seeInChart(selector, text string) {
	p.t.Helper()
	p.await(inChart(selector, text), selector+" with "+text+" in view")
}

func (p page) scrollChart(left, top int) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`(document.querySelector("#trace-panel .lanes").scrollTo(%d, %d), true)`, left, top))
}

type sheet struct {
	Title   string `xml:"title"`
	Columns []struct {
		Parts []struct {
			Class string   `xml:"class,attr"`
			Texts []string `xml:"text"`
		} `xml:"g"`
	} `xml:"g"`
}

// texts gives the text of each part of a class.
func (s sheet) texts(class string) (texts []string) {
	for _, column := range s.Columns {
		for _, part := range column.Parts {
			if strings.HasPrefix(part.Class, class) {
				texts = append(texts, strings.Join(part.Texts, ""))
			}
		}
	}
	return texts
}

func (p page) exportChart() (s sheet, markup string) {
	p.t.Helper()
	markup = p.downloaded(func() { p.click("button", "Export chart") })
	if err := xml.Unmarshal([]byte(markup), &s); err != nil {
		p.t.Fatal(err)
	}
	return s, markup
}

func TestPageShowsAndExportsAllOfALongTrace(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P(n) = if n < 1100 then 'a(n).P(n + 1) else 0; check "long": P(0) |= DeadlockFree;`)})
	p.press("Verify all")
	p.press("Trace: long")
	p.see(".stretch", "Only steps 1–200 of 1,100")
	p.scrollChart(0, 1<<30)
	p.seeInChart(".row .label", "'a(1099)")
	if rows := p.count(".row"); rows > 50 {
		t.Errorf("%d rows are drawn", rows)
	}
	p.click(".row", "'a(1099)")
	p.see(".stretch", "Only steps 901–1,100 of 1,100")
	p.see("button", "Export this part")
	p.keys(kb.Home)
	p.seeInChart(".row[aria-selected=true] .label", "'a(0)")

	exported, markup := p.exportChart()
	if steps := exported.texts("step"); len(steps) != 1100 || steps[1099] != "1100'a(1099)" {
		t.Errorf("%d steps are exported", len(steps))
	}
	t.Run("another program draws it", func(t *testing.T) {
		if _, err := exec.LookPath("rsvg-convert"); err != nil {
			t.Skip("rsvg-convert is not on the PATH")
		}
		convert := exec.CommandContext(t.Context(), "rsvg-convert", "--zoom", "0.1")
		convert.Stdin = strings.NewReader(markup)
		if picture, err := convert.Output(); err != nil || !strings.HasPrefix(string(picture), "\x89PNG") {
			t.Errorf("got %d bytes, %v", len(picture), err)
		}
	})
}

func TestAnExportedChartHasWholeTextsAndNoSelection(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P = 'a("</text>&`+"\x01"+`").Q; Q = 'b(1..200).Q;
		check "<b>ends</b> & so on": P |= Eventually([-]ff);`)})
	p.press("Verify all")
	p.press("Trace: <b>")
	_, before := p.exportChart()
	p.click("button", "To the loop")
	p.see(".readout", ",199,200})")
	exported, after := p.exportChart()
	if before != after {
		t.Error("the export depends on the current step")
	}
	steps := exported.texts("step")
	if len(steps) != 2 || !strings.Contains(steps[0], "</text>&") || !strings.HasSuffix(steps[1], ",199,200})") {
		t.Errorf("got the steps %q", steps)
	}
	if loop := exported.texts("loop"); len(loop) != 1 || !strings.Contains(exported.Title, "<b>ends</b> & so on") {
		t.Errorf("got the loop %q and the title %q", loop, exported.Title)
	}
	evaluate[bool](p, `(HTMLAnchorElement.prototype.click = function () { window.saved = this.download }, true)`)
	p.click("button", "Export chart")
	p.await(`window.saved === "b-ends-b-so-on.svg"`, "a file with the claim's name")
}

func TestAChartKeepsItsNamesNumbersAndLoopInView(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Station(i) = t[i].work.'t[(i + 1) % 20].Station(i);
		Ring = (start.'t[0].0 | par i in 0..19 . Station(i)) \ {t};
		check "ends": Ring |= Eventually([-]ff);`)})
	p.press("Verify all")
	p.press("Trace: ends")
	p.see(".loop-key", "Loop: steps 3–42")
	p.see(".caption.looping", "work")
	if looping := p.count("#trace-panel .state.looping"); looping != 40 {
		t.Errorf("%d states are marked as the loop's", looping)
	}
	p.scrollChart(1<<20, 1<<20)
	p.seeInChart(".row .number", "42")
	p.seeInChart(".lane-name > span", "Station(19)")
	p.seeInChart(".loop-bar > span", "repeats for ever")
	p.await("!"+inChart(".lane-name > span", "environment"), "a chart that is wider than its pane")
	p.scrollChart(0, 1<<20)
	p.seeInChart(".away .label", "Station(18) to Station(19) ▸ t[19]")
	p.click("button", "Fit the chart")
	p.seeInChart(".lane-name > span", "environment")
	p.seeInChart(".lane-name > span", "Station(19)")
}

func TestLongLabelsShowWhereTheyDiffer(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P = 'put(1..99, first, 1..99).'put(1..99, second, 1..99).0; enum Which = {first, second};
		check "stops": P |= DeadlockFree;`)})
	p.press("Verify all")
	p.press("Trace: stops")
	p.seeInChart(".label", "first")
	p.seeInChart(".label", "second")
	p.await(`[...document.querySelectorAll("#trace-panel .label")].every(e => e.scrollWidth <= e.clientWidth)`, "labels that fit")
}

func TestTheNamesOfLanesAreShortAndApart(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Participant(i, seen) = go[i].'go[i + 1].0;
		check "stops": (start.'go[1].0 | par i in 1..5 . Participant(i, 1..30)) \ {go} |= DeadlockFree;`)})
	p.press("Verify all")
	p.press("Trace: stops")
	p.seeInChart(".lane-name > span", "Participant(5,…)")
	const areApart = `[...document.querySelectorAll(".lane-name > span")].map(e => e.getBoundingClientRect()).every((a, i, all) =>
		all.slice(0, i).every(b => b.right <= a.left + 1 || a.right <= b.left + 1 || Math.abs(a.top - b.top) > 8))`
	p.await(areApart, "names that do not overlap")
	if exported, _ := p.exportChart(); !strings.Contains(strings.Join(exported.texts("lane"), " "), "Participant(5,{1,2,3,") {
		t.Errorf("got the lanes %q", exported.texts("lane"))
	}
}

func TestAHiddenChartCatchesUp(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `P(n) = if n < 151 then 'a(n).P(n + 1) else 0; check "long": P(0) |= DeadlockFree;`)})
	p.press("Verify all")
	p.press("Trace: long")
	p.see("button", "Export graph")
	if states := p.count("#trace-panel .state"); states != 152 {
		t.Errorf("the graph has %d states", states)
	}
	p.click("button", "Hide the chart")
	p.click("button", "To the end")
	p.see(".moment", "after step 151")
	p.click("button", "Show the chart")
	p.seeInChart(".row[aria-selected=true] .label", "'a(150)")
}
