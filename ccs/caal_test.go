package ccs_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func caalProject(ccs string, properties ...string) string {
	return fmt.Sprintf(`{"id": null, "ccs": %q, "properties": [%s], "inputMode": "CCS"}`, ccs, strings.Join(properties, ", "))
}

func caalFormula(process, definitions, top string) string {
	return fmt.Sprintf(`{"className": "HML", "status": 1, "options": {"process": %q, "definitions": %q, "topFormula": %q}}`, process, definitions, top)
}

func TestCAALNeedsFewerSpaces(t *testing.T) {
	const ccs = "setL = {a}; * setM\nsetM={c}; P = ((a.0 + b.0 + c.0)\\L)[x/* new for old\nb, y/*/\nc]\\M;"
	if got := truthsOf(t, loadSaved(t, "m.caal", caalProject(ccs, caalFormula("P", "", "[a]ff and <x>tt and <y>tt")))); got != "T" {
		t.Errorf("got %s, wanted T", got)
	}
}

func TestCAALProperties(t *testing.T) {
	const ccs = `Late-1 = a.(b.0 + c.0); Early = a.b.0 + a.c.0; Slow = (h.Late-1)[tau/h]; Both = Late-1 + a.b.0; agent Loop = a.Loop;`
	compare := func(class, kind, first, second string) string {
		return fmt.Sprintf(`{"className": %q, "options": {"type": %q, "time": null, "firstProcess": %q, "secondProcess": %q}}`, class, kind, first, second)
	}
	for _, c := range []struct{ property, title, want string }{
		{compare("Bisimulation", "strong", "Slow", "Late-1"), "Slow ~ Late-1", "F"},
		{compare("Bisimulation", "weak", "Slow", "Late-1"), "Slow ~~ Late-1", "T"},
		{compare("Simulation", "strong", "Early", "Late-1"), "Early <= Late-1 by simulation", "T"},
		{compare("Simulation", "strong", "Late-1", "Early"), "Late-1 <= Early by simulation", "F"},
		{compare("Simulation", "weak", "Early", "Slow"), "Early <= Slow by weak-simulation", "T"},
		{compare("SimulationEquivalence", "strong", "Both", "Late-1"), "Both ~ Late-1 by simulation", "T"},
		{compare("SimulationEquivalence", "weak", "Early", "Slow"), "Early ~ Slow by weak-simulation", "F"},
		{compare("TraceEquivalence", "strong", "Early", "Slow"), "Early ~ Slow by trace", "F"},
		{compare("TraceEquivalence", "weak", "Early", "Slow"), "Early ~ Slow by weak-trace", "T"},
		{compare("TraceInclusion", "strong", "Late-1", "Early"), "Late-1 <= Early by trace", "T"},
		{compare("TraceInclusion", "weak", "Loop", "Early"), "Loop <= Early by weak-trace", "F"},
		{caalFormula("Slow", "", "< <a> >T and [ [b] ]F;"), "Slow |= < <a> >T and [ [b] ]F", "T"},
		{caalFormula("Slow", "", "<-><a>tt and <<->><tau>tt"), "Slow |= <-><a>tt and <<->><tau>tt", "T"},
		{caalFormula("Early", "", "ff and ff or tt"), "Early |= ff and ff or tt", "T"},
		{caalFormula("Early", "X min= <z*\n>tt", "X"), "Early |= X", "F"},
		{caalFormula("Loop", "X MAX= <a>Y; Y Max= <a>X;", "X;"), "Loop |= X", "T"},
		{`{"className": "HML", "options": {"process": "Loop", "topFormula": "T", "comment": " It\nruns. "}}`, "It runs.", "T"},
	} {
		t.Run(c.title, func(t *testing.T) {
			model := loadSaved(t, "p.caal", caalProject(ccs, c.property))
			if title, got := model.Claims()[0].Title, truthsOf(t, model); title != c.title || got != c.want {
				t.Errorf("got %s for %q, wanted %s", got, title, c.want)
			}
		})
	}
}

func TestCAALEquationsAreLocal(t *testing.T) {
	project := caalProject("P = a.P;", caalFormula("P", "X max= <a>X;", "X"), caalFormula("P", "X min= <a>X;", "X"))
	if got := truthsOf(t, loadSaved(t, "p.caal", project)); got != "TF" {
		t.Errorf("got %s, wanted TF", got)
	}
}

func TestEquationsInAModel(t *testing.T) {
	model := loadSaved(t, "m.ccs", `P = a.b.P + c.0
		Stuck min= [-]ff or <->Stuck;
		Even max= <a>Odd and Stuck; Odd max= <b>Even and (forall i in 1..2 . val(i > 0));
		Often max= Possibly(<c>tt and <->Often);
		prop Either = Odd or Even;
		check P |= Even; check P |= not Odd; check P |= Either; check P |= Always(Stuck); check P |= Often; check c.0 |= Often;`)
	if got := truthsOf(t, model); got != "TTTTTF" {
		t.Errorf("got %s, wanted TTTTTF", got)
	}
	if !satisfiedBy(t, exploreText(t, model, "b.P"), model.Formula, "Odd and not Even") {
		t.Error("b.P is not odd")
	}
}

// Each equation of a random system must agree with its unfolding into nested binders.
func TestEquationsAgreeWithNestedBinders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	const n, greatest = 5, 3 // the first equations are max=, and only they use each other
	for range 60 {
		var text strings.Builder
		shapes, uses := make([]string, n), make([][2]int, n)
		for i := range n {
			fmt.Fprintf(&text, "P%d = %s.P%d + %s.P%d;\n", i, pick("a", "b"), random.IntN(n), pick("a", "b", "tau"), random.IntN(n))
			shapes[i] = pick("<a>", "[a]", "<<b>>") + "%s" + pick(" and ", " or ") + pick("[b]", "<->", "") + "%s"
			least := greatest * (i / greatest)
			uses[i] = [2]int{least + random.IntN(n-least), least + random.IntN(n-least)}
		}
		sign := func(i int, names ...string) string { return names[i/greatest] }
		var nested func(i, bound int) string
		nested = func(i, bound int) string {
			if bound&(1<<i) != 0 {
				return fmt.Sprint("Z", i)
			}
			return fmt.Sprintf("(%s Z%d . "+shapes[i]+")", sign(i, "nu", "mu"), i, nested(uses[i][0], bound|1<<i), nested(uses[i][1], bound|1<<i))
		}
		for i := range n {
			fmt.Fprintf(&text, "X%d %s= "+shapes[i]+";\n", i, sign(i, "max", "min"), fmt.Sprint("X", uses[i][0]), fmt.Sprint("X", uses[i][1]))
			fmt.Fprintf(&text, "check P0 |= (X%d => %s) and (%[2]s => X%[1]d);\n", i, nested(i, 0))
		}
		if got := truthsOf(t, loadSaved(t, "m.ccs", text.String())); got != strings.Repeat("T", n) {
			t.Fatalf("got %s for\n%s", got, &text)
		}
	}
}
