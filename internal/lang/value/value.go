// Package value holds the data of the language: immutable integers, booleans,
// strings, symbols with or without fields, lists, sets, bags and maps, with their order and operations.
//
// A [Value] is one word. In
//
//	[7, {1, 3}, ["ack", 2]]
//
// the integer 7 and the set {1, 3} are inline: the word is the number, or a bit for each
// member. The string and the two lists are records in a [Heap], and their words are
// references. A heap keeps one copy of each record, so equal values are equal words, and
// the outer list is a record of just three words.
//
// A heap never frees a record. So a long collection that an operation builds is first loose:
// it lies in scratch space until [Heap.Release] drops it, or [Heap.Settle] makes it a record.
// Only the evaluator meets loose values. All that it hands out, and all elements, are settled.
package value

import (
	"math/bits"

	"ccscheck/internal/base/intern"
)

// The limits on one value.
const (
	// MaxItems bounds the elements of a collection, nested ones included, and the bytes of a string.
	MaxItems = 4_000_000
	// MaxDepth bounds the nesting of collections.
	MaxDepth = 100_000
)

// A Kind is the sort of a value. Values of different kinds sort in this order.
type Kind uint8

// The kinds.
const (
	KindInt Kind = iota
	KindBool
	KindString
	KindSymbol
	KindSymmetric
	KindList
	KindSet
	KindBag
	KindMap
	kindWildcard
)

func (k Kind) String() string {
	return [...]string{"an integer", "a boolean", "a string", "a symbol", "a symmetric value", "a list", "a set", "a bag", "a map", "_"}[k]
}

// A Value is any datum. The zero Value is the integer 0. Two settled values of one heap are equal
// exactly if they are ==.
//
// Its lowest bits give its form, and each value has one settled form:
//
//	form     the other bits, from the lowest up
//	   0     an integer of 63 bits
//	0001     a set of integers below 60, a bit for each
//	0011     kind (4 bits), a sort or nothing (24), a boolean, a symbol's rank or an index in that sort (32)
//	0101     kind, length, the reference of a record
//	0111     kind, nothing, the reference of a range: any other set of consecutive integers
//	1001     kind, length, the place of a loose collection
//	1011     kind, the rank of a constructor, the reference of its fields
type Value uint64

const (
	formMask = 0b1111
	formBits = 0b0001
	formAtom = 0b0011
	// A record holds the elements of a collection, the bytes of a string, or an integer of 64 bits.
	formRecord = 0b0101
	formRange  = 0b0111
	formLoose  = 0b1001
	formFields = 0b1011

	kindShift, lengthShift, placeShift = 4, 8, 32
	// bitsMembers is how many integers, from 0, an inline set can hold.
	bitsMembers = 60
)

// Some inline values.
const (
	False    Value = formAtom | Value(KindBool)<<kindShift
	True     Value = False | 1<<placeShift
	EmptySet Value = formBits
	// Wildcard stands for any value in a pattern. No expression yields it.
	Wildcard Value = formAtom | Value(kindWildcard)<<kindShift
	// Absent stands for an argument that a built-in function was not given.
	Absent = Wildcard
)

func word(form Value, kind Kind, length int, place uint32) Value {
	return form | Value(kind)<<kindShift | Value(length)<<lengthShift | Value(place)<<placeShift
}

func (v Value) form() Value     { return v & formMask }
func (v Value) length() int     { return int(uint32(v) >> lengthShift) }
func (v Value) place() uint32   { return uint32(v >> placeShift) }
func (v Value) ref() intern.Ref { return intern.Ref(v >> placeShift) }

// Members gives a bit for each member of an inline set.
func (v Value) Members() uint64 { return uint64(v >> kindShift) }
func (v Value) memberCount() int {
	return bits.OnesCount64(v.Members())
}

func setOfBits(members uint64) Value { return Value(members)<<kindShift | formBits }

// Small makes an integer that is known to fit in 63 bits.
func Small(n int64) Value { return Value(n << 1) }

// IsSmall reports whether v is an integer of 63 bits. Two of those compare and add as int64 words.
func (v Value) IsSmall() bool { return v&1 == 0 }

// IsInline reports whether v needs no heap, and so means the same in all those of one model.
func (v Value) IsInline() bool { return v.IsSmall() || v.form() == formBits || v.form() == formAtom }

// IsInlineSet reports whether v is a set of small natural numbers, as a bit for each.
func (v Value) IsInlineSet() bool { return v.form() == formBits }

// SetOf gives the set of just x, if that is inline.
func SetOf(x Value) (set Value, inline bool) {
	bit := bitOf(x)
	return setOfBits(bit), bit != 0
}

// Has reports whether an inline set has x.
func (v Value) Has(x Value) bool { return v.Members()&bitOf(x) != 0 }

// IsLoose reports whether v is still in scratch space.
func (v Value) IsLoose() bool { return v.form() == formLoose }

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Kind gives the sort of v.
func (v Value) Kind() Kind {
	switch {
	case v.IsSmall():
		return KindInt
	case v.form() == formBits:
		return KindSet
	}
	return Kind(v >> kindShift & 0b1111)
}

// IsCollection reports whether v is a list, a set, a bag or a map. The elements of a map are its keys.
func (v Value) IsCollection() bool { return v.Kind() >= KindList }

// bitOf gives the bit that an inline set has for v, or 0 if none can hold it.
func bitOf(v Value) uint64 {
	if !v.IsSmall() || v >= 2*bitsMembers {
		return 0
	}
	return 1 << (v >> 1 & 63)
}
