package value

// Interchangeable values, which `symmetric Site = N;` declares. Each is a sort and an index in it.
//
// They sort by those, so that a set has one form. No operation may show that order: if p permutes the indices of
// each sort, then f(p(x)) = p(f(x)) for every operation f, or both are errors. A record's note says whether it holds any.

import (
	"fmt"
	"slices"
	"strconv"

	"ccscheck/internal/base/intern"
)

// A Sort is one declaration of interchangeable values. It is the rank of a symbol that has its name.
type Sort uint32

// NewSort makes a sort whose values print as the name and a number.
func (h *Heap) NewSort(name string) Sort { return Sort(h.NewSymbol(name).rank()) }

// Value gives the value of s with an index, from 0.
func (s Sort) Value(index int) Value { return word(formAtom, KindSymmetric, int(s), uint32(index)) }

// IsSymmetric reports whether v is an interchangeable value.
func (v Value) IsSymmetric() bool { return uint8(v) == formAtom|uint8(KindSymmetric)<<kindShift }

// Sort gives the sort and the index of an interchangeable value.
func (v Value) Sort() (s Sort, index int) { return Sort(v.length()), int(v.place()) }

func (h *Heap) symmetricText(v Value) string {
	sort, index := v.Sort()
	return h.Content(word(formAtom, KindSymbol, 0, uint32(sort))) + strconv.Itoa(index+1)
}

// HoldsSymmetric reports whether v is an interchangeable value, or has one inside. It is false for a tuple.
func (h *Heap) HoldsSymmetric(v Value) bool { return !v.IsSmall() && h.bulkOf(v).symmetric }

// HasNoOrder reports whether the order in which a binder goes through a collection is that of interchangeable values.
func (h *Heap) HasNoOrder(v Value) bool {
	if v.Kind() == KindList || !h.HoldsSymmetric(v) {
		return false
	}
	return v.Kind() != KindMap || slices.ContainsFunc(h.listed(v), h.HoldsSymmetric)
}

// refuseOrder gives an error if an operation that orders its operands meets an interchangeable value.
func (h *Heap) refuseOrder(name string, a, b Value) error {
	for _, v := range [2]Value{a, b} {
		switch {
		case v.IsSymmetric():
			return fmt.Errorf("cannot apply %s to %s, since symmetric values have no order", name, h.Brief(v))
		case h.HoldsSymmetric(v):
			return fmt.Errorf("cannot apply %s to %s, since it holds symmetric values, which have no order", name, h.Brief(v))
		}
	}
	return nil
}

// Parts gives the values that are stored inside v: its elements, its fields, or its keys and then their values.
// A set of small or consecutive integers stores none. The caller must not change them.
func (h *Heap) Parts(v Value) []Value { return h.parts(v) }

// EachSymmetric visits the interchangeable values in v, as often as they occur.
func (h *Heap) EachSymmetric(v Value, visit func(Value)) {
	if v.IsSymmetric() {
		visit(v)
	} else if h.HoldsSymmetric(v) {
		for _, part := range h.parts(v) {
			h.EachSymmetric(part, visit)
		}
	}
}

// A Permutation maps the interchangeable values of each sort, one to one, to those of the same sort.
type Permutation func(Value) Value

// Permute gives a settled value with each interchangeable value in it replaced.
func (h *Heap) Permute(v Value, p Permutation) Value {
	if v.IsSymmetric() {
		return p(v)
	}
	if !h.HoldsSymmetric(v) {
		return v
	}
	start, parts := h.Pending(), h.parts(v)
	for _, part := range parts {
		image := h.Permute(part, p)
		h.pending = append(h.pending, image)
	}
	images := h.pending[start:]
	h.Abandon(start)
	switch {
	case slices.Equal(images, parts):
		return v
	case v.Kind() == KindMap:
		h.sortEntries(images[:len(images)/2], images[len(images)/2:])
	case v.Kind() == KindSet || v.Kind() == KindBag:
		slices.SortFunc(images, h.Compare)
	}
	image := h.records.Intern(h.records.Tag(v.ref()), h.records.Note(v.ref()), images)
	return Value(uint32(v)) | Value(image)<<placeShift
}

// sortEntries puts the two halves of a map in the order of its keys. It is quick if few are out of place.
func (h *Heap) sortEntries(keys, values []Value) {
	for i := 1; i < len(keys); i++ {
		for at := i; at > 0 && h.Compare(keys[at-1], keys[at]) > 0; at-- {
			keys[at-1], keys[at] = keys[at], keys[at-1]
			values[at-1], values[at] = values[at], values[at-1]
		}
	}
}

// Digest hashes the content of a settled value. Unlike its word, that is the same in every heap of its model, and in every run.
func (h *Heap) Digest(v Value) uint64 {
	if v.IsInline() {
		return uint64(v)
	}
	digest, parts := uint64(uint32(v)), h.parts(v)
	for _, part := range parts {
		digest = intern.Mix(1, digest, h.Digest(part))
	}
	if len(parts) == 0 {
		for _, raw := range h.records.Words(v.ref()) {
			digest = intern.Mix(2, digest, uint64(raw))
		}
	}
	return digest
}
