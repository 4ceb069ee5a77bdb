package draw

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccscheck/internal/testkit/random"
)

func pictureOf(t *testing.T, c Chart) picture {
	t.Helper()
	var out strings.Builder
	if err := c.WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	return parse(t, out.String())
}

func TestChartText(t *testing.T) {
	c := Chart{Title: "A trace", Lanes: []string{"P", "Q"}, LoopFrom: 1, Events: []Event{
		{Environment, 0, "in", false, false}, {0, 1, "m", true, false}, {1, 1, "tau", true, false}, {1, Environment, "'out", false, false},
	}}
	want := `A trace

    environment    P           Q
         |         |           |
1        |-- in -->|           |
  +== repeats for ever ==============+
2 #      |         |... m ....>|     #
3 #      |         |           o tau #
4 #      |<----------- 'out ---|     #
  +==================================+
`
	if diff := cmp.Diff(want, c.Text()); diff != "" {
		t.Error(diff)
	}
	if err := c.WriteSVG(fullWriter{}); !errors.Is(err, errFull) {
		t.Errorf("with a full writer: %v", err)
	}
}

func TestChartSizes(t *testing.T) {
	for _, size := range []struct{ lanes, events, loopFrom int }{{0, 0, 0}, {0, 2, 0}, {1, 0, -1}, {1, 5, 4}, {3, 30, -1}, {40, 2000, 700}} {
		r, c := random.New(size.events), Chart{LoopFrom: size.loopFrom}
		for range size.lanes {
			c.Lanes = append(c.Lanes, random.Pick(r, "", "P", "送信者", strings.Repeat("Long", 30)))
		}
		lanes := size.lanes
		for range size.events {
			e := Event{r.IntN(size.lanes+1) - 1, r.IntN(size.lanes+1) - 1, random.Pick(r, "", "a", "送信", strings.Repeat("long", 30)), r.IntN(2) == 0, false}
			if e.From == Environment || e.To == Environment {
				lanes = size.lanes + 1
			}
			c.Events = append(c.Events, e)
		}
		p, loops := pictureOf(t, c), size.loopFrom >= 0 && size.events > 0
		if len(p.all("lane")) != lanes || len(p.all("step")) != size.events || (len(p.all("loop")) == 1) != loops {
			t.Fatalf("%+v: wrong parts", size)
		}
		var texts []shape
		for i, g := range p.all("step") {
			if e := c.Events[i]; g.Texts[0].Text != strconv.Itoa(i+1) || g.Title != e.Label ||
				(g.Circles[0].Stroke == grey.colour) != e.Silent || (len(g.Paths) == 0) != (e.From == e.To) {
				t.Fatalf("%+v is drawn as %+v", e, g)
			}
		}
		for _, g := range p.Groups {
			texts = append(texts, g.Texts...)
		}
		p.checkApart(t, texts)

		framed, widths := 0, map[int]bool{}
		for line := range strings.Lines(c.Text()) {
			if strings.HasSuffix(line, "#\n") {
				framed++
				widths[cells(line)] = true
			}
		}
		if loops && (framed != size.events-size.loopFrom || len(widths) != 1) || !loops && framed > 0 {
			t.Errorf("%+v: %d framed lines of widths %v", size, framed, widths)
		}
	}
}

func TestChartLabelsStayText(t *testing.T) {
	for _, a := range awkward {
		c := Chart{Title: a.text, Lanes: []string{a.text}, Events: []Event{{Label: a.text}}, LoopFrom: -1}
		p := pictureOf(t, c)
		if name, label := p.all("lane")[0].Texts[0].Text, p.all("step")[0].Texts[1].Text; name != a.want || label != a.want {
			t.Errorf("%q came out as %q and %q", a.text, name, label)
		}
		if a.want != "" && strings.Count(c.Text(), a.want) != 3 {
			t.Errorf("%q came out as %q", a.text, c.Text())
		}
	}
}
