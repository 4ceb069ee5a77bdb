package network

// A round alternates between its jobs, which run on all cores and leave the network as
// it is, and learning what they wished for. A job goes through these stages:
//
//	choosing    unpack each state, and list the rules whose listeners are heard    wishes for lessons
//	firing      write the transitions whose deltas are known, and put off the rest
//	resolving   look up the effects of those that were put off                     wishes for replies and steps
//	merging     write their transitions                                            leaves gaps for new keys and labels
//
// A job that needs nothing, as most do, goes through all of them at once, and has work only in the first two.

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
	locals []uint32
	putOff []firing

	lessonWishes []lessonWish
	replyWishes  []uint64
	stepWishes   []uint32
	gaps         []gap
}

// A worker has the scratch space of one goroutine.
type worker struct {
	*Network
	store *term.Store
	spare []*job
	memo  memo
	probing
	// candidates pass from the first stage of a job to the second.
	candidates []candidate

	// For one state, by slot:
	signs          []*sign
	locals         []uint32 // after a 0, as in a job
	spans          []span
	leaving, moved []uint32
	packed         []uint64
	// tree is the vector of a state, which during a merge is the opened one.
	tree   opened
	opened *state
	// known holds the transitions that are being merged with others, of which some have been copied.
	known  explore.Batch
	copied int

	offers   term.Offers
	terms    []term.Term
	stepper  *term.Stepper
	arranger *arranger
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
	parallel.Deal(width, count, func(worker, task int) { do(n.workers[worker], task) })
}

func (n *Network) newWorker(store *term.Store) *worker {
	return &worker{Network: n, store: store, memo: memo{resting: n.budgets.MemoAfter}}
}

// makeRoom sizes the scratch space for the widest frame.
func (w *worker) makeRoom() {
	if len(w.locals) <= w.widest {
		w.signs, w.spans, w.locals = make([]*sign, w.widest), make([]span, w.widest), make([]uint32, 1+w.widest)
	}
}

func (n *Network) hire(ctx context.Context, workers int) {
	if len(n.workers) == 0 {
		n.workers = append(n.workers, n.newWorker(n.store))
	}
	n.workers = n.workers[:min(workers, cap(n.workers))]
	for len(n.workers) < workers {
		n.workers = append(n.workers, nil)
	}
	for i := range n.workers {
		if n.workers[i] == nil {
			n.workers[i] = n.newWorker(n.store.Fork())
		}
		n.workers[i].store.Within(ctx)
		n.workers[i].readyJudges(ctx)
	}
}

// Expand implements [explore.System].
func (n *Network) Expand(ctx context.Context, batches []*explore.Batch, workers int) error {
	if n.pruner != nil {
		return n.expandPruned(ctx, batches, workers)
	}
	return n.expand(ctx, batches, workers)
}

func (n *Network) expand(ctx context.Context, batches []*explore.Batch, workers int) error {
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
		if !n.pruner.prunes(batches[i]) && w.recall(batches[i]) {
			jobs[i].stage = sealing
		}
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
	if n.merging != nil {
		if err := n.mergeTargets(batches); err != nil {
			return err
		}
	}
	transitions := 0
	for i, b := range batches {
		transitions += len(b.Labels)
		n.work += works[i]
	}
	const narrow = 32 // slots
	n.wideEffort += max(0, n.widest-narrow) * (states + transitions/4)
	n.effort = 2 + (transitions+4*(n.work-workBefore))/max(1, states)
	// The cache is dropped only between rounds, so a round must add little to it.
	const cacheWeight = 8
	batches[0].Bulk += cacheWeight * (n.cache.bytes() - bytesBefore)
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
	if j.stage == choosing {
		w.makeRoom()
		if !w.choose(j) {
			return
		}
		if w.pruner.prunes(j.Batch) {
			w.prune(j)
		}
		w.fire(j)
		j.stage = resolving
	}
	if j.stage == resolving {
		if !w.resolve(j) {
			return
		}
		w.merge(j)
		j.stage = sealing
	}
	if j.bound == nil && len(j.gaps) == 0 && w.addProbes(j) {
		j.Seal()
		j.stage = finished
	}
}
