package value

// The operators. Their errors have no position; the evaluator adds one.

import (
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
)

// An Operator is a binary operation that needs both operands.
type Operator func(h *Heap, a, b Value) (Value, error)

// Operators holds every binary operator but `and` and `or`.
var Operators = map[string]Operator{
	"+": (*Heap).Add, "-": (*Heap).Subtract, "in": (*Heap).Member, "..": between,
	"*": multiply, "/": arithmetic("/", checked.Div), "%": arithmetic("%", checked.Mod),
	"==": func(h *Heap, a, b Value) (Value, error) { return Bool(h.Equal(a, b)), nil },
	"!=": func(h *Heap, a, b Value) (Value, error) { return Bool(!h.Equal(a, b)), nil },
	"<":  ordering("<", -1, -1), "<=": ordering("<=", -1, 0), ">": ordering(">", 1, 1), ">=": ordering(">=", 0, 1),
}

func (h *Heap) wrongOperands(op string, a, b Value) error {
	return fmt.Errorf("cannot apply %s to %s and %s", op, h.Describe(a), h.Describe(b))
}

var errDivision = errors.New("division by zero")

func arithmetic(name string, op func(a, b int64) (int64, bool)) Operator {
	return func(h *Heap, a, b Value) (Value, error) { return h.calculate(name, op, a, b) }
}

func (h *Heap) calculate(name string, op func(a, b int64) (int64, bool), a, b Value) (Value, error) {
	if a.Kind() != KindInt || b.Kind() != KindInt {
		return 0, h.wrongOperands(name, a, b)
	}
	result, exists := op(h.Number(a), h.Number(b))
	switch {
	case exists:
		return h.Int(result), nil
	case b == Small(0):
		return 0, errDivision
	}
	return 0, fmt.Errorf("integer overflow: %d %s %d does not fit in 64 bits", h.Number(a), name, h.Number(b))
}

func between(h *Heap, a, b Value) (Value, error) {
	if a.Kind() != KindInt || b.Kind() != KindInt {
		return 0, h.wrongOperands("..", a, b)
	}
	return h.Range(h.Number(a), h.Number(b))
}

// ordering refuses two sets or two bags, where a reader would expect inclusion.
func ordering(name string, least, most int) Operator {
	return func(h *Heap, a, b Value) (Value, error) {
		if alike(a, b) {
			return 0, fmt.Errorf("%w; for inclusion write subset(a, b)", h.wrongOperands(name, a, b))
		}
		if err := h.refuseOrder(name, a, b); err != nil {
			return 0, err
		}
		order := h.Compare(a, b)
		return Bool(least <= order && order <= most), nil
	}
}

// Add is a + b.
func (h *Heap) Add(a, b Value) (Value, error) {
	if a.form() == formBits && b.form() == formBits {
		return a | b, nil
	}
	switch kind := a.Kind(); {
	case kind != b.Kind() || kind == KindBool || kind == KindSymbol || kind == KindSymmetric || kind == KindMap:
		return 0, h.wrongOperands("+", a, b)
	case kind == KindInt:
		return h.calculate("+", checked.Add, a, b)
	case kind == KindString && a.length()+b.length() > MaxItems:
		return 0, errors.New("the string is longer than the limit of 4,000,000 bytes")
	case kind == KindString:
		return h.String(h.Content(a) + h.Content(b)), nil
	}
	start, middle, err := h.pushBoth(a, b)
	if err != nil {
		return 0, err
	}
	if a.Kind() != KindList {
		h.merge(start, middle, a.Kind() == KindSet)
	}
	return h.collectSorted(a.Kind(), start)
}

// pushBoth pushes the elements of two collections, and gives where each starts.
func (h *Heap) pushBoth(a, b Value) (start, middle int, err error) {
	start = h.Pending()
	err = h.pushAll(a)
	middle = h.Pending()
	if err == nil {
		err = h.pushAll(b)
	}
	if err != nil {
		h.Abandon(start)
	}
	return start, middle, err
}

// merge makes one ascending run of the two that are pending from start and from middle on.
func (h *Heap) merge(start, middle int, distinct bool) {
	end := h.Pending()
	left, right := h.pending[start:middle], h.pending[middle:end]
	for len(left) > 0 && len(right) > 0 {
		order := h.Compare(left[0], right[0])
		if order < 0 || order == 0 && !distinct {
			h.pending, left = append(h.pending, left[0]), left[1:]
			continue
		}
		if order == 0 {
			left = left[1:]
		}
		h.pending, right = append(h.pending, right[0]), right[1:]
	}
	h.pending = append(append(h.pending, left...), right...)
	h.pending = append(h.pending[:start], h.pending[end:]...)
}

