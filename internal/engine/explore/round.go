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
	roundSuccessors = 1 << 17 // what a round aims at: its buffers should stay in the cache
	successorBulk   = 64      // the bytes of bulk that count as a successor
)

// A block is a run of states that one goroutine expands.
type block struct {
	Batch
	first    int         // its first state
	offset   int         // the position in the round of its first successor
	numbers  []lts.State // of the targets
	claims   []claim
	beaten   atomic.Int32 // how many of the claims were taken over
	firstNew int          // the number of the first state that it discovers
}

// A round is the blocks that are expanded, and then entered, together.
type round struct {
	blocks  []*block
	spare   []*block
	batches []*Batch // of the spare blocks
	alone   bool     // one goroutine enters the blocks, and needs no atomic writes
}

func (r *round) blockAt(position int) *block {
	return r.blocks[sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].offset > position })-1]
}

// plan divides the states from first up to end into blocks.
func (r *round) plan(keys Keys, first, end, size int) {
	n := 0
	for ; first < end; first += size {
		if n == len(r.spare) {
			r.spare = append(r.spare, new(block))
			r.batches = append(r.batches, &r.spare[n].Batch)
		}
		b := r.spare[n]
		b.first = first
		b.Reset(keys.Slice(first, min(first+size, end)))
		b.Fresh = true
		b.beaten.Store(0)
		n++
	}
	r.blocks = r.spare[:n]
}

// step expands the next round of states. Its size depends only on the rounds
// before it, so the system learns in the same order for any number of workers.
func (s *Search) step(ctx context.Context) error {
	states := min(s.roundStates, s.table.count-s.explored)
	s.round.plan(s.table.keys, s.explored, s.explored+states, min(blockStates, max(1, s.roundStates/8)))
	if err := s.system.Expand(ctx, s.round.batches[:len(s.round.blocks)], s.run.workers); err != nil {
		return err
	}
	fault := s.round.endAtFault()
	successors, bulk, width := 0, 0, s.table.keys.Width
	for _, b := range s.round.blocks {
		b.offset = successors
		successors += len(b.Labels)
		bulk += b.Bulk
		width = max(width, b.Targets.Width)
	}
	load := max(successors, bulk/successorBulk)
	s.roundStates = max(1, min(2*states+blockStates, blockStates*roundBlocks, roundSuccessors*states/(load+1)))
	if err := s.table.widen(ctx, width); err != nil {
		return err
	}
	if err := s.table.reserve(ctx, successors, s.run); err != nil {
		return err
	}
	if err := s.reserveRows(ctx, states, successors); err != nil {
		return err
	}
	if !s.enter(successors) {
		fault = limit.ErrStates
	}
	s.record()
	return fault
}

// endAtFault ends the round before the first state that meets an error in the model, and gives that.
func (r *round) endAtFault() error {
	for i, b := range r.blocks {
		if b.Fault != nil {
			r.blocks = r.blocks[:i+1]
			return b.Fault
		}
	}
	return nil
}

// enter numbers the successors of the round. It gives false if there are too many states.
func (s *Search) enter(successors int) bool {
	blocks, count := s.round.blocks, s.table.count
	s.round.alone = s.run.width(successors) == 1
	s.run.each(len(blocks), successors, func(_, i int) {
		b := blocks[i]
		b.Targets.Widen(s.table.keys.Width)
		b.numbers = slices.Grow(b.numbers[:0], len(b.Labels))[:len(b.Labels)]
		s.table.probe(b, &s.round)
	})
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
		total = s.cutOff(count)
	}
	s.table.resize(total)
	return !tooMany
}

// cutOff ends the round before the first state that discovers one state too
// many, and gives the number of states that are left.
func (s *Search) cutOff(count int) int {
	for i, b := range s.round.blocks {
		at := slices.Index(b.numbers, lts.State(s.opts.MaxStates))
		if at >= 0 {
			b.Truncate(b.rowOf(at))
			b.numbers = b.numbers[:len(b.Labels)]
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
	parallel.Deal(r.width(work), n, do)
}
