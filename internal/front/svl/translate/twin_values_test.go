package translate_test

// Claims about the values of variables, and `terminates fairly`, against plain searches of the interpreter's states.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/evidence"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// stateTest gives a test that meets no error.
func (g *generator) stateTest(depth int) *expr {
	if depth > 0 && g.oneIn(2) {
		return &expr{op: random.Pick(g.Rand, "&&", "||"), args: []*expr{g.stateTest(depth - 1), g.stateTest(depth - 1)}}
	}
	other := &expr{op: "number", value: g.IntN(2)}
	if g.oneIn(3) {
		other = g.cell()
	}
	return &expr{op: random.Pick(g.Rand, "==", "!=", "<=", ">"), args: []*expr{g.cell(), other}}
}

func (g *generator) cell() *expr {
	v := random.Pick(g.Rand, g.shared...)
	if !v.array {
		return &expr{op: "ref", of: v}
	}
	index := &expr{op: "number", value: v.first + g.IntN(2)}
	if !v.dirty && g.oneIn(2) {
		parity := &expr{op: "%", args: []*expr{{op: "ref", of: g.shared[0]}, {op: "number", value: 2}}}
		index = &expr{op: "+", args: []*expr{{op: "number", value: v.first}, parity}}
	}
	return &expr{op: "ref", of: v, args: []*expr{index}}
}

// A view says whether a test can be seen to be false in a state, and whether it can be seen to be true.
type view struct{ no, yes bool }

func (v view) isTrue() bool { return v.yes && !v.no }

// views tries every value that a read of each cell could give.
func (g *space) views(test *expr) []view {
	views := make([]view, len(g.states))
	for i, s := range g.states {
		var try func(reader thread)
		try = func(reader thread) {
			e := evaluation{interpreter: &interpreter{met: map[string]int{}}, thread: &reader}
			value := e.value(test)
			if e.wanted == nil {
				views[i].no, views[i].yes = views[i].no || value == 0, views[i].yes || value != 0
				return
			}
			for _, value := range s.readable(e.wanted.of, e.offset) {
				slot := e.wanted.of.slot + e.offset
				reader.read[slot], reader.got[slot] = true, int8(value)
				try(reader)
			}
		}
		if s.holder == nobody {
			try(thread{})
		}
	}
	return views
}

// canAvoid reports whether a run without an overflow can keep away from some states, from one of some others on.
func (g *space) canAvoid(from []int, goal func(int) bool, fair bool) bool {
	return g.hasRun(slices.DeleteFunc(slices.Clone(from), goal), func(e edge) bool { return noOverflow(e) && !goal(e.to) }, fair)
}

// canRevisit reports whether a run without an overflow can stay in a state, or come back to it again and again.
func (g *space) canRevisit(s int, fair bool) bool {
	if len(g.out[s]) == 0 {
		return true
	}
	for root, movers := range g.cycles([]int{s}, noOverflow) {
		allGoOn := true
		for i := range g.instances {
			allGoOn = allGoOn && (movers[i] || g.states[s].threads[i].ended || g.states[s].threads[i].stopped)
		}
		if (allGoOn || !fair) && slices.Contains(g.reach([]int{root}, noOverflow), s) {
			return true
		}
	}
	return false
}

func (g *generator) claimsOfRuns(s *space, fair bool) []claim {
	first, second := g.stateTest(1), g.stateTest(1)
	p, q, all := s.views(first), s.views(second), s.reach([]int{0}, noOverflow)
	isGoal := func(state int) bool { return q[state].isTrue() }
	hasEnded := func(state int) bool {
		return !slices.ContainsFunc(s.states[state].threads[:len(g.instances)], func(t thread) bool { return !t.ended })
	}
	requests := slices.DeleteFunc(slices.Clone(all), func(state int) bool { return !p[state].yes })
	claims := []claim{
		{kind: "terminates", text: "terminates", holds: !s.canAvoid([]int{0}, hasEnded, fair)},
		{kind: "eventually", text: "eventually " + g.show(second), holds: !s.canAvoid([]int{0}, isGoal, fair)},
		{kind: "always eventually", text: "always eventually " + g.show(second), holds: !s.canAvoid(all, isGoal, fair)},
		{kind: "test to test", text: g.show(first) + " leads to " + g.show(second), holds: !s.canAvoid(requests, isGoal, fair)},
		{kind: "eventually always", text: "eventually always " + g.show(first), holds: !slices.ContainsFunc(all, func(state int) bool {
			return p[state].no && s.canRevisit(state, fair)
		})},
	}
	if g.signals["a"] {
		// The state before a signal has the same values as the one after it.
		signalled := s.after(all, func(e edge) bool { return e.name == "a" })
		avoids := func(e edge) bool { return noOverflow(e) && e.name != "a" }
		claims = append(claims,
			claim{kind: "signal to test", text: "a leads to " + g.show(second), holds: !s.canAvoid(signalled, isGoal, fair)},
			claim{kind: "test to signal", text: g.show(first) + " leads to a", holds: !s.hasRun(requests, avoids, fair)})
	}
	if fair {
		for i := range claims {
			claims[i].kind, claims[i].text = claims[i].kind+" fairly", claims[i].text+" fairly"
		}
	}
	return claims
}

