package diagnose

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/testkit/random"
)

// randomAutomaton draws from the actions in a text such as "a b? c.", where ? marks an input and . an internal action.
func randomAutomaton(dice *rand.Rand, name string, states int, actions string) *ioa.Automaton {
	a := &ioa.Automaton{Name: name, States: strings.Split("ABCDEF"[:states], ""), Out: make([][]ioa.Edge, states)}
	density := 0.3 + 0.6*dice.Float64()
	for i, action := range strings.Fields(actions) {
		kind := map[string]ioa.Kind{"?": ioa.Input, ".": ioa.Internal}[action[1:]]
		a.Actions = append(a.Actions, ioa.Action{Name: action[:1], Kind: kind})
		permutation, permutes := dice.Perm(states), dice.IntN(2) == 0
		for s, to := range permutation {
			if !permutes {
				to = dice.IntN(states)
			}
			if kind == ioa.Input || dice.Float64() < density {
				a.Out[s] = append(a.Out[s], ioa.Edge{Action: int32(i), To: int32(to)})
			}
		}
	}
	a.Sort()
	return a
}

func randomPair(dice *rand.Rand, most int) *ioa.System {
	alphabets := [][2]string{{"a b c?", "c d a?"}, {"a b. c? i?", "c d. e i?"}, {"a b", "c d"}, {"a b c? d?", "c d a? b?"}}[dice.IntN(4)]
	return &ioa.System{Name: "S", Components: []*ioa.Automaton{
		randomAutomaton(dice, "P", 2+dice.IntN(most-1), alphabets[0]), randomAutomaton(dice, "Q", 2, alphabets[1]),
	}}
}

// forRandomSystems runs a test, which names the cases that it met, and requires each of some cases to be common.
func forRandomSystems(t *testing.T, seeds int, test func(s *ioa.System, reachable bool) string, cases ...string) {
	met := ""
	for seed := range seeds {
		dice := random.New(seed)
		s := ioa.Alone(randomAutomaton(dice, "P", 1+dice.IntN(4), []string{"a b", "a b c", "a b. c?"}[dice.IntN(3)]))
		if seed%3 == 0 {
			s = randomPair(dice, 2)
		}
		if met += test(s, seed%4 == 0) + ";"; t.Failed() {
			var text strings.Builder
			check(t, s.Write(&text))
			t.Fatalf("seed %d:\n%s", seed, &text)
		}
	}
	for _, c := range cases {
		if n := strings.Count(met, c); n < 10 {
			t.Errorf("the case %q was met only %d times", c, n)
		}
	}
}

func TestProductAgreesWithItsDefinition(t *testing.T) {
	for seed := range 300 {
		s := randomPair(random.New(seed), 3)
		a := product(t, s, false)
		for state, name := range a.States {
			for action := range a.Actions {
				got, want := "", ""
				if to := a.Next(int32(state), int32(action)); to >= 0 {
					got = a.States[to]
				}
				for _, to := range together(s.Components, []int32{int32(name[0] - 'A'), int32(name[1] - 'A')}, a.Actions[action].Name) {
					want += string('A' + to)
				}
				expect(t, want, got)
				expect(t, fmt.Sprint(a.Actions[action].Name == "i"), fmt.Sprint(a.Actions[action].Kind == ioa.Input))
			}
		}
	}
}

func TestAnalysisAgreesWithBruteForce(t *testing.T) {
	forRandomSystems(t, 3000, func(s *ioa.System, reachable bool) string {
		a := product(t, s, reachable)
		q := New(t.Context(), 0)
		r, want := q.Analyse(a), slowSequences(a, false)
		contained, err := q.containment(a.Out)
		check(t, err)
		expect(t, slowProperties(a), properties(r))
		for i, c := range r.Candidates {
			word, exists := want[c.State]
			expect(t, string(answer(exists))+" | "+word, string(c.Identified), strings.Join(c.Sequence, " "))
			for _, aid := range []*containment{nil, contained} {
				forward, err := q.distinguish(a, aid, int32(i), 0)
				expect(t, fmt.Sprint(exists, nil)+" | "+word, fmt.Sprint(forward != nil, err), strings.Join(forward, " "))
			}
			if c.Within != nil && !slowWithin(a, i, slices.Index(a.States, *c.Within)) {
				t.Errorf("%s is not within %s", c.State, *c.Within)
			}
		}
		unaided, _ := q.candidates(a, nil, false)
		expect(t, sequencesText(r), sequencesText(&Analysis{Candidates: unaided}))
		return properties(r)
	}, "yes yes yes yes", "yes yes yes no", "yes yes no no", "yes no", "no no no no")
}

func TestDebuggersIdentifyEveryState(t *testing.T) {
	forRandomSystems(t, 4500, func(system *ioa.System, reachable bool) string {
		if repaired := New(t.Context(), 0).Repair(system, reachable).System; repaired != nil && len(system.Components) > 1 {
			system = repaired // or few pairs would have a rank
		}
		a := product(t, system, reachable)
		s := New(t.Context(), 3000).Supervise(a, answer(slowDiagnosable(a)))
		rank := slowRank(a)
		expect(t, string(answer(rank != nil))+" | "+lengthText(rank), string(s.Guaranteed), lengthText(s.Rank))
		if s.TreeComplete {
			expect(t, fmt.Sprint(slowTreeNodes(a, root(a), nil)), fmt.Sprint(s.TreeNodes))
		}
		checkDebuggers(t, system, reachable, s)
		return fmt.Sprint(len(system.Components), " ranked ", lengthText(s.Rank))
	}, "1 ranked 0", "1 ranked 1", "1 ranked 3", "2 ranked 2", "ranked none")
}

