package verify

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/internal/testkit/random"
	"ccscheck/internal/testkit/replay"
	"ccscheck/lts"
)

var comparisons = []string{
	"~ Other", "~~ Other", "~ Other by congruence", "~ Other by branching", "~ Other by div-branching", "<= Other by simulation", "<= Other by ready-simulation",
	"<= Other by weak-simulation", "<= Other by trace", "<= Other by weak-trace", "<= Other by failures", "<= Other by failures-divergences",
}

func claimsOf(t *testing.T, text string) []Claim {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return Claims(model)
}

func decided(t *testing.T, claims []Claim, m Method) (all []Outcome) {
	t.Helper()
	opts := Options{Method: m, ExplainFailed: true, ExplainPassed: true, Explore: ccs.ExploreOptions{Workers: 1, MaxStates: 700}}
	for _, o := range Run(t.Context(), claims, opts) {
		all = append(all, o)
	}
	return all
}

// followed gives an error unless a run is one of an agent, and its loop closes.
func followed(t *testing.T, agent *ccs.Agent, run *evidence.Run) error {
	t.Helper()
	_, err := replay.Story(t.Context(), agent, run)
	return err
}

// agreement gives an error unless a reduced outcome has the verdict of a direct one, and evidence as good.
func agreement(t *testing.T, c Claim, direct, reduced Outcome) error {
	t.Helper()
	switch {
	case reduced.Verdict == lts.Undecided && reduced.Stop != nil:
		return nil // the search met states in another order
	case reduced.Verdict != direct.Verdict:
		return errors.Join(fmt.Errorf("got %v, wanted %v", reduced.Verdict, direct.Verdict), reduced.Fault)
	case direct.Evidence == nil || direct.Evidence.Run == nil:
		return nil
	case reduced.Evidence == nil || reduced.Evidence.Run == nil && (c.Formula != nil || reduced.Evidence.Difference.Trace != nil):
		return errors.New("it has no run")
	case reduced.Evidence.Run == nil:
		return nil
	case c.Formula == nil && reduced.Evidence.Difference.Reversed:
		return followed(t, c.Right.Agent, reduced.Evidence.Run)
	}
	return followed(t, c.Left.Agent, reduced.Evidence.Run)
}

// compareWithDirect tries five kinds of claim on the model of each seed from the first on.
func compareWithDirect(t *testing.T, first, seeds int, model func(*rand.Rand) string) {
	t.Helper()
	smaller := map[string]int{}
	for seed := first; seed < first+seeds; seed++ {
		r := random.New(seed)
		text := model(r) + random.SymmetricClaims(r, comparisons)
		claims := claimsOf(t, text)
		direct, reduced := decided(t, claims, Direct), decided(t, claims, random.Pick(r, Symmetry, Symmetry, Symmetry, BothReductions))
		for i, c := range claims {
			if direct[i].Verdict == lts.Undecided {
				continue
			}
			if err := agreement(t, c, direct[i], reduced[i]); err != nil {
				t.Fatalf("seed %d, %s: %v\n%s", seed, c.Title, err, text)
			}
			if reduced[i].Size().States < direct[i].Size().States {
				smaller[fmt.Sprint(direct[i].Verdict, direct[i].Runs, c.Formula == nil, strings.Contains(c.Title, "@"))]++
			}
		}
	}
	if len(smaller) < 10 {
		t.Errorf("only these kinds of claim were reduced: %v", smaller)
	}
}

func TestSymmetryAgreesWithDirectExploration(t *testing.T) {
	t.Run("small", func(t *testing.T) {
		t.Parallel()
		compareWithDirect(t, 0, 1200, random.SmallSymmetricModel)
	})
	const parts, seedsEach = 2, 400
	for part := range parts {
		t.Run(fmt.Sprint(part), func(t *testing.T) {
			t.Parallel()
			compareWithDirect(t, part*seedsEach, seedsEach, func(r *rand.Rand) string { return random.SymmetricModel(r, false) })
		})
	}
}

