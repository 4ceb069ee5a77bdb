package mucalc_test

// The slow twin of the solver: the set semantics, with fixpoints by iteration.

import (
	"maps"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A set holds at most 64 states.
type set uint64

func all(l *lts.LTS) set { return 1<<l.States() - 1 }

func meaning(l *lts.LTS, f *random.Formula, env map[string]set) set {
	part := func(i int) set { return meaning(l, f.Parts[i], env) }
	switch f.Op {
	case "tt":
		return all(l)
	case "ff":
		return 0
	case "var":
		return env[f.Name]
	case "not":
		return all(l) &^ part(0)
	case "and":
		return part(0) & part(1)
	case "or":
		return part(0) | part(1)
	case "=>":
		return all(l)&^part(0) | part(1)
	case "<", "<<":
		return before(l, f.Path, f.Op == "<<", part(0))
	case "[", "[[":
		return all(l) &^ before(l, f.Path, f.Op == "[[", all(l)&^part(0))
	}
	env = maps.Clone(env)
	env[f.Name] = map[string]set{"mu": 0, "nu": all(l)}[f.Op]
	for next := part(0); next != env[f.Name]; next = part(0) {
		env[f.Name] = next
	}
	return env[f.Name]
}

// before gives the states with a path that matches p into the goal.
func before(l *lts.LTS, p *random.Path, weak bool, goal set) (result set) {
	switch p.Op {
	case ".":
		return before(l, p.Parts[0], weak, before(l, p.Parts[1], weak, goal))
	case "|":
		return before(l, p.Parts[0], weak, goal) | before(l, p.Parts[1], weak, goal)
	case "+":
		return before(l, p.Parts[0], weak, before(l, &random.Path{Op: "*", Parts: p.Parts}, weak, goal))
	case "*":
		for result != goal {
			result = goal
			goal |= before(l, p.Parts[0], weak, goal)
		}
		return result
	}
	if weak {
		silent := &random.Path{Op: "*", Parts: []*random.Path{{Op: "step", Label: "tau"}}}
		goal = before(l, silent, false, goal)
		if (p.Label == "tau") != p.Except {
			result = goal
		}
		return result | before(l, silent, false, before(l, p, false, goal))
	}
	for s := range lts.State(l.States()) {
		for _, e := range l.Out(s) {
			if (l.Labels()[e.Label] == p.Label) != p.Except && goal>>e.To&1 == 1 {
				result |= 1 << s
			}
		}
	}
	return result
}

func twinVerdict(l *lts.LTS, f *random.Formula) lts.Verdict {
	if meaning(l, f, map[string]set{})>>l.Initial()&1 == 1 {
		return lts.True
	}
	return lts.False
}

func parse(t testing.TB, text string) *mucalc.Formula {
	t.Helper()
	f, err := ccs.ParseFormula(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func check(t testing.TB, l *lts.LTS, f *mucalc.Formula, opts mucalc.Options) mucalc.Result {
	t.Helper()
	result, err := mucalc.Check(t.Context(), l, f, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// eachCase visits random formulas, some deeply alternating, each on several random systems.
func eachCase(t *testing.T, seeds int, visit func(l *lts.LTS, tree *random.Formula, f *mucalc.Formula)) {
	for seed := range seeds {
		r := random.New(seed)
		tree := random.NewFormula(r, 2+r.IntN(5))
		if seed%2 == 0 {
			tree = random.Alternating(r, 2+r.IntN(4))
		}
		f := parse(t, tree.String())
		for range 6 {
			visit(random.LTS(r, random.Pick(r, 4, 10, 30)), tree, f)
		}
	}
}

func TestSolverAgreesWithFixpointIteration(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	eachCase(t, 2000, func(l *lts.LTS, tree *random.Formula, f *mucalc.Formula) {
		want := twinVerdict(l, tree)
		if got := check(t, l, f, mucalc.Options{}).Verdict; got != want {
			t.Fatalf("%s is %v, want %v, on %s", tree, got, want, random.Text(l))
		}
		verdicts[want]++
	})
	if min(verdicts[lts.True], verdicts[lts.False]) < 3000 {
		t.Errorf("the cases are one-sided: %v", verdicts)
	}
}

func TestACutOffSystemGivesTheWholeOnesVerdictOrNone(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	eachCase(t, 500, func(l *lts.LTS, tree *random.Formula, f *mucalc.Formula) {
		want := twinVerdict(l, tree)
		for explored := 0; explored < l.States(); explored += 1 + explored/3 {
			got := check(t, random.CutOff(l, explored), f, mucalc.Options{}).Verdict
			if verdicts[got]++; got != want && got != lts.Undecided {
				t.Fatalf("%s is %v, want %v, on the first %d states of %s", tree, got, want, explored, random.Text(l))
			}
		}
	})
	if min(verdicts[lts.True], verdicts[lts.False], verdicts[lts.Undecided]) < 500 {
		t.Errorf("the cases are one-sided: %v", verdicts)
	}
}
