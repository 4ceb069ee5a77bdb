package mucalc_test

import (
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

func TestStoredLabelsMatchLikeAModels(t *testing.T) {
	for _, c := range []struct {
		label, step string
		want        lts.Verdict
	}{
		{"r1(d1)", "r1", lts.True},
		{"r1(d1)", "r1(d1)", lts.True},
		{"r1(d1)", "r1(d2)", lts.False},
		{"r1(d1)", "'r1", lts.False},
		{"r12(d1)", "r1", lts.False},
		{"put(1, [2, 3])", "put(1, [2, 3])", lts.True},
		{"put(1, [2, 3])", "put(_)", lts.False},
		{"std(node(Euro, tt), 2)", "std(_, 2)", lts.True},
		{`say('a, b)',2)`, `say("a, b)", _)`, lts.True},
		{`say('a b')`, `say("ab")`, lts.False},
		{`say('it\'s')`, `say("it's")`, lts.True},
		{`say("x")`, `say('x')`, lts.True},
		{"'c[1,2](3)", "'c[_, 2]", lts.True},
		{"'c[1,2](3)", "'c[2]", lts.False},
		{"'c[1]", "'c[1, _]", lts.False},
		{"SEND !1", `"SEND !1"`, lts.True},
		{"send !1", "send", lts.False},
		{"a(1)|b(2)", "a", lts.False},
		{"a(1", "a", lts.False},
		{"a(1", "-a", lts.True},
	} {
		l := random.Build([]random.Step{{From: 0, Label: c.label, To: 1}})
		if got := check(t, l, parse(t, "<"+c.step+">tt"), mucalc.Options{}).Verdict; got != c.want {
			t.Errorf("<%s>tt on the label %s is %v", c.step, c.label, got)
		}
	}
}

// ladder is a long chain of a steps with a b loop on each state.
func ladder(n int) *lts.LTS {
	var steps []random.Step
	for s := range n {
		steps = append(steps, random.Step{From: s, Label: "a", To: s + 1}, random.Step{From: s, Label: "b", To: s})
	}
	return random.Build(steps)
}

var ladderClaims = map[string]lts.Verdict{
	"DeadlockFree":                lts.False,
	"mu X . [a]X":                 lts.True,
	"nu X . mu Y . <a>X or <b>Y":  lts.False,
	"Always(Possibly([-]ff))":     lts.True,
	"mu X . nu Y . [a]X and [b]Y": lts.True,
}

// An algorithm that is quadratic on chains would not finish this.
func TestLongChains(t *testing.T) {
	l := ladder(300_000)
	for text, want := range ladderClaims {
		if got := check(t, l, parse(t, text), mucalc.Options{}).Verdict; got != want {
			t.Errorf("%s is %v", text, got)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	l := ladder(1_000_000)
	for text := range ladderClaims {
		b.Run(text, func(b *testing.B) {
			f := parse(b, text)
			for b.Loop() {
				check(b, l, f, mucalc.Options{})
			}
		})
	}
}
