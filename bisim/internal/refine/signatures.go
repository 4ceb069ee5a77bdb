package refine

// A state's signature is the set of its (label, block of the target) pairs. Strong
// bisimilarity is the coarsest partition in which the states of a block have equal
// signatures (Blom and Orzan, "Distributed state space minimization", 2005).
//
// For branching bisimilarity the system has no silent cycles but loops, states are
// signed from the bottom of the silent steps up, and signatures are inductive, as in
// the MERC toolset: a silent step to a state signed in the same block adds that
// state's signature by its number, and a state that adds nothing to the highest such
// signature takes it over. So no signature is longer than its state's row.

import (
	"math/bits"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// These labels sort after every real one.
const (
	divergent = ^lts.Label(1)
	inert     = ^lts.Label(0)
)

// A group is the states of one block that have the same signature in this round.
type group struct {
	block uint32
	size  uint32
	end   uint32 // of its signature in the pool, where the next one starts
	to    uint32 // the block that it becomes
}

// signatures numbers the signatures of one round.
type signatures struct {
	groups  []group
	pool    []uint64
	table   []uint64 // 32 bits of hash, then one more than a group's number
	scratch []uint64
}

func (t *signatures) reset() {
	t.groups, t.pool, t.table = t.groups[:0], t.pool[:0], append(t.table[:0], make([]uint64, 8)...)
}

func (t *signatures) signature(g uint32) []uint64 {
	if g == 0 {
		return t.pool[:t.groups[0].end]
	}
	return t.pool[t.groups[g-1].end:t.groups[g].end]
}

func (t *signatures) free() {
	limit.Free(t.groups)
	limit.Free(t.pool)
	limit.Free(t.table)
}

// sign gives the group of a dirty state.
func (r *refiner) sign(s lts.State) (uint32, error) {
	out, block := r.system.Out(s), r.of[s]
	set := slices.Grow(r.scratch[:0], len(out))[:len(out)]
	r.scratch = set
	if r.rank == nil {
		for i, e := range out {
			set[i] = element(e.Label, r.of[e.To])
		}
		return r.intern(block, sortSet(set))
	}
	set = set[:0]
	for _, e := range out {
		switch to := r.of[e.To]; {
		case e.Label != lts.Tau || to != block || r.group[e.To] == clean:
			set = append(set, element(e.Label, to))
		case e.To != s:
			set = append(set, element(inert, r.group[e.To]))
		case r.loops == keepSelf:
			set = append(set, element(divergent, 0))
		}
	}
	set = sortSet(set)
	if last := len(set) - 1; last >= 0 && lts.Label(set[last]>>32) == inert && subset(set[:last], r.signature(uint32(set[last]))) {
		return uint32(set[last]), nil
	}
	return r.intern(block, set)
}

func subset(small, large []uint64) bool {
	const scanned = 32
	for _, x := range small {
		at := 0
		if len(large) > scanned {
			at, _ = slices.BinarySearch(large, x)
		}
		for at < len(large) && large[at] < x {
			at++
		}
		if at == len(large) || large[at] != x {
			return false
		}
		large = large[at+1:]
	}
	return true
}

func (r *refiner) intern(block uint32, set []uint64) (number uint32, err error) {
	t := &r.signatures
	h := (uint64(block) + 1) * 0x9e3779b97f4a7c15
	for _, x := range set {
		hi, lo := bits.Mul64(h^x, 0xd6e8feb86659fd93)
		h = hi ^ lo
	}
	h >>= 32
	mask := uint64(len(t.table) - 1)
	slot := h & mask
	for ; t.table[slot] != 0; slot = (slot + 1) & mask {
		if g := uint32(t.table[slot]) - 1; t.table[slot]>>32 == h && t.groups[g].block == block && slices.Equal(t.signature(g), set) {
			return g, nil
		}
	}
	ctx := r.poll.Context()
	if t.pool, err = limit.Grow(ctx, t.pool, len(set)); err != nil {
		return 0, err
	}
	if t.groups, err = limit.Grow(ctx, t.groups, 1); err != nil {
		return 0, err
	}
	t.pool = append(t.pool, set...)
	t.groups = append(t.groups, group{block: block, end: uint32(len(t.pool))})
	t.table[slot] = h<<32 | uint64(len(t.groups))
	if 2*len(t.groups) > len(t.table) {
		err = r.growTable()
	}
	return uint32(len(t.groups) - 1), err
}

func (r *refiner) growTable() error {
	old := r.table
	table, err := limit.Make[uint64](r.poll.Context(), 2*len(old))
	if err != nil {
		return err
	}
	mask := uint64(len(table) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		slot := entry >> 32 & mask
		for table[slot] != 0 {
			slot = (slot + 1) & mask
		}
		table[slot] = entry
	}
	r.table = table
	limit.Free(old)
	return nil
}
