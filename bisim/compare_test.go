package bisim_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

func compare(t testing.TB, left, right *lts.LTS, opts bisim.Options) bisim.Result {
	t.Helper()
	result, err := bisim.Compare(t.Context(), left, right, opts)
	if err != nil {
		t.Fatalf("%+v: %v\n%s\n%s", opts, err, random.Text(left), random.Text(right))
	}
	return result
}

func satisfies(t testing.TB, l *lts.LTS, formula string) lts.Verdict {
	t.Helper()
	f, err := ccs.ParseFormula(t.Context(), formula)
	if err != nil {
		t.Fatal(err)
	}
	result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdict
}

func isFan(seed int) bool { return seed%40 == 39 }

func randomPair(seed int) (r *rand.Rand, left, right *lts.LTS) {
	r = random.New(seed)
	if isFan(seed) {
		left, right = randomFans(r)
		return r, left, right
	}
	base := random.LTS(r, random.Pick(r, 3, 6, 12))
	left, right = random.Variant(r, base), random.Variant(r, base)
	if seed%3 == 0 {
		left = base
	}
	return r, left, right
}

// questions lists every relation, and each preorder in one direction too.
func questions() (all []bisim.Options) {
	for _, by := range bisim.Relations() {
		if all = append(all, bisim.Options{By: by, Explain: true, Certify: true}); by.IsPreorder() {
			all = append(all, bisim.Options{By: by, Refines: true, Explain: true, Certify: true})
		}
	}
	return all
}

var implies = map[bisim.Relation][]bisim.Relation{
	bisim.Strong:          {bisim.DivBranching, bisim.Congruence, bisim.ReadySimulation},
	bisim.DivBranching:    {bisim.Branching, bisim.Failures, bisim.FailuresDivergences},
	bisim.Branching:       {bisim.Weak},
	bisim.Congruence:      {bisim.Weak},
	bisim.Weak:            {bisim.WeakSimulation},
	bisim.ReadySimulation: {bisim.Simulation, bisim.Failures},
	bisim.Simulation:      {bisim.Trace, bisim.WeakSimulation},
	bisim.WeakSimulation:  {bisim.WeakTrace},
	bisim.Trace:           {bisim.WeakTrace},
	bisim.Failures:        {bisim.WeakTrace},
}

func TestEveryRelationAgreesWithItsDefinition(t *testing.T) {
	counts := map[string]int{}
	for seed := range 1000 {
		_, left, right := randomPair(seed)
		p, initial := sideBySide(left, right)
		holds := map[bisim.Relation]bool{}
		for _, opts := range questions() {
			want := p.refines(opts.By, initial[0], initial[1]) && (opts.Refines || p.refines(opts.By, initial[1], initial[0]))
			result := compare(t, left, right, opts)
			plain := compare(t, left, right, bisim.Options{By: opts.By, Refines: opts.Refines})
			if (result.Verdict == lts.True) != want || plain.Verdict != result.Verdict || result.Certified != want || (result.Evidence == nil) != want {
				t.Fatalf("seed %d, %+v: got %+v, want %v\n%s\n%s", seed, opts, result, want, random.Text(left), random.Text(right))
			}
			holds[opts.By] = want
			counts[fmt.Sprint(opts.By, opts.Refines, want)]++
		}
		for finer, list := range implies {
			for _, coarser := range list {
				if holds[finer] && !holds[coarser] {
					t.Fatalf("seed %d: %s holds and %s does not", seed, finer, coarser)
				}
			}
		}
	}
	for key, n := range counts {
		if n < 50 || len(counts) != 2*len(questions()) {
			t.Errorf("too few cases: %s has %d", key, n)
		}
	}
}

var formulaToken = regexp.MustCompile(`[()]|tt|ff|<<[a-z]*>>|\[\[[a-z]*\]\]|[<\[][a-z]+[>\]]`)

// modalDepth measures a formula without fixpoints.
func modalDepth(formula string) (deepest int) {
	depth, outer := 0, []int{0}
	for _, token := range formulaToken.FindAllString(formula, -1) {
		switch token {
		case "(":
			outer = append(outer, depth)
		case ")":
			outer = outer[:len(outer)-1]
			depth = outer[len(outer)-1]
		case "tt", "ff":
			deepest, depth = max(deepest, depth), outer[len(outer)-1]
		default:
			depth++
		}
	}
	return deepest
}

