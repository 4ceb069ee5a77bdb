package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryTaskIsDoneOnce(t *testing.T) {
	for name, loop := range map[string]func(width, n int, do func(worker, task int)){"Each": Each, "Deal": Deal} {
		for _, width := range []int{1, 2, 7} {
			for _, n := range []int{0, 1, 3, 1000} {
				// Each worker appends to its own list, so the race detector sees two that share a number.
				done := make([][]int, width)
				loop(width, n, func(worker, task int) { done[worker] = append(done[worker], task) })
				all := slices.Concat(done...)
				slices.Sort(all)
				if len(all) != n || len(slices.Compact(all)) != n {
					t.Errorf("%s: %d workers did %v of %d tasks", name, width, all, n)
				}
			}
		}
	}
}

func TestLoopsNestWhileHelpersComeAndGo(t *testing.T) {
	var total atomic.Int64
	for round := range 100 {
		time.Sleep(time.Duration(round%4) * patience / 2)
		Deal(3, 5, func(_, _ int) { Each(2, 4, func(_, task int) { total.Add(int64(task)) }) })
	}
	if want := int64(100 * 5 * 6); total.Load() != want {
		t.Errorf("the tasks add up to %d, want %d", total.Load(), want)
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