// erased gives the transitions of an automaton without the suffixes of their actions.
func erased(a *ioa.Automaton) (transitions []string) {
	for s, out := range a.Out {
		for _, e := range out {
			transitions = append(transitions, a.States[s]+a.Actions[e.Action].Name[:1]+a.States[e.To])
		}
	}
	slices.Sort(transitions)
	return transitions
}

func TestRepairAgreesWithTryingEverySubset(t *testing.T) {
	forRandomSystems(t, 600, func(s *ioa.System, reachable bool) string {
		all := localTransitions(s)
		if len(all) > 6 {
			return ""
		}
		repairs := func(renamings []Renaming) bool { return slowDiagnosable(product(t, relabel(s, renamings), reachable)) }
		possible := false
		for subset := 0; subset < 1<<len(all) && !possible; subset++ {
			var some []Renaming
			for i := range all {
				if subset>>i&1 == 1 {
					some = append(some, all[i])
				}
			}
			possible = repairs(some)
		}
		merging := slices.DeleteFunc(slices.Clone(all), func(r Renaming) bool {
			return !slices.ContainsFunc(all, func(o Renaming) bool { return o.From != r.From && o.Action == r.Action && o.To == r.To })
		})
		r := New(t.Context(), 0).Repair(s, reachable)
		expect(t, fmt.Sprint(answer(possible), answer(repairs(merging))), fmt.Sprint(r.Full, r.MaxConvert))
		if r.Full == Yes {
			repaired := product(t, readBack(t, r.System), reachable)
			expect(t, fmt.Sprint(true, erased(product(t, s, reachable))), fmt.Sprint(slowDiagnosable(repaired), erased(repaired)))
		}
		for i := range r.Renamings {
			if repairs(slices.Delete(slices.Clone(r.Renamings), i, i+1)) {
				t.Errorf("%v is not needed", r.Renamings[i])
			}
		}
		return fmt.Sprintf("%s %s %d", r.Full, r.MaxConvert, len(r.Renamings))
	}, "no no", "yes no 1", "yes yes 0", "yes yes 1")
}

func TestWhatCompositionPreserves(t *testing.T) {
	var premises [3]int
	for seed := range 15_000 {
		q, s := New(t.Context(), 0), randomPair(random.New(seed), 3)
		whole, left, right := q.Analyse(product(t, s, false)), q.Analyse(s.Components[0]), q.Analyse(s.Components[1])
		for i, law := range [][2]bool{
			{whole.Diagnosable == Yes, left.Diagnosable == Yes && right.Diagnosable == Yes},
			{whole.FiniteTellTale.Holds == Yes, left.FiniteTellTale.Holds == Yes && right.FiniteTellTale.Holds == Yes},
			{left.StronglyMinimal.Holds == Yes && right.StronglyMinimal.Holds == Yes, whole.StronglyMinimal.Holds == Yes},
		} {
			if law[0] && !law[1] {
				t.Fatalf("seed %d refutes law %d", seed, i)
			} else if law[0] {
				premises[i]++
			}
		}
	}
	if t.Log("the premises held", premises, "times"); slices.Min(premises[:]) < 100 {
		t.Error("that is too seldom")
	}
}

// Only the input i tells A from B, and its sender never sends it.
func TestCompositionCanLoseMinimality(t *testing.T) {
	q := New(t.Context(), 0)
	s := parse(t, "automaton P { input i; A i A, B i C, C i C, C a C } automaton Q { states X; output i } system S = P x Q").System
	for i, a := range append(s.Components, product(t, s, false)) {
		expect(t, string(answer(i < 2)), string(q.Analyse(a).Minimal.Holds))
	}
}

func TestBoundsNeverChangeAnAnswer(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	forRandomSystems(t, 800, func(system *ioa.System, reachable bool) (met string) {
		a := product(t, system, reachable)
		answers := func(q *Inquiry) []string {
			r, s, repair := q.Analyse(a), q.Supervise(a, Undecided), q.Repair(system, reachable)
			all := append(strings.Fields(properties(r)), string(s.Guaranteed)+lengthText(s.Rank), string(repair.Full), string(repair.MaxConvert))
			for _, c := range r.Candidates {
				all = append(all, fmt.Sprint(c.Identified, c.Sequence))
			}
			if s.Guaranteed == Yes {
				checkDebuggers(t, system, reachable, s)
			}
			if repair.System != nil && !slowDiagnosable(product(t, repair.System, reachable)) {
				t.Error("the repair is none")
			}
			return all
		}
		want := answers(New(t.Context(), 3000))
		for _, q := range []*Inquiry{New(t.Context(), 1), New(t.Context(), 2), New(t.Context(), 5), New(cancelled, 100)} {
			met += compareBounded(t, q, answers(q), want)
		}
		return met
	}, "partly")
}

func compareBounded(t *testing.T, q *Inquiry, got, want []string) (met string) {
	t.Helper()
	for i := range got {
		if !strings.HasPrefix(got[i], string(Undecided)) {
			expect(t, want[i], got[i])
		} else if met = "partly"; q.Stop == nil {
			t.Error("an answer is undecided without a bound")
		}
	}
	return met
}
