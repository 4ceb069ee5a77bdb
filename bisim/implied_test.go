package bisim_test

import (
	"slices"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// isImplied is the twin: it takes a transition out, and looks for a weak step like it.
func isImplied(l *lts.LTS, from lts.State, e lts.Edge) bool {
	type place struct {
		state  lts.State
		passed bool // the label
	}
	queue := []place{{from, e.Label == lts.Tau}}
	seen := map[place]bool{queue[0]: true}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		for _, next := range l.Out(at.state) {
			fits := next.Label == lts.Tau || next.Label == e.Label && !at.passed
			to := place{next.To, at.passed || next.Label == e.Label}
			if fits && (at.state != from || next != e) && !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return seen[place{e.To, true}]
}

// downhill gives a system with many silent paths and no silent cycle, so that few of its states merge.
func downhill(seed, n int) *lts.LTS {
	r := random.New(seed)
	reach := random.Pick(r, 3, 10, n)
	var steps []random.Step
	for s := range n {
		steps = append(steps, step(s, random.Pick(r, "a", "b", "tau"), s+1))
		for range r.IntN(4) {
			steps = append(steps, step(s, "tau", min(n, s+1+r.IntN(reach))))
		}
		for range r.IntN(4) {
			steps = append(steps, step(s, random.Pick(r, "a", "a", "b", "c"), random.Pick(r, r.IntN(n), min(n, s+r.IntN(reach)), n)))
		}
	}
	return random.Build(steps)
}

func TestAWeakQuotientHasJustTheTransitionsThatItNeeds(t *testing.T) {
	for seed := range 180 {
		l := downhill(seed, []int{4, 8, 8, 20, 40, 250}[seed%6])
		quotient, classOf, err := bisim.Classes(t.Context(), l, bisim.Options{By: bisim.Weak})
		if err != nil {
			t.Fatal(err)
		}
		for s := range lts.State(quotient.States()) {
			for _, e := range quotient.Out(s) {
				if isImplied(quotient, s, e) {
					t.Fatalf("seed %d: %d has the implied transition %v in %s", seed, s, e, random.Text(quotient))
				}
			}
		}
		for s, class := range classOf {
			for _, e := range l.Out(lts.State(s)) {
				image := lts.Edge{Label: e.Label, To: classOf[e.To]}
				if !slices.Contains(quotient.Out(class), image) && !isImplied(quotient, class, image) {
					t.Fatalf("seed %d: %d has lost the transition %v of %s", seed, s, e, random.Text(l))
				}
			}
		}
	}
}
