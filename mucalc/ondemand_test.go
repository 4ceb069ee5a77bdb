package mucalc_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// withData gives each fixpoint of f a parameter that counts modulo 3. Each body gets
// an extra conjunct, with NAME for the fixpoint.
func withData(r *rand.Rand, f *random.Formula, extra string) string {
	var parts []string
	for _, part := range f.Parts {
		parts = append(parts, withData(r, part, extra))
	}
	switch f.Op {
	case "tt", "ff":
		return fmt.Sprintf("val(n %s %d)", random.Pick(r, "==", "!="), r.IntN(3))
	case "var":
		return fmt.Sprintf("%s[(n + %d) %% 3]", f.Name, r.IntN(3))
	case "nu", "mu":
		return fmt.Sprintf("(%s %s[n = n] . %s and %s)", f.Op, f.Name, strings.ReplaceAll(extra, "NAME", f.Name), parts[0])
	}
	written := &random.Formula{Op: f.Op, Path: f.Path}
	for _, part := range parts {
		written.Parts = append(written.Parts, &random.Formula{Op: "var", Name: part})
	}
	return written.String()
}

// The twin of a formula with endless or faulty instances that no step leads to is the same without them, expanded whole.
func TestInstancesOnDemandAgreeWithExpandingAll(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	for seed := range 300 {
		r := random.New(seed)
		tree := &random.Formula{Op: "nu", Name: "Top", Parts: []*random.Formula{random.NewFormula(r, 2+r.IntN(3))}}
		if seed%2 == 0 {
			tree = random.Alternating(r, 2+r.IntN(2))
		}
		extra := random.Pick(r, "[never]NAME[n + 3]", "[never]NAME[1 / 0]", "(<never>tt => val(1 / 0 > 0))")
		text := "forall n in {0} . " + withData(random.New(seed), tree, extra)
		f, twin := parse(t, text), parse(t, "forall n in {0} . "+withData(random.New(seed), tree, "tt"))
		for range 4 {
			l := random.LTS(r, random.Pick(r, 4, 10))
			want := check(t, l, twin, mucalc.Options{}).Verdict
			if got := check(t, l, f, everything); got.Verdict != want || !got.Certified || got.Evidence == nil {
				t.Fatalf("%s gave %+v, want %v, on %s", text, got, want, random.Text(l))
			}
			if got := check(t, random.CutOff(l, l.States()/2), f, everything).Verdict; got != want && got != lts.Undecided {
				t.Fatalf("%s is %v, want %v, on half of %s", text, got, want, random.Text(l))
			}
			if equations, root := f.Equations(); equations[root.Equation].Pending {
				verdicts[want]++
			}
		}
	}
	if min(verdicts[lts.True], verdicts[lts.False]) < 200 {
		t.Errorf("the cases on demand are few or one-sided: %v", verdicts)
	}
}

const counting = "nu X[n = 0] . [up]X[n + 1] and [down](val(n > 0) and X[n - 1])"

// counter counts up to a bound, and down to 0.
func counter(bound int, more ...random.Step) *lts.LTS {
	for s := range bound {
		more = append(more, random.Step{From: s, Label: "up", To: s + 1}, random.Step{From: s + 1, Label: "down", To: s})
	}
	return random.Build(more)
}

func TestOnlyTheSystemBoundsACounter(t *testing.T) {
	f := parse(t, counting)
	if got := check(t, counter(20_000), f, mucalc.Options{}).Verdict; got != lts.True {
		t.Errorf("a sound counter gave %v", got)
	}
	// The leak also lets the formula's count grow for ever, which must not hide the fault.
	leaky := counter(3, random.Step{From: 3, Label: "up", To: 0}, random.Step{From: 1, Label: "down", To: 1})
	if got := check(t, leaky, f, everything); got.Verdict != lts.False || !got.Certified || len(got.Evidence.Trace) != 3 {
		t.Errorf("a leaky counter gave %+v", got)
	}
}

func TestInstancesWithoutEndAreRefused(t *testing.T) {
	loop := random.Build([]random.Step{{From: 0, Label: "up", To: 0}})
	for _, text := range []string{counting, "mu X[s = \"\"] . <up>X[s + \"a long word\"]"} {
		result, err := mucalc.Check(t.Context(), loop, parse(t, text), mucalc.Options{})
		if _, refused := errors.AsType[*mucalc.TooLargeError](err); !refused || result.Verdict != lts.Undecided {
			t.Errorf("%s gave %v, %v", text, result.Verdict, err)
		}
	}
}

func TestAFaultyInstanceIsAnErrorOnlyIfItIsReached(t *testing.T) {
	f := parse(t, "nu X[n = 0] . [up](val(6 / (3 - n) > 0) and X[n + 1])")
	if got := check(t, counter(3), f, mucalc.Options{}).Verdict; got != lts.True {
		t.Errorf("got %v", got)
	}
	if _, err := mucalc.Check(t.Context(), counter(4), f, mucalc.Options{}); err == nil || !strings.Contains(err.Error(), "zero") {
		t.Errorf("got %v", err)
	}
}
