package program

// The code of the binary operators that make values. Two small integers add as their words do.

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

// plainly is on for an operation whose work does not depend on its operands.
func (g *general) plainly(m *Machine, a, b value.Value) value.Value {
	v, err := g.apply(m.Heap, a, b)
	if err != nil {
		FailAt(g.pos, err)
	}
	return v
}

func (p *Program) binaryCode(n *node, inner surroundings) code {
	g, left := &general{value.Operators[n.name], n.at}, p.operand(n.parts[0], inner)
	second := n.parts[1]
	if (n.name == "+" || n.name == "-") && second.op == opCollection && len(second.parts) == 1 {
		inner.depth++
		return oneElementCode(g, p.operationNumber(n.name+second.kind.String()), n.name == "+", left, second, p.operand(second.parts[0], inner))
	}
	right := p.operand(second, inner)
	switch n.name {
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

// oneElementCode adds or removes a collection that is written with one element, as in msgs + {m}.
//
//go:noinline
func oneElementCode(g *general, number uint64, add bool, left operand, single *node, element operand) code {
	change, kind, at := (*value.Heap).Without, single.kind, single.at
	if add {
		change = (*value.Heap).With
	}
	return func(m *Machine, env Env) value.Value {
		xs, x := left.eval(m, env), element.eval(m, env)
		if one, inline := value.SetOf(x); inline && xs.IsInlineSet() && kind == value.KindSet {
			if add {
				return xs | one
			}
			return xs&^one | value.EmptySet
		}
		entry := m.changes.entry(number, xs, x, 0)
		if entry.holds(number, xs, x, 0) {
			return entry.result
		}
		m.Work(xs.Effort() / 4)
		v, done := change(m.Heap, kind, xs, x)
		if !done {
			m.Heap.Push(x)
			other, err := m.Heap.Collect(kind, m.Heap.Pending()-1)
			v = g.on(m, xs, m.result(at, other, err))
		}
		return m.changes.remember(number, xs, x, 0, v)
	}
}
