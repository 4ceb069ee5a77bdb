package value

// The built-in functions.

import (
	"fmt"
	"unicode/utf8"
)

// A Builtin is a predefined function.
type Builtin struct {
	MinArgs, MaxArgs int
	// Builds says that a call may make a collection, and so is worth remembering.
	Builds bool
	Call   func(h *Heap, a, b, c Value) (Value, error)
}

// Builtins holds the predefined functions by name. An update with more arguments is [Heap.Update].
var Builtins = map[string]Builtin{
	"size": {1, 1, false, size}, "count": {2, 2, false, count}, "head": {1, 1, false, head}, "tail": {1, 1, true, tail},
	"update": {3, 3, true, update}, "abs": {1, 1, false, abs},
	"min": {1, 2, false, extreme("min", -1)}, "max": {1, 2, false, extreme("max", 1)},
	"keys": {1, 1, true, keysOf}, "subset": {2, 2, false, subset}, "subsets": {1, 1, true, subsets},
	"take": {2, 2, true, take}, "drop": {2, 2, true, drop}, "total": {1, 1, false, total},
}

func (h *Heap) needs(name, wanted string, got Value) error {
	return fmt.Errorf("%s needs %s, not %s", name, wanted, h.Describe(got))
}

func size(h *Heap, xs, _, _ Value) (Value, error) {
	switch {
	case xs.IsCollection():
		return h.Int(h.Len(xs)), nil
	case xs.Kind() == KindString:
		return Small(int64(utf8.RuneCountInString(h.Content(xs)))), nil
	default:
		return 0, h.needs("size", "a collection or a string", xs)
	}
}

func count(h *Heap, x, xs, _ Value) (Value, error) {
	if !xs.IsCollection() {
		return 0, h.needs("count", "a collection", xs)
	}
	return Small(h.Count(xs, x)), nil
}

func (h *Heap) filledList(name string, xs Value) ([]Value, error) {
	if xs.Kind() != KindList {
		return nil, h.needs(name, "a list", xs)
	}
	if xs.length() == 0 {
		return nil, fmt.Errorf("%s of an empty list", name)
	}
	return h.Items(xs), nil
}

func head(h *Heap, xs, _, _ Value) (Value, error) {
	items, err := h.filledList("head", xs)
	if err != nil {
		return 0, err
	}
	return items[0], nil
}

func tail(h *Heap, xs, _, _ Value) (Value, error) {
	items, err := h.filledList("tail", xs)
	if err != nil {
		return 0, err
	}
	return h.sublist(items[1:])
}

// split gives the first n elements of a list, or all if it has fewer, and the rest.
func (h *Heap) split(name string, n, xs Value) (first, rest []Value, err error) {
	if n.Kind() != KindInt || h.Number(n) < 0 {
		return nil, nil, h.needs(name, "first a number that is 0 or more", n)
	}
	if xs.Kind() != KindList {
		return nil, nil, h.needs(name, "a list", xs)
	}
	items, at := h.Items(xs), min(h.Number(n), h.Len(xs))
	return items[:at], items[at:], nil
}

func take(h *Heap, n, xs, _ Value) (Value, error) {
	first, _, err := h.split("take", n, xs)
	if err != nil {
		return 0, err
	}
	return h.sublist(first)
}

func drop(h *Heap, n, xs, _ Value) (Value, error) {
	_, rest, err := h.split("drop", n, xs)
	if err != nil {
		return 0, err
	}
	return h.sublist(rest)
}

// total refuses a map, where a reader would expect the sum of its values.
func total(h *Heap, xs, _, _ Value) (sum Value, err error) {
	if !xs.IsCollection() || xs.Kind() == KindMap {
		return 0, h.needs("total", "a list, a set or a bag", xs)
	}
	if h.Len(xs) > MaxItems {
		return 0, ErrTooLarge
	}
	for elements := h.Elements(xs); err == nil && elements.Next(h); {
		if elements.Value.Kind() != KindInt {
			return 0, h.needs("total", "integers", elements.Value)
		}
		sum, err = h.Add(sum, elements.Value)
	}
	return sum, err
}

// sublist makes a list of some elements of another. A long one shares their memory.
func (h *Heap) sublist(items []Value) (Value, error) {
	if len(items) > longestSettled {
		return h.loosen(KindList, items)
	}
	return h.record(KindList, items)
}

func update(h *Heap, xs, i, x Value) (Value, error) {
	x = h.Settle(x)
	if !CanIndex(xs, i) {
		if xs.Kind() == KindMap {
			return h.put(xs, i, x)
		}
		if _, err := h.Index(xs, i); err != nil {
			return 0, err
		}
	}
	items := h.Items(xs)
	if items[h.Number(i)] == x {
		return xs, nil
	}
	start := h.Pending()
	h.pending = append(h.pending, items...)
	h.pending[start+int(h.Number(i))] = x
	return h.collectSorted(KindList, start)
}

func abs(h *Heap, n, _, _ Value) (Value, error) {
	switch {
	case n.Kind() != KindInt:
		return 0, h.needs("abs", "an integer", n)
	case h.Number(n) < 0:
		return h.Negate(n)
	default:
		return n, nil
	}
}

// extreme is min or max, of two values or of one collection.
func extreme(name string, sign int) func(h *Heap, a, b, _ Value) (Value, error) {
	return func(h *Heap, a, b, _ Value) (Value, error) {
		if err := h.refuseOrder(name, a, b); err != nil {
			return 0, err
		}
		if b == Absent {
			if a.Kind() == KindMap {
				return 0, h.needs(name, "a list, a set or a bag", a)
			}
			if !a.IsCollection() || h.Len(a) == 0 {
				return 0, h.needs(name, "two values, or a collection that is not empty", a)
			}
			a, b = h.ends(a)
		}
		if sign*h.Compare(a, b) >= 0 {
			return a, nil
		}
		return b, nil
	}
}
