package sim_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/internal/testkit/random"
	"ccscheck/internal/ui/sim"
	"ccscheck/lts"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func walkerOf(t *testing.T, text string) *ccs.Walker {
	t.Helper()
	file := filepath.Join(t.TempDir(), "m.ccs")
	check(t, os.WriteFile(file, []byte(text), 0o666))
	model, err := ccs.Load(t.Context(), file, ccs.Options{})
	check(t, err)
	agent, err := model.Agent(t.Context(), "Main")
	check(t, err)
	w, err := agent.Walker(t.Context())
	check(t, err)
	return w
}

// The twin tells the whole path again each time.
func TestTheStoryIsThatOfTheStepsTaken(t *testing.T) {
	started := 0
	for seed := range 200 {
		r := random.New(seed)
		text := random.NewModel(r, true).String()
		if seed%10 == 0 {
			text = "Main = fork.(Main | Main) + stop.0 + 'stop.(a.0 | a.0);"
		}
		w := walkerOf(t, text)
		run := sim.New(w)
		for range 12 {
			switch n := 1 + r.IntN(3); r.IntN(4) {
			case 0:
				run.Back(n)
			case 1:
				check(t, run.Forward(t.Context(), n))
			default:
				check(t, run.Random(t.Context(), n, r))
			}
			if r.IntN(3) == 0 {
				continue
			}
			got, err := run.Story(t.Context())
			check(t, err)
			want, err := w.Tell(t.Context(), run.Taken().Moves)
			check(t, err)
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("seed %d:\n%s\n%s", seed, diff, text)
			}
			started += len(got.Components) - len(w.Components(0))
		}
	}
	if started < 100 {
		t.Fatalf("only %d components were started on the way", started)
	}
}

// hasPath tries every path of at most the given steps.
func hasPath(t *testing.T, w *ccs.Walker, from lts.State, labels []string, steps int) bool {
	t.Helper()
	if len(labels) == 0 || steps < len(labels) {
		return len(labels) == 0 && steps >= 0
	}
	moves, err := w.Moves(t.Context(), from)
	check(t, err)
	return slices.ContainsFunc(moves, func(m ccs.Move) bool {
		return m.Label == labels[0] && hasPath(t, w, m.To, labels[1:], steps-1) || m.Label == "tau" && hasPath(t, w, m.To, labels, steps-1)
	})
}

func visible(p evidence.Path) (labels []string) {
	for _, m := range p.Moves {
		if m.Label != "tau" {
			labels = append(labels, m.Label)
		}
	}
	return labels
}

func TestFindGivesAShortestPath(t *testing.T) {
	padded, missing := 0, 0
	for seed := range 400 {
		r := random.New(seed)
		text := random.NewModel(r, false).String()
		w := walkerOf(t, text)
		run := sim.New(w)
		check(t, run.Random(t.Context(), 4, r))
		labels := visible(run.Taken())
		if seed%3 == 0 {
			slices.Reverse(labels)
		}
		path, err := run.Find(t.Context(), evidence.Trace{Labels: labels}, 10_000)
		if err != nil {
			if missing++; hasPath(t, w, 0, labels, 4) {
				t.Fatalf("seed %d: %v, but %v has a path\n%s", seed, err, labels, text)
			}
			continue
		}
		_, err = w.Tell(t.Context(), path.Moves)
		check(t, err)
		if !slices.Equal(visible(path), labels) || hasPath(t, w, 0, labels, len(path.Moves)-1) {
			t.Fatalf("seed %d: %v in %d steps is no shortest path of %v\n%s", seed, visible(path), len(path.Moves), labels, text)
		}
		padded += len(path.Moves) - len(labels)
	}
	if padded < 10 || missing < 10 {
		t.Fatalf("only %d taus were added, and %d traces had no path", padded, missing)
	}
}

func TestALoopOfLabelsCloses(t *testing.T) {
	run := sim.New(walkerOf(t, "Main = a.b.0 + a.tau.L; L = b.tau.L;"))
	path, err := run.Find(t.Context(), evidence.Trace{Labels: []string{"a", "b"}, Loop: 1}, 100)
	check(t, err)
	run.Load(path)
	var ahead []int
	for range 9 {
		ahead = append(ahead, run.Ahead())
		check(t, run.Forward(t.Context(), 1))
	}
	if want := []int{3, 2, 1, 0, 1, 0, 1, 0, 1}; path.Loop != 2 || !slices.Equal(ahead, want) {
		t.Fatalf("got a loop of %d with %v ahead, want 2 with %v", path.Loop, ahead, want)
	}
}
