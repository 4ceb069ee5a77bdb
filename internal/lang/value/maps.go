package value

// Maps. One is stored as its keys in ascending order, and then their values in the same order.

import (
	"cmp"
	"fmt"
	"slices"
)

// entries gives the two halves of a map.
func (h *Heap) entries(m Value) (keys, values []Value) {
	items := h.Items(m)
	return items[:len(items)/2], items[len(items)/2:]
}

// collectMap makes a map of the elements from start on, which are each key followed by its value.
func (h *Heap) collectMap(start int) (Value, error) {
	pairs := slices.Collect(slices.Chunk(slices.Clone(h.pending[start:]), 2))
	h.Abandon(start)
	slices.SortStableFunc(pairs, func(a, b []Value) int { return h.Compare(a[0], b[0]) })
	pairs = slices.CompactFunc(pairs, slices.Equal)
	for i := 1; i < len(pairs); i++ {
		if a, b := pairs[i-1], pairs[i]; a[0] == b[0] {
			return 0, fmt.Errorf("the map gives the key %s two values, %s and %s", h.Brief(a[0]), h.Brief(a[1]), h.Brief(b[1]))
		}
	}
	h.pushHalves(pairs)
	return h.collectSorted(KindMap, start)
}

func (h *Heap) pushHalves(pairs [][]Value) {
	for half := range 2 {
		for _, pair := range pairs {
			h.pending = append(h.pending, pair[half])
		}
	}
}

// findKey gives the place of a settled key among some, or the place that it would have.
func (h *Heap) findKey(keys []Value, key Value) (at int, found bool) {
	if len(keys) <= longestScanned {
		if at := slices.Index(keys, key); at >= 0 {
			return at, true
		}
	}
	return slices.BinarySearchFunc(keys, key, h.Compare)
}

// lookUp is m[key].
func (h *Heap) lookUp(m, key Value) (Value, error) {
	keys, values := h.entries(m)
	at, found := h.findKey(keys, h.Settle(key))
	if !found {
		return 0, fmt.Errorf("the key %s is not in %s", h.Brief(key), h.Brief(m))
	}
	return values[at], nil
}

// put gives m with a settled value at a key, which may be new.
func (h *Heap) put(m, key, v Value) (Value, error) {
	key = h.Settle(key)
	keys, values := h.entries(m)
	at, found := h.findKey(keys, key)
	after := at
	if found {
		if values[at] == v {
			return m, nil
		}
		after++
	}
	start := h.Pending()
	h.pending = append(append(append(h.pending, keys[:at]...), key), keys[after:]...)
	h.pending = append(append(append(h.pending, values[:at]...), v), values[after:]...)
	return h.collectSorted(KindMap, start)
}

// withoutKeys is m - set.
func (h *Heap) withoutKeys(m, set Value) (Value, error) {
	keys, values := h.entries(m)
	start := h.Pending()
	for _, half := range [][]Value{keys, values} {
		for i, key := range keys {
			if h.Count(set, key) == 0 {
				h.pending = append(h.pending, half[i])
			}
		}
	}
	return h.collectSorted(KindMap, start)
}

func keysOf(h *Heap, m, _, _ Value) (Value, error) {
	if m.Kind() != KindMap {
		return 0, h.needs("keys", "a map", m)
	}
	keys, _ := h.entries(m)
	start := h.Pending()
	h.pending = append(h.pending, keys...)
	return h.collectSorted(KindSet, start)
}

// compareMaps goes entry by entry, and takes a key before its value.
func (h *Heap) compareMaps(a, b Value) int {
	aKeys, aValues := h.entries(a)
	bKeys, bValues := h.entries(b)
	for i := range min(len(aKeys), len(bKeys)) {
		if aKeys[i] != bKeys[i] {
			return h.Compare(aKeys[i], bKeys[i])
		}
		if aValues[i] != bValues[i] {
			return h.Compare(aValues[i], bValues[i])
		}
	}
	return cmp.Compare(len(aKeys), len(bKeys))
}

// Update is update(xs, path..., x): xs with x at a place inside nested lists and maps.
func (h *Heap) Update(xs Value, path []Value, x Value) (Value, error) {
	if len(path) > 1 {
		inner, err := h.Index(xs, path[0])
		if err != nil {
			return 0, err
		}
		x, err = h.Update(inner, path[1:], x)
		if err != nil {
			return 0, err
		}
	}
	return update(h, xs, path[0], x)
}
