package refine

// Refinement runs in rounds. A round signs the dirty states and splits their blocks
// by signature; the clean states of a block are one more group. The largest group
// keeps the block's number, and the predecessors of the others become dirty, so a
// state changes block at most log n times. For branching bisimilarity, whatever
// reaches a dirty state silently within its block is dirty too.
//
// A dirty state is signed whole, so a state with many successors, or a long silent
// chain, could be signed again for every small change. A block whose signing cost
// much and split off little is therefore parked until there is nothing else to do.

import (
	"context"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// The values of refiner.group for a state that has no group.
const (
	clean    = ^uint32(0)
	unsigned = ^uint32(1)
)

type refiner struct {
	blocks
	signatures
	system *lts.Rows
	poll   *limit.Poller
	loops  loops
	// For branching bisimilarity, silent steps lead to lower ranks. For strong, both are nil.
	rank   []uint32
	byRank []uint32

	group  []uint32 // by state
	dirty  []lts.State
	parked map[uint32][]lts.State // by block; an entry may be empty
	// waiting lists the blocks that have parked states.
	waiting []uint32

	tallies []tally // by block
	touched []uint32
	moved   []lts.State

	// incoming is built only once signing everything again has cost about as much.
	incoming *predecessors
	wasted   int
}

// A tally is what a round has found in one block.
type tally struct {
	dirty   uint32
	cost    uint32
	largest uint32 // group
	next    uint32 // where the next group goes in the block's range
}

// bySignatures refines by branching signatures if it has the levels of the silent steps, and else by strong ones.
func bySignatures(ctx context.Context, system *lts.Rows, order *levels, kept loops) (*Partition, error) {
	colours, count, err := colour(ctx, system, order, kept)
	if err != nil {
		return nil, err
	}
	if count == system.States {
		return newPartition(system, colours, count, order, kept), nil
	}
	return fromBlocks(ctx, system, colours, count, order, kept)
}

// fromBlocks does the exact rounds, from a partition that keeps bisimilar states together.
func fromBlocks(ctx context.Context, system *lts.Rows, of []uint32, count int, order *levels, kept loops) (*Partition, error) {
	n := system.States
	arena := limit.NewArena(ctx)
	defer arena.Free()
	r := &refiner{
		blocks: blocksOf(arena, of, count), system: system, poll: limit.NewPoller(ctx), loops: kept, parked: map[uint32][]lts.State{},
		group: limit.Array[uint32](arena, n), dirty: limit.Array[lts.State](arena, n), moved: limit.Array[lts.State](arena, n),
	}
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	if order != nil {
		r.rank, r.byRank = order.level, order.Targets
	}
	err := r.run()
	r.free()
	limit.Free(r.tallies)
	if r.incoming != nil {
		r.incoming.Free()
	}
	if err != nil {
		return nil, err
	}
	arena.Free() // before the partition takes its memory
	return newPartition(system, r.of, len(r.ranges), order, kept), nil
}

func newPartition(system *lts.Rows, class []uint32, count int, order *levels, kept loops) *Partition {
	renumber(class, count)
	// The lowest state of a class has no inert step, so it has every transition of the class.
	sources := graph.Graph{First: identity(count + 1), Targets: make([]uint32, count)}
	for i := len(class) - 1; i >= 0; i-- {
		s := uint32(i)
		if order != nil {
			s = order.Targets[i]
		}
		sources.Targets[class[s]] = s
	}
	return &Partition{Class: class, Count: count, system: system, classOf: class, sources: sources, loops: kept}
}

func (r *refiner) ranked(i int) lts.State {
	if r.rank == nil {
		return lts.State(i)
	}
	return lts.State(r.byRank[i])
}

func (r *refiner) run() (err error) {
	r.markAll()
	for len(r.dirty) > 0 {
		cost, err := r.signAll()
		if err != nil {
			return err
		}
		r.split()
		if len(r.moved) == 0 && len(r.waiting) == 0 {
			break
		}
		const manyMoved = 4 // one state in this many
		if r.incoming == nil && len(r.moved) < len(r.dirty)/manyMoved {
			r.wasted += cost
		}
		if r.incoming == nil && r.wasted <= len(r.system.Edges) {
			r.wasted += len(r.of) / 4
			r.markAll()
		} else if err := r.markChanged(); err != nil {
			return err
		}
	}
	return nil
}

// markAll makes dirty every state that is not alone in its block, in the order of signing.
func (r *refiner) markAll() {
	r.dirty = r.dirty[:0]
	for i := range r.of {
		s := r.ranked(i)
		if r.group[s] = clean; r.size(r.of[s]) > 1 {
			r.group[s], r.dirty = unsigned, append(r.dirty, s)
		}
	}
}

// signAll signs the dirty states, and gives what that cost.
func (r *refiner) signAll() (cost int, err error) {
	if r.tallies, err = limit.Grow(r.poll.Context(), r.tallies, len(r.ranges)-len(r.tallies)); err != nil {
		return 0, err
	}
	r.tallies, r.touched = r.tallies[:len(r.ranges)], r.touched[:0]
	r.reset()
	for i, s := range r.dirty {
		if i%touchStates == 0 {
			touchRows(r.system, r.dirty[i:min(i+touchStates, len(r.dirty))])
		}
		g, err := r.sign(s)
		if err != nil {
			return 0, err
		}
		r.group[s] = g
		r.groups[g].size++
		work := 1 + len(r.scratch)
		if cost += work; r.incoming != nil {
			r.tallies[r.of[s]].cost += uint32(work)
		}
		if err := r.poll.Spend(work); err != nil {
			return 0, err
		}
	}
	return cost, nil
}

// split gives each group a block, and lists the states that have changed block.
func (r *refiner) split() {
	for number, g := range r.groups {
		t := &r.tallies[g.block]
		if t.dirty == 0 {
			r.touched = append(r.touched, g.block)
		}
		if t.dirty == 0 || g.size > r.groups[t.largest].size {
			t.largest = uint32(number)
		}
		t.dirty += g.size
	}
	// Clear the end of each range for the dirty states. Where all are dirty, there is nothing to keep in place.
	for _, block := range r.touched {
		if r.tallies[block].dirty == r.size(block) {
			r.ranges[block].end = r.ranges[block].start
		}
	}
	if r.incoming != nil {
		for _, s := range r.dirty {
			if r.size(r.of[s]) > 0 {
				r.sendToEnd(s)
			}
		}
	}
	r.moved = r.moved[:0]
	for _, block := range r.touched {
		r.placeLargest(block)
	}
	for number := range r.groups {
		g := &r.groups[number]
		if t := &r.tallies[g.block]; t.largest == uint32(number) {
			g.to = g.block
		} else {
			g.to = r.add(t.next)
			t.next += g.size
		}
	}
	for _, s := range r.dirty {
		g := &r.groups[r.group[s]]
		if g.to != g.block {
			r.moved = append(r.moved, s)
		}
		r.put(s, g.to)
		r.group[s] = clean
	}
	for _, block := range r.touched {
		r.tallies[block] = tally{}
	}
}

// placeLargest decides which group keeps the number of a block whose range now
// holds just the clean states, and parks the block if signing it was wasteful.
func (r *refiner) placeLargest(block uint32) {
	t, cleanStates := &r.tallies[block], r.ranges[block]
	staying := r.groups[t.largest].size
	leaving := t.dirty
	if t.next = cleanStates.end; staying <= r.size(block) {
		t.largest = clean
	} else {
		if leaving += r.size(block) - staying; r.size(block) > 0 {
			to := r.add(cleanStates.start)
			for _, s := range r.states(block) {
				r.put(s, to)
				r.moved = append(r.moved, s)
			}
		}
		r.ranges[block] = span{cleanStates.end, cleanStates.end}
		t.next += staying
	}
	const cheap, worthwhile = 256, 64 // in cost, and in cost for each state that leaves
	if _, isParked := r.parked[block]; !isParked && t.cost > cheap && t.cost/worthwhile > leaving {
		r.parked[block] = nil
	}
}

// markChanged makes dirty the states whose signatures the last round has changed.
func (r *refiner) markChanged() (err error) {
	if r.incoming == nil {
		if r.incoming, err = reverse(r.poll.Context(), r.system); err != nil {
			return err
		}
	}
	r.dirty = r.dirty[:0]
	for _, s := range r.moved {
		silent, visible := r.incoming.of(s)
		for _, from := range silent {
			if r.rank == nil || r.of[from] != r.of[s] {
				r.mark(lts.State(from))
			}
		}
		for _, from := range visible {
			r.mark(lts.State(from))
		}
		if err := r.poll.Spend(1 + len(silent) + len(visible)); err != nil {
			return err
		}
	}
	r.park()
	if r.rank != nil {
		r.closeSilently()
	}
	r.sortDirty()
	return nil
}

func (r *refiner) mark(s lts.State) {
	if r.group[s] == clean && r.size(r.of[s]) > 1 {
		r.group[s], r.dirty = unsigned, append(r.dirty, s)
	}
}

// park sets aside the dirty states of parked blocks. If nothing else is left, it takes them all back.
func (r *refiner) park() {
	if len(r.parked) == 0 {
		return
	}
	r.dirty = slices.DeleteFunc(r.dirty, func(s lts.State) bool {
		states, isParked := r.parked[r.of[s]]
		if isParked {
			if r.parked[r.of[s]] = append(states, s); len(states) == 0 {
				r.waiting = append(r.waiting, r.of[s])
			}
		}
		return isParked
	})
	if len(r.dirty) == 0 {
		for _, block := range r.waiting {
			r.dirty = append(r.dirty, r.parked[block]...)
			delete(r.parked, block)
		}
		r.waiting = r.waiting[:0]
	}
}

// closeSilently makes dirty whatever reaches a dirty state by silent steps within its block.
func (r *refiner) closeSilently() {
	for i := 0; i < len(r.dirty); i++ {
		s := r.dirty[i]
		silent, _ := r.incoming.of(s)
		for _, from := range silent {
			if r.group[from] == clean && r.of[from] == r.of[s] {
				r.group[from], r.dirty = unsigned, append(r.dirty, lts.State(from))
			}
		}
	}
}

// sortDirty puts the dirty states in the order of signing.
func (r *refiner) sortDirty() {
	const scanShare = 32 // from one state in this many, a scan is faster than a sort
	switch {
	case len(r.dirty) > len(r.of)/scanShare:
		r.dirty = r.dirty[:0]
		for i := range r.of {
			if s := r.ranked(i); r.group[s] == unsigned && (len(r.waiting) == 0 || len(r.parked[r.of[s]]) == 0) {
				r.dirty = append(r.dirty, s)
			}
		}
	case r.rank != nil:
		slices.SortFunc(r.dirty, func(a, b lts.State) int { return int(r.rank[a]) - int(r.rank[b]) })
	}
}

// predecessors lists the sources of each state's silent steps, and then of its visible ones.
type predecessors struct{ graph.Graph }

func (p *predecessors) of(s lts.State) (silent, visible []uint32) {
	return p.Out(2 * uint32(s)), p.Out(2*uint32(s) + 1)
}

func reverse(ctx context.Context, system *lts.Rows) (*predecessors, error) {
	if system.States >= 1<<31-1 {
		return nil, limit.ErrCapacity
	}
	arena := limit.NewArena(ctx)
	first, sources := limit.Array[uint32](arena, 2*system.States+2), limit.Array[uint32](arena, len(system.Edges))
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	row := func(e lts.Edge) uint32 { return 2*uint32(e.To) + uint32(min(e.Label, 1)) }
	for _, e := range system.Edges {
		first[row(e)+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	for s := range lts.State(system.States) {
		for _, e := range system.Out(s) {
			sources[first[row(e)+1]] = uint32(s)
			first[row(e)+1]++
		}
	}
	return &predecessors{graph.Graph{First: first[:len(first)-1], Targets: sources}}, ctx.Err()
}
