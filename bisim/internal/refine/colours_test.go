package refine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// interleaving runs two systems side by side, which gives wide levels and large classes.
func interleaving(a, b *lts.LTS) *lts.LTS {
	var steps []random.Step
	n := b.States()
	for _, s := range random.Steps(a) {
		for t := range n {
			steps = append(steps, random.Step{From: s.From*n + t, Label: s.Label, To: s.To*n + t})
		}
	}
	for _, t := range random.Steps(b) {
		for s := range a.States() {
			steps = append(steps, random.Step{From: s*n + t.From, Label: t.Label, To: s*n + t.To})
		}
	}
	return random.Build(steps)
}

// ring has n states and no silent cycles but loops.
func ring(seed, n, labels int) *lts.LTS {
	r := random.New(seed)
	var steps []random.Step
	for s := range n {
		label := fmt.Sprint("a", r.IntN(labels))
		if s+1 < n && r.IntN(2) == 0 {
			label = "tau"
		}
		steps = append(steps, random.Step{From: s, Label: label, To: (s + 1) % n})
		if r.IntN(4) == 0 {
			steps = append(steps, random.Step{From: s, Label: "tau", To: min(n-1, s+r.IntN(3))})
		}
	}
	return random.Build(steps)
}

// checkColours compares refinement from the colours with its twin, the exact rounds from one block.
func checkColours(t *testing.T, name string, l *lts.LTS) {
	t.Helper()
	system := new(l.Rows())
	for _, kept := range []loops{keepAll, keepSelf, keepNone} {
		var order *levels
		if kept != keepAll {
			_, components, err := SilentComponents(t.Context(), system)
			if err == nil {
				order, err = silentLevels(t.Context(), system)
			}
			if err != nil || (order != nil) != (components == system.States) {
				t.Fatalf("%s: the levels and the components disagree on silent cycles (%v)", name, err)
			}
			if order == nil {
				return
			}
		}
		want, err := fromBlocks(t.Context(), system, make([]uint32, system.States), 1, order, kept)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := bySignatures(t.Context(), system, order, kept); err != nil || !slices.Equal(got.Class, want.Class) {
			t.Fatalf("%s, loops %d: colouring changed the classes (%v)", name, kept, err)
		}
		if _, count, err := colour(t.Context(), system, order, kept); err != nil || want.Count > 1 && count == 1 {
			t.Fatalf("%s, loops %d: colouring split nothing (%v)", name, kept, err)
		}
	}
}

func TestColouringKeepsTheClassesOfSmallSystems(t *testing.T) {
	for seed := range 3000 {
		r := random.New(seed)
		checkColours(t, fmt.Sprint("seed ", seed), random.Variant(r, random.LTS(r, random.Pick(r, 5, 10, 25))))
		checkColours(t, fmt.Sprint("ring ", seed), ring(seed, 2+seed%60, 2))
	}
}

func TestColouringKeepsTheClassesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		checkColours(t, fmt.Sprint(cores, " cores"), interleaving(interleaving(ring(seed, 30, 2), ring(seed, 30, 2)), ring(seed+9, 40, 3)))
	}
}

func TestColouringKeepsTheClassesWhenLabelsShareCodes(t *testing.T) {
	l := interleaving(ring(1, 70_000, 60_000), ring(2, 2, 1))
	if codes := 1 << 32 / int64(l.States()); int64(len(l.Labels())) <= codes/2 {
		t.Fatalf("%d labels are too few", len(l.Labels()))
	}
	checkColours(t, "many labels", l)
}

func TestColouringHonoursTheLimits(t *testing.T) {
	system := new(ring(1, 300_000, 2).Rows())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[error]context.Context{context.Canceled: cancelled, limit.ErrMemory: limit.WithMemory(t.Context(), 1<<20)} {
		_, strong := Strong(ctx, system)
		_, branching := Branching(ctx, system, false)
		if !errors.Is(strong, want) || !errors.Is(branching, want) {
			t.Errorf("got %v and %v, want %v", strong, branching, want)
		}
	}
}
