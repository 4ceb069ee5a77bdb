// Package value holds the data of the language: immutable integers, booleans,
// strings, symbols, lists, sets and bags, with their order and operations.
package value

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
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
	KindList
	KindSet
	KindBag
	kindWildcard
)

func (k Kind) String() string {
	return [...]string{"an integer", "a boolean", "a string", "a symbol", "a list", "a set", "a bag", "_"}[k]
}

// A Value is any datum. The zero Value is the integer 0. Compare values with
// [Equal], not with ==.
type Value struct {
	n int64 // the integer, the boolean, the symbol's rank, or the least element of a range
	c *cell // nil for an integer
}

type cell struct {
	kind Kind
	// A set of consecutive integers is always a range, and stores no items.
	isRange bool
	depth   int32
	length  int64
	weight  int64
	hash    uint64
	text    string
	items   []Value // ascending in a set or a bag
}

var (
	boolCell = &cell{kind: KindBool, hash: 1}
	// Wildcard stands for any value in a pattern. No expression yields it.
	Wildcard = Value{c: &cell{kind: kindWildcard, hash: 2, text: "_"}}
	seed     = maphash.MakeSeed()
)

// Int makes an integer.
func Int(n int64) Value { return Value{n: n} }

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Value{1, boolCell}
	}
	return Value{0, boolCell}
}

// String makes a string.
func String(text string) Value {
	return Value{c: &cell{kind: KindString, text: text, weight: int64(len(text)), hash: maphash.String(seed, text)}}
}

// Symbol makes the symbol that was declared in the given place. Each needs its own rank.
func Symbol(name string, rank int) Value {
	return Value{int64(rank), &cell{kind: KindSymbol, text: name, hash: 3}}
}

// Range makes the set of the integers from lo to hi. It takes constant space.
func Range(lo, hi int64) (Value, error) {
	if lo > hi {
		return Collect(KindSet, nil)
	}
	length := hi - lo + 1
	if length <= 0 {
		return Value{}, fmt.Errorf("the size of %d..%d does not fit in 64 bits", lo, hi)
	}
	return Value{lo, &cell{kind: KindSet, isRange: true, depth: 1, length: length, hash: uint64(length) << 8}}, nil
}

// ErrTooLarge is the refusal of a value past [MaxItems].
var ErrTooLarge = errors.New("the collection is larger than the limit of 4,000,000 elements")

// Collect makes a list, a set or a bag. It takes items over.
func Collect(kind Kind, items []Value) (Value, error) {
	if kind != KindList {
		slices.SortFunc(items, Compare)
	}
	if kind == KindSet {
		items = slices.CompactFunc(items, Equal)
		if n := len(items); n > 0 && items[n-1].c == nil && items[n-1].n-items[0].n == int64(n-1) {
			return Range(items[0].n, items[n-1].n)
		}
	}
	c := &cell{kind: kind, items: items, length: int64(len(items)), weight: int64(len(items)), hash: uint64(kind)}
	for _, item := range items {
		c.hash = (c.hash ^ c.hash>>29 + item.hash()) * 0x9e3779b97f4a7c15
		if item.c != nil {
			c.weight += item.c.weight
			c.depth = max(c.depth, item.c.depth)
		}
	}
	if c.depth++; c.depth > MaxDepth {
		return Value{}, errors.New("the collection is nested deeper than the limit of 100,000")
	}
	if c.weight > MaxItems {
		return Value{}, ErrTooLarge
	}
	return Value{c: c}, nil
}

// Kind gives the sort of v.
func (v Value) Kind() Kind {
	if v.c == nil {
		return KindInt
	}
	return v.c.kind
}

// IsCollection reports whether v is a list, a set or a bag.
func (v Value) IsCollection() bool { return v.Kind() >= KindList }

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.c == boolCell && v.n == 1 }

// Int gives the number of an integer.
func (v Value) Int() int64 { return v.n }

// Text gives the content of a string, or the name of a symbol.
func (v Value) Text() string { return v.c.text }

// IsLongRange reports whether a set is written as lo..hi.
func (v Value) IsLongRange() bool { return v.c.isRange && v.Len() > longRange }

