// Package swarm looks for one run that settles a formula, by random walks.
//
// Take this model, and the claim that it never does boom:
//
//	Count(n) = up.Count(n + 1) + reset.Count(0) + if n == 40 then boom.0;
//	Main     = (Count(0) | Up | Reset) \ {up, reset};
//	Up = 'up.Up;  Reset = 'reset.Reset;
//
// A walk that picks evenly among the steps gets there once in 2^40 tries. So each walk first gives
// each prefix of the model a random weight, and picks steps in proportion (swarm testing: Groce,
// Zhang, Eide, Chen and Regehr, 2012). One that happens to weigh up far above reset goes straight there.
//
// A walker holds one state, as a row of slots with a component in each. What a component can do is its
// local, which is learned when it is first met. A step changes one or two slots, and no other
// successor is built. The cost of a step is linear in the number of slots and of their offers.
//
// Walks come in batches. A batch has a walker and a store of its own, and ends when it has used its
// work or its memory; all that it held is then dropped. What it does depends only on the seed and on its
// number. Batches run on all cores and are counted in order, so no result depends on the schedule.
package swarm

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/internal/engine/term"
	"ccscheck/mucalc"
)

// Options says what to search.
type Options struct {
	// Start gives a new store, with the first state. The store must observe what the formula does, and no more.
	Start func(context.Context) (*term.Store, term.Term, error)
	// Formula must have a [mucalc.Tracker].
	Formula *mucalc.Formula
	Seed    uint64
	// Workers is the number of goroutines; 0 means one for each core.
	Workers int
}

// An Effort is what has gone into a search. A unit of work takes about 20 ns.
type Effort struct{ Work, Walks, Steps int }

// A Run leads to a state that settles the formula, or that meets a fault.
type Run struct {
	Store *term.Store
	// Start is the first state as it was written. States has the canonical terms from that one on, and Labels the steps between them.
	Start  term.Term
	States []term.Term
	Labels []string
}

// A Search can be taken further and further. It belongs to one goroutine at a time.
type Search struct {
	Effort
	opts Options
	// next is the first batch that has not been counted. Early holds later ones that are done.
	next  int
	early map[int]outcome
	// finder has taken a run that ends the search.
	finder *walker
}

// An outcome is what came of a batch.
type outcome struct {
	Effort
	finder *walker
	err    error
}

// New gives a search that has done nothing yet.
func New(opts Options) *Search {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	return &Search{opts: opts, early: map[int]outcome{}}
}

const (
	// The work of a batch doubles after each few, so the last one never takes the total far past what was asked.
	firstBatchBits, lastBatchBits = 14, 26
	batchesOfASize                = 8
	// batchBytes bounds what a batch holds. Its arrays grow in jumps, and leave garbage, so it may take three times that.
	batchBytes = 16 << 20
)

func workOfBatch(number int) int {
	return 1 << min(firstBatchBits+number/batchesOfASize, lastBatchBits)
}

// RunTo goes on until the search has done some work in all, or has found a run. An error is a
// bound, or a fault in the first state. A bound loses nothing but the batches that it stops.
func (s *Search) RunTo(ctx context.Context, work int) (*Run, error) {
	for s.finder == nil && s.Work < work {
		o, isDone := s.early[s.next]
		if !isDone {
			s.runBatches(ctx, work-s.Work)
			continue
		}
		delete(s.early, s.next)
		if o.err != nil {
			return nil, o.err
		}
		s.next, s.finder = s.next+1, o.finder
		s.Effort = Effort{s.Work + o.Work, s.Walks + o.Walks, s.Steps + o.Steps}
	}
	if s.finder == nil {
		return nil, nil
	}
	clear(s.early)
	return s.finder.shortRun(ctx)
}

// runBatches does the next batch, and as many later ones as are likely to be needed for some work.
// Cores that would be idle do more, if those take no longer.
func (s *Search) runBatches(ctx context.Context, work int) {
	var numbers []int
	for number, planned := s.next, 0; len(numbers) < 64*s.opts.Workers; number++ {
		isFree := len(numbers) < s.opts.Workers && workOfBatch(number) == workOfBatch(s.next)
		if planned >= work && !isFree {
			break
		}
		if _, isDone := s.early[number]; !isDone {
			numbers = append(numbers, number)
		}
		planned += workOfBatch(number)
	}
	var mutex sync.Mutex
	var last, spent atomic.Int64 // no task after the last is needed
	last.Store(int64(len(numbers)))
	parallel.Each(s.opts.Workers, len(numbers), func(_, task int) {
		isNeeded := func() bool { return int64(task) <= last.Load() }
		if !isNeeded() || task >= s.opts.Workers && spent.Load() >= int64(work) {
			return
		}
		o := s.batch(ctx, numbers[task], isNeeded)
		spent.Add(int64(o.Work))
		mutex.Lock()
		defer mutex.Unlock()
		if !isNeeded() {
			return
		}
		// A bound that stops a later batch may be gone by its turn.
		if o.err == nil || task == 0 {
			s.early[numbers[task]] = o
		}
		if o.finder != nil || o.err != nil {
			last.Store(int64(task))
		}
	})
}

func (s *Search) batch(ctx context.Context, number int, isNeeded func() bool) outcome {
	store, start, err := s.opts.Start(ctx)
	if err != nil {
		return outcome{err: err}
	}
	w := newWalker(ctx, store, start, s.opts.Formula, rand.New(rand.NewPCG(s.opts.Seed, uint64(number))))
	// A walk that has begun may go on for as long again.
	work := workOfBatch(number)
	mayGoOn := func() bool { return isNeeded() && w.spent() < 2*work && w.bytes() < batchBytes }
	var o outcome
	for o.Walks == 0 || w.spent() < work && mayGoOn() {
		settled, err := w.walk(mayGoOn)
		o.Effort = Effort{w.spent(), o.Walks + 1, o.Steps + len(w.steps)}
		if limit.Reached(err) {
			return outcome{err: err}
		}
		if settled || err != nil {
			o.finder, w.wantsFault = w, err != nil
			break
		}
	}
	return o
}
