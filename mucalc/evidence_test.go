package mucalc_test

import (
	"slices"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

var everything = mucalc.Options{Explain: []lts.Verdict{lts.True, lts.False}, Certify: true}

func replay(t *testing.T, l *lts.LTS, from lts.State, path []lts.Edge) lts.State {
	t.Helper()
	for _, e := range path {
		if !slices.Contains(l.Out(from), e) {
			t.Fatalf("%v does not replay on %s", path, random.Text(l))
		}
		from = e.To
	}
	return from
}

func TestEvidenceReplaysAndCertificatesHold(t *testing.T) {
	lassos, strategies := 0, 0
	eachCase(t, 1200, func(whole *lts.LTS, tree *random.Formula, f *mucalc.Formula) {
		for _, l := range []*lts.LTS{whole, random.CutOff(whole, whole.States()/2)} {
			result := check(t, l, f, everything)
			if plain := check(t, l, f, mucalc.Options{}); plain.Verdict != result.Verdict || plain.Evidence != nil {
				t.Fatalf("options changed the verdict of %s on %s", tree, random.Text(l))
			}
			if result.Verdict == lts.Undecided {
				continue
			}
			e := result.Evidence
			if end := replay(t, l, l.Initial(), e.Trace); !result.Certified || replay(t, l, end, e.Loop) != end {
				t.Fatalf("bad evidence %+v for %s on %s", result, tree, random.Text(l))
			}
			for _, step := range e.Strategy {
				replay(t, l, step.From, []lts.Edge{step.Edge})
			}
			lassos, strategies = lassos+min(1, len(e.Loop)), strategies+min(1, len(e.Strategy))
		}
	})
	if min(lassos, strategies) < 100 {
		t.Errorf("only %d lassos and %d strategies", lassos, strategies)
	}
}

// distance is the length of a shortest path to a set of states.
func distance(l *lts.LTS, goal set) (steps int) {
	for ; goal>>l.Initial()&1 == 0; steps++ {
		goal |= before(l, &random.Path{Op: "step", Except: true}, false, goal)
	}
	return steps
}

func TestSafetyTracesAreShortestAndLivenessFailuresAreLassos(t *testing.T) {
	anything, a, b := &random.Path{Op: "step", Except: true}, &random.Path{Op: "step", Label: "a"}, &random.Path{Op: "step", Label: "b"}
	star := &random.Path{Op: "*", Parts: []*random.Path{anything}}
	deadlockFree, never, home, live := parse(t, "DeadlockFree"), parse(t, "Never({b})"), parse(t, "Always(Possibly(<a>tt))"), parse(t, "[-*.a]mu X . [-b]X")
	for seed := range 1000 {
		l := random.LTS(random.New(seed), 30)
		for f, want := range map[*mucalc.Formula]struct {
			bad   set
			extra int
		}{
			deadlockFree: {all(l) &^ before(l, anything, false, all(l)), 0},
			never:        {before(l, b, false, all(l)), 1},
			home:         {all(l) &^ before(l, star, false, before(l, a, false, all(l))), 0},
		} {
			if result := check(t, l, f, everything); result.Verdict == lts.False {
				if e := result.Evidence; len(e.Trace) != distance(l, want.bad)+want.extra || len(e.Loop) > 0 {
					t.Fatalf("seed %d: %+v is not a shortest trace on %s", seed, e, random.Text(l))
				}
			}
		}
		if result := check(t, l, live, everything); result.Verdict == lts.False {
			if loop := result.Evidence.Loop; len(loop) == 0 || slices.ContainsFunc(loop, func(e lts.Edge) bool { return l.Labels()[e.Label] == "b" }) {
				t.Fatalf("seed %d: %v is not a loop without b on %s", seed, loop, random.Text(l))
			}
		}
	}
}

func TestEvidenceNamesTheConjunctAndItsValues(t *testing.T) {
	l := random.Build([]random.Step{{From: 0, Label: "c[1]", To: 0}, {From: 0, Label: "go", To: 1}, {From: 0, Label: "c[2]", To: 0}, {From: 1, Label: "c[1]", To: 1}})
	notes := check(t, l, parse(t, "<go>tt and nu X . [-]X and forall i in 1..2 . val(i > 0) and <c[i]>tt"), everything).Evidence.Notes
	last := notes[len(notes)-1]
	if last.Text != "<c[i]>tt" || last.Position != "(formula):1:62" || !slices.Equal(last.Values, []mucalc.Binding{{Name: "i", Value: "2"}}) {
		t.Errorf("got %+v", notes)
	}
	if slices.ContainsFunc(notes, func(n mucalc.Note) bool { return n.Text == "[-]X" }) {
		t.Errorf("a round through the fixpoint is listed: %+v", notes)
	}
}

func TestMonitorAgreesWithTheSolver(t *testing.T) {
	cases := 0
	eachCase(t, 3000, func(l *lts.LTS, tree *random.Formula, f *mucalc.Formula) {
		m := mucalc.NewMonitor(f)
		if m == nil {
			return
		}
		cases++
		want := twinVerdict(l, tree)
		for s := range lts.State(l.States()) {
			for next, more := s, true; more; next, more = m.Again() {
				m.Visit(l.Labels(), next, l.Out(next))
			}
			if got, _, _ := m.Verdict(); got != want && (got != lts.Undecided || int(s) == l.States()-1) {
				t.Fatalf("%s is %v after state %d, want %v, on %s", tree, got, s, want, random.Text(l))
			}
		}
	})
	for _, text := range []string{"DeadlockFree", "Never({a})", "Possibly(<a>tt and [b]ff)", "[-*.a.(-b)*.a]ff", "Always(<a>tt => [b][a]ff)"} {
		if mucalc.NewMonitor(parse(t, text)) == nil || cases < 2000 {
			t.Errorf("%s has no monitor, or %d random cases are too few", text, cases)
		}
	}
}
