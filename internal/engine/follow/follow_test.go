package follow

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type unfolded struct {
	program *program.Program
	store   *term.Store
	start   term.Term
}

func unfold(t *testing.T, text, process string) unfolded {
	t.Helper()
	p, err := program.Load(t.Context(), program.File{Source: &diag.Source{Name: "model", Text: text}}, program.Options{})
	check(t, err)
	body, err := p.Process(t.Context(), &diag.Source{Name: "agent", Text: process})
	check(t, err)
	store := term.NewStore(t.Context(), p)
	start, err := store.Unfold(body)
	check(t, err)
	return unfolded{p, store, store.Canonical(start)}
}

func (u unfolded) system() *agent {
	return Agent(u.program, u.store, u.start, func(lts.Action) string { return "" }).(*agent)
}

// explored gives the LTS by the plain rules, or nil if that is large.
func (u unfolded) explored(t *testing.T) *lts.LTS {
	t.Helper()
	b := lts.NewBuilder(t.Context())
	numbers, terms := map[term.Term]lts.State{u.start: 0}, []term.Term{u.start}
	for from := 0; from < len(terms); from++ {
		if len(terms) > 300 || u.store.Count(terms[from]) > 12 {
			return nil
		}
		takings, err := u.store.Takings(terms[from])
		check(t, err)
		for _, taking := range takings {
			to, err := u.store.Target(taking.Move, taking.Message)
			check(t, err)
			to = u.store.Canonical(to)
			if _, isOld := numbers[to]; !isOld {
				numbers[to], terms = lts.State(len(terms)), append(terms, to)
			}
			b.Add(lts.State(from), b.Label(u.store.Label(taking.Action())), numbers[to])
		}
	}
	l, err := b.Build(0)
	check(t, err)
	return l
}

// weakSteps gives the targets of each visible label, after any silent steps from some states.
func weakSteps(l *lts.LTS, from []lts.State) map[string][]lts.State {
	steps := map[string][]lts.State{}
	closure := slices.Clone(from)
	for i := 0; i < len(closure); i++ {
		for _, e := range l.Out(closure[i]) {
			switch label := l.Labels()[e.Label]; {
			case e.Label == lts.Tau && !slices.Contains(closure, e.To):
				closure = append(closure, e.To)
			case e.Label != lts.Tau && !slices.Contains(steps[label], e.To):
				steps[label] = append(steps[label], e.To)
			}
		}
	}
	return steps
}

type outcomes struct{ accepted, refused, open int }

// compare follows a random log that departs now and then. Before is called before each event.
func (o *outcomes) compare(t *testing.T, r *rand.Rand, l *lts.LTS, system System, budgets Budgets, before func()) {
	t.Helper()
	f, states := New(system, budgets), []lts.State{l.Initial()}
	var log []string
	for range 25 {
		steps := weakSteps(l, states)
		offered := slices.Sorted(maps.Keys(steps))
		label := random.Pick(r, append([]string{"a", "v(2)", "'w(0)"}, l.Labels()[1:]...)...)
		if len(offered) > 0 && r.IntN(6) > 0 {
			label = random.Pick(r, offered...)
		}
		states, log = steps[label], append(log, label)
		before()
		refusal, err := f.Follow(t.Context(), Event{label, lts.ParseAction(label)})
		switch {
		case errors.Is(err, ErrOpen) && budgets.States <= 20:
			o.open++
			return
		case err != nil || (refusal == nil) != (states != nil) || refusal != nil && !slices.Equal(refusal.Offered, offered):
			t.Fatalf("%q with %+v: got %v and %v, but these are offered: %q\n%s", log, budgets, refusal, err, offered, random.Text(l))
		case refusal != nil:
			o.refused++
			return
		case len(f.levels)-1 > budgets.Levels:
			t.Fatalf("%d levels are held", len(f.levels))
		}
		o.accepted++
	}
}

// someBudgets are eager, lazy, lazy with few levels, and so tight that levels are abandoned.
func someBudgets(r *rand.Rand) []Budgets {
	lazy := Budgets{States: math.MaxInt32, Levels: 100, Patience: -1, Effort: math.MaxInt}
	short, tight := lazy, lazy
	short.Levels, short.Patience = r.IntN(4), r.IntN(100)
	tight.States, tight.Levels = 1+r.IntN(20), r.IntN(8)
	return []Budgets{DefaultBudgets(math.MaxInt32), lazy, short, tight}
}

// Each level is within the budgets, though all of them together are not.
func TestProvesADepartureAfterManyOpenLevels(t *testing.T) {
	const text = "P(n) = a.P(0) + if n < 100 then tau.P(n + 1);"
	for _, budgets := range []Budgets{{States: 300, Levels: 256, Effort: math.MaxInt}, {States: 1 << 20, Levels: 256, Effort: 1 << 16}} {
		f := New(unfold(t, text, "P(0)").system(), budgets)
		for i, label := range append(slices.Repeat([]string{"a"}, 200), "b") {
			if refusal, err := f.Follow(t.Context(), Event{label, lts.ParseAction(label)}); err != nil || (refusal != nil) != (label == "b") {
				t.Fatalf("%+v, event %d: got %v and %v", budgets, i+1, refusal, err)
			}
		}
	}
}

func TestAgreesWithWeakTraces(t *testing.T) {
	var o outcomes
	for seed := range 200 {
		r := random.New(seed)
		text := random.NewModel(r, seed%2 == 0).String()
		switch seed % 5 { // these have more kinds of data
		case 0:
			text = random.SymmetricModel(r, false)
		case 1:
			text = random.NewTraffic(r, false)
		}
		l := unfold(t, text, "Main").explored(t)
		if l == nil {
			continue
		}
		for _, budgets := range someBudgets(r) {
			a := unfold(t, text, "Main").system()
			o.compare(t, r, l, a, budgets, func() {
				if r.IntN(4) == 0 {
					a.tidyAt = 0
				}
			})
			o.compare(t, r, l, Stored(l), budgets, func() {})
		}
	}
	if o.accepted < 2000 || o.refused < 200 || o.open < 10 {
		t.Errorf("too few cases: %+v", o)
	}
}

func TestFindsRunsAmongEndlessSilentSteps(t *testing.T) {
	const text = `Up(n) = tau.Up(n + 1) + keep.Kept(n) + b.Up(n); Kept(n) = b.Kept(n) + 'say(n).Up(0);
		Spawn = tau.(Spawn | job.0);
		Wide = (Count(0) | par i in 1..40 . tau.'done.0) \ {done}; Count(n) = done.Count(n + 1) + if n == 40 then 'all.Up(0);`
	budgets := Budgets{States: 1 << 20, Levels: 16, Patience: 100, Effort: 1 << 20}
	for process, log := range map[string][]string{
		"Up(0)": {"b", "b", "keep", "b", "b", "b", "'say(300)", "keep", "'say(7)"},
		"Wide":  {"'all"},
		"Spawn": slices.Repeat([]string{"job"}, 40),
	} {
		f := New(unfold(t, text, process).system(), budgets)
		for i, label := range log {
			if refusal, err := f.Follow(t.Context(), Event{label, lts.ParseAction(label)}); refusal != nil || err != nil {
				t.Fatalf("%s, event %d: got %v and %v", process, i+1, refusal, err)
			}
		}
		if refusal, err := f.Follow(t.Context(), Event{"never", lts.ParseAction("never")}); !errors.Is(err, ErrOpen) {
			t.Errorf("%s: got %v and %v", process, refusal, err)
		}
	}
}
