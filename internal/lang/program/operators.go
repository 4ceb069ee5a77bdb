package program

// The code of binary operators. Two small integers add and compare as their words do.

import (
	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// A general operator takes any operands.
type general struct {
	apply value.Operator
	pos   diag.Pos
}

func (g *general) on(m *Machine, a, b value.Value) value.Value {
	m.Work((a.Effort() + b.Effort()) / 16)
	v, err := g.apply(m.Heap, a, b)
	return m.result(g.pos, v, err)
}

func (p *Program) binaryCode(n *node, inner surroundings) code {
	g, left := &general{value.Operators[n.name], n.at}, p.operand(n.parts[0], inner)
	second := n.parts[1]
	if (n.name == "+" || n.name == "-") && second.op == opCollection && len(second.parts) == 1 {
		inner.depth++
		return oneElementCode(g, n.name == "+", left, second, p.operand(second.parts[0], inner))
	}
	if (n.name == "==" || n.name == "!=") && second.op == opLiteral {
		literal, equal := second.value, n.name == "=="
		return func(m *Machine, env Env) value.Value { return value.Bool((left.eval(m, env) == literal) == equal) }
	}
	right := p.operand(second, inner)
	switch n.name {
	case "==", "!=":
		equal := n.name == "=="
		return func(m *Machine, env Env) value.Value {
			a, b := left.eval(m, env), right.eval(m, env)
			if a.IsLoose() || b.IsLoose() {
				return g.on(m, a, b)
			}
			return value.Bool((a == b) == equal)
		}
	case "<", ">=":
		return lessCode(g, left, right, 0, n.name == "<")
	case "<=", ">":
		return lessCode(g, left, right, 1, n.name == "<=")
	case "+":
		return func(m *Machine, env Env) value.Value {
			a, b := left.eval(m, env), right.eval(m, env)
			if sum, fits := checked.Add(int64(a), int64(b)); fits && (a | b).IsSmall() {
				return value.Value(sum)
			}
			return g.on(m, a, b)
		}
	case "-":
		return func(m *Machine, env Env) value.Value {
			a, b := left.eval(m, env), right.eval(m, env)
			if difference, fits := checked.Sub(int64(a), int64(b)); fits && (a | b).IsSmall() {
				return value.Value(difference)
			}
			return g.on(m, a, b)
		}
	}
	return func(m *Machine, env Env) value.Value { return g.on(m, left.eval(m, env), right.eval(m, env)) }
}

// lessCode tests whether left < right + margin is as wanted. The word of a small integer is even, so a margin of 1 means <=.
func lessCode(g *general, left, right operand, margin int64, wanted bool) code {
	return func(m *Machine, env Env) value.Value {
		a, b := left.eval(m, env), right.eval(m, env)
		if (a | b).IsSmall() {
			return value.Bool((int64(a) < int64(b)+margin) == wanted)
		}
		return g.on(m, a, b)
	}
}

// oneElementCode adds or removes a collection that is written with one element, as in msgs + {m}.
func oneElementCode(g *general, add bool, left operand, single *node, element operand) code {
	change, kind, at := (*value.Heap).Without, single.kind, single.at
	if add {
		change = (*value.Heap).With
	}
	return func(m *Machine, env Env) value.Value {
		xs, x := left.eval(m, env), element.eval(m, env)
		m.Work(xs.Effort() / 4)
		if v, done := change(m.Heap, kind, xs, x); done {
			return v
		}
		m.Heap.Push(x)
		other, err := m.Heap.Collect(kind, m.Heap.Pending()-1)
		return g.on(m, xs, m.result(at, other, err))
	}
}
