package interference

// Terms are written as the language's expressions, with "if … then … else …" added.

import (
	"strconv"

	"ccscheck/internal/front/svl"
)

// A precedence says how tightly a form binds.
type precedence uint8

const (
	loosest precedence = iota
	disjunction
	conjunction
	comparison
	addition
	multiplication
	primary
)

// precedenceOf gives that of an operator, and the least that each operand needs to stand without brackets.
func precedenceOf(op svl.Op) (own, left, right precedence) {
	switch op {
	case svl.Min, svl.Max:
		return primary, loosest, loosest
	case svl.Or:
		own = disjunction
	case svl.And:
		own = conjunction
	case svl.Add, svl.Subtract:
		own = addition
	case svl.Multiply, svl.Divide, svl.Remainder:
		own = multiplication
	default:
		return comparison, addition, addition
	}
	return own, own, own + 1
}

func infix(op svl.Op, left, right string) string {
	if op == svl.Min || op == svl.Max {
		return op.String() + "(" + left + ", " + right + ")"
	}
	return left + " " + op.String() + " " + right
}

func bracket(text string, needed bool) string {
	if needed {
		return "(" + text + ")"
	}
	return text
}

func (t *term) in(context precedence) string { return bracket(t.text, t.binds < context) }

func (t *term) write() {
	switch t.shape {
	case conditional:
		t.text = "if " + t.args[0].in(disjunction) + " then " + t.args[1].in(disjunction) + " else " + t.args[2].text
	case operation:
		own, left, right := precedenceOf(t.op)
		t.text, t.binds = infix(t.op, t.args[0].in(left), t.args[1].in(right)), own
	default:
		t.writeSum()
	}
}

// writeSum puts what is added before what is taken away.
func (t *term) writeSum() {
	t.binds = addition
	for _, sign := range []int64{1, -1} {
		add := func(text string) {
			switch {
			case t.text == "" && sign > 0:
				t.text = text
			case t.text == "":
				t.text = "-" + text
			case sign > 0:
				t.text += " + " + text
			default:
				t.text += " - " + text
			}
		}
		for i, arg := range t.args {
			switch factor := sign * t.factors[i]; {
			case factor > 1:
				add(strconv.FormatInt(factor, 10) + " * " + arg.in(primary))
			case factor == 1 && sign < 0:
				add(arg.in(primary))
			case factor == 1:
				add(arg.in(multiplication))
			}
		}
		if sign*t.constant > 0 {
			add(strconv.FormatInt(sign*t.constant, 10))
		}
	}
}