// Len gives the number of elements of a collection.
func (v Value) Len() int64 { return v.c.length }

// At gives an element of a collection.
func (v Value) At(i int64) Value {
	if v.c.isRange {
		return Int(v.n + i)
	}
	return v.c.items[i]
}

// Count gives how often x occurs in a collection.
func (v Value) Count(x Value) int64 {
	items := v.c.items
	if v.c.isRange && x.c == nil && x.n >= v.n && uint64(x.n-v.n) < uint64(v.c.length) {
		return 1
	}
	if v.c.kind != KindList {
		at, _ := slices.BinarySearchFunc(items, x, Compare)
		items = items[at:]
	}
	var n int64
	for _, item := range items {
		if Equal(item, x) {
			n++
		} else if v.c.kind != KindList {
			break
		}
	}
	return n
}

func (v Value) hash() uint64 {
	h := uint64(v.n) * 0xd6e8feb86659fd93
	if v.c != nil {
		h += v.c.hash
	}
	return h ^ h>>32
}

// Equal reports whether a and b are the same value.
func Equal(a, b Value) bool {
	if a.c == b.c || a.c == nil || b.c == nil {
		return a == b
	}
	return a.c.hash == b.c.hash && Compare(a, b) == 0
}

// Compare orders all values: by kind, then by content. Collections compare element by element.
func Compare(a, b Value) int {
	switch kind := a.Kind(); {
	case kind != b.Kind():
		return cmp.Compare(kind, b.Kind())
	case a.c == b.c || kind == KindSymbol:
		return cmp.Compare(a.n, b.n)
	case kind == KindString:
		return strings.Compare(a.c.text, b.c.text)
	case a.c.isRange && b.c.isRange:
		return cmp.Or(cmp.Compare(a.n, b.n), cmp.Compare(a.Len(), b.Len()))
	}
	for i := range min(a.Len(), b.Len()) {
		if order := Compare(a.At(i), b.At(i)); order != 0 {
			return order
		}
	}
	return cmp.Compare(a.Len(), b.Len())
}

// String gives v as it is written in a label: without spaces, and with strings in single quotes.
func (v Value) String() string { return string(v.AppendText(nil)) }

var escapeString = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// longRange is the length past which a range is written as lo..hi.
const longRange = 1000

// AppendText appends the text of [Value.String].
func (v Value) AppendText(out []byte) []byte {
	switch v.Kind() {
	case KindInt:
		return strconv.AppendInt(out, v.n, 10)
	case KindBool:
		return strconv.AppendBool(out, v.n == 1)
	case KindString:
		return append(append(append(out, '\''), escapeString.Replace(v.c.text)...), '\'')
	case KindList:
		return AppendList(out, '[', v.c.items, ']')
	case KindBag:
		return AppendList(append(out, "bag"...), '{', v.c.items, '}')
	case KindSet:
		if v.IsLongRange() {
			return fmt.Appendf(out, "%d..%d", v.n, v.n+(v.Len()-1))
		}
		items, _ := v.items() // a short range always fits
		return AppendList(out, '{', items, '}')
	default:
		return append(out, v.c.text...)
	}
}

// AppendList appends values between brackets, separated by commas.
func AppendList(out []byte, open byte, values []Value, closer byte) []byte {
	out = append(out, open)
	for i, v := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = v.AppendText(out)
	}
	return append(out, closer)
}

// items gives the elements of a collection. The caller must not change them.
func (v Value) items() ([]Value, error) {
	if !v.c.isRange {
		return v.c.items, nil
	}
	if v.Len() > MaxItems {
		return nil, ErrTooLarge
	}
	items := make([]Value, v.Len())
	for i := range items {
		items[i].n = v.n + int64(i)
	}
	return items, nil
}

// Weight measures the work of going through v: its stored elements, or its bytes.
func (v Value) Weight() int {
	if v.c == nil {
		return 0
	}
	return int(v.c.weight)
}

// HasSymbol reports whether v is, or holds, the symbol with this name.
func (v Value) HasSymbol(name string) bool {
	return v.c != nil && (v.c.kind == KindSymbol && v.c.text == name || slices.ContainsFunc(v.c.items, func(item Value) bool { return item.HasSymbol(name) }))
}