// checkBreach requires a run to a state in which a test can be seen to be false.
func (g *space) checkBreach(t *testing.T, what string, views []view, e *evidence.Evidence) {
	t.Helper()
	var steps []ccs.Step
	for _, step := range e.Run.Steps {
		steps = append(steps, step.ToFollow())
	}
	if !slices.ContainsFunc(g.replay(t, what, []int{0}, steps, true), func(state int) bool { return views[state].no }) {
		t.Fatalf("%s: the counterexample ends in a state that passes", what)
	}
}

// verdictOfFormula decides a claim as a program does that has only the packages ccs and mucalc.
func verdictOfFormula(t *testing.T, c ccs.Claim) lts.Verdict {
	t.Helper()
	f, err := c.Formula(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	l, err := c.Left.Explore(t.Context(), ccs.ExploreOptions{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdict
}

func TestValuesAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	met := forSeeds(t, 120, func(t *testing.T, seed int, met map[string]int) {
		g := newProgram(seed)
		s := explore(g.program, *mostStates/2, met, nil)
		if s == nil {
			return
		}
		invariant := g.stateTest(2)
		views := s.views(invariant)
		always := claim{kind: "always", text: "always " + g.show(invariant), holds: !slices.ContainsFunc(views, func(v view) bool { return v.no })}
		claims := append([]claim{always}, g.claimsOfRuns(s, seed%3 > 0)...)
		for _, c := range claims {
			g.print("check %s;", c.text)
		}
		model := load(t, g.program)
		got := outcomes(t, model, verify.Options{ExplainFailed: true, Certify: true})
		for i, c := range claims {
			wantVerdict(t, c.text, got[i], c.holds)
			if got[i].Warnings != nil {
				t.Fatalf("%s: got the warnings %v", c.text, got[i].Warnings)
			}
			switch {
			case c.holds:
			case i == 0:
				s.checkBreach(t, c.text, views, got[i].Evidence)
			default:
				s.checkEvidence(t, c, got[i].Evidence, met)
				met["hint"] += truth(strings.Contains(got[i].Evidence.Hint, "fairly"))
			}
			met[fmt.Sprint(c.kind, " ", c.holds)]++
		}
		if verdict := verdictOfFormula(t, model.Claims()[1]); verdict != got[1].Verdict {
			t.Fatalf("%s: its formula gives %v", claims[1].text, verdict)
		}
	})
	wantEach(t, met, "always true", "always false", "atomic", "overseer", "two writers", "overflow", "lasso", "hint")
	for _, kind := range []string{"terminates", "eventually", "always eventually", "eventually always", "test to test", "signal to test", "test to signal"} {
		wantEach(t, met, kind+" false", kind+" fairly true", kind+" fairly false")
	}
}

func TestCornersOfFairness(t *testing.T) {
	for name, text := range map[string]string{
		"a thread gets the lock that another keeps taking": `var x: bool;
			thread P while !x do atomic skip thread Q atomic x := 1 refute terminates; check terminates fairly;`,
		"a posted signal is given": `var x: bool;
			thread P while !x do atomic sig(a) thread Q { sig(a); x := 1 } check terminates fairly;`,
		"so is that of a branch, though another gives the same": `var x, y: bool;
			program par(while !x do { sig(a); atomic y := 1 }, { sig(a); x := 1 }) refute terminates; check terminates fairly; check y leads to x fairly;`,
		"a branch that stays in a section": `var x: bool;
			program par(atomic while !x do skip, { sig(a); x := 1 }) refute terminates fairly;`,
		"a thread that is held up need not get to its overflow": `var x: bool;
			thread P atomic { sig(a); while !x do skip; sig(b) } thread Q { local n: bool; n := 2 } refute a leads to b fairly;`,
		"the thread in the section does": `var x: bool;
			thread P atomic { sig(a); x := 2; sig(b) } thread Q iter sig(c) check a leads to b fairly;`,
		"a signal does not answer itself": `thread P sig(a) refute a leads to a fairly; refute a leads to any a fairly;`,
	} {
		model, err := ccs.Parse(t.Context(), "case.svl", text, ccs.Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		for c, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{Certify: true}) {
			if !o.Passed(c) || o.Warnings != nil {
				t.Errorf("%s: %s is %v (fault %v, warnings %v)", name, c.Title, o.Verdict, o.Fault, o.Warnings)
			}
		}
	}
}
