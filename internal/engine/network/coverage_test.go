package network

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// firingsByTerms is the slow twin: it adds the transitions of a whole term to the counts of their prefixes, by offset.
func firingsByTerms(t *testing.T, store *term.Store, state term.Term, firings map[int]int) {
	t.Helper()
	type transition struct {
		label    string
		target   term.Term
		prefixes [2]int
	}
	takings, err := store.Takings(state)
	if err != nil {
		t.Fatal(err)
	}
	transitions := map[transition]bool{}
	for _, taking := range takings {
		target, targetErr := store.Target(taking.Move, taking.Message)
		parties, _, partiesErr := store.Parties(state, taking.Move, taking.Message)
		if err := errors.Join(targetErr, partiesErr); err != nil {
			t.Fatal(err)
		}
		prefixes := [2]int{parties[0].Pos.Offset, parties[len(parties)-1].Pos.Offset}
		transitions[transition{store.Label(taking.Action()), store.Canonical(target), prefixes}] = true
	}
	for each := range transitions {
		firings[each.prefixes[0]]++
		if each.prefixes[1] != each.prefixes[0] {
			firings[each.prefixes[1]]++
		}
	}
}

func checkFirings(t *testing.T, text string, budgets Budgets, opts explore.Options) map[int]int {
	t.Helper()
	var p *program.Program
	n := compileWith(t, text, budgets, func(store *term.Store, loaded *program.Program) {
		store.Cover()
		p = loaded
	})
	var tally Tally
	opts.Visit = func(v explore.Visited) { tally.Add(v.Labels) }
	search := explore.New(n, opts)
	if err := search.Run(t.Context()); err != nil && !errors.Is(err, lts.ErrMaxStates) {
		t.Fatal(err)
	}
	got, want := map[int]int{}, map[int]int{}
	for point, count := range n.Firings(tally) {
		got[p.Points()[point].Proc.(*program.Prefix).Pos.Offset] = count
	}
	for s := range lts.State(search.Explored()) {
		firingsByTerms(t, n.store, n.Term(search.Key(s)), want)
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%+v: got the firings %v, want %v\n%s", budgets, got, want, text)
	}
	return got
}

func TestEveryBudgetGivesTheFiringsOfTheTerms(t *testing.T) {
	for seed := range 300 {
		r := random.New(seed)
		text := random.NewModel(r, seed%2 == 0).String()
		budgets := Budgets{
			Slots: random.Pick(r, 0, 10, 1000, 1000), PlanSlots: random.Pick(r, 0, 20, 1000),
			CacheBytes: random.Pick(r, 0, 2000, 1<<20), WordBits: random.Pick(r, 3, 14, 64, 64),
		}
		checkFirings(t, text, budgets, explore.Options{MaxStates: 100, Workers: 3})
	}
}

func TestFiringsDoNotDependOnWorkers(t *testing.T) {
	for _, text := range []string{
		// Several prefixes of one slot listen on one channel, and some come late.
		`P(i) = 'c(i).(c(x).P(i) + c(x: {1}).c(y).P(i)); Q = c(x).'c(x).Q; Main = (Q | par i in 1..7 . P(i)) \ {c}`,
		fmt.Sprintf(soup, 9),
	} {
		alone := checkFirings(t, text, eagerMemo(), explore.Options{MaxStates: 4000, Workers: 1})
		if several := checkFirings(t, text, eagerMemo(), explore.Options{MaxStates: 4000, Workers: 4}); !maps.Equal(alone, several) {
			t.Errorf("one worker gives %v, and four %v\n%s", alone, several, text)
		}
	}
}
