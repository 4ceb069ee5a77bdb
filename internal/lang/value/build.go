package value

// Building collections. Their elements are pushed on a stack, and then collected.

import (
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/intern"
)

// ErrTooLarge is the refusal of a value past [MaxItems].
var ErrTooLarge = errors.New("the collection is larger than the limit of 4,000,000 elements")

var errTooDeep = errors.New("the collection is nested deeper than the limit of 100,000")

// longestSettled is the length past which a new collection is loose.
const longestSettled = 128

// rangeTag marks the record of a range, which holds its least member and its size.
const rangeTag = uint32(kindWildcard) + 1

// The bulk of a value is what the limits count: its stored elements or bytes, nested ones included, and its depth.
// It is the note of its record.
type bulk struct{ weight, depth uint32 }

func (b bulk) note() uint64 { return uint64(b.weight)<<32 | uint64(b.depth) }

func (h *Heap) bulkOf(v Value) bulk {
	switch v.form() {
	case formBits, formRange:
		return bulk{depth: 1}
	case formRecord, formFields:
		note := h.records.Note(v.ref())
		return bulk{uint32(note >> 32), uint32(note)}
	case formLoose:
		return h.loose[v.place()].bulk
	}
	return bulk{}
}

// Weight gives what v counts towards [MaxItems] as an element, beside itself.
func (h *Heap) Weight(v Value) int { return int(h.bulkOf(v).weight) }

// measure gives the bulk of a collection, or the limit that it passes.
func (h *Heap) measure(items []Value) (bulk, error) {
	weight, depth := len(items), uint32(0)
	for _, item := range items {
		if !item.IsSmall() {
			b := h.bulkOf(item)
			weight += int(b.weight)
			depth = max(depth, b.depth)
		}
	}
	switch {
	case depth >= MaxDepth:
		return bulk{}, errTooDeep
	case weight > MaxItems:
		return bulk{}, ErrTooLarge
	}
	return bulk{uint32(weight), depth + 1}, nil
}

// Pending counts the elements that have been pushed. A collection starts at that count.
func (h *Heap) Pending() int { return len(h.pending) }

// Push adds an element to the collection that is being built.
func (h *Heap) Push(v Value) { h.pending = append(h.pending, h.Settle(v)) }

// Abandon drops the elements from start on.
func (h *Heap) Abandon(start int) { h.pending = h.pending[:start] }

// Collect makes a collection of the elements from start on. Those of a map are each key followed by its value.
func (h *Heap) Collect(kind Kind, start int) (Value, error) {
	if kind == KindMap {
		return h.collectMap(start)
	}
	items := h.pending[start:]
	if kind == KindSet {
		if members, inline := asBits(items); inline {
			h.Abandon(start)
			return setOfBits(members), nil
		}
	}
	if kind != KindList {
		slices.SortFunc(items, h.Compare)
	}
	if kind == KindSet {
		h.Abandon(start + len(slices.Compact(items)))
	}
	return h.collectSorted(kind, start)
}

func asBits(items []Value) (members uint64, inline bool) {
	for _, item := range items {
		bit := bitOf(item)
		if bit == 0 {
			return 0, false
		}
		members |= bit
	}
	return members, true
}

// collectSorted is Collect for elements that are in their order, and in a set have no repeats.
func (h *Heap) collectSorted(kind Kind, start int) (Value, error) {
	items := h.pending[start:]
	h.Abandon(start)
	if kind == KindSet {
		if members, inline := asBits(items); inline {
			return setOfBits(members), nil
		}
		// Integers sort first, so if the last element is one, all are.
		first, last := items[0], items[len(items)-1]
		if last.Kind() == KindInt && h.Number(last)-h.Number(first) == int64(len(items)-1) {
			return h.Range(h.Number(first), h.Number(last))
		}
	}
	if len(items) > longestSettled {
		return h.loosen(kind, slices.Clone(items))
	}
	return h.record(kind, items)
}

// LooseBag sorts some settled values, and gives their bag without making it a record. It keeps items until it is released.
func (h *Heap) LooseBag(items []Value) (Value, error) {
	slices.SortFunc(items, h.Compare)
	return h.loosen(KindBag, items)
}

// loosen takes the items over.
func (h *Heap) loosen(kind Kind, items []Value) (Value, error) {
	b, err := h.measure(items)
	if err != nil {
		return 0, err
	}
	h.loose = append(h.loose, loose{items, b})
	return word(formLoose, kind, len(items), uint32(len(h.loose)-1)), nil
}

func (h *Heap) record(kind Kind, items []Value) (Value, error) {
	hash := intern.Hash(uint32(kind), items)
	ref := h.records.Find(hash, uint32(kind), items)
	if ref == 0 {
		b, err := h.measure(items)
		if err != nil {
			return 0, err
		}
		ref = h.records.Publish(hash, h.records.Write(uint32(kind), b.note(), items))
	}
	return word(formRecord, kind, len(items), uint32(ref)), nil
}

// Tuple gives one word for some settled values, such as those of a message. It reads as a
// list, but no limit applies to it, and it must not become part of the model's data.
func (h *Heap) Tuple(items []Value) Value {
	const tupleTag = rangeTag + 1
	return word(formRecord, KindList, len(items), uint32(h.records.Intern(tupleTag, 0, items)))
}

// Range makes the set of the integers from lo to hi. It takes constant space.
func (h *Heap) Range(lo, hi int64) (Value, error) {
	if lo > hi {
		return EmptySet, nil
	}
	size := hi - lo + 1
	switch {
	case size <= 0:
		return 0, fmt.Errorf("the size of %d..%d does not fit in 64 bits", lo, hi)
	case lo >= 0 && hi < bitsMembers:
		return setOfBits((1<<size - 1) << lo), nil
	}
	return word(formRange, KindSet, 0, uint32(h.records.Intern(rangeTag, 0, []Value{Value(lo), Value(size)}))), nil
}

// pushAll pushes the elements of a collection.
func (h *Heap) pushAll(v Value) error {
	if v.isListed() {
		h.pending = append(h.pending, h.Items(v)...)
		return nil
	}
	if h.Len(v) > MaxItems {
		return ErrTooLarge
	}
	for elements := h.Elements(v); elements.Next(h); {
		h.pending = append(h.pending, elements.Value)
	}
	return nil
}
