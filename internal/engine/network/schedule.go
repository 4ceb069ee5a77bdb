package network

// A round alternates between its jobs, which run on all cores and leave the network as
// it is, and learning what they wished for. A job goes through these stages:
//
//	choosing    unpack each state, and list the rules whose listeners are heard     wishes for lessons
//	resolving   look up the reply to each, and keep those that are accepted         wishes for replies and steps
//	applying    write each target                                                   leaves gaps for new keys and labels
//
// Each stage is a flat loop over the whole batch, with few branches that depend on the state.
// A job that needs nothing, as most do, goes through all three at once.

import (
	"context"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

type stage uint8

const (
	choosing stage = iota
	resolving
	sealing
	finished
)

// A job is the expansion of one batch.
type job struct {
	*explore.Batch
	stage stage
	// bound is the error of a bound that stopped it.
	bound error
	work  int

	states []state
	// locals holds the local states of each state, after a 0 that stands for no partner.
	locals []uint32
	// firings are first the rules that may fire, and then those that do.
	firings []firing

	lessonWishes []lessonWish
	replyWishes  []uint64
	stepWishes   []uint32
	gaps         []gap
}

type state struct {
	key   explore.Key
	frame *frame // nil if it is whole
	// Its locals follow this index.
	locals uint32
}

// A firing is a rule in a state, with the reply of its partner.
type firing struct {
	state, rule uint32
	reply       effect
}

// A worker has the scratch space of one goroutine.
type worker struct {
	*Network
	store *term.Store
	spare []*job

	signs          []sign
	tree           opened
	offers         term.Offers
	steps          term.Steps
	leaving, moved []uint32
	packed         []uint64
}

type scheduler struct {
	workers []*worker
	// By batch of this round, its job until that is finished, and then its work:
	waiting []*job
	works   []int
	// effort is how much work a state took in the last round, in the units of leastShare.
	effort int
	tasks
}

// leastShare is the least work that repays starting a goroutine. A unit is some tens of nanoseconds.
const leastShare = 2048

// spread calls do for every task below count, which together take about the given work.
func (n *Network) spread(count, work int, do func(w *worker, task int)) {
	width := min(len(n.workers), count, work/leastShare)
	if width <= 1 {
		for task := range count {
			do(n.workers[0], task)
		}
		return
	}
	parallel.Each(width, count, func(worker, task int) { do(n.workers[worker], task) })
}

func (n *Network) hire(ctx context.Context, workers int) {
	if len(n.workers) == 0 {
		n.workers = append(n.workers, &worker{Network: n, store: n.store})
	}
	n.workers = n.workers[:min(workers, cap(n.workers))]
	for len(n.workers) < workers {
		n.workers = append(n.workers, nil)
	}
	for i := range n.workers {
		if n.workers[i] == nil {
			n.workers[i] = &worker{Network: n, store: n.store.Fork()}
		}
		n.workers[i].store.Within(ctx)
	}
}

// Expand implements [explore.System].
func (n *Network) Expand(ctx context.Context, batches []*explore.Batch, workers int) error {
	n.hire(ctx, workers)
	n.trimCache()
	states := 0
	for _, b := range batches {
		states += b.States.Len()
	}
	workBefore, bytesBefore := n.work, n.cache.bytes()
	jobs := append(n.waiting[:0], make([]*job, len(batches))...)
	n.waiting = jobs
	works := append(n.works[:0], make([]int, len(batches))...)
	n.works = works
	advance := func(w *worker, i int) {
		if jobs[i] == nil {
			return
		}
		w.advance(jobs[i])
		if jobs[i].stage == finished {
			works[i] = jobs[i].work
			w.spare, jobs[i] = append(w.spare, jobs[i]), nil
		}
	}
	n.spread(len(jobs), states*n.effort, func(w *worker, i int) {
		jobs[i] = w.newJob(batches[i])
		advance(w, i)
	})
	for {
		open, err := n.learn(jobs)
		if err != nil {
			return err
		}
		if open == 0 {
			break
		}
		n.spread(len(jobs), states*n.effort*open/len(jobs), advance)
	}
	transitions := 0
	for i, b := range batches {
		transitions += len(b.Labels)
		n.work += works[i]
	}
	n.effort = 2 + (transitions+4*(n.work-workBefore))/max(1, states)
	batches[0].Bulk += n.cache.bytes() - bytesBefore
	if n.vectors.full.Load() {
		return limit.ErrCapacity
	}
	return nil
}

func (w *worker) newJob(b *explore.Batch) *job {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, new(job))
	}
	j := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	j.Batch, j.stage, j.work = b, choosing, 0
	return j
}

// advance takes a job as far as it can go without learning.
func (w *worker) advance(j *job) {
	switch j.stage {
	case choosing:
		if !w.choose(j) {
			return
		}
		j.stage = resolving
		if !w.resolve(j) && !w.resolveAgain(j) {
			return
		}
	case resolving:
		if !w.resolveAgain(j) {
			return
		}
	}
	if j.stage == resolving {
		w.apply(j)
		j.stage = sealing
	}
	if j.bound == nil && len(j.gaps) == 0 {
		j.Seal()
		j.stage = finished
	}
}
