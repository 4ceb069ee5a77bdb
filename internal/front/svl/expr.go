package svl

// Expressions. All values are 64-bit integers, and 0 is false.

import (
	"errors"

	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
)

// An Op is a form of expression.
type Op uint8

// The forms. Unless it is said otherwise, one has two operands.
const (
	Number Op = iota // has none, but a Value
	Ref              // has a Variable, and the index if that is an array
	Not              // has one
	And              // stops at a false operand
	Or               // stops at a true operand
	Equal
	Unequal
	Less
	AtMost
	Greater
	AtLeast
	Add
	Subtract
	Multiply
	Divide    // rounds down
	Remainder // has the divisor's sign
	Min
	Max
)

var opTexts = [...]string{
	Not: "!", And: "&&", Or: "||", Equal: "==", Unequal: "!=", Less: "<", AtMost: "<=", Greater: ">", AtLeast: ">=",
	Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Remainder: "%", Min: "min", Max: "max",
}

func (o Op) String() string { return opTexts[o] }

// IsTest reports whether o gives 0 or 1.
func (o Op) IsTest() bool { return Not <= o && o <= AtLeast }

// An Expr is an expression.
type Expr struct {
	Pos      diag.Pos
	Op       Op
	Value    int64
	Variable *Variable
	Args     []*Expr
}

// Walk visits e and the expressions in it.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// The ways in which an evaluation fails.
var (
	ErrDivision = errors.New("division by zero")
	ErrIndex    = errors.New("the index is outside the array")
	ErrTooLarge = errors.New("the result does not fit in 64 bits")
)

// Eval gives the value of e, from left to right. It calls load for each cell that it needs.
func (e *Expr) Eval(load func(Cell) (int64, error)) (int64, error) {
	var args [2]int64
	for i, arg := range e.Args {
		if i == 1 && (e.Op == And && args[0] == 0 || e.Op == Or && args[0] != 0) {
			break
		}
		var err error
		if args[i], err = arg.Eval(load); err != nil {
			return 0, err
		}
	}
	switch {
	case e.Op == Number:
		return e.Value, nil
	case e.Op != Ref:
		return e.Op.Apply(args[0], args[1])
	case e.Variable.Indices != nil && !e.Variable.Indices.Has(args[0]):
		return 0, ErrIndex
	}
	return load(Cell{e.Variable, args[0]})
}

// Apply gives the result of an operator. Not ignores b.
func (o Op) Apply(a, b int64) (int64, error) {
	if b == 0 && (o == Divide || o == Remainder) {
		return 0, ErrDivision
	}
	result, fits := int64(0), true
	switch o {
	case Add:
		result, fits = checked.Add(a, b)
	case Subtract:
		result, fits = checked.Sub(a, b)
	case Multiply:
		result, fits = checked.Mul(a, b)
	case Divide:
		result, fits = checked.Div(a, b)
	case Remainder:
		result, fits = checked.Mod(a, b)
	case Min:
		result = min(a, b)
	case Max:
		result = max(a, b)
	default:
		tests := [...]bool{
			Not: a == 0, And: a != 0 && b != 0, Or: a != 0 || b != 0,
			Equal: a == b, Unequal: a != b, Less: a < b, AtMost: a <= b, Greater: a > b, AtLeast: a >= b,
		}
		if tests[o] {
			result = 1
		}
	}
	if !fits {
		return 0, ErrTooLarge
	}
	return result, nil
}

// Compose makes an operator's expression, or its value if the operands settle that.
func Compose(pos diag.Pos, op Op, args ...*Expr) *Expr {
	first, last := args[0], args[len(args)-1]
	if first.Op == Number && (last.Op == Number || op == And && first.Value == 0 || op == Or && first.Value != 0) {
		if value, err := op.Apply(first.Value, last.Value); err == nil {
			return &Expr{Pos: pos, Value: value}
		}
	}
	return &Expr{Pos: pos, Op: op, Args: args}
}
