package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachDoesEveryTaskOnce(t *testing.T) {
	for _, width := range []int{1, 2, 7} {
		for _, n := range []int{0, 1, 3, 1000} {
			// Each worker appends to its own list, so the race detector sees two that share a number.
			done := make([][]int, width)
			Each(width, n, func(worker, task int) { done[worker] = append(done[worker], task) })
			all := slices.Concat(done...)
			slices.Sort(all)
			if len(all) != n || len(slices.Compact(all)) != n {
				t.Errorf("%d workers did %v of %d tasks", width, all, n)
			}
		}
	}
}

func TestRangesCoverAllOrFail(t *testing.T) {
	visits := make([]int, 103)
	visit := func(lo, hi int) {
		for i := lo; i < hi; i++ {
			visits[i]++
		}
	}
	if err := Ranges(t.Context(), len(visits), 10, visit); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Ranges(ctx, len(visits), 10, visit); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled loop gave %v", err)
	}
	if slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("the numbers were visited %v times", visits)
	}
}
