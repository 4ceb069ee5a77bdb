package value

// Intersection, inclusion and the set of all subsets.

import (
	"math/bits"

	"ccscheck/internal/base/checked"
)

// alike reports whether a and b are two sets or two bags.
func alike(a, b Value) bool {
	return a.Kind() == b.Kind() && (a.Kind() == KindSet || a.Kind() == KindBag)
}

// multiply is a * b.
func multiply(h *Heap, a, b Value) (Value, error) {
	if a.IsInlineSet() && b.IsInlineSet() {
		return a & b, nil
	}
	if !alike(a, b) {
		return h.calculate("*", checked.Mul, a, b)
	}
	if a.form() == formRange && b.form() == formRange {
		aLeast, aGreatest := h.ends(a)
		bLeast, bGreatest := h.ends(b)
		return h.Range(max(h.Number(aLeast), h.Number(bLeast)), min(h.Number(aGreatest), h.Number(bGreatest)))
	}
	start := h.Pending()
	h.pushCommon(a, b)
	return h.collectSorted(a.Kind(), start)
}

// pushCommon pushes each element as often as it is in both a and b. It goes through the smaller one, so one may be a huge range.
func (h *Heap) pushCommon(a, b Value) {
	if h.Len(a) > h.Len(b) {
		a, b = b, a
	}
	previous := Wildcard
	var left int64 // copies of the current element that b still has
	for elements := h.Elements(a); elements.Next(h); left-- {
		if elements.Value != previous {
			previous, left = elements.Value, h.Count(b, elements.Value)
		}
		if left > 0 {
			h.pending = append(h.pending, elements.Value)
		}
	}
}

func subset(h *Heap, a, b, _ Value) (Value, error) {
	switch {
	case a.IsInlineSet() && b.IsInlineSet():
		return Bool(a&b == a), nil
	case !alike(a, b):
		return 0, h.wrongOperands("subset", a, b)
	case a.form() == formRange && b.form() == formRange:
		least, greatest := h.ends(a)
		return Bool(h.Count(b, least)+h.Count(b, greatest) == 2), nil
	}
	start := h.Pending()
	h.pushCommon(a, b)
	common := h.Pending() - start
	h.Abandon(start)
	return Bool(int64(common) == h.Len(a)), nil
}

func subsets(h *Heap, set, _, _ Value) (Value, error) {
	if set.Kind() != KindSet {
		return 0, h.needs("subsets", "a set", set)
	}
	if h.Len(set) >= int64(bits.Len(MaxItems)) {
		return 0, ErrTooLarge
	}
	var members []Value
	for elements := h.Elements(set); elements.Next(h); {
		members = append(members, elements.Value)
	}
	start, weight := h.Pending(), 0
	if err := h.pushSubsets(make([]Value, 0, len(members)), members, &weight); err != nil {
		h.Abandon(start)
		return 0, err
	}
	return h.collectSorted(KindSet, start)
}

// pushSubsets pushes, in ascending order, each set that has the chosen members and some of the later ones.
func (h *Heap) pushSubsets(chosen, later []Value, weight *int) error {
	start := h.Pending()
	h.pending = append(h.pending, chosen...)
	set, err := h.collectSorted(KindSet, start)
	if err != nil {
		return err
	}
	*weight += 1 + h.Weight(set)
	if *weight > MaxItems {
		return ErrTooLarge
	}
	h.Push(set)
	for i, member := range later {
		if err := h.pushSubsets(append(chosen, member), later[i+1:], weight); err != nil {
			return err
		}
	}
	return nil
}