// Subtract is a - b.
func (h *Heap) Subtract(a, b Value) (Value, error) {
	if a.form() == formBits && b.form() == formBits {
		return a&^b | formBits, nil
	}
	switch kind := a.Kind(); {
	case kind == KindMap && b.Kind() == KindSet:
		return h.withoutKeys(a, b)
	case kind != b.Kind() || kind != KindInt && !alike(a, b):
		return 0, h.wrongOperands("-", a, b)
	case kind == KindInt:
		return h.calculate("-", checked.Sub, a, b)
	}
	start := h.Pending()
	if err := h.pushAll(a); err != nil {
		return 0, err
	}
	kept := start
	previous := Wildcard
	var owed int64 // copies of the current element that b still removes
	for _, item := range h.pending[start:] {
		if item != previous {
			previous, owed = item, h.Count(b, item)
		}
		if owed > 0 {
			owed--
			continue
		}
		h.pending[kept] = item
		kept++
	}
	h.Abandon(kept)
	return h.collectSorted(a.Kind(), start)
}

// With is xs + {x}, xs + [x] or xs + bag{x}, by the kind, without making the second operand.
// It gives false where the plain operation must be used: for an error, and for a rare form.
func (h *Heap) With(kind Kind, xs, x Value) (Value, bool) {
	if xs.Kind() != kind || !xs.isListed() || x.IsLoose() {
		return 0, false
	}
	items := h.Items(xs)
	at := len(items)
	if kind != KindList {
		var found bool
		at, found = slices.BinarySearchFunc(items, x, h.Compare)
		if found && kind == KindSet {
			return xs, true
		}
	}
	start := h.Pending()
	h.pending = append(append(append(h.pending, items[:at]...), x), items[at:]...)
	result, err := h.collectSorted(kind, start)
	return result, err == nil
}

// Without is like With for xs - {x} and xs - bag{x}.
func (h *Heap) Without(kind Kind, xs, x Value) (Value, bool) {
	if xs.Kind() != kind || kind == KindList || !xs.isListed() || x.IsLoose() {
		return 0, false
	}
	items := h.Items(xs)
	at := slices.Index(items, x)
	if at < 0 {
		return 0, false
	}
	start := h.Pending()
	h.pending = append(append(h.pending, items[:at]...), items[at+1:]...)
	result, err := h.collectSorted(kind, start)
	return result, err == nil
}

// Member is x in xs.
func (h *Heap) Member(x, xs Value) (Value, error) {
	if !xs.IsCollection() {
		return 0, h.wrongOperands("in", x, xs)
	}
	return Bool(h.Count(xs, x) > 0), nil
}

// Negate is unary minus.
func (h *Heap) Negate(a Value) (Value, error) {
	if a.Kind() != KindInt {
		return 0, fmt.Errorf("cannot negate %s", h.Describe(a))
	}
	negated, fits := checked.Neg(h.Number(a))
	if !fits {
		return 0, fmt.Errorf("integer overflow: -(%d) does not fit in 64 bits", h.Number(a))
	}
	return h.Int(negated), nil
}

// CanIndex reports whether xs is a settled list with an element at i, as it nearly always is.
func CanIndex(xs, i Value) bool {
	return uint8(xs) == formRecord|uint8(KindList)<<kindShift && i.IsSmall() && uint64(i>>1) < uint64(xs.length())
}

// At is xs[i] where [CanIndex] holds.
func (h *Heap) At(xs, i Value) Value { return h.records.Word(xs.ref(), int(i>>1)) }

// Index is xs[i].
func (h *Heap) Index(xs, i Value) (Value, error) {
	switch {
	case xs.Kind() == KindMap:
		return h.lookUp(xs, i)
	case xs.Kind() != KindList:
		return 0, fmt.Errorf("only a list or a map can be indexed, not %s", h.Describe(xs))
	case i.Kind() != KindInt:
		return 0, fmt.Errorf("an index must be an integer, not %s", h.Describe(i))
	case h.Number(i) < 0 || h.Number(i) >= h.Len(xs):
		return 0, fmt.Errorf("index %d is out of range for a list of %s", h.Number(i), diag.Count(xs.length(), "element"))
	}
	return h.Items(xs)[h.Number(i)], nil
}
