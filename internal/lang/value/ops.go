package value

// The operators and built-in functions. Their errors have no position; the evaluator adds one.

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
)

// Describe gives v with its kind, shortened for a message.
func (v Value) Describe() string {
	return fmt.Sprintf("%s (%s)", diag.Shorten(v.String(), 60), v.Kind())
}

func wrongOperands(op string, a, b Value) error {
	return fmt.Errorf("cannot apply %s to %s and %s", op, a.Describe(), b.Describe())
}

func overflow(a Value, op string, b Value) error {
	return fmt.Errorf("integer overflow: %d %s %d does not fit in 64 bits", a.n, op, b.n)
}

// An Operator is a binary operation that needs both operands.
type Operator func(a, b Value) (Value, error)

// Operators holds every binary operator but `and` and `or`.
var Operators = map[string]Operator{
	"+": add, "-": subtract, "in": member,
	"*": onIntegers("*", multiply), "/": onIntegers("/", divide), "%": onIntegers("%", modulo),
	"..": onIntegers("..", func(a, b Value) (Value, error) { return Range(a.n, b.n) }),
	"==": func(a, b Value) (Value, error) { return Bool(Equal(a, b)), nil },
	"!=": func(a, b Value) (Value, error) { return Bool(!Equal(a, b)), nil },
	"<":  ordering("<", -1, -1), "<=": ordering("<=", -1, 0), ">": ordering(">", 1, 1), ">=": ordering(">=", 0, 1),
}

func onIntegers(name string, op Operator) Operator {
	return func(a, b Value) (Value, error) {
		if a.c != nil || b.c != nil {
			return Value{}, wrongOperands(name, a, b)
		}
		return op(a, b)
	}
}

// ordering refuses two sets or two bags, where a reader would expect inclusion.
func ordering(name string, least, most int) Operator {
	return func(a, b Value) (Value, error) {
		if a.Kind() >= KindSet && a.Kind() == b.Kind() {
			return Value{}, fmt.Errorf("%w; for inclusion write size(a - b) == 0", wrongOperands(name, a, b))
		}
		order := Compare(a, b)
		return Bool(least <= order && order <= most), nil
	}
}

func add(a, b Value) (Value, error) {
	switch kind := a.Kind(); {
	case kind != b.Kind() || kind == KindBool || kind == KindSymbol:
		return Value{}, wrongOperands("+", a, b)
	case kind == KindInt:
		sum, fits := checked.Add(a.n, b.n)
		if !fits {
			return Value{}, overflow(a, "+", b)
		}
		return Int(sum), nil
	case kind == KindString:
		if len(a.c.text)+len(b.c.text) > MaxItems {
			return Value{}, errors.New("the string is longer than the limit of 4,000,000 bytes")
		}
		return String(a.c.text + b.c.text), nil
	}
	left, err := a.items()
	if err != nil {
		return Value{}, err
	}
	right, err := b.items()
	if err != nil {
		return Value{}, err
	}
	return Collect(a.Kind(), slices.Concat(left, right))
}

func subtract(a, b Value) (Value, error) {
	switch kind := a.Kind(); {
	case kind != b.Kind() || kind != KindInt && kind < KindSet:
		return Value{}, wrongOperands("-", a, b)
	case kind == KindInt:
		difference, fits := checked.Sub(a.n, b.n)
		if !fits {
			return Value{}, overflow(a, "-", b)
		}
		return Int(difference), nil
	}
	items, err := a.items()
	if err != nil {
		return Value{}, err
	}
	var kept []Value
	var owed int64 // copies of the current item that b still removes
	for i, item := range items {
		if i == 0 || !Equal(item, items[i-1]) {
			owed = b.Count(item)
		}
		if owed--; owed < 0 {
			kept = append(kept, item)
		}
	}
	return Collect(a.Kind(), kept)
}

func multiply(a, b Value) (Value, error) {
	product, fits := checked.Mul(a.n, b.n)
	if !fits {
		return Value{}, overflow(a, "*", b)
	}
	return Int(product), nil
}

var errDivision = errors.New("division by zero")

func divide(a, b Value) (Value, error) {
	if b.n == 0 {
		return Value{}, errDivision
	}
	quotient, fits := checked.Div(a.n, b.n)
	if !fits {
		return Value{}, overflow(a, "/", b)
	}
	return Int(quotient), nil
}

