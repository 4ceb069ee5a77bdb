package draw

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func svgOf(t *testing.T, l *lts.LTS) string {
	t.Helper()
	var out strings.Builder
	if err := LTS(t.Context(), &out, l); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func checkPicture(t *testing.T, l *lts.LTS) {
	t.Helper()
	svg := svgOf(t, l)
	if svg != svgOf(t, l) {
		t.Fatal("two runs differ")
	}
	p := parse(t, svg)
	states := p.all("state")
	if len(states) != l.States() {
		t.Fatalf("%d states are drawn of %d", len(states), l.States())
	}
	var shapes []shape
	for s, g := range states {
		if g.Texts[0].Text != strconv.Itoa(s) || (g.Circles[0].Dashes != "") != (s >= l.Explored()) ||
			(len(g.Circles) == 2) != (s == int(l.Initial())) {
			t.Fatalf("state %d is drawn as %+v", s, g)
		}
		shapes = append(shapes, g.Circles[0])
	}
	touches := func(at string, state int, outside float64) bool {
		var x, y float64
		_, err := fmt.Sscanf(strings.TrimPrefix(at, "M"), "%g,%g", &x, &y)
		c := states[state].Circles[0]
		return err == nil && math.Abs(math.Hypot(x-c.CX, y-c.CY)-c.R-outside) < 0.3
	}
	drawn := p.all("transition")
	if len(drawn) != l.Transitions() {
		t.Fatalf("%d transitions are drawn of %d", len(drawn), l.Transitions())
	}
	for _, s := range random.Steps(l) {
		title := fmt.Sprintf("%d → %d: %s", s.From, s.To, s.Label)
		i := slices.IndexFunc(drawn, func(g group) bool { return g.Title == title })
		if i < 0 {
			t.Fatalf("%s is missing", title)
		}
		label, path := drawn[i].Texts[0], drawn[i].Paths[0]
		points := strings.Fields(strings.Replace(path.D, "M ", "M", 1))
		if label.Text != s.Label || (path.Stroke == grey.colour) != (s.Label == "tau") ||
			!touches(points[0], s.From, 0) || !touches(points[len(points)-1], s.To, headLength) {
			t.Fatalf("%s is drawn as %+v", title, drawn[i])
		}
		shapes = append(shapes, label)
	}
	p.checkApart(t, shapes)
}

func TestRandomSystems(t *testing.T) {
	for seed := range 150 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			r := random.New(seed)
			l := random.Variant(r, random.LTS(r, 30))
			checkPicture(t, l)
			checkPicture(t, random.CutOff(l, r.IntN(l.States())))
		})
	}
}

// system has n transitions, given by their numbers.
func system(n int, ends func(i int) (from, to int)) *lts.LTS {
	steps := make([]random.Step, n)
	for i := range steps {
		from, to := ends(i)
		steps[i] = random.Step{From: from, Label: "a" + strconv.Itoa(i), To: to}
	}
	return random.Build(steps)
}

func TestShapes(t *testing.T) {
	for name, l := range map[string]*lts.LTS{
		"one state":    random.Build(nil),
		"many loops":   system(40, func(i int) (int, int) { return i % 2, i / 20 }),
		"complete":     system(49, func(i int) (int, int) { return i / 7, i % 7 }),
		"largest ring": system(MaxStates, func(i int) (int, int) { return i, (i + 1) % MaxStates }),
	} {
		t.Run(name, func(t *testing.T) { checkPicture(t, l) })
	}
}

func TestUnreachedStates(t *testing.T) {
	l, err := lts.FromRows(lts.Rows{
		Labels: []string{"tau"}, Initial: 1, States: 5,
		First: []uint32{0, 1, 2, 3, 3, 4}, Edges: []lts.Edge{{To: 3}, {To: 2}, {To: 3}, {To: 1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	checkPicture(t, l)
}

func TestLabelsStayText(t *testing.T) {
	for _, c := range awkward {
		p := parse(t, svgOf(t, random.Build([]random.Step{{Label: c.text, To: 1}})))
		if got := p.all("transition")[0].Texts[0].Text; got != c.want {
			t.Errorf("%q came out as %q", c.text, got)
		}
	}
}

func TestRefusal(t *testing.T) {
	for bound, l := range map[int]*lts.LTS{
		MaxStates:      system(MaxStates, func(i int) (int, int) { return i, i + 1 }),
		MaxTransitions: system(MaxTransitions+1, func(int) (int, int) { return 0, 1 }),
		maxNodes:       system(1200, func(i int) (int, int) { return i / 2, (i/2 + 1) * (i % 2) }),
	} {
		// An attempt to write would give errFull.
		err := LTS(t.Context(), fullWriter{}, l)
		for _, want := range []string{strconv.Itoa(bound), "--reduce", ".dot"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a mention of %s", err, want)
			}
		}
	}
}

func TestFailures(t *testing.T) {
	l := random.LTS(random.New(1), 10)
	if err := LTS(t.Context(), fullWriter{}, l); !errors.Is(err, errFull) {
		t.Errorf("with a full writer: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := LTS(ctx, fullWriter{}, l); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}
