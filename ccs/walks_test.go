package ccs_test

// Whatever a random search finds must agree with exploring the whole agent, and in a small model it must find what there is.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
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

var oneRunForms = []string{
	"DeadlockFree", "Never({a})", "Never({tau})", "Always(<tau>tt)", "Always(<a>tt or <'b>tt)", "[-*.a.(-b)*.a]ff", "<-*.b.b.'a>tt",
	"[-*.tau.tau.'v(1)]ff", "<-*.v(0).-*.'w(1)>[tau]ff", "[(-tau)*.tau.(-tau)*]<->tt", "<tau*.c.tau*>(<a>tt and [b]ff)", "[-.-.-.-]<tau>tt",
	"Always(not @A0(1))", "Possibly(@A0(0) and <tau>tt and not @A0(1))", "[-*.a]Always(val(size(@A0) < 2))", "Always(@A0(0) => <a>tt)",
}

func agentAndFormula(t *testing.T, text, formula string) (*ccs.Agent, *mucalc.Formula) {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	agent, agentErr := model.Agent(t.Context(), "Main")
	f, formulaErr := model.Formula(t.Context(), formula)
	if err := errors.Join(agentErr, formulaErr); err != nil {
		t.Fatal(err)
	}
	return agent, f
}

func walksOf(t *testing.T, agent *ccs.Agent, f *mucalc.Formula, opts ccs.WalkOptions) *ccs.Walks {
	t.Helper()
	walks, err := agent.Walks(t.Context(), f, opts)
	if err != nil {
		t.Fatal(err)
	}
	return walks
}

// runOf gives the run in the evidence of what was found, told by the plain rules.
func runOf(t *testing.T, f *mucalc.Formula, found *ccs.Found) *ccs.Story {
	t.Helper()
	l, _ := found.Witness.Explore(t.Context(), 0)
	result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{Explain: []lts.Verdict{found.Verdict}, Certify: true})
	if err != nil || result.Verdict != found.Verdict || !result.Certified || result.Evidence == nil {
		t.Fatalf("the witness gives %+v (%v), want %v with evidence", result, err, found.Verdict)
	}
	steps := slices.DeleteFunc(result.Evidence.Trace, func(e lts.Edge) bool { return l.Action(e.Label).Channel == mucalc.ProbeChannel })
	story, err := found.Witness.Tell(t.Context(), steps)
	if err != nil {
		t.Fatal(err)
	}
	return story
}

// settlingDepth gives how many states a breadth-first search explores until one run settles f, or -1.
func settlingDepth(l *lts.LTS, f *mucalc.Formula) int {
	m := mucalc.NewMonitor(f)
	m.Learn(l.Alphabet())
	for s := range lts.State(l.Explored()) {
		for at, more := s, true; more; at, more = m.Again() {
			m.Visit(l.Labels(), at, l.Out(at))
		}
		if _, _, settled := m.Verdict(); settled {
			return int(s)
		}
	}
	return -1
}

func randomOneRunFormula(r *rand.Rand) string {
	if r.IntN(4) == 0 {
		return random.NewFormula(r, 3).String()
	}
	return random.Pick(r, oneRunForms...)
}

func TestWalksAgreeWithExploring(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	for seed := range 3000 {
		r := random.New(seed)
		text, formula := random.NewModel(r, seed%3 == 0).String(), randomOneRunFormula(r)
		agent, f := agentAndFormula(t, text, formula)
		walks, err := agent.Walks(t.Context(), f, ccs.WalkOptions{Seed: uint64(seed), Workers: 1})
		if _, isUnfit := errors.AsType[*ccs.UnfitError](err); isUnfit != (mucalc.NewMonitor(f) == nil) {
			t.Fatalf("seed %d: %s gave %v", seed, formula, err)
		} else if isUnfit {
			continue
		}
		l, err := agent.For(f).Explore(t.Context(), ccs.ExploreOptions{MaxStates: 300})
		if err != nil && !errors.Is(err, lts.ErrMaxStates) {
			t.Fatal(err)
		}
		want, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
		if err != nil {
			t.Fatal(err)
		}
		depth, work := settlingDepth(l, f), 1
		if depth >= 0 {
			work = 1 << 23
		}
		found, err := walks.Run(t.Context(), work)
		switch {
		case err != nil:
			t.Fatalf("seed %d, %s: %v\n%s", seed, formula, err, text)
		case found == nil && depth >= 0:
			t.Fatalf("seed %d, %s: nothing was found, though state %d settles it\n%s", seed, formula, depth, text)
		case found == nil:
			verdicts[lts.Undecided]++
			continue
		case want.Verdict != lts.Undecided && found.Verdict != want.Verdict:
			t.Fatalf("seed %d, %s: got %v, want %v\n%s", seed, formula, found.Verdict, want.Verdict, text)
		}
		if _, err := walkerOf(t, agent).Follow(t.Context(), runOf(t, f, found).Steps); err != nil {
			t.Fatalf("seed %d, %s: %v\n%s", seed, formula, err, text)
		}
		verdicts[found.Verdict]++
	}
	if min(verdicts[lts.True], verdicts[lts.False], verdicts[lts.Undecided]) < 100 {
		t.Errorf("the cases are too one-sided: %v", verdicts)
	}
}

