// Package parallel spreads loops over the cores, in ways that keep their results
// independent of how many there are.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/limit"
)

// Each calls do for every task below n, on at most width goroutines, and waits for
// all of them. Tasks start in order. The goroutines are numbered from 0, which is the
// caller's, so that each can have scratch space of its own.
func Each(width, n int, do func(worker, task int)) {
	width = min(width, n)
	if width <= 1 {
		for task := range n {
			do(0, task)
		}
		return
	}
	var started atomic.Int64
	spread(width, func(worker int) {
		for {
			task := int(started.Add(1)) - 1
			if task >= n {
				return
			}
			do(worker, task)
		}
	})
}

// Deal is Each for tasks that take turns at the same data in loop after loop. The tasks are dealt to the goroutines
// like cards, so that the data of each stays in one core's cache. One that has played its hand helps the others.
func Deal(width, n int, do func(worker, task int)) {
	width = min(width, n)
	if width <= 1 {
		Each(1, n, do)
		return
	}
	hands := make([]struct {
		played atomic.Int64
		_      [120]byte // keeps the counts in cache lines of their own
	}, width)
	spread(width, func(worker int) {
		for i := range width {
			hand := (worker + i) % width
			for {
				task := hand + width*int(hands[hand].played.Add(1)-1)
				if task >= n {
					break
				}
				do(worker, task)
			}
		}
	})
}

// Ranges calls do for consecutive ranges of at most size numbers that together
// cover those below n, in any order. It checks the limits before each.
func Ranges(ctx context.Context, n, size int, do func(lo, hi int)) error {
	var failure atomic.Pointer[error]
	Each(runtime.GOMAXPROCS(0), (n+size-1)/size, func(_, task int) {
		if failure.Load() != nil {
			return
		}
		if err := limit.Check(ctx); err != nil {
			failure.Store(&err)
			return
		}
		lo := task * size
		do(lo, min(lo+size, n))
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// maxStages is as many pieces as the two serial stages of a pipeline can keep busy.
const maxStages = 8

// Pipeline passes pieces of work through three stages, until take gives false or
// there is an error. Only work runs beside itself, and finish sees the pieces in the
// order of take. A piece starts as the zero P and is used again after finish.
func Pipeline[P any](ctx context.Context, take func(*P) bool, work func(*P), finish func(*P) error) (err error) {
	var (
		taking sync.Mutex
		ended  bool
		failed atomic.Bool
	)
	last := make(chan struct{}) // closed when every piece taken so far is finished
	close(last)
	spread(min(runtime.GOMAXPROCS(0), maxStages), func(int) {
		var piece P
		for {
			taking.Lock()
			ended = ended || failed.Load() || !take(&piece)
			if ended {
				taking.Unlock()
				return
			}
			turn, done := last, make(chan struct{})
			last = done
			taking.Unlock()
			work(&piece)
			<-turn
			if err == nil {
				err = limit.Check(ctx)
			}
			if err == nil {
				err = finish(&piece)
			}
			failed.Store(err != nil)
			close(done)
		}
	})
	return err
}
