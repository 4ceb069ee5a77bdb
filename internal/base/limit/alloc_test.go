package limit

import (
	"errors"
	"runtime"
	"slices"
	"testing"
)

func TestLargeArraysAreZeroWhereTheHeapIsReused(t *testing.T) {
	for round := range 8 {
		s, err := Make[uint32](t.Context(), large+round)
		if err != nil || slices.Max(s) != 0 || len(s) != large+round {
			t.Fatalf("round %d: an array is not all zeros, or %v", round, err)
		}
		for i := range s {
			s[i] = ^uint32(0)
		}
		runtime.GC()
	}
}

func TestGrowthPastTheBoundIsRefusedAndKeepsTheArray(t *testing.T) {
	ctx := WithMemory(t.Context(), 1<<30)
	numbers, err := Grow(ctx, []uint64{7}, 1<<27)
	if !errors.Is(err, ErrMemory) || !slices.Equal(numbers, []uint64{7}) {
		t.Errorf("Grow gave %d elements and %v", len(numbers), err)
	}
	texts, err := Extend(ctx, []string{"a"}, 1<<27)
	if !errors.Is(err, ErrMemory) || !slices.Equal(texts, []string{"a"}) {
		t.Errorf("Extend gave %d elements and %v", len(texts), err)
	}
}

func TestWhatPassesTheBoundIsNotBlamedOnTheSystem(t *testing.T) {
	err := Reserve(WithMemory(t.Context(), 1<<30), 1<<64-1)
	if !errors.Is(err, ErrMemory) || errors.Is(err, ErrAddresses) {
		t.Errorf("got %v", err)
	}
}
