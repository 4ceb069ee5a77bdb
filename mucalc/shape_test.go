package mucalc_test

import (
	"math/rand/v2"
	"testing"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

func TestWhatPreservesAFormulaFollowsFromItsShape(t *testing.T) {
	for want, formulas := range map[string][]string{
		"branching": {
			"Always([[a]]<<b>>tt)", "Possibly(<<a, tau>>[[-]][[b]]ff)", "Never({a})", "Fairly({a})", "<<(a | tau.b)+>>[[a*]]<<>>[[b]]ff",
			"nu X . [a]ff and [-]X", "[-*.a]ff", "[(-a)*]<-*.a>tt", "[-*.a.(-b)*.a]ff", "nu X . mu Y . <<a>>X or <<-a>>Y", "not Never({a})",
			"Always(Never({a}) and Possibly(Never({b})))", "nu X[n = 0] . [[a]](val(n < 3) and X[n + 1])",
		},
		"div-branching": {"DeadlockFree", "DivergenceFree", "[-*]<->tt", "nu X . [-]X and mu Y . [tau]Y", "Inevitably({a})", "not DeadlockFree"},
		"strong":        {"<a>tt", "Always(<a>tt)", "Never({tau})", "Fairly({tau})", "[-*.a.b]ff", "Always([a]<b>tt)", "Always([-]<<a>>tt and [tau]ff)"},
	} {
		for _, text := range formulas {
			if got := parse(t, text).PreservedBy(); got != want {
				t.Errorf("%s is preserved by %s, want %s", text, got, want)
			}
		}
	}
}

// loops gives a formula that is made of loops around steps, and so is often close to passing as stable.
func loops(r *rand.Rand, depth int, variables []string) string {
	if depth == 0 {
		return random.Pick(r, append([]string{"tt", "ff", "<->tt", "[tau]ff", "<<a>>tt", "[[b]]ff"}, variables...)...)
	}
	name := string(rune('U' + depth))
	set := func() string { return random.Pick(r, "a", "b", "tau", "-", "-a", "a, tau", "-tau") }
	inner := func() string { return loops(r, r.IntN(depth), append(variables[:len(variables):len(variables)], name)) }
	opening, closing, junction := "[", "]", " and "
	if r.IntN(2) == 0 {
		opening, closing, junction = "<", ">", " or "
	}
	body := opening + random.Pick(r, "tau", "-", set()) + closing + name
	for range 1 + r.IntN(2) {
		body += junction + random.Pick(r, "", opening+set()+closing, "<<"+set()+">>", "[["+set()+"]]") + inner()
	}
	return "(" + random.Pick(r, "nu ", "mu ") + name + " . " + body + ")"
}

func TestAFormulaKeepsItsVerdictOnTheQuotientThatItAllows(t *testing.T) {
	counts := map[string]int{}
	for seed := range 3000 {
		r := random.New(seed)
		text := loops(r, 1+r.IntN(3), nil)
		if seed%4 == 0 {
			text = random.NewFormula(r, 2+r.IntN(3)).String()
		}
		f := parse(t, text)
		by := f.PreservedBy()
		counts[by]++
		for tries := 0; tries < 8 && (by != "strong" || tries == 0); tries++ {
			l := random.LTS(r, random.Pick(r, 3, 5, 8))
			quotient, err := bisim.Reduce(t.Context(), hidden(l, f), bisim.Options{By: bisim.Relation(by)})
			if err != nil {
				t.Fatal(err)
			}
			if want := check(t, l, f, mucalc.Options{}).Verdict; check(t, quotient, f, mucalc.Options{}).Verdict != want {
				t.Fatalf("%s is %v on %s, but not on its quotient by %s", text, want, random.Text(l), by)
			}
		}
	}
	if min(counts["branching"], counts["div-branching"], counts["strong"]) < 250 {
		t.Errorf("the cases are one-sided: %v", counts)
	}
}

// hidden makes silent what a formula ignores.
func hidden(l *lts.LTS, f *mucalc.Formula) *lts.LTS {
	var steps []random.Step
	for s := range lts.State(l.States()) {
		for _, e := range l.Out(s) {
			label := l.Labels()[e.Label]
			if f.Ignores(label) {
				label = "tau"
			}
			steps = append(steps, random.Step{From: int(s), Label: label, To: int(e.To)})
		}
	}
	return random.Build(steps)
}
