package value

// Values with _ inside, as a step of a formula has them. Package lts matches them, as trees.

import "slices"

// HasWildcard reports whether v is _, or has one inside.
func (h *Heap) HasWildcard(v Value) bool {
	return v == Wildcard || slices.ContainsFunc(h.parts(v), h.HasWildcard)
}

// Matches reports whether a settled value fits one that may have wildcards.
func (h *Heap) Matches(pattern, v Value) bool {
	return pattern == v || pattern == Wildcard || h.HasWildcard(pattern) && h.Tree(pattern).Matches(h.Tree(v))
}

// CollectWild is Collect for elements that may have wildcards. Two of those may stand for different values, so both stay.
func (h *Heap) CollectWild(kind Kind, start int) (Value, error) {
	written := slices.Clone(h.pending[start:])
	h.Abandon(start)
	seen := map[Value]bool{}
	repeats := func(v Value) bool {
		again := seen[v]
		seen[v] = !h.HasWildcard(v)
		return again
	}
	switch kind {
	case KindMap:
		h.pushHalves(slices.Collect(slices.Chunk(written, 2)))
	case KindSet:
		h.pending = append(h.pending, slices.DeleteFunc(written, repeats)...)
	default:
		h.pending = append(h.pending, written...)
	}
	items := h.pending[start:]
	h.Abandon(start)
	return h.record(kind, items)
}