// Some calls, outputs and domains of a random model are made to divide by x.
var dataWithX = regexp.MustCompile(`\(1-x\)|: \{x\}`)

func TestWalksMeetTheFaultsThatExploringMeets(t *testing.T) {
	faults := 0
	for seed := range 1000 {
		r := random.New(seed)
		text := dataWithX.ReplaceAllStringFunc(random.NewModel(r, false).String(), func(data string) string {
			return strings.Replace(data, "x", random.Pick(r, "x", "x/x"), 1)
		})
		agent, f := agentAndFormula(t, text, "Never({unused})")
		_, want := agent.Count(t.Context(), ccs.ExploreOptions{MaxStates: 300})
		if errors.Is(want, lts.ErrMaxStates) {
			continue
		}
		work := 1
		if want != nil {
			work = 1 << 23
		}
		found, err := walksOf(t, agent, f, ccs.WalkOptions{Seed: uint64(seed), Workers: 1}).Run(t.Context(), work)
		fault, isFault := errors.AsType[*ccs.Error](err)
		if found != nil || isFault != (want != nil) || !isFault && err != nil {
			t.Fatalf("seed %d: got %v, want %v\n%s", seed, err, want, text)
		}
		if isFault {
			if faults++; !leadsToFault(t, agent, fault.Trace) {
				t.Fatalf("seed %d: %q leads to no fault\n%s", seed, fault.Trace, text)
			}
		}
	}
	if faults < 50 {
		t.Errorf("only %d models had a fault", faults)
	}
}

// leadsToFault reports whether some path with these labels meets a fault in its last step, or just after it.
func leadsToFault(t *testing.T, agent *ccs.Agent, trace []string) bool {
	t.Helper()
	w, err := agent.Walker(t.Context())
	if err != nil {
		return trace != nil && len(trace) == 0
	}
	states := map[lts.State]bool{0: true}
	for i := 0; i <= len(trace); i++ {
		next := map[lts.State]bool{}
		for s := range states {
			moves, err := w.Moves(t.Context(), s)
			// A fault in the domain of an input is that of the handshake that tries it.
			if err != nil && (i == len(trace) || slices.Equal(trace[i:], []string{"tau"})) {
				return true
			}
			for _, m := range moves {
				switch {
				case i == len(trace) || m.Label != trace[i]:
				case m.Fault == nil:
					next[m.To] = true
				case i == len(trace)-1:
					return true
				}
			}
		}
		states = next
	}
	return false
}

const lock = `Lock(n) = sum d in 0..3 . key(k: {d}).Lock(if d == n % 4 then n + 1 else 0) + if n == 7 then open.0;
	Thief = sum d in 0..3 . 'key(d).Thief;
	Noise(n) = tau.Noise((n + 1) % 1000);
	Main = (Lock(0) | Thief | Noise(0)) \ {key};`

func TestWalksDependOnlyOnTheSeedAndTheWork(t *testing.T) {
	agent, f := agentAndFormula(t, lock, "Never({open})")
	works := map[int]bool{}
	for seed := range uint64(6) {
		want, err := walksOf(t, agent, f, ccs.WalkOptions{Seed: seed, Workers: 1}).Run(t.Context(), math.MaxInt)
		if err != nil {
			t.Fatal(err)
		}
		works[want.Work] = true
		for _, c := range []struct{ workers, turn int }{{1, 1}, {3, 1}, {8, 100_000}, {4, 1 << 40}} {
			walks := walksOf(t, agent, f, ccs.WalkOptions{Seed: seed, Workers: c.workers})
			var got *ccs.Found
			for got == nil && err == nil {
				got, err = walks.Run(t.Context(), walks.Work()+c.turn)
			}
			if err != nil || got.Work != want.Work || got.Steps != want.Steps || !reflect.DeepEqual(runOf(t, f, got).Steps, runOf(t, f, want).Steps) {
				t.Fatalf("seed %d, %+v: got %+v (%v), want %+v", seed, c, got, err, want)
			}
		}
	}
	if len(works) < 6 {
		t.Errorf("six seeds gave only the works %v", works)
	}
}

