package bisim_test

import (
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A comparison that is to be certified never takes the product, so it is the twin of one that does.
func TestLargeSystemsAgainstSmallSpecifications(t *testing.T) {
	counts := map[lts.Verdict]int{}
	for seed := range 1000 {
		r := random.New(seed)
		right := random.LTS(r, 6)
		// The left side is the right one with a counter that its steps set at random, and perhaps one more step.
		const copies = 40
		states := right.States()
		var steps []random.Step
		for _, s := range random.Steps(right) {
			for i := range copies {
				steps = append(steps, step(s.From+states*i, s.Label, s.To+states*r.IntN(copies)))
			}
		}
		steps = append(steps, step(r.IntN(states*2), random.Pick(r, "a", "b", "c", "tau"), r.IntN(states*copies)))
		left := random.Build(steps)
		if seed%4 == 0 {
			left = random.CutOff(left, left.States()/2)
		}
		for _, by := range []bisim.Relation{bisim.Trace, bisim.WeakTrace} {
			got := compare(t, left, right, bisim.Options{By: by, Refines: true}).Verdict
			want := compare(t, left, right, bisim.Options{By: by, Refines: true, Certify: true}).Verdict
			if got != want {
				t.Fatalf("seed %d, by %s: got %v, want %v\n%s\n%s", seed, by, got, want, random.Text(left), random.Text(right))
			}
			counts[got]++
		}
	}
	if min(counts[lts.True], counts[lts.False], counts[lts.Undecided]) < 50 {
		t.Errorf("the cases are one-sided: %v", counts)
	}
}
