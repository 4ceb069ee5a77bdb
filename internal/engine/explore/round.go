package explore

import (
	"context"
	"slices"
	"sort"
	"sync/atomic"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

const (
	blockStates     = 256     // the most states in a block
	roundBlocks     = 128     // the most blocks in a round
	roundSuccessors = 1 << 18 // what a round aims at: its buffers should stay in the cache
)

// A block is a run of states that one goroutine expands.
type block struct {
	Batch
	first, states int         // its states
	offset        int         // the position in the round of its first successor
	numbers       []lts.State // of the targets
	claims        []claim
	beaten        atomic.Int32 // how many of the claims were taken over
	firstNew      int          // the number of the first state that it discovers
	err           error
}

func (b *block) done() bool { return len(b.Ends) == b.states }

// A round is the blocks that are expanded, and then entered, together.
type round struct {
	blocks []*block
	spare  []*block
	alone  bool // one goroutine enters the blocks, and needs no atomic writes
}

func (r *round) blockAt(position int) *block {
	return r.blocks[sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].offset > position })-1]
}

// plan divides the states from first up to end into blocks.
func (r *round) plan(first, end, size int) {
	n := 0
	for ; first < end; first, n = first+size, n+1 {
		if n == len(r.spare) {
			r.spare = append(r.spare, new(block))
		}
		b := r.spare[n]
		b.first, b.states, b.err = first, min(size, end-first), nil
		b.Truncate(0)
		b.beaten.Store(0)
	}
	r.blocks = r.spare[:n]
}

// step expands the next round of states. Its size depends only on the rounds
// before it, so the system learns in the same order for any number of workers.
func (s *Search) step(ctx context.Context) error {
	count := len(s.table.keys)
	states := min(s.roundStates, count-s.explored)
	s.round.plan(s.explored, s.explored+states, min(blockStates, max(1, s.roundStates/8)))
	fault := s.expand(ctx, states)
	if limit.Reached(fault) {
		return fault
	}
	successors := 0
	for _, b := range s.round.blocks {
		b.offset = successors
		b.numbers = slices.Grow(b.numbers[:0], len(b.Targets))[:len(b.Targets)]
		successors += len(b.Targets)
	}
	s.roundStates = max(1, min(2*states+blockStates, blockStates*roundBlocks, roundSuccessors*states/(successors+1)))
	if err := s.table.reserve(ctx, successors, s.run); err != nil {
		return err
	}
	if err := s.reserveRows(ctx, states, successors); err != nil {
		return err
	}

	blocks := s.round.blocks
	s.round.alone = s.run.width(successors) == 1
	s.run.each(len(blocks), successors, func(_, i int) { s.table.probe(blocks[i], &s.round) })
	total := count
	for _, b := range blocks {
		b.firstNew = total
		total += len(b.claims) - int(b.beaten.Load())
	}
	s.run.each(len(blocks), successors, func(_, i int) { s.table.settle(blocks[i]) })
	tooMany := s.opts.MaxStates > 0 && total > s.opts.MaxStates
	if s.opts.Store || s.opts.Visit != nil || tooMany {
		s.run.each(len(blocks), successors, func(_, i int) {
			s.table.resolve(blocks[i], lts.State(count))
			s.storeEdges(blocks[i])
		})
	}
	if tooMany {
		total, fault = s.cutOff(count), limit.ErrStates
	}
	s.table.keys = s.table.keys[:total]
	s.record()
	return fault
}

// expand computes the successors of the round. After an error, the round ends before the faulty state.
func (s *Search) expand(ctx context.Context, states int) error {
	blocks := s.round.blocks
	work := func(x Expander, b *block, learn bool) {
		b.err = x.Expand(ctx, s.table.keys[b.first+len(b.Ends):b.first+b.states], &b.Batch, learn)
		if b.done() || b.err != nil {
			b.dropRepeats()
		}
	}
	s.run.each(len(blocks), 4*states, func(worker, i int) { work(s.expander(worker), blocks[i], false) })
	for i, b := range blocks {
		if !b.done() && b.err == nil {
			work(s.expander(0), b, true)
		}
		if b.err != nil {
			s.round.blocks = blocks[:i+1]
			return b.err
		}
	}
	return nil
}

// cutOff ends the round before the first state that discovers one state too
// many, and gives the number of states that are left.
func (s *Search) cutOff(count int) int {
	for i, b := range s.round.blocks {
		at := slices.Index(b.numbers, lts.State(s.opts.MaxStates))
		if at >= 0 {
			b.Truncate(b.rowOf(at))
			b.numbers = b.numbers[:len(b.Targets)]
			s.round.blocks = s.round.blocks[:i+1]
		}
		for _, number := range b.numbers {
			count = max(count, int(number)+1)
		}
		if at >= 0 {
			break
		}
	}
	return count
}

// A runner spreads tasks over goroutines.
type runner struct{ workers int }

// workPerGoroutine is the least work, in successors, that repays starting a goroutine.
const workPerGoroutine = 2048

func (r runner) width(work int) int { return max(1, min(r.workers, work/workPerGoroutine)) }

// each calls do for every task below n, and waits for all of them.
func (r runner) each(n, work int, do func(worker, task int)) {
	parallel.Each(r.width(work), n, do)
}