func modulo(a, b Value) (Value, error) {
	rest, ok := checked.Mod(a.n, b.n)
	if !ok {
		return Value{}, errDivision
	}
	return Int(rest), nil
}

func member(x, xs Value) (Value, error) {
	if !xs.IsCollection() {
		return Value{}, wrongOperands("in", x, xs)
	}
	return Bool(xs.Count(x) > 0), nil
}

// Negate is unary minus.
func Negate(a Value) (Value, error) {
	if a.c != nil {
		return Value{}, fmt.Errorf("cannot negate %s", a.Describe())
	}
	negated, fits := checked.Neg(a.n)
	if !fits {
		return Value{}, fmt.Errorf("integer overflow: -(%d) does not fit in 64 bits", a.n)
	}
	return Int(negated), nil
}

// Index is xs[i].
func Index(xs, i Value) (Value, error) {
	switch {
	case xs.Kind() != KindList:
		return Value{}, fmt.Errorf("only a list can be indexed, not %s", xs.Describe())
	case i.c != nil:
		return Value{}, fmt.Errorf("an index must be an integer, not %s", i.Describe())
	case i.n < 0 || i.n >= xs.Len():
		return Value{}, fmt.Errorf("index %d is out of range for a list of %s", i.n, diag.Count(int(xs.Len()), "element"))
	}
	return xs.At(i.n), nil
}

// A Builtin is a predefined function.
type Builtin struct {
	MinArgs, MaxArgs int
	Call             func(args []Value) (Value, error)
}

// Builtins holds the predefined functions by name.
var Builtins = map[string]Builtin{
	"size": {1, 1, size}, "count": {2, 2, count}, "head": {1, 1, head}, "tail": {1, 1, tail},
	"update": {3, 3, update}, "abs": {1, 1, abs}, "min": {1, 2, extreme("min", -1)}, "max": {1, 2, extreme("max", 1)},
}

func needs(name, wanted string, got Value) error {
	return fmt.Errorf("%s needs %s, not %s", name, wanted, got.Describe())
}

func size(args []Value) (Value, error) {
	switch xs := args[0]; {
	case xs.Kind() == KindString:
		return Int(int64(utf8.RuneCountInString(xs.c.text))), nil
	case xs.IsCollection():
		return Int(xs.Len()), nil
	default:
		return Value{}, needs("size", "a collection or a string", xs)
	}
}

func count(args []Value) (Value, error) {
	if !args[1].IsCollection() {
		return Value{}, needs("count", "a collection", args[1])
	}
	return Int(args[1].Count(args[0])), nil
}

func filledList(name string, xs Value) error {
	if xs.Kind() != KindList {
		return needs(name, "a list", xs)
	}
	if xs.Len() == 0 {
		return fmt.Errorf("%s of an empty list", name)
	}
	return nil
}

func head(args []Value) (Value, error) {
	if err := filledList("head", args[0]); err != nil {
		return Value{}, err
	}
	return args[0].At(0), nil
}

func tail(args []Value) (Value, error) {
	if err := filledList("tail", args[0]); err != nil {
		return Value{}, err
	}
	return Collect(KindList, args[0].c.items[1:])
}

func update(args []Value) (Value, error) {
	if _, err := Index(args[0], args[1]); err != nil {
		return Value{}, err
	}
	items := slices.Clone(args[0].c.items)
	items[args[1].n] = args[2]
	return Collect(KindList, items)
}

func abs(args []Value) (Value, error) {
	switch n := args[0]; {
	case n.c != nil:
		return Value{}, needs("abs", "an integer", n)
	case n.n < 0:
		return Negate(n)
	default:
		return n, nil
	}
}

// extreme is min or max, of two values or of one collection.
func extreme(name string, sign int) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		if xs := args[0]; len(args) == 1 {
			if !xs.IsCollection() || xs.Len() == 0 {
				return Value{}, needs(name, "two values, or a collection that is not empty", xs)
			}
			if args = xs.c.items; xs.Kind() != KindList {
				args = []Value{xs.At(0), xs.At(xs.Len() - 1)}
			}
		}
		return slices.MaxFunc(args, func(a, b Value) int { return sign * Compare(a, b) }), nil
	}
}