func TestWalksGoOnAfterABound(t *testing.T) {
	agent, f := agentAndFormula(t, lock, "Never({open})")
	want, _ := walksOf(t, agent, f, ccs.WalkOptions{}).Run(t.Context(), math.MaxInt)
	walks := walksOf(t, agent, f, ccs.WalkOptions{})
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err := walks.Run(stopped, math.MaxInt)
	if _, isStopped := errors.AsType[*lts.StoppedError](err); !isStopped {
		t.Fatalf("got %v, want a stop", err)
	}
	if got, err := walks.Run(t.Context(), math.MaxInt); err != nil || got.Work != want.Work {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestWalksAreShortened(t *testing.T) {
	for _, c := range []struct {
		text, formula string
		steps         int
	}{
		{lock, "Never({open})", 8},
		{"C(n) = up.C(n + 1) + reset.C(0) + if n == 40 then boom.0; Up = 'up.Up; Reset = 'reset.Reset; Main = (C(0) | Up | Reset) \\ {up, reset};", "Never({boom})", 41},
		{"C(n) = tau.C(n + 1) + if n == 3000 then boom.0; Main = C(0);", "Never({boom})", 3001},
		{"C(i, n) = tau.C(i, n + 1) + if i == 4 and n == 20 then boom.0; Main = par i in 1..4 . C(i, 0);", "Never({boom})", 21},
		{"Spawn = tau.(Spawn | job.0); Main = Spawn;", "[-*.job.job.job.job.job]ff", 10},
	} {
		agent, f := agentAndFormula(t, c.text, c.formula)
		found, err := walksOf(t, agent, f, ccs.WalkOptions{}).Run(t.Context(), 1<<27)
		if found == nil {
			t.Fatalf("%s: nothing was found (%v)", c.text, err)
		}
		if got := len(runOf(t, f, found).Steps); got != c.steps {
			t.Errorf("%s: got %d steps, want %d", c.text, got, c.steps)
		}
	}
}

func TestWalksKeepNoMemory(t *testing.T) {
	agent, f := agentAndFormula(t, "C(i, n) = sum d in 1..9 . tau.C(i, (n * 10 + d) % 1000000000); Main = C(1, 0) | C(2, 0);", "DeadlockFree")
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	walks, before := walksOf(t, agent, f, ccs.WalkOptions{}), live()
	if found, err := walks.Run(t.Context(), 1<<24); found != nil || err != nil {
		t.Fatalf("got %+v, %v", found, err)
	}
	if kept := live() - before; kept > 4<<20 || walks.Steps() < 10_000 {
		t.Errorf("%d steps kept %d bytes", walks.Steps(), kept)
	}
}

func TestRandomSearchFindsFaultsInLargeModels(t *testing.T) {
	for _, c := range []struct {
		model     string
		constants map[string]string
	}{
		{"bench/philosophers", map[string]string{"N": "100", "Fixed": "false"}},
		{"protocols/german", map[string]string{"N": "12", "Bug": "true"}},
		{"protocols/paxos", map[string]string{"A": "5", "B": "4", "P": "3", "C": "20", "Bug": "true"}},
		{"protocols/twophase", map[string]string{"N": "16", "Bug": "true"}},
	} {
		model, err := ccs.Load(t.Context(), "example:"+c.model, ccs.Options{Constants: c.constants})
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range verify.Run(t.Context(), verify.Claims(model)[:1], verify.Options{Method: verify.Random, ExplainFailed: true, Certify: true}) {
			if o.Verdict != lts.False || !o.Certified || !isTold(o.Evidence) || !strings.Contains(o.Method, "may not be a shortest") {
				t.Errorf("%s: got %+v", c.model, o)
			}
		}
	}
}

func isTold(e *evidence.Evidence) bool { return e != nil && e.Run != nil && e.Run.End != nil }

func ExampleAgent_Walks() {
	ctx := context.Background()
	model := must(ccs.Parse(ctx, "count.ccs", "Count(n) = up.Count(n + 1) + reset.Count(0) + if n == 40 then boom.0;", ccs.Options{}))
	walks := must(must(model.Agent(ctx, "Count(0)")).Walks(ctx, must(model.Formula(ctx, "Never({boom})")), ccs.WalkOptions{Seed: 1}))
	fmt.Println(must(walks.Run(ctx, 1e8)).Verdict)
	// Output: false
}
