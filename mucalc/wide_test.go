package mucalc_test

// Formulas as quantifiers make them: junctions of many operands, over many action sets.

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type wideCases struct {
	*rand.Rand
	labels int
}

func (w wideCases) label() string { return fmt.Sprintf("c[%d]", w.IntN(w.labels)) }

func (w wideCases) system() *lts.LTS {
	var steps []random.Step
	states := 2 + w.IntN(8)
	for s := range states {
		for range random.Pick(w.Rand, 0, 1, 1, 2, 3, 3, 8, 90) {
			steps = append(steps, random.Step{From: s, Label: w.label(), To: w.IntN(states)})
		}
	}
	return random.Build(append(steps, random.Step{From: 0, Label: w.label(), To: 1}))
}

func node(op string, parts ...*random.Formula) *random.Formula {
	return &random.Formula{Op: op, Name: "X", Parts: parts}
}

func (w wideCases) step(op string, then *random.Formula) *random.Formula {
	f := node(op, then)
	f.Path = &random.Path{Op: "step", Label: w.label(), Except: w.IntN(12) == 0}
	return f
}

// test looks only at a state's own steps.
func (w wideCases) test(depth int) *random.Formula {
	switch {
	case depth > 0:
		return node(random.Pick(w.Rand, "and", "or", "or"), w.test(depth-1), w.test(w.IntN(depth)))
	case w.IntN(3) == 0:
		return w.step("<", node("tt"))
	default:
		return w.step("[", node("ff"))
	}
}

// conjunct mostly holds, so that many of them together sometimes do.
func (w wideCases) conjunct(shallow bool) *random.Formula {
	then := w.test(w.IntN(3))
	if !shallow {
		then = random.Pick(w.Rand, then, node("var"), w.step("[", then), w.step("<", node("var")))
		if w.IntN(2) == 0 {
			return w.step("[", then)
		}
	}
	return node("or", w.step("[", node("ff")), then)
}

func (w wideCases) formula(shallow bool, conjuncts int) *random.Formula {
	body := node("[", node("var"))
	body.Path = &random.Path{Op: "step", Except: true}
	sign := "nu"
	if !shallow {
		sign = random.Pick(w.Rand, "nu", "nu", "mu")
		body = random.Pick(w.Rand, body, w.test(0))
	}
	for range conjuncts {
		body = node("and", body, w.conjunct(shallow))
	}
	return node(sign, body)
}

// siblings gives several loops side by side, as a quantifier around them does.
func (w wideCases) siblings(shallow bool) *random.Formula {
	f := w.formula(shallow, 1)
	for range w.IntN(4) {
		f = node("and", f, w.formula(shallow, w.IntN(3)))
	}
	return f
}

func TestWideFormulasAgreeWithFixpointIteration(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	for seed := range 300 {
		w := wideCases{random.New(seed), []int{10, 100, 300}[seed%3]}
		invariant := seed%2 == 0
		tree := random.Pick(w.Rand, w.formula(invariant, 20), w.formula(invariant, 60), w.siblings(invariant))
		tree = random.Pick(w.Rand, tree, node("not", tree))
		f := parse(t, tree.String())
		if invariant && mucalc.NewMonitor(f) == nil {
			t.Fatalf("the invariant %s has no monitor", tree)
		}
		for range 4 {
			l := w.system()
			want := twinVerdict(l, tree)
			verdicts[want]++
			played := check(t, l, f, everything)
			if swept := check(t, l, f, mucalc.Options{}); swept.Verdict != want || played.Verdict != want || !played.Certified {
				t.Fatalf("%s gave %+v and %+v, want %v, on %s", tree, swept, played, want, random.Text(l))
			}
			for _, opts := range []mucalc.Options{{}, everything} {
				if got := check(t, random.CutOff(l, l.States()/2), f, opts).Verdict; got != want && got != lts.Undecided {
					t.Fatalf("%s is %v, want %v, on half of %s", tree, got, want, random.Text(l))
				}
			}
			if m := mucalc.NewMonitor(f); m != nil && monitored(m, l) != want {
				t.Fatalf("the monitor of %s does not give %v on %s", tree, want, random.Text(l))
			}
		}
	}
	if min(verdicts[lts.True], verdicts[lts.False]) < 250 {
		t.Errorf("the cases are one-sided: %v", verdicts)
	}
}

func monitored(m *mucalc.Monitor, l *lts.LTS) lts.Verdict {
	for s := range lts.State(l.States()) {
		for next, more := s, true; more; next, more = m.Again() {
			m.Visit(l.Labels(), next, l.Out(next))
		}
	}
	verdict, _, _ := m.Verdict()
	return verdict
}

// An algorithm that tries each operand in each state would not finish this.
func TestAQuantifierOverManyActions(t *testing.T) {
	const n = 20_000
	var steps []random.Step
	for i := 1; i <= n; i++ {
		steps = append(steps, random.Step{From: 0, Label: fmt.Sprintf("a[%d]", i), To: i}, random.Step{From: i, Label: fmt.Sprintf("b[%d]", i), To: 0})
	}
	l := random.Build(steps)
	outside := parse(t, fmt.Sprintf("forall i in 1..%d . Always([a[i]]ff or [b[i]]ff)", n))
	if m := mucalc.NewMonitor(outside); m == nil || monitored(m, l) != lts.True {
		t.Error("a quantifier around Always is not monitored")
	}
	for _, body := range []string{"[a[i]]<b[i]>tt", "not (<a[i]>tt and <b[i]>tt)", "<b[i]>tt => [b[i]]<a[i]>tt"} {
		f := parse(t, fmt.Sprintf("Always(forall i in 1..%d . %s)", n, body))
		if got := check(t, l, f, mucalc.Options{}).Verdict; got != lts.True {
			t.Errorf("%s is %v", body, got)
		}
		if m := mucalc.NewMonitor(f); m != nil && monitored(m, l) != lts.True {
			t.Errorf("the monitor refutes %s", body)
		}
	}
}

// The path from the initial state turns at each step, so sweeps would need one for each state.
func TestAZigzagIsLeftToTheGame(t *testing.T) {
	const n = 200_000
	var steps []random.Step
	for s := range n {
		steps = append(steps, random.Step{From: s, Label: "a", To: 2*n - s}, random.Step{From: 2*n - s, Label: "a", To: s + 1})
	}
	if got := check(t, random.Build(steps), parse(t, "mu X . [a]X"), mucalc.Options{}).Verdict; got != lts.True {
		t.Errorf("got %v", got)
	}
}
