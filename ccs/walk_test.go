package ccs_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func walkerOf(t *testing.T, agent *ccs.Agent) *ccs.Walker {
	t.Helper()
	w, err := agent.Walker(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWalkingEverywhereGivesTheLTS(t *testing.T) {
	eachFiniteModel(t, 100, 300, func(seed int, text string, agent *ccs.Agent, whole *lts.LTS) {
		w, b := walkerOf(t, agent), lts.NewBuilder(t.Context())
		for s := lts.State(0); int(s) < w.States(); s++ {
			moves, err := w.Moves(t.Context(), s)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range moves {
				b.Add(s, b.Label(m.Label), m.To)
			}
		}
		if walked, err := b.Build(0); err != nil || walked.Size() != whole.Size() || !related(t, walked, whole, bisim.Strong) {
			t.Fatalf("seed %d: the walker sees another system (%v)\n%s", seed, err, text)
		}
	})
}

// A story comes from the explorer's store, and is followed in a fresh one.
func TestAStoryCanBeFollowed(t *testing.T) {
	choices := 0
	eachFiniteModel(t, 200, 300, func(seed int, text string, agent *ccs.Agent, _ *lts.LTS) {
		space := agent.Space(ccs.ExploreOptions{})
		defer space.Close()
		l, _ := space.Explore(t.Context(), math.MaxInt)
		var path []lts.Edge
		at, r := l.Initial(), random.New(seed)
		for len(path) < 12 && len(l.Out(at)) > 0 {
			e := l.Out(at)[r.IntN(len(l.Out(at)))]
			path, at = append(path, e), e.To
		}
		story, err := space.Tell(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		w := walkerOf(t, agent)
		moves, err := w.Follow(t.Context(), story.Steps)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		// The same states recur on both paths.
		same := map[lts.State]lts.State{0: 0}
		for i, m := range moves {
			if other, met := same[m.To]; met && other != path[i].To {
				t.Fatalf("seed %d: step %d goes astray\n%s", seed, i+1, text)
			}
			same[m.To], choices = path[i].To, choices+m.Choice
		}
		if told, err := w.Tell(t.Context(), moves); err != nil || len(told.Running) != len(story.Running) {
			t.Fatalf("seed %d: the story ends elsewhere (%v)\n%s", seed, err, text)
		}
	})
	if choices == 0 {
		t.Error("no step had a choice")
	}
}

func TestAFaultSpoilsOnlyItsMove(t *testing.T) {
	w := walkerOf(t, agentOf(t, "P(n) = a.P(1 / n) + b.0;", "P(0)"))
	moves, err := w.Moves(t.Context(), 0)
	if err != nil || len(moves) != 2 || moves[0].Fault == nil || moves[1].Fault != nil || w.Text(moves[1].To) != "0" {
		t.Fatalf("got %+v, %v", moves, err)
	}
	if _, err := w.Follow(t.Context(), []ccs.Step{{Label: "b"}, {Label: "b"}}); err == nil || err.Error() != "step 2, b, is not a move of 0" {
		t.Errorf("got %v", err)
	}
}

func TestFilesConfinesImports(t *testing.T) {
	opts := ccs.Options{Files: fstest.MapFS{"lib/a.ccs": {Data: []byte(`import "../b.ccs"; A = a.B;`)}, "b.ccs": {Data: []byte("B = b.0;")}}}
	m, err := ccs.Parse(t.Context(), "main.ccs", `import "lib/a.ccs"; import "./b.ccs"; import "example:classic/abp";`, opts)
	if err != nil || len(m.Sources()) != 4 || m.Sources()["lib/../b.ccs"] != "B = b.0;" {
		t.Fatal(m.Sources(), err)
	}
	for name, want := range map[string]string{"../b.ccs": "outside the folder", "/b.ccs": "outside the folder", "walk.go": "no such file"} {
		if _, err := ccs.Parse(t.Context(), "main.ccs", `import "`+name+`";`, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// A(1) and A(2) are one state, and so are B and C.
const sameStates = `A(n) = a.0; B = b.0; C = b.0;
	D = d.(if 1 / 0 == 1 then 0);
	E = d.(if 1 / 0 == 1 then 0);
	Main = x.A(1) + y.A(2) + v.B + w.C;`

func TestAStateIsShownAsThisRunReachedIt(t *testing.T) {
	agent := agentOf(t, sameStates, "Main")
	space, w := agent.Space(ccs.ExploreOptions{}), walkerOf(t, agent)
	defer space.Close()
	l, err := space.Explore(t.Context(), 100)
	if err != nil {
		t.Fatal(err)
	}
	moves, err := w.Moves(t.Context(), 0)
	if err != nil || moves[0].To != moves[1].To {
		t.Fatalf("x and y should lead to one state (%v)", err)
	}
	for i, want := range []string{"A(1)", "A(2)", "B", "C"} {
		searched, err := space.Tell(t.Context(), l.Out(0)[i:i+1])
		if err != nil || searched.End != want {
			t.Errorf("the search shows %s as %+v (%v)", want, searched, err)
		}
		walked, err := w.Retell(t.Context(), moves[i:i+1], 0)
		if err != nil || walked.End != want || walked.Running[0].State != want {
			t.Errorf("the walk shows %s as %+v (%v)", want, walked, err)
		}
	}
	next, err := w.Moves(t.Context(), moves[3].To)
	if err != nil {
		t.Fatal(err)
	}
	story, err := w.Tell(t.Context(), []ccs.Move{moves[3], next[0]})
	if err != nil || story.Steps[1].Receiver.Position != "test.ccs:1:26" {
		t.Errorf("the b of C is shown at %+v (%v)", story.Steps[1].Receiver, err)
	}
}

func TestAFaultIsPlacedWhereItsRunMeetsIt(t *testing.T) {
	// The first component comes to the state of D before the second comes to that of E, but cannot go on.
	_, err := agentOf(t, sameStates, `(x.D) \ {d} | y.z.E`).Count(t.Context(), ccs.ExploreOptions{})
	if fault, ok := errors.AsType[*ccs.Error](err); !ok || fault.Line != 3 {
		t.Errorf("got %v, want the fault of E", err)
	}
}