// Each of these passes, unless a permutation or a merge goes too far.
func TestSymmetryStopsWhereItMust(t *testing.T) {
	const text = `symmetric S = 3; W(i) = 'ask[i].'get[i].W(i); Sys = par i in S . W(i); Two = a.0 + 'a.0;
		check Sys |= ['ask]exists i in S . <'get[i]><'ask[i]>tt;
		check Sys |= Always(exists i in S . <'get[i]><'ask[i]>tt or <'ask[i]><'get[i]>['get[i]]ff);
		check Sys |= ltl always ({'ask} => exists i in S . {'ask[i]} and next not {'ask[i]});
		check Sys |= ltl always eventually forall i in S . not {'ask[i]};
		check Sys |= ltl forall i in S . always eventually {'get[i]} assuming fair {'ask[k], 'get[k]} for k in S;
		check sum i in S . tau.W(i) |= ltl always eventually {'get} assuming fair {'get[k]} for k in S;
		check (Two | Two | Two) \ {a} |= <tau>tt;
		check ((b.0 | Two) \ {a} | (Two | b.0 | b.0) \ {b}) |= <a>tt and <'a>tt;
		check with k in S: (go.'c[k].0 | sum i in S . start.c[i].'hit[i].0) \ {c} |= [start.go.tau][-'hit[k]]ff and <start.go.tau>tt;
		refute sum i in S . tau.'c[i].'c[i].0 ~ sum i in S, j in S . tau.'c[i].'c[j].0;`
	claims := claimsOf(t, text)
	for i, o := range decided(t, claims, Symmetry) {
		if !o.Passed(claims[i]) {
			t.Errorf("%s: got %+v", claims[i].Title, o)
		}
	}
}

func TestSymmetryUnrollsALoopUntilItCloses(t *testing.T) {
	const text = `symmetric S = 3; T(i, j, k) = 'at[i].T(j, k, i); Sys = sum i in S, j in S - {i}, k in S - {i, j} . go.T(i, j, k);
		check Sys |= Inevitably({stop}); check Sys |= ltl eventually {stop}; check Sys / {at} <= go.0 by failures-divergences;`
	claims := claimsOf(t, text)
	for i, o := range decided(t, claims, Symmetry) {
		if o.Sizes[0].States != 2 || o.Evidence == nil || o.Evidence.Run == nil || o.Evidence.Run.Loop != 3 {
			t.Fatalf("%s: got %+v", claims[i].Title, o)
		}
		if err := followed(t, claims[i].Left.Agent, o.Evidence.Run); err != nil {
			t.Errorf("%s: %v", claims[i].Title, err)
		}
	}
}

func TestSymmetryMeetsFaultsOnRealRuns(t *testing.T) {
	faults := 0
	for seed := range 400 {
		text := random.SymmetricModel(random.New(seed), true) + "check Main |= Always(tt or <a>tt) and [-*.never]ff;"
		claims := claimsOf(t, text)
		direct, reduced := decided(t, claims, Direct)[0], decided(t, claims, Symmetry)[0]
		if direct.Stop != nil {
			continue
		}
		want, _ := errors.AsType[*ccs.Error](direct.Fault)
		got, _ := errors.AsType[*ccs.Error](reduced.Fault)
		if (want == nil) != (got == nil) || want != nil && (got.Trace == nil || len(got.Trace) > len(want.Trace)+1) {
			t.Fatalf("seed %d: got %v, wanted %v\n%s", seed, reduced.Fault, direct.Fault, text)
		}
		if want == nil {
			continue
		}
		faults++
		walker, err := claims[0].Left.Agent.Walker(t.Context())
		if err == nil {
			_, err = evidence.Trace{Labels: got.Trace}.Walk(t.Context(), walker.Moves, 100_000)
		}
		if err != nil && !strings.HasPrefix(err.Error(), fmt.Sprintf("step %d, %s, runs into an error", len(got.Trace), got.Trace[len(got.Trace)-1])) {
			t.Fatalf("seed %d: the trace %v: %v\n%s", seed, got.Trace, err, text)
		}
	}
	if faults < 20 {
		t.Errorf("only %d models had a fault", faults)
	}
}

