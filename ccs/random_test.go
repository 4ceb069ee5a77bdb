package ccs_test

// Every way of deciding a claim must agree with exploring the whole agent.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/evidence"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// eachFiniteModel visits the random networks that have at most the given states.
func eachFiniteModel(t *testing.T, seeds, most int, visit func(seed int, text string, agent *ccs.Agent, whole *lts.LTS)) {
	t.Helper()
	for seed := range seeds {
		text := random.NewModel(random.New(seed), false).String()
		agent := agentOf(t, text, "Main")
		whole, err := agent.Explore(t.Context(), ccs.ExploreOptions{MaxStates: most})
		if err == nil {
			visit(seed, text, agent, whole)
		} else if !errors.Is(err, lts.ErrMaxStates) {
			t.Fatal(err)
		}
	}
}

func related(t *testing.T, left, right *lts.LTS, by bisim.Relation) bool {
	t.Helper()
	result, err := bisim.Compare(t.Context(), left, right, bisim.Options{By: by})
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdict == lts.True
}

func TestMinimisingPartsGivesTheQuotientOfTheWhole(t *testing.T) {
	byPairs := 0
	eachFiniteModel(t, 200, 600, func(seed int, text string, agent *ccs.Agent, whole *lts.LTS) {
		for _, by := range []bisim.Relation{bisim.Strong, bisim.Branching, bisim.DivBranching} {
			// A bound just under the size of the whole makes pairs be composed first.
			for _, most := range []int{0, whole.States() * 3 / 4} {
				got, err := agent.Minimise(t.Context(), ccs.MinimiseOptions{By: by, ExploreOptions: ccs.ExploreOptions{MaxStates: most}})
				if _, unfit := errors.AsType[*ccs.UnfitError](err); unfit || most > 0 && errors.Is(err, lts.ErrMaxStates) {
					continue
				}
				want, reduceErr := bisim.Reduce(t.Context(), whole, bisim.Options{By: by})
				if err != nil || reduceErr != nil || got.Size() != want.Size() || !related(t, got, whole, by) {
					t.Fatalf("seed %d, %s, bound %d: a wrong quotient (%v)\n%s", seed, by, most, err, text)
				}
				byPairs += min(most, 1)
			}
		}
	})
	if byPairs < 100 {
		t.Errorf("only %d cases were minimised under a bound", byPairs)
	}
}

func TestLargeNetworksAreMinimisedPartByPart(t *testing.T) {
	for _, c := range []struct {
		model, agent, n string
		states          int
	}{{"bench/scheduler", "Hidden", "100", 100}, {"bench/buffers", "Sys", "13", 1<<14 - 1}, {"bench/philosophers", "Sys / {eat}", "40", 1}} {
		opts := ccs.MinimiseOptions{By: bisim.Branching, ExploreOptions: ccs.ExploreOptions{MaxStates: 100_000}}
		l, err := exampleAgent(t, c.model, c.agent, map[string]string{"N": c.n}).Minimise(t.Context(), opts)
		if err != nil || l.States() != c.states {
			t.Errorf("%s: got %v, want %d states", c.model, err, c.states)
		}
	}
}

var propertyForms = []string{
	"DeadlockFree", "DivergenceFree", "Never({a})", "Never({tau, b})", "Fairly({'a, b})", "Possibly(<<'b>><<a>>tt)", "Always([[a]]<<b>>tt)",
	"Always(<a>tt)", "Inevitably({a})", "[-*.a.(-b)*.a]ff", "Always(Possibly([[-tau]]ff))", "<-*.b.b.b.'a>tt",
}

