package value

// Reading collections, and the order of all values.

import (
	"cmp"
	"math/bits"
	"slices"
)

// isListed reports whether a collection stores its elements one by one.
func (v Value) isListed() bool { return v.form() == formRecord || v.IsLoose() }

// Items gives the elements of a list, a bag or a tuple. The caller must not change them.
func (h *Heap) Items(v Value) []Value {
	if v.IsLoose() {
		return h.loose[v.place()].items
	}
	return h.records.First(v.ref(), v.length())
}

// listed gives the elements of a collection that stores them one by one.
func (h *Heap) listed(v Value) []Value {
	items := h.Items(v)
	if Kind(v>>kindShift&0b1111) == KindMap {
		return items[:len(items)/2]
	}
	return items
}

func (h *Heap) rangeOf(v Value) (least, size int64) {
	words := h.records.First(v.ref(), 2)
	return int64(words[0]), int64(words[1])
}

// Len gives the number of elements of a collection.
func (h *Heap) Len(v Value) int64 {
	switch v.form() {
	case formBits:
		return int64(v.memberCount())
	case formRange:
		_, size := h.rangeOf(v)
		return size
	}
	if v.Kind() == KindMap {
		return int64(v.length() / 2)
	}
	return int64(v.length())
}

// Effort measures the work of going through the top level of a value.
func (v Value) Effort() int {
	if !v.isListed() {
		return 0
	}
	return v.length()
}

// A Cursor goes through a collection in its order.
type Cursor struct {
	// Value is the current element.
	Value Value
	// What is left is in one of these.
	members    uint64
	items      []Value
	next, left int64
}

// Start puts a new cursor before the first element of a collection.
func (c *Cursor) Start(h *Heap, v Value) {
	switch v.form() {
	case formBits:
		c.members = v.Members()
	case formRange:
		c.next, c.left = h.rangeOf(v)
	default:
		c.items = h.listed(v)
	}
}

// Elements gives a cursor that has been started.
func (h *Heap) Elements(v Value) (c Cursor) {
	c.Start(h, v)
	return c
}

// Next moves to the next element, and reports whether there is one.
func (c *Cursor) Next(h *Heap) bool {
	switch {
	case c.members != 0:
		c.Value = Small(int64(bits.TrailingZeros64(c.members)))
		c.members &= c.members - 1
	case len(c.items) > 0:
		c.Value = c.items[0]
		c.items = c.items[1:]
	case c.left > 0:
		c.Value = h.Int(c.next)
		c.next++
		c.left--
	default:
		return false
	}
	return true
}

// ends gives the least and the greatest element of a collection that has some.
func (h *Heap) ends(v Value) (least, greatest Value) {
	switch {
	case v.form() == formBits:
		return Small(int64(bits.TrailingZeros64(v.Members()))), Small(int64(bits.Len64(v.Members()) - 1))
	case v.form() == formRange:
		first, size := h.rangeOf(v)
		return h.Int(first), h.Int(first + (size - 1))
	}
	items := h.Items(v)
	if v.Kind() == KindList {
		return slices.MinFunc(items, h.Compare), slices.MaxFunc(items, h.Compare)
	}
	return items[0], items[len(items)-1]
}

// Comparing words beats a binary search, which has to look inside records, up to this length.
const longestScanned = 48

// Count gives how often x occurs in a collection.
func (h *Heap) Count(v, x Value) int64 {
	switch v.form() {
	case formBits:
		return int64(min(v.Members()&bitOf(x), 1))
	case formRange:
		least, size := h.rangeOf(v)
		if x.Kind() == KindInt && h.Number(x) >= least && uint64(h.Number(x)-least) < uint64(size) {
			return 1
		}
		return 0
	}
	x = h.Settle(x)
	items := h.listed(v)
	if v.Kind() != KindList && len(items) > longestScanned {
		start, _ := slices.BinarySearchFunc(items, x, h.Compare)
		end := start
		for end < len(items) && items[end] == x {
			end++
		}
		return int64(end - start)
	}
	var n int64
	for _, item := range items {
		if item == x {
			n++
		}
	}
	return n
}

// Equal is == for values that may be loose.
func (h *Heap) Equal(a, b Value) bool {
	return a == b || (a.IsLoose() || b.IsLoose()) && h.sameItems(a, b)
}

func (h *Heap) sameItems(a, b Value) bool {
	return a.isListed() && b.isListed() && a.Kind() == b.Kind() && slices.Equal(h.Items(a), h.Items(b))
}

// Compare orders all values: by kind, then by content. Collections compare element by element.
func (h *Heap) Compare(a, b Value) int {
	if (a | b).IsSmall() {
		return cmp.Compare(int64(a), int64(b))
	}
	switch kind := a.Kind(); {
	case a == b:
		return 0
	case kind != b.Kind():
		return cmp.Compare(kind, b.Kind())
	case kind == KindSymbol && a.rank() == b.rank():
		return h.compareItems(h.Fields(a), h.Fields(b))
	case kind == KindSymbol || kind == KindBool:
		return cmp.Compare(a.rank(), b.rank())
	case kind == KindSymmetric:
		return cmp.Or(cmp.Compare(a.length(), b.length()), cmp.Compare(a.place(), b.place()))
	case kind == KindMap:
		return h.compareMaps(a, b)
	case kind == KindInt:
		return cmp.Compare(h.Number(a), h.Number(b))
	case kind == KindString:
		return cmp.Or(slices.Compare(h.records.Words(a.ref()), h.records.Words(b.ref())), cmp.Compare(a.length(), b.length()))
	case a.isListed() && b.isListed():
		return h.compareItems(h.Items(a), h.Items(b))
	case a.form() == formRange && b.form() == formRange:
		aLeast, aSize := h.rangeOf(a)
		bLeast, bSize := h.rangeOf(b)
		return cmp.Or(cmp.Compare(aLeast, bLeast), cmp.Compare(aSize, bSize))
	}
	left, right := h.Elements(a), h.Elements(b)
	for left.Next(h) && right.Next(h) {
		if left.Value != right.Value {
			return h.Compare(left.Value, right.Value)
		}
	}
	return cmp.Compare(h.Len(a), h.Len(b))
}

func (h *Heap) compareItems(a, b []Value) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return h.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
