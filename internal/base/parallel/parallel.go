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

// Ranges calls do for consecutive ranges of at most size numbers that together
// cover those below n, in any order. It checks the limits before each.
func Ranges(ctx context.Context, n, size int, do func(lo, hi int)) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	spread(min(runtime.GOMAXPROCS(0), (n+size-1)/size), func() {
		for failure.Load() == nil {
			lo := next.Add(int64(size)) - int64(size)
			if lo >= int64(n) {
				return
			}
			if err := limit.Check(ctx); err != nil {
				failure.Store(&err)
				return
			}
			do(int(lo), min(int(lo)+size, n))
		}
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
	spread(min(runtime.GOMAXPROCS(0), maxStages), func() {
		var piece P
		for {
			taking.Lock()
			if ended = ended || failed.Load() || !take(&piece); ended {
				taking.Unlock()
				return
			}
			turn, done := last, make(chan struct{})
			last = done
			taking.Unlock()
			work(&piece)
			if <-turn; err == nil {
				if err = limit.Check(ctx); err == nil {
					err = finish(&piece)
				}
				failed.Store(err != nil)
			}
			close(done)
		}
	})
	return err
}

// spread runs do on the calling goroutine and on width-1 more, and waits for all.
func spread(width int, do func()) {
	var group sync.WaitGroup
	for range width - 1 {
		group.Go(do)
	}
	do()
	group.Wait()
}
