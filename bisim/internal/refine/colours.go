package refine

// Colouring is a cheap start for refinement. A round gives each state a new colour: a
// hash of its old one and of a sketch of its signature under the old colours. The sketch
// is the greatest hash of the signature's elements (Broder, "On the resemblance and
// containment of documents", 1997) and a one-word Bloom filter of them. Neither depends
// on order or repeats, so a round needs no sort and no table, and runs on all cores. For
// branching bisimilarity a state takes in the sketch of each silent successor of its colour.
//
// Bisimilar states have equal signatures under any partition that keeps bisimilar
// states together, so they always get the same colour. A collision can only leave
// together states that differ, and the exact rounds part those. A round takes linear
// time, and only a few are allowed that do not split off a fixed share of the states.

import (
	"context"
	"math/bits"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

// A sketch stands for a set of hashes. The zero sketch is the empty set.
type sketch struct{ filter, greatest uint32 }

// blend gives the next colour of a state from its colour and the two words of its sketch.
func blend(colour uint32, filter, greatest uint64) uint32 {
	return uint32(scramble(bits.RotateLeft64(filter, 32) ^ greatest + uint64(colour)*0xd6e8feb86659fd93))
}

func scramble(x uint64) uint64 {
	hi, lo := bits.Mul64(x, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

type colourer struct {
	system *lts.Rows
	packed
	old, next []uint32 // colours, by place; for strong bisimilarity a state is its own place
	sketches  []sketch // for branching bisimilarity: the empty one, and then by place
	salt      uint64   // odd, and new in each round, so that what one round misses the next may see
}

// colour gives a partition that keeps bisimilar states together, and the number of its blocks.
func colour(ctx context.Context, system *lts.Rows, order *levels, kept loops) (block []uint32, count int, err error) {
	n := system.States
	arena := limit.NewArena(ctx)
	defer arena.Free()
	c := &colourer{system: system, packed: packed{stages: []int{0, n}}}
	paint := c.strong
	if order != nil {
		if c.packed, err = pack(ctx, arena, system, order, kept); err != nil {
			return nil, 0, err
		}
		c.sketches, paint = limit.Array[sketch](arena, n+1), c.branching
	}
	c.old, c.next = limit.Array[uint32](arena, n), limit.Array[uint32](arena, n)
	if arena.Err() != nil {
		return nil, 0, arena.Err()
	}
	if err := c.run(ctx, paint); err != nil {
		return nil, 0, err
	}
	limit.Free(c.sketches)
	limit.Free(c.steps)
	// Among millions of colours some are equal by chance, but hardly in two rounds running.
	pairs := limit.Array[uint64](arena, n)
	if arena.Err() != nil {
		return nil, 0, arena.Err()
	}
	for s := range pairs {
		at := s
		if order != nil {
			at = int(c.place[s])
		}
		pairs[s] = uint64(c.old[at])<<32 | uint64(c.next[at])
	}
	return numberColours(ctx, pairs)
}

// run does rounds until exact ones promise to be cheaper.
func (c *colourer) run(ctx context.Context, paint func(lo, hi int)) error {
	const (
		fewShare  = 16 // few states are left to tell apart if they are under one in this many
		slowShare = 64 // a round is slow if it splits off under one state in this many
		slowLimit = 4
		idleCost  = 2 // a round that splits nothing counts as this many slow ones
	)
	sample := make(census, min(1<<15, 1<<bits.Len(uint(len(c.old)))))
	for round, slow, rounds := 0, 0, 1; slow < slowLimit; {
		for range rounds {
			round++
			c.salt = scramble(uint64(round)*0xd6e8feb86659fd93) | 1
			for i, start := range c.stages[:len(c.stages)-1] {
				if err := parallel.Ranges(ctx, c.stages[i+1]-start, taskStates, func(lo, hi int) { paint(start+lo, start+hi) }); err != nil {
					return err
				}
			}
			c.old, c.next = c.next, c.old
		}
		t := sample.take(c.next, c.old)
		// Twice as many as are expected to split because two colours were equal by chance:
		chance := float64(t.colours) * float64(t.colours) * float64(len(c.old)) / float64(t.states) / (1 << 32)
		switch rounds = 1; {
		case t.states-t.colours < t.states/fewShare:
			return nil
		case float64(t.split) <= chance:
			slow += idleCost
		case t.moved <= t.states/slowShare:
			slow++
		default:
			rounds += min(round/8, 3) // a census is not free
		}
	}
	return nil
}

func (c *colourer) strong(lo, hi int) {
	edges, old, salt := c.system.Edges, c.old, c.salt
	i := int(c.system.First[lo])
	for s := lo; s < hi; s++ {
		var filter, greatest uint64
		for row := edges[:c.system.First[s+1]]; i < len(row); i++ {
			hash := (uint64(row[i].Label)<<20 ^ uint64(old[row[i].To])) * salt
			filter, greatest = filter|1<<(hash>>58), max(greatest, hash<<6)
		}
		c.next[s] = blend(old[s], filter, greatest)
	}
}

func (c *colourer) branching(lo, hi int) {
	first, next, mask := c.first[lo:hi+1], c.next[lo:hi], uint32(1)<<c.placeBits-1
	for i, own := range c.old[lo:hi] {
		c.sketches[lo+i+1] = sketch{} // for a silent loop to find
		k := sketchRow(c.steps[first[i]:first[i+1]], c.old, c.sketches, mask, uint32(c.salt), own)
		c.sketches[lo+i+1], next[i] = k, blend(own, uint64(k.filter), uint64(k.greatest))
	}
}

// sketchRow is kept apart from its caller, so that its variables fit in registers.
// It does not branch on whether a step is inert, which is hard to predict.
//
//go:noinline
func sketchRow(steps, colours []uint32, sketches []sketch, mask, salt, own uint32) (k sketch) {
	for _, step := range steps {
		code, colour := step&^mask, colours[step&mask]
		hash := (code ^ colour) * salt
		inert := uint32((uint64(code|(colour^own)) - 1) >> 32) // all ones or none
		below := sketches[(step+1)&inert]
		k = sketch{k.filter | below.filter | 1<<(hash>>27)&^inert, max(k.greatest, below.greatest|hash<<5&^inert)}
	}
	return k
}

// A census follows a sample of the old colours through a round: of those that share a slot, the highest.
// It finds the commonest new colour of each by Boyer and Moore's majority vote.
type census []struct{ old, leader, lead, states uint32 }

// A turnout counts the states and old colours of a sample, the colours that split,
// and about how many states left the largest part of theirs.
type turnout struct{ states, colours, split, moved int }

func (c census) take(old, next []uint32) (t turnout) {
	clear(c)
	for s, colour := range old {
		v := &c[int(colour)&(len(c)-1)]
		if colour < v.old {
			continue
		}
		if colour > v.old {
			v.old, v.lead, v.states = colour, 0, 0
		}
		if v.states++; v.lead == 0 {
			v.leader = next[s]
		}
		if v.lead--; v.leader == next[s] {
			v.lead += 2
		}
	}
	for _, v := range c {
		moved := int(v.states-v.lead) / 2
		t = turnout{t.states + int(v.states), t.colours + min(int(v.states), 1), t.split + min(moved, 1), t.moved + moved}
	}
	return t
}

// numberColours numbers the colours in the order of their first states.
func numberColours(ctx context.Context, colours []uint64) (block []uint32, count int, err error) {
	arena := limit.NewArena(ctx)
	defer arena.Free()
	table := limit.Array[uint32](arena, len(colours)*2) // one more than the first state of a colour
	if arena.Err() != nil {
		return nil, 0, arena.Err()
	}
	if block, err = limit.Make[uint32](ctx, len(colours)); err != nil {
		return nil, 0, err
	}
	poll := limit.NewPoller(ctx)
	for s, colour := range colours {
		slot, _ := bits.Mul64(colour, uint64(len(table)))
		for table[slot] != 0 && colours[table[slot]-1] != colour {
			if slot++; slot == uint64(len(table)) {
				slot = 0
			}
		}
		if table[slot] == 0 {
			table[slot], block[s] = uint32(s)+1, uint32(count)
			count++
		} else {
			block[s] = block[table[slot]-1]
		}
		if err := poll.Spend(1); err != nil {
			return nil, 0, err
		}
	}
	return block, count, nil
}