func TestFormulasDistinguishAndSeeOnlyWhatTheRelationSees(t *testing.T) {
	for seed := range 400 {
		r, left, right := randomPair(seed)
		p, initial := sideBySide(left, right)
		for _, opts := range questions() {
			e := compare(t, left, right, opts).Evidence
			if e == nil {
				continue
			}
			for want, side := range map[lts.Verdict]*lts.LTS{lts.True: left, lts.False: right} {
				if like := random.Variant(random.New(r.Int()), side); compare(t, side, like, bisim.Options{By: opts.By}).Verdict == lts.True && satisfies(t, like, e.Formula) != want {
					t.Fatalf("seed %d, %+v: %s tells equivalent systems apart\n%s\n%s", seed, opts, e.Formula, random.Text(side), random.Text(like))
				}
				if satisfies(t, side, e.Formula) != want {
					t.Fatalf("seed %d, %+v: %s is not %v on %s", seed, opts, e.Formula, want, random.Text(side))
				}
			}
			measurable := (opts.By == bisim.Strong || opts.By == bisim.Weak) && !isFan(seed) // the twin is too slow on fans
			if measurable && !strings.Contains(e.Formula, "S[") && modalDepth(e.Formula) != p.leastDepth(opts.By, initial[0], initial[1]) {
				t.Fatalf("seed %d, %+v: %s is not of least depth", seed, opts, e.Formula)
			}
			if owner := map[bool]*lts.LTS{false: left, true: right}[e.Reversed]; len(e.Trace) > 0 && satisfies(t, owner, "<<"+strings.Join(e.Trace, ".")+">>tt") != lts.True {
				t.Fatalf("seed %d, %+v: %v does not replay", seed, opts, e.Trace)
			}
		}
	}
}

func TestCutOffSystemsGiveTheWholeOnesVerdictOrNone(t *testing.T) {
	counts := map[lts.Verdict]int{}
	for seed := range 600 {
		r, left, right := randomPair(seed)
		cutLeft, cutRight := random.CutOff(left, random.Pick(r, left.States(), r.IntN(left.States()), left.States()-1)), random.CutOff(right, right.States()-1-r.IntN(2)*r.IntN(right.States()))
		if seed%4 == 0 {
			left, right, cutLeft, cutRight = right, left, cutRight, cutLeft
		}
		for _, opts := range questions() {
			got := compare(t, cutLeft, cutRight, opts)
			if counts[got.Verdict]++; got.Verdict != lts.Undecided && got.Verdict != compare(t, left, right, opts).Verdict {
				t.Fatalf("seed %d, %+v: wrongly %v\n%s\n%s", seed, opts, got.Verdict, random.Text(cutLeft), random.Text(cutRight))
			}
			if e := got.Evidence; e != nil && (satisfies(t, cutLeft, e.Formula) != lts.True || satisfies(t, cutRight, e.Formula) != lts.False) {
				t.Fatalf("seed %d, %+v: %s rests on the frontier\n%s\n%s", seed, opts, e.Formula, random.Text(cutLeft), random.Text(cutRight))
			}
		}
	}
	if min(counts[lts.True], counts[lts.False], counts[lts.Undecided]) < 50 {
		t.Errorf("the cases are one-sided: %v", counts)
	}
}

func TestFormulasStayReadableAndParse(t *testing.T) {
	chain := func(n int) *lts.LTS {
		var steps []random.Step
		for s := range n {
			steps = append(steps, step(s, "a", s+1))
		}
		return random.Build(steps)
	}
	// Each layer has three states, and each state leads to the two others of the next. Written out, the formula doubles at every other layer.
	layers := func(start int) *lts.LTS {
		const depth = 60
		steps := []random.Step{step(0, "a", 1+start), step(1+3*depth, "b", 0), step(2+3*depth, "c", 0)}
		for s := range 3 * depth {
			steps = append(steps, step(1+s, "a", 4+s/3*3+(s+1)%3), step(1+s, "a", 4+s/3*3+(s+2)%3))
		}
		return random.Build(steps)
	}
	labelled := func(labels ...string) *lts.LTS {
		var steps []random.Step
		for _, label := range labels {
			steps = append(steps, step(0, label, 1))
		}
		return random.Build(steps)
	}
	for name, sides := range map[string][2]*lts.LTS{
		"deep": {chain(6000), chain(6001)}, "shared": {layers(0), layers(1)},
		"prefix": {labelled("c[1]", "c[1,2]"), labelled("c[1,2]")}, "bare": {labelled("c", "c(1)"), labelled("c(1)")},
		"spaces": {labelled("c(12)"), labelled("c(1 2)")}, "quotes": {labelled(`say('"\')`), labelled("b")},
	} {
		for _, by := range []bisim.Relation{bisim.Strong, bisim.Weak, bisim.Branching, bisim.ReadySimulation} {
			f := compare(t, sides[0], sides[1], bisim.Options{By: by, Explain: true}).Evidence.Formula
			if len(f) > 100_000 || satisfies(t, sides[0], f) != lts.True || satisfies(t, sides[1], f) != lts.False {
				t.Errorf("%s by %s: a bad formula of %d bytes: %.200s", name, by, len(f), f)
			}
		}
	}
}

func TestSpellingsOfOneActionAreRelated(t *testing.T) {
	left := random.Build([]random.Step{step(0, "c(1, 2)", 1), step(1, "a|b", 0)})
	right := random.Build([]random.Step{step(0, "c(1,2)", 1), step(1, "b|a", 0)})
	for _, by := range bisim.Relations() {
		if got := compare(t, left, right, bisim.Options{By: by, Certify: true}); got.Verdict != lts.True || !got.Certified {
			t.Errorf("by %s: got %+v", by, got)
		}
	}
}
