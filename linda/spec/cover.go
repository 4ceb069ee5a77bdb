package spec

// Paths can enter a rep at different times, and then differ only in its count. Under a huge bound
// they would pile up. But one count often allows all that another does:
//
//   - past the lower bound, fewer rounds leave more to go;
//   - with no upper bound, more rounds let the rep end sooner.
//
// The better count then simulates the worse, and the worse can go, unless a primitive that only
// the better one offers beats one that both offer. That is ruled out here, from the text.

import "slices"

// maxSurveyed bounds the positions that are looked at for one rep. Past it, no count covers another.
const maxSurveyed = 200

// covers reports whether the count a allows all that b does.
func (r *rep) covers(a, b int64) bool {
	return a == b || a < b && r.fewerIsBetter && a >= r.min || a > b && r.moreIsBetter
}

// group is equal for two counts if one covers the other.
func (r *rep) group(count int64) int64 {
	if r.moreIsBetter || r.fewerIsBetter && count >= r.min {
		return 0
	}
	return count
}

// A loop is a rep whose count can have several values. The nodes of its steps are numbered between these two.
type loop struct{ again, enter *node }

// order decides which of the rep's counts are better.
func (l loop) order(nodes []*node) {
	if l.enter.index-l.again.index > maxSurveyed {
		return
	}
	// The count is looked at on the way from the end of a round, or from the end of an inner rep's.
	ends := slices.DeleteFunc(slices.Clone(nodes[l.again.index:l.enter.index]), func(n *node) bool { return n.kind != againNode })
	r, extra := l.again.rep, l.again.next[1]
	if r.bounded {
		extra = l.again.next[0]
	}
	rivals, ok := firstPatterns(ends...)
	if !ok {
		return
	}
	offered, _ := firstPatterns(extra) // these are among the rivals
	for _, p := range offered {
		if slices.ContainsFunc(rivals, func(q *pattern) bool { return p.shape.beats(q.shape) && p.overlaps(q) }) {
			return
		}
	}
	r.fewerIsBetter, r.moreIsBetter = r.bounded, !r.bounded
}

// firstPatterns gives the primitives that may come first from some positions, whatever
// the bindings and counts. It fails if that takes more than maxSurveyed steps.
func firstPatterns(from ...*node) (patterns []*pattern, ok bool) {
	seen := map[*node]bool{}
	for stack, steps := from, 0; len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		seen[n] = true
		if steps += len(n.next) + len(n.patterns); steps > maxSurveyed {
			return nil, false
		}
		switch {
		case n.patterns != nil:
			patterns = append(patterns, n.patterns...)
		case n.kind == enterNode && n.rep.min > 0:
			stack = append(stack, n.next[0])
		default:
			stack = append(stack, n.next...)
		}
	}
	return patterns, true
}