func TestSymmetryKeepsOneStateForEachOrbit(t *testing.T) {
	const waiters = "symmetric S = 6; W(i) = 'ask[i].'get[i].W(i); Sys = par i in S . W(i);"
	for _, c := range []struct {
		text   string
		states int
	}{
		{"R = a.b.c.d.R; check par i in 1..14 . R |= DeadlockFree;", 680},
		{"A = a.'x.A; B = x.b.B; check par i in 1..5 . (A | B) \\ {x} |= DeadlockFree;", 56},
		{"J = a.b.0; check go.(J | J | fork.(J | J) | J) |= [-*.c]ff;", 32},
		// The last of these states get no frame.
		{"symmetric S = 200; check par i in S . 'a[i].0 |= [-*.c]ff;", 201},
		// The graphs on five vertices.
		{"symmetric V = 5; G(es) = sum u in V, v in V - {u} . tau.G(es + {{u, v}}); check G({}) |= DeadlockFree;", 34},
		// The functions from four values to themselves, and those that are not total.
		{"symmetric V = 4; N(i, j) = sum k in V . tau.N(i, k) + 'at[i](j).N(i, j); check par i in V . N(i, i) |= DeadlockFree;", 19},
		{waiters + "check Sys |= Always(forall i in S . <'ask[i]>tt or <'get[i]>tt);", 7},
		{waiters + "check Sys |= forall i in S . Always(['ask[i]]<'get[i]>tt);", 12},
		{waiters + "check Sys |= Always(forall i in S, j in S - {i} . ['ask[i].'ask[j]]<'get[i]>tt);", 20},
		{waiters + "check Sys |= ltl forall i in S . always ({'ask[i]} => next not {'ask[i]});", 12},
		{waiters + "check Sys |= ltl always eventually {'get} assuming fair {'ask};", 7},
		{waiters + "check Sys |= ltl always eventually {'get} fairly;", 64},
		{waiters + "check with k in S: Sys |= Always(Possibly(<'get[k]>tt));", 12},
		{waiters + "check Sys / {get} \\ {x} / {ask} ~ Sys / {ask, get};", 14},
		{waiters + "check Sys ~ Sys;", 128},
	} {
		if o := decided(t, claimsOf(t, c.text), Symmetry)[0]; o.Verdict != lts.True || o.Size().States != c.states {
			t.Errorf("%s: got %v, %d states, %s; wanted %d", c.text, o.Verdict, o.Size().States, o.Method, c.states)
		}
	}
}

func TestSymmetryGivesWayAtALabelThatTells(t *testing.T) {
	const text = `symmetric S = 2; C(n, i, j) = if n < 5000 then tau.C(n + 1, i, j) else 'out(j).0;
		check sum i in S, j in S - {i} . 'in.C(0, i, j) ~~ sum j in S . 'in.'out(j).0;`
	o := outcomes(t.Context(), t, text, Options{Method: Symmetry})[0]
	if o.Verdict != lts.True || !strings.Contains(o.Method, "labels carry symmetric values") {
		t.Errorf("got %+v", o)
	}
}

// The state that is kept has the value for which the first instance decides, and the second has a fault.
func TestNoOrderOfValuesHidesAFaultOfAPredicate(t *testing.T) {
	for _, body := range []string{"(p.x == i or 1 / 0 == 0)", "(p.x != i or 1 / 0 == 0)"} {
		text := "symmetric S = 2; P(x) = 'a(x).P(x); check sum x in S . tau.P(x) |= [tau]exists i in S . val(forall p in @P . " + body + ");"
		if o := decided(t, claimsOf(t, text), Symmetry)[0]; o.Fault == nil {
			t.Errorf("%s: got %+v", body, o)
		}
	}
}

func TestSymmetryDoesNotDependOnWorkers(t *testing.T) {
	const text = `symmetric V = 5; N(i, s) = sum k in V - s . (if size(s) < 2 then 'to[k](i).N(i, s + {k})) + to[i](k).N(i, s - {k}) + 'at[i](s).N(i, s);
		check (par i in V . N(i, {i})) \ {to} |= DeadlockFree;
		G(es) = sum u in V, v in V - {u} . 'add(u, v).G(es + {[u, v]}); check G({}) |= DeadlockFree;`
	for _, c := range claimsOf(t, text) {
		var first []lts.Edge
		for _, workers := range []int{1, 4} {
			agent, err := c.Left.Agent.BySymmetry(t.Context(), ccs.Question{})
			if err != nil {
				t.Fatal(err)
			}
			l, err := agent.Explore(t.Context(), ccs.ExploreOptions{Workers: workers})
			if err != nil {
				t.Fatal(err)
			}
			if first == nil {
				first = l.Rows().Edges
			}
			if !slices.Equal(first, l.Rows().Edges) {
				t.Errorf("%s: %d workers gave another system", c.Title, workers)
			}
		}
	}
}

// A replay knows its targets by their hashes. Here two steps with one label lead to states that have equal sums of prefixes.
func TestAReplayTakesTheStepThatWasFound(t *testing.T) {
	for _, text := range []string{
		"symmetric S = 2; chan v: S; A = v(y).tau.v(z).'c.0; check A | A |= DeadlockFree;",
		"A = tau.((a.0 + c.d.0) | b.0) + tau.((a.0 + b.0) | c.d.0); check A |= [tau.b][a]ff;",
		"A = tau.((a.0 + b.0) | c.d.0) + tau.((a.0 + c.d.0) | b.0); check A |= [tau.b][a]ff;",
	} {
		claims := claimsOf(t, text)
		for _, m := range []Method{Symmetry, BothReductions} {
			if err := agreement(t, claims[0], decided(t, claims, Direct)[0], decided(t, claims, m)[0]); err != nil {
				t.Errorf("%s, %s: %v", text, m, err)
			}
		}
	}
}
