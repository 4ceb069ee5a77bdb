package value

// Values with fields, such as promise(1, 2). A constructor is a symbol, and what it makes is of the same
// kind: it sorts by that symbol's rank, and then by its fields. The rank is in the word, so telling
// which constructor made a value does not read the heap.

import "ccscheck/internal/base/intern"

// A Constructor is the half of a word that is the same in all the values that one symbol makes.
type Constructor uint32

// ConstructorOf gives the constructor that is named by a symbol.
func ConstructorOf(symbol Value) Constructor {
	return Constructor(word(formFields, KindSymbol, int(symbol.place()), 0))
}

// Made reports whether c made v.
func (c Constructor) Made(v Value) bool { return Constructor(v) == c }

// HasFields reports whether a constructor made v.
func (v Value) HasFields() bool { return v.form() == formFields }

// rank gives the place of a symbol, or of a value's constructor, among all that were declared.
func (v Value) rank() uint32 {
	if v.HasFields() {
		return uint32(v.length())
	}
	return v.place()
}

// Fields gives all the fields of a value that has some. The caller must not change them.
func (h *Heap) Fields(v Value) []Value { return h.records.Words(v.ref()) }

// Field gives one of them.
func (h *Heap) Field(v Value, at int) Value { return h.records.Word(v.ref(), at) }

// Pushed gives the elements from start on, which the caller may change to other settled values.
func (h *Heap) Pushed(start int) []Value { return h.pending[start:] }

// Construct makes a value whose fields are the elements from start on.
func (h *Heap) Construct(c Constructor, start int) (Value, error) {
	fields := h.pending[start:]
	h.Abandon(start)
	hash := intern.Hash(uint32(c), fields)
	ref := h.records.Find(hash, uint32(c), fields)
	if ref == 0 {
		b, err := h.measure(fields)
		if err != nil {
			return 0, err
		}
		ref = h.records.Publish(hash, h.records.Write(uint32(c), b.note(), fields))
	}
	return Value(c) | Value(ref)<<placeShift, nil
}

// parts gives the values that are stored inside v: its elements, its keys and values, or its fields.
func (h *Heap) parts(v Value) []Value {
	switch {
	case v.HasFields():
		return h.Fields(v)
	case v.IsCollection() && v.isListed():
		return h.Items(v)
	}
	return nil
}