func TestNoOptionChangesAVerdict(t *testing.T) {
	large := 0
	eachFiniteModel(t, 150, 12_000, func(seed int, text string, _ *ccs.Agent, whole *lts.LTS) {
		r := random.New(seed)
		formulas := []string{random.Pick(r, propertyForms...), random.Pick(r, propertyForms...)}
		if seed%3 == 0 {
			formulas = append(formulas, random.NewFormula(r, 3).String())
		}
		for _, f := range formulas {
			text += fmt.Sprintf("check Main |= %s;\n", f)
		}
		by := random.Pick(r, bisim.Relations()[:8]...)
		if whole.States() < 300 {
			text += fmt.Sprintf("check Main / {c} ~ %s by %s;\n", random.Pick(r, "tau.Main / {c}", "Main / {c, a}", "(Main | tau.0) / {c}"), by)
		}
		model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var want []lts.Verdict
		for _, c := range model.Claims() {
			want = append(want, directVerdict(t, c, whole))
		}
		for _, opts := range []verify.Options{
			{}, {ExplainFailed: true}, {ExplainFailed: true, ExplainPassed: true, Certify: true}, {Method: verify.Compositional, ExplainFailed: true},
			{Explore: ccs.ExploreOptions{MaxStates: 1 + whole.States()/2}, ExplainFailed: true},
		} {
			i := 0
			for c, o := range verify.Run(t.Context(), verify.Claims(model), opts) {
				if undecided := opts.Explore.MaxStates > 0 && o.Verdict == lts.Undecided && o.Stop != nil; o.Verdict != want[i] && !undecided || opts.Certify && !o.Certified {
					t.Fatalf("seed %d, %+v: %s gave %+v, want %v\n%s", seed, opts, c.Title, o, want[i], text)
				}
				if opts.ExplainFailed && o.Verdict == lts.False && o.Evidence == nil {
					t.Fatalf("seed %d, %+v: %s has no evidence\n%s", seed, opts, c.Title, text)
				}
				if o.Evidence != nil && o.Evidence.Difference == nil {
					checkReplays(t, whole, o.Evidence.Run)
				}
				i++
			}
		}
		large += min(1, whole.States()/2500)
	})
	if large < 3 {
		t.Errorf("only %d models were large enough to be tried in stages", large)
	}
}

func directVerdict(t *testing.T, c ccs.Claim, whole *lts.LTS) lts.Verdict {
	t.Helper()
	if c.Right == nil {
		f, err := c.Formula(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		result, err := mucalc.Check(t.Context(), whole, f, mucalc.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return result.Verdict
	}
	left, leftErr := c.Left.Explore(t.Context(), ccs.ExploreOptions{})
	right, rightErr := c.Right.Explore(t.Context(), ccs.ExploreOptions{})
	if err := errors.Join(leftErr, rightErr); err != nil {
		t.Fatal(err)
	}
	return map[bool]lts.Verdict{true: lts.True, false: lts.False}[related(t, left, right, c.Comparison.By)]
}

// checkReplays follows the labels of a path, with its loop twice, on the whole LTS.
func checkReplays(t *testing.T, whole *lts.LTS, p *evidence.Run) {
	t.Helper()
	current := []lts.State{whole.Initial()}
	for _, step := range slices.Concat(p.Steps, p.Round()) {
		var next []lts.State
		for _, s := range current {
			for _, e := range whole.Out(s) {
				if whole.Labels()[e.Label] == step.Label {
					next = append(next, e.To)
				}
			}
		}
		current = slices.Compact(slices.Sorted(slices.Values(next)))
	}
	if len(current) == 0 || p.End == nil {
		t.Fatalf("the path %+v does not replay, or has no story", p)
	}
}

func TestAStoryEndsInAnExpressionForItsState(t *testing.T) {
	eachFiniteModel(t, 200, 1000, func(seed int, text string, agent *ccs.Agent, whole *lts.LTS) {
		space, r := agent.Space(ccs.ExploreOptions{}), random.New(seed)
		defer space.Close()
		if _, err := space.Explore(t.Context(), whole.States()); err != nil {
			t.Fatal(err)
		}
		rows := whole.Rows()
		var path []lts.Edge
		for ; len(path) < 6 && len(whole.Out(rows.Initial)) > 0; rows.Initial = path[len(path)-1].To {
			path = append(path, random.Pick(r, whole.Out(rows.Initial)...))
		}
		story, err := space.Tell(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		end, endErr := lts.FromRows(rows)
		again, err := agentOf(t, text, story.End).Explore(t.Context(), ccs.ExploreOptions{})
		if err != nil || endErr != nil || !related(t, end, again, bisim.Strong) {
			t.Fatalf("seed %d: %s is not the state reached (%v)\n%s", seed, story.End, err, text)
		}
		for _, step := range story.Steps {
			if handshake := step.Sender != nil && step.Receiver != nil; handshake && (step.Hidden == "" || !strings.HasPrefix(step.Sender.Action, "'")) {
				t.Fatalf("seed %d: a bad handshake %+v\n%s", seed, step, text)
			}
		}
	})
}

func TestAPrintedStateDoesNotCaptureSymbols(t *testing.T) {
	const text = "enum C = {red}; W(x) = go.a(red: 0..1).sum red in {red} . 'b(x, red).0;"
	space := agentOf(t, text, "W(red)").Space(ccs.ExploreOptions{})
	defer space.Close()
	l, err := space.Explore(t.Context(), 100)
	if err != nil {
		t.Fatal(err)
	}
	story, err := space.Tell(t.Context(), l.Out(0))
	if want := "a(red_: 0..1).sum red_ in {red_} . 'b(red, red_).0"; err != nil || story.End != want {
		t.Errorf("got %+v (%v), want %s", story, err, want)
	}
}
