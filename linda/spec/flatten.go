package spec

// Flattening finds the first primitives from one pair, through choices, jumps, data conditions and
// the ends of reps. Bindings do not change on the way, so each process is entered once, and
// the cost is at most the size of the view times the depth of its reps.

import (
	"slices"

	"ccscheck/linda"
)

// A way is a position that flattening has reached, and what it did to the counts of reps on the way.
// The outermost `kept` reps are still in the pair's round. The next is in its following round if `again`.
// Any others are in their first.
type way struct {
	at    *node
	kept  int32
	again bool
}

// flatten gives the ways from p to the positions that have primitives, and to NILs.
// It also makes p's bindings those of the scope. The result lasts until the next call.
func (t *track) flatten(p *pair) []way {
	if t.values = p.values; p.at.ways != nil {
		return p.at.ways
	}
	return t.search(p)
}

// fixedWays flattens a position once and for all. It gives nil if
// the result depends on bindings or counts, or takes more than a few steps.
func fixedWays(from *node) (ways []way) {
	const steps = 32
	for queue, i := append(make([]*node, 0, steps), from), 0; i < len(queue); i++ {
		switch n := queue[i]; {
		case n.kind == nilNode || n.patterns != nil:
			ways = append(ways, way{at: n, kept: int32(len(n.around))})
		case n.kind != forkNode || len(queue)+len(n.next) > steps:
			return nil
		default:
			queue = append(queue, n.next...)
		}
	}
	return ways
}

func (t *track) search(p *pair) []way {
	t.epoch++
	ways, stack := t.ways[:0], t.stack[:0]
	for w := (way{at: p.at, kept: int32(len(p.counts))}); ; {
		switch n := w.at; n.kind {
		case forkNode:
			if n.index < len(t.entered) {
				if t.entered[n.index] == t.epoch {
					break
				}
				t.entered[n.index] = t.epoch
			}
			for _, next := range n.next[1:] {
				stack = append(stack, way{at: next})
			}
			w = way{at: n.next[0]}
			continue
		case condNode:
			if w.at = n.next[1]; t.holds(n.cond) {
				w.at = n.next[0]
			}
			if t.sound() {
				continue
			}
		case enterNode:
			if n.rep.min == 0 {
				stack = append(stack, way{n.next[1], w.kept, w.again})
			}
			w.at = n.next[0]
			continue
		case againNode:
			level := int32(len(n.around) - 1)
			if level >= w.kept {
				break // a round with no request does not count
			}
			if !n.rep.bounded || p.counts[level] < n.rep.top {
				stack = append(stack, way{n.next[0], level, true})
			}
			if p.counts[level] >= n.rep.min {
				stack = append(stack, way{n.next[1], level, false})
			}
		default:
			ways = append(ways, w)
		}
		if len(stack) == 0 {
			t.ways, t.stack = ways, stack
			return ways
		}
		w, stack = stack[len(stack)-1], stack[:len(stack)-1]
	}
}

// sound reports whether the expressions since its last call had no fault, and warns if they had.
func (t *track) sound() bool {
	if !t.failed() {
		return true
	}
	t.dropPath()
	return false
}

func (t *track) dropPath() {
	t.set.warnFault(t.instance, t.fault)
	t.fault = fault{}
}

// owes reports whether primitive i of the position n is still allowed, on a way from p.
func (p *pair) owes(n *node, i int) bool {
	return n.kind != owingNode || p.done[i/64]&(1<<(i%64)) == 0
}

// A move is a way to a primitive.
type move struct {
	way
	pattern *pattern
	index   int // among the position's patterns
}

// moves gives the first primitives from p that match a request, and that no other such primitive beats.
// Of those in one class of a random it gives the last, so the first stays to be expected.
func (t *track) moves(p *pair, op linda.Kind, tuple linda.Tuple) []move {
	moves := t.matched[:0]
	for _, w := range t.flatten(p) {
		t.epoch++
		several := len(w.at.patterns) > 1
		for i := len(w.at.patterns) - 1; i >= 0; i-- {
			pattern := w.at.patterns[i]
			if several && (!p.owes(w.at, i) || t.taken[pattern.class] == t.epoch && !pattern.fallible) {
				continue
			}
			if matches := pattern.matches(&t.scope, op, tuple); !t.sound() || !matches {
				continue
			}
			if several {
				if t.taken[pattern.class] == t.epoch {
					continue
				}
				t.taken[pattern.class] = t.epoch
			}
			moves = append(moves, move{w, pattern, i})
		}
	}
	if t.matched = moves; len(moves) > 1 {
		return t.unbeaten(moves)
	}
	return moves
}

// unbeaten keeps the moves that no other beats. It compares each with the best shapes so far.
func (t *track) unbeaten(moves []move) []move {
	best := t.best[:0]
	for _, m := range moves {
		s := m.pattern.shape
		if slices.ContainsFunc(best, func(other *shape) bool { return other == s || other.beats(s) }) {
			continue
		}
		best = append(slices.DeleteFunc(best, s.beats), s)
	}
	t.best = best
	return slices.DeleteFunc(moves, func(m move) bool { return !slices.Contains(best, m.pattern.shape) })
}
