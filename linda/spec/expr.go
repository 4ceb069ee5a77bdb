package spec

import (
	"cmp"
	"fmt"

	"ccscheck/internal/base/checked"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A scope is what expressions are evaluated in. It keeps the first fault, after which values mean nothing.
type scope struct {
	values []linda.Field
	counter
	fault fault
}

// A fault is an overflow or a division by zero.
type fault struct {
	expr *syntax.Expr
	x, y int64
}

func (f fault) String() string {
	switch {
	case f.expr.Op == syntax.Minus:
		return fmt.Sprintf("integer overflow in -(%d)", f.y)
	case f.y == 0:
		return fmt.Sprintf("division by zero in %d %s 0", f.x, f.expr.Op)
	}
	return fmt.Sprintf("integer overflow in %d %s %d", f.x, f.expr.Op, f.y)
}

func (s *scope) failed() bool { return s.fault.expr != nil }

func (s *scope) value(e *syntax.Expr) linda.Field {
	switch {
	case e.Op == syntax.Variable:
		return s.values[e.Var.Index]
	case e.Op == syntax.Literal:
		return e.Value
	case e.Type == syntax.Str:
		return linda.Str(string(s.appendString(nil, e)))
	}
	return linda.Int(s.integer(e))
}

func (s *scope) appendString(text []byte, e *syntax.Expr) []byte {
	if e.Op == syntax.Add {
		return s.appendString(s.appendString(text, e.X), e.Y)
	}
	return append(text, s.value(e).Str()...)
}

func (s *scope) holds(e *syntax.Expr) bool { return s.integer(e) != 0 }

// integer evaluates an int, or a bool as 0 or 1.
func (s *scope) integer(e *syntax.Expr) int64 {
	switch e.Op {
	case syntax.Literal:
		return e.Value.Int64()
	case syntax.Variable:
		return s.values[e.Var.Index].Int64()
	case syntax.Count:
		return s.count(s.counted[e.Index])
	case syntax.Plus:
		return s.integer(e.X)
	case syntax.Minus:
		return s.arithmetic(e, 0, s.integer(e.X))
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.Mod:
		return s.arithmetic(e, s.integer(e.X), s.integer(e.Y))
	}
	if s.logic(e) {
		return 1
	}
	return 0
}

func (s *scope) logic(e *syntax.Expr) bool {
	var order int
	switch {
	case e.Op == syntax.Negation:
		return !s.holds(e.X)
	case e.Op == syntax.And:
		return s.holds(e.X) && s.holds(e.Y)
	case e.Op == syntax.Or:
		return s.holds(e.X) || s.holds(e.Y)
	case e.X.Type == syntax.Str:
		order = cmp.Compare(s.value(e.X).Str(), s.value(e.Y).Str())
	default:
		order = cmp.Compare(s.integer(e.X), s.integer(e.Y))
	}
	switch {
	case order < 0:
		return e.Op == syntax.Lt || e.Op == syntax.Le || e.Op == syntax.Ne
	case order > 0:
		return e.Op == syntax.Gt || e.Op == syntax.Ge || e.Op == syntax.Ne
	}
	return e.Op == syntax.Eq || e.Op == syntax.Le || e.Op == syntax.Ge
}

func (s *scope) arithmetic(e *syntax.Expr, x, y int64) int64 {
	var result int64
	var ok bool
	switch e.Op {
	case syntax.Add:
		result, ok = checked.Add(x, y)
	case syntax.Sub, syntax.Minus:
		result, ok = checked.Sub(x, y)
	case syntax.Mul:
		result, ok = checked.Mul(x, y)
	case syntax.Div:
		result, ok = checked.Div(x, y)
	case syntax.Mod:
		result, ok = checked.Mod(x, y)
	}
	if ok {
		return result
	}
	if !s.failed() {
		s.fault = fault{e, x, y}
	}
	return 0
}
