package bisim_test

import (
	"fmt"
	"slices"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

var reductions = []bisim.Relation{bisim.Strong, bisim.DivBranching, bisim.Branching, bisim.Weak}

func reduce(t testing.TB, l *lts.LTS, by bisim.Relation) *lts.LTS {
	t.Helper()
	quotient, err := bisim.Reduce(t.Context(), l, bisim.Options{By: by})
	if err != nil {
		t.Fatal(err)
	}
	return quotient
}

func TestAQuotientIsEquivalentAndMinimal(t *testing.T) {
	for seed := range 1200 {
		r := random.New(seed)
		l := random.Variant(r, random.LTS(r, random.Pick(r, 5, 10, 25)))
		for _, by := range reductions {
			quotient := reduce(t, l, by)
			p, initial := sideBySide(l, quotient)
			related := p.bisimilar(by)
			if !related[initial[0]].has(initial[1]) {
				t.Fatalf("seed %d: the %s quotient differs from %s", seed, by, random.Text(l))
			}
			if classes := len(slices.Compact(slices.Sorted(slices.Values(related)))); classes != quotient.States() {
				t.Fatalf("seed %d: the %s quotient has %d states, want %d, for %s", seed, by, quotient.States(), classes, random.Text(l))
			}
		}
	}
}

// signatureClasses is a twin for larger systems: it recomputes every whole signature until nothing splits.
func signatureClasses(l *lts.LTS, by bisim.Relation) int {
	class := make([]int, l.States())
	closure := func(s lts.State, inert bool) []lts.State {
		reached := []lts.State{s}
		for i := 0; i < len(reached) && by != bisim.Strong; i++ {
			for _, e := range l.Out(reached[i]) {
				if e.Label == lts.Tau && (!inert || class[e.To] == class[s]) && !slices.Contains(reached, e.To) {
					reached = append(reached, e.To)
				}
			}
		}
		return reached
	}
	for count := 0; ; {
		numbers, next := map[string]int{}, make([]int, len(class))
		for s := range lts.State(l.States()) {
			signature := []int{class[s] * len(l.Labels()), -1 - class[s]}
			if by == bisim.Strong {
				signature = signature[1:]
			}
			for _, middle := range closure(s, by == bisim.Branching) {
				for _, e := range l.Out(middle) {
					targets := []lts.State{e.To}
					if by == bisim.Weak {
						targets = closure(e.To, false)
					}
					for _, to := range targets {
						signature = append(signature, class[to]*len(l.Labels())+int(e.Label))
					}
				}
			}
			slices.Sort(signature)
			text := fmt.Sprint(slices.Compact(signature))
			if _, ok := numbers[text]; !ok {
				numbers[text] = len(numbers)
			}
			next[s] = numbers[text]
		}
		if len(numbers) == count {
			return count
		}
		class, count = next, len(numbers)
	}
}

// Chains make refinement slow enough to follow predecessors, and hubs make it park blocks.
func TestQuotientsOfChainsWithHubs(t *testing.T) {
	for seed := range 25 {
		r := random.New(seed)
		n, hubs := 150+r.IntN(100), 4
		var steps []random.Step
		for s := hubs + 1; s < n; s++ {
			steps = append(steps, random.Step{From: s, Label: random.Pick(r, "a", "a", "a", "a", "tau"), To: s + 1})
			if r.IntN(40) == 0 {
				steps = append(steps, random.Step{From: s, Label: random.Pick(r, "a", "tau"), To: 1 + r.IntN(n)})
			}
		}
		for hub := 1; hub <= hubs; hub++ {
			steps = append(steps, random.Step{From: 0, Label: "b", To: hub})
			skipped := r.IntN(2 * n)
			for s := hubs + 1; s < n; s++ {
				if s != skipped {
					steps = append(steps, random.Step{From: hub, Label: "b", To: s})
				}
			}
		}
		l := random.Build(steps)
		for _, by := range []bisim.Relation{bisim.Strong, bisim.Branching, bisim.Weak} {
			if got, want := reduce(t, l, by).States(), signatureClasses(l, by); got != want {
				t.Fatalf("seed %d: the %s quotient has %d states, want %d", seed, by, got, want)
			}
		}
	}
}

// A shape is a system on which simple algorithms are quadratic, with the size of each of its quotients.
type shape struct {
	name   string
	steps  func(s, n int) []random.Step
	states func(n int) [4]int
}

func step(from int, label string, to int) random.Step {
	return random.Step{From: from, Label: label, To: to}
}

var shapes = []shape{
	{"tau chain", func(s, _ int) []random.Step { return []random.Step{step(s, "tau", s+1)} },
		func(n int) [4]int { return [4]int{n + 1, 1, 1, 1} }},
	{"tau cycle", func(s, n int) []random.Step { return []random.Step{step(s, "tau", (s+1)%n)} },
		func(int) [4]int { return [4]int{1, 1, 1, 1} }},
	{"twin hubs over a chain", func(s, _ int) []random.Step {
		return []random.Step{step(0, "b", 1+s%2), step(1, "b", s+3), step(2, "b", s+3), step(s+3, "a", s+4)}
	}, func(n int) [4]int { return [4]int{n + 3, n + 3, n + 3, n + 3} }},
	{"tau chain beside a chain", func(s, n int) []random.Step {
		return []random.Step{step(s, "tau", min(s+1, n-1)), step(s, "b", n+s), step(n+s, "a", n+s+1)}
	}, func(n int) [4]int { return [4]int{2*n + 1, 2*n + 1, 2*n + 1, 2*n + 1} }},
	{"tau chain with a label for each state", func(s, n int) []random.Step {
		return []random.Step{step(s, "tau", s+1), step(s, fmt.Sprint("a", s), n)}
	}, func(n int) [4]int { return [4]int{n + 1, n + 1, n + 1, n + 1} }},
}

func (s shape) build(n int) *lts.LTS {
	var steps []random.Step
	for i := range n {
		steps = append(steps, s.steps(i, n)...)
	}
	return random.Build(steps)
}

func TestHubsAndLongChains(t *testing.T) {
	n := 1_000_000
	if testing.Short() {
		n = 20_000
	}
	for _, s := range shapes {
		l := s.build(n)
		for i, by := range reductions {
			if got, want := reduce(t, l, by).States(), s.states(n)[i]; got != want {
				t.Errorf("%s: the %s quotient has %d states, want %d", s.name, by, got, want)
			}
		}
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, s := range shapes {
		l := s.build(40_000)
		for _, by := range reductions {
			b.Run(s.name+"/"+string(by), func(b *testing.B) {
				for b.Loop() {
					reduce(b, l, by)
				}
			})
		}
	}
}
