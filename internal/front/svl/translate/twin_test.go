package translate_test

// The translation against the interpreter, on seeded random programs.

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

var (
	moreSeeds  = flag.Int("twin.times", 1, "try this many times the usual seeds")
	mostStates = flag.Int("twin.states", 800, "pass over a program with more states in the interpreter")
)

// forSeeds counts, for each feature, the seeds that met it.
func forSeeds(t *testing.T, seeds int, try func(*testing.T, int, map[string]int)) map[string]int {
	met, failures := map[string]int{}, 0
	for seed := 0; seed < seeds**moreSeeds && failures < 5; seed++ {
		failures += truth(!t.Run(strconv.Itoa(seed), func(t *testing.T) { try(t, seed, met) }))
	}
	t.Log(met)
	return met
}

func wantEach(t *testing.T, met map[string]int, features ...string) {
	t.Helper()
	for _, feature := range features {
		if met[feature] == 0 && !t.Failed() {
			t.Errorf("no seed met %q", feature)
		}
	}
}

func load(t *testing.T, p *program) *ccs.Model {
	t.Helper()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + p.text.String())
		}
	})
	model, err := ccs.Parse(t.Context(), "random.svl", p.text.String(), ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func outcomes(t *testing.T, model *ccs.Model, opts verify.Options) (all []verify.Outcome) {
	if opts.Explore.Workers = 1; opts.Method == verify.Compositional {
		opts.Explore.MaxStates = 3 * *mostStates // a memory with dirty cells is slow to explore alone
	}
	for _, o := range verify.Run(t.Context(), verify.Claims(model), opts) {
		all = append(all, o)
	}
	return all
}

func wantVerdict(t *testing.T, what string, o verify.Outcome, want bool) {
	t.Helper()
	if errors.Is(o.Stop, lts.ErrMaxStates) {
		return
	} else if o.Verdict == lts.Undecided || (o.Verdict == lts.True) != want {
		t.Fatalf("%s: got %v, want %v (fault %v, stop %v)", what, o.Verdict, want, o.Fault, o.Stop)
	}
}

// A claim of safety has the moves that break it.
type claim struct {
	kind, text string
	holds      bool
	bad        func(edge) bool
	answer     string // a deed that settles it, whichever thread does it
}

func (g *generator) claims(s *space) []claim {
	safety := func(kind, text string, bad func(edge) bool) claim {

		return claim{kind: kind, text: text, holds: s.fewestSteps(bad) < 0, bad: bad}

	}
	claims := []claim{
		safety("assertions", "assertions", func(e edge) bool { return e.kind == "error" }),
		safety("never overflow", "never overflow", func(e edge) bool { return e.kind == "overflow" }),
		{kind: "terminates", text: "terminates", holds: s.terminates()},
	}
	want, goal, name := "a", "b", g.instances[g.IntN(len(g.instances))].thread
	if g.oneIn(2) {
		want, goal = goal, want
	}
	if g.signals[want] {
		claims = append(claims, safety("never", "never "+want, func(e edge) bool { return e.name == want }))
	}
	for _, signals := range [][]string{{want}, {want, goal}} {
		givers := slices.DeleteFunc(slices.Clone(g.instances), func(i instance) bool {
			return !slices.ContainsFunc(signals, func(signal string) bool { return g.signals[signal+"["+i.thread+"]"] })
		})
		if len(givers) > 1 && g.signals[want] && g.signals[signals[len(signals)-1]] {
			claims = append(claims, safety("exclusive", "exclusive "+strings.Join(signals, ", "), s.clash(signals...)))
		}
	}
	if own := want + "[" + name + "]"; g.signals[own] {
		claims = append(claims, safety("never", "never "+own, func(e edge) bool { return e.name == want && g.instances[e.thread].thread == name }))
		if !g.signals[goal] {
			goal = want
		}
		for _, how := range [][2]string{{"", ""}, {"", " fairly"}, {" any", ""}, {" any", " fairly"}} {
			if anyone := how[0] != ""; anyone || g.signals[goal+"["+name+"]"] {
				claims = append(claims, claim{
					kind: "leads to" + how[0] + how[1], text: own + " leads to" + how[0] + " " + goal + how[1],
					holds: s.leadsTo(name, want, goal, anyone, how[1] != ""), answer: []string{"", "sig(" + goal + ")"}[truth(anyone)],
				})
			}
		}
	}
	return claims
}

// replay follows deeds, and gives the states that they may lead to. With stepsOnly, all else goes unseen.
func (g *space) replay(t *testing.T, what string, at []int, steps []ccs.Step, stepsOnly bool) []int {
	t.Helper()
	unseen := func(e edge) bool { return e.kind == "internal" || stepsOnly && !e.isStep() }
	for i, step := range steps {
		d := step.Deed
		if d.Kind == "internal" || d.Text == "ends" {
			continue
		}
		line, _ := strconv.Atoi(strings.Split(d.Position, ":")[1])
		matches := func(e edge) bool {
			switch {
			case e.kind != d.Kind || g.instances[e.thread].String() != d.Thread:
				return false
			case e.kind == "overflow" || e.kind == "error":
				return d.Text == "is stopped by "+e.name
			case e.kind == "signal":
				return e.line == line && d.Text == "sig("+e.name+")"
			}
			return e.line == line && e.name == d.Variable && (e.name == "" || strconv.Itoa(e.value) == d.Value)
		}
		next := g.after(g.reach(at, unseen), matches)
		if stepsOnly && !d.IsStep() {
			// A thread that stays at a signal may have given it before the latest steps of the others.
			if !slices.ContainsFunc(slices.Concat(g.out...), matches) {
				t.Fatalf("%s: no thread does %+v", what, *d)
			}
		} else if at = next; at == nil {
			t.Fatalf("%s: deed %d, %+v, cannot be done", what, i, *d)
		}
	}
	return g.reach(at, unseen)
}

func (g *space) checkEvidence(t *testing.T, c claim, e *evidence.Evidence, met map[string]int) {
	t.Helper()
	if e == nil || e.Run.End == nil {
		t.Fatalf("%s: no evidence", c.text)
	}
	var all []ccs.Step
	for _, step := range e.Run.Steps {
		all = append(all, step.ToFollow())
	}
	steps := all[:len(e.Run.Stem())]
	at := g.replay(t, c.text, []int{0}, steps, c.bad != nil)
	if c.bad == nil {
		for round := 0; round < 3 && e.Run.Loop > 0; round++ {
			at = g.replay(t, c.text+", in the loop", at, all[len(steps):], false)
		}
		for _, step := range all[len(steps):] {
			if step.Deed.Text == c.answer {
				t.Fatalf("%s: the loop has %s", c.text, c.answer)
			}
		}
		met["lasso"] += truth(e.Run.Loop > 0)
		return
	}
	if g.after(at, c.bad) == nil && !slices.ContainsFunc(slices.Concat(g.out...), func(e edge) bool { return c.bad(e) && slices.Contains(at, e.to) }) {
		t.Fatalf("%s: the counterexample ends in no fault", c.text)
	}
	length, exact := 0, len(g.overseers) == 0 && !g.freeLoops
	for _, step := range steps {
		length += truth(step.Deed.IsStep())
	}
	if fewest := g.fewestSteps(c.bad); length < fewest || exact && length > fewest {
		t.Fatalf("%s: the counterexample has %d steps, and the shortest %d", c.text, length, fewest)
	}
	met["shortest"] += truth(exact && length > 2)
}

func (g *space) checkMain(t *testing.T, model *ccs.Model) {
	t.Helper()
	agent, err := model.Agent(t.Context(), "Main")
	if err != nil {
		t.Fatal(err)
	}
	got, err := agent.Explore(t.Context(), ccs.ExploreOptions{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	result, err := bisim.Compare(t.Context(), got, g.lts(), bisim.Options{By: bisim.DivBranching, Explain: true})
	if err != nil || result.Verdict != lts.True {
		t.Errorf("Main differs from the interpreter: %+v, %v", result.Evidence, err)
	}
}

func TestProgramsAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	met := forSeeds(t, 150, func(t *testing.T, seed int, met map[string]int) {
		g := newProgram(seed)
		s := explore(g.program, *mostStates, met, nil)
		if s == nil {
			return
		}
		claims, caveats := g.claims(s), s.caveats()
		for _, c := range claims {
			g.print("check %s;", c.text)
		}
		model := load(t, g.program)
		s.checkMain(t, model)
		printed, err := ccs.Parse(t.Context(), "printed.ccs", model.Translation(), ccs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		direct := outcomes(t, model, verify.Options{ExplainFailed: true})
		compressed, plain := outcomes(t, model, verify.Options{Method: verify.Compositional}), outcomes(t, printed, verify.Options{})
		for i, c := range claims {
			wantVerdict(t, c.text, direct[i], c.holds)
			wantVerdict(t, c.text+", compressed", compressed[i], c.holds)
			wantVerdict(t, c.text+", as printed", plain[i], c.holds)
			minimised := strings.HasPrefix(compressed[i].Method, "minimised")
			if c.holds && c.bad != nil && !slices.Equal(direct[i].Caveats, caveats) || minimised && !slices.Equal(compressed[i].Caveats, caveats) ||
				slices.ContainsFunc(direct[i].Caveats, func(caveat string) bool { return !slices.Contains(caveats, caveat) }) {
				t.Fatalf("%s: got the caveats %q, and compressed %q; want %q", c.text, direct[i].Caveats, compressed[i].Caveats, caveats)
			}
			if !c.holds {
				s.checkEvidence(t, c, direct[i].Evidence, met)
			}
			met[fmt.Sprint(c.kind, " ", c.holds)]++
			met["claims"]++
			met["minimised"] += truth(minimised)
			met["fairness matters"] += truth(strings.HasSuffix(c.kind, "fairly") && c.holds && !claims[i-1].holds)
		}
		met["programs"]++
	})
	for _, kind := range []string{"assertions", "never overflow", "never", "exclusive", "terminates", "leads to", "leads to any", "leads to fairly", "leads to any fairly"} {
		wantEach(t, met, kind+" true", kind+" false")
	}
	wantEach(t, met, "one element twice", "short cut", "local array", "wrap", "two writers", "atomic", "overseer", "use", "parameter", "spin",
		"overflow", "index", "division", "failed", "stop while excluding", "lasso", "shortest", "fairness matters")
	if met["minimised"] < met["claims"]/2 {
		t.Errorf("only %d of %d claims were decided part by part", met["minimised"], met["claims"])
	}
}

func TestSignalsBesideSections(t *testing.T) {
	for name, text := range map[string]string{
		"a writer is still critical after its overseer": `var x: bool; overseer O watches x { sig(cs) }
			thread P(i in 1..2) { x := 1 } refute exclusive cs;`,
		"but not after a later step of it": `var x, y: bool; overseer O watches x { sig(cs); y := 1 }
			thread P(i in 1..2) { x := 1 } check exclusive cs;`,
		"a thread that stops in a section holds up signals": `thread P { sig(want); sig(cs) } thread Q { atomic assert false }
			refute assertions; refute want leads to cs;`,
		"coming to a signal rules out no other": `thread P { sig(a) } thread Q { sig(b); atomic sig(c) } check |= [[]]<<a>>tt;`,
		"the branches of a program":             `program par(sig(a), atomic { sig(b); sig(c) }) check |= [[b]][[a]]ff and <<a>><<b>>tt and <<b>><<c>><<a>>tt;`,
	} {
		model, err := ccs.Parse(t.Context(), "case.svl", text, ccs.Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		for c, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
			if !o.Passed(c) || o.Warnings != nil {
				t.Errorf("%s: %s is %v (fault %v, warnings %v)", name, c.Title, o.Verdict, o.Fault, o.Warnings)
			}
		}
	}
}
