package mcf

// mCRL2's operators and functions on booleans, numbers and lists.

import (
	"math/big"
	"slices"

	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
)

var arities = map[string]int{
	"if": 3, "min": 2, "max": 2, "exp": 2, "succ": 1, "pred": 1, "abs": 1, "sqrt": 1, "head": 1, "tail": 1, "rhead": 1, "rtail": 1,
	"Pos2Nat": 1, "Pos2Int": 1, "Nat2Pos": 1, "Nat2Int": 1, "Int2Pos": 1, "Int2Nat": 1,
}

// operation evaluates only the operands that it needs.
func (e *expander) operation(x *expr, env *environment) value {
	switch x.text {
	case "!":
		return e.test(x.args[0], env).not()
	case "&&":
		left := e.test(x.args[0], env)
		if left.is(false) {
			return no
		}
		return left.and(e.test(x.args[1], env))
	case "||", "=>":
		left := e.test(x.args[0], env)
		if x.text == "=>" {
			left = left.not()
		}
		if left.is(true) {
			return yes
		}
		return left.or(e.test(x.args[1], env))
	case "if":
		condition := e.test(x.args[0], env)
		if condition.kind != kindBool {
			return condition
		}
		return e.eval(x.args[2-condition.n], env)
	}
	args := e.evalAll(x.args, env)
	a, b, at := args[0], args[len(args)-1], e.Pos(x.from)
	switch x.text {
	case "==":
		return e.equal(a, b, at)
	case "!=":
		return e.equal(a, b, at).not()
	}
	e.spend(a.size + b.size)
	v, ok := e.onLists(x.text, a, b, at)
	if !ok && a.isNumeric() && b.isNumeric() {
		v, ok = e.onNumbers(x.text, args, at)
	}
	if !ok {
		return e.undefined(x, args...)
	}
	return v
}

func (e *expander) onLists(op string, a, b value, at diag.Pos) (value, bool) {
	switch last := len(a.items) - 1; {
	case op == "in" && b.kind == kindList:
		found := no
		for i := 0; i < len(b.items) && !found.is(true); i++ {
			found = found.or(e.equal(a, b.items[i], at))
		}
		return found, true
	case op == "|>" && b.kind == kindList:
		return list(slices.Concat([]value{a}, b.items)), true
	case a.kind != kindList:
	case op == "<|":
		return list(slices.Concat(a.items, []value{b})), true
	case op == "++" && b.kind == kindList:
		return list(slices.Concat(a.items, b.items)), true
	case op == "#":
		return number(int64(len(a.items))), true
	case op == "." && b.kind == kindNumber && b.n >= 0 && b.n <= int64(last):
		return a.items[b.n], true
	case last < 0:
	case op == "head":
		return a.items[0], true
	case op == "rhead":
		return a.items[last], true
	case op == "tail":
		return list(a.items[1:]), true
	case op == "rtail":
		return list(a.items[:last]), true
	}
	return no, false
}

func (v value) isNumeric() bool {
	return v.kind == kindNumber || v.kind == kindMember && v.class.sort().kind == sortNumber
}

// onNumbers does what can be done with the members of a class too: comparing, and adding a number.
func (e *expander) onNumbers(op string, args []value, at diag.Pos) (_ value, ok bool) {
	a, b := args[0], args[len(args)-1]
	switch {
	case op == "<":
		return e.less(a, b, at), true
	case op == ">":
		return e.less(b, a, at), true
	case op == "<=":
		return e.less(b, a, at).not(), true
	case op == ">=":
		return e.less(a, b, at).not(), true
	case op == "min" || op == "max":
		below := e.less(a, b, at)
		if below.is(op == "min") {
			return a, true
		}
		return b, below.kind == kindBool
	case op == "Pos2Nat" || op == "Pos2Int" || op == "Nat2Int":
		return a, true
	case op == "Int2Nat":
		return a, e.less(a, number(0), at).is(false)
	case op == "Int2Pos" || op == "Nat2Pos":
		return a, e.less(a, number(1), at).is(false)
	case op == "succ":
		a.n, ok = checked.Add(a.n, 1)
	case op == "pred":
		a.n, ok = checked.Sub(a.n, 1)
	case op == "+" && a.kind == kindNumber:
		b.n, ok = checked.Add(a.n, b.n)
		return b, ok
	case b.kind != kindNumber:
	case op == "+":
		a.n, ok = checked.Add(a.n, b.n)
	case op == "-" && len(args) == 2:
		a.n, ok = checked.Sub(a.n, b.n)
	case a.kind == kindNumber:
		a.n, ok = arithmetic(op, a.n, b.n)
	}
	return a, ok
}

// arithmetic has a as its only operand if op takes one.
func arithmetic(op string, a, b int64) (int64, bool) {
	switch {
	case op == "-" || op == "abs" && a < 0:
		return checked.Neg(a)
	case op == "abs":
		return a, true
	case op == "*":
		return checked.Mul(a, b)
	case op == "div" && b > 0:
		return checked.Div(a, b)
	case op == "mod" && b > 0:
		return checked.Mod(a, b)
	case op == "sqrt" && a >= 0:
		return new(big.Int).Sqrt(big.NewInt(a)).Int64(), true
	case op == "exp" && b >= 0 && (b < 64 || a >= -1 && a <= 1):
		power := new(big.Int).Exp(big.NewInt(a), big.NewInt(b), nil)
		return power.Int64(), power.IsInt64()
	}
	return 0, false
}

// equal gives yes, no or an unknown. It may narrow a class, so that the answer holds for all that is left of it.
func (e *expander) equal(a, b value, at diag.Pos) value {
	if a.kind < b.kind || a.kind == kindMember && b.kind == kindMember && a.class.age < b.class.age {
		a, b = b, a
	}
	switch {
	case a.kind == kindUnknown:
		return a
	case a.kind == kindMember:
		return e.memberEquals(a, b, at)
	case a.kind == kindUnseen && b.kind != kindTerm:
		return value{kind: kindUnknown, why: a.why}
	case a.kind != b.kind || a.n != b.n || a.name != b.name || len(a.items) != len(b.items):
		return no
	}
	return e.allEqual(a.items, b.items, at)
}

func (e *expander) allEqual(a, b []value, at diag.Pos) value {
	all := yes
	for i := 0; i < len(a) && !all.is(false) && e.spend(1); i++ {
		all = all.and(e.equal(a[i], b[i], at))
	}
	return all
}
