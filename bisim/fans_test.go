package bisim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// randomFans gives two systems with a hub that is wide enough for the shortcuts, and small enough for the twins.
func randomFans(r *rand.Rand) (left, right *lts.LTS) {
	const width = 26
	letters := random.Pick(r, 4, width)
	label := func() string { return "a" + string(rune('a'+r.IntN(letters))) }
	opening := random.Pick(r, "x", "x", "tau")
	var steps []random.Step
	for s := 1; s <= width; s++ {
		steps = append(steps, step(0, opening, s))
		for range 1 + r.IntN(2) {
			steps = append(steps, step(s, random.Pick(r, label(), label(), label(), "tau"), random.Pick(r, 0, r.IntN(width+2))))
		}
	}
	changed := slices.Clone(steps)
	for range 1 + r.IntN(2) {
		changed = append(changed, random.Pick(r,
			step(0, opening, width+1), step(r.IntN(width), label(), r.IntN(width)), step(0, steps[1].Label, steps[1].To)))
	}
	left, right = random.Build(steps), random.Build(changed)
	if r.IntN(2) == 0 {
		return right, left
	}
	return left, right
}

// fan gives a hub from which each of n spokes takes an opening step, then the given ones, then its own, and is back.
func fan(n int, opening string, between ...string) (steps []random.Step) {
	last := 0
	for i := range n {
		at := 0
		for _, label := range append([]string{opening}, between...) {
			last++
			steps = append(steps, step(at, label, last))
			at = last
		}
		steps = append(steps, step(at, fmt.Sprintf("a[%d]", i), 0))
	}
	return steps
}

type fanCase struct {
	name        string
	left, right []random.Step
	by          bisim.Relation
	want        lts.Verdict
}

func fanCases(n int) []fanCase {
	silent, visible := fan(n, "tau"), fan(n, "x")
	shortcut := slices.Clone(silent)
	for i := range n {
		shortcut = append(shortcut, step(0, fmt.Sprintf("a[%d]", i), 0))
	}
	stops := append(fan(n, "x"), step(0, "x", n+1))
	return []fanCase{
		{"one more refusal", silent, fan(n+1, "tau"), bisim.Failures, lts.True},
		{"a deadlock", stops, visible, bisim.Failures, lts.False},
		{"shortcuts", silent, shortcut, bisim.Weak, lts.True},
		{"one more spoke", silent, fan(n+1, "tau"), bisim.Weak, lts.False},
		{"one more spoke", silent, fan(n+1, "tau"), bisim.Branching, lts.False},
		{"one more spoke", visible, fan(n+1, "x"), bisim.Strong, lts.False},
		{"a deadlock", stops, visible, bisim.Strong, lts.False},
		{"one more spoke", silent, fan(n+1, "tau"), bisim.WeakSimulation, lts.True},
		{"long spokes", fan(n, "x", "y", "z"), fan(n+1, "x", "y", "z"), bisim.Simulation, lts.True},
		{"one spoke less", fan(n+1, "x"), visible, bisim.Simulation, lts.False},
	}
}

func (c fanCase) options() bisim.Options {
	return bisim.Options{By: c.by, Refines: c.by.IsPreorder(), Explain: true}
}

func TestWideFans(t *testing.T) {
	for _, c := range fanCases(100) {
		left, right := random.Build(c.left), random.Build(c.right)
		got := compare(t, left, right, c.options())
		if got.Verdict != c.want {
			t.Errorf("%s by %s: got %v", c.name, c.by, got.Verdict)
		}
		if e := got.Evidence; e != nil && (satisfies(t, left, e.Formula) != lts.True || satisfies(t, right, e.Formula) != lts.False) {
			t.Errorf("%s by %s: %.200s does not tell the sides apart", c.name, c.by, e.Formula)
		}
	}
}

// Ten times the width should take about ten times as long.
func BenchmarkFans(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		for _, c := range fanCases(n) {
			left, right := random.Build(c.left), random.Build(c.right)
			b.Run(fmt.Sprint(c.by, "/", c.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					compare(b, left, right, c.options())
				}
			})
		}
	}
}
