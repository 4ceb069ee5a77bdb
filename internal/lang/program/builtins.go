package program

// The code of the built-in functions.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

func (p *Program) builtinCode(n *node, inner surroundings) code {
	if len(n.parts) > 3 {
		return p.nestedUpdateCode(n, inner)
	}
	var args [3]operand
	count := copy(args[:], p.operands(n.parts, inner))
	first, second, third := args[0], args[1], args[2]
	b := &builtinCall{value.Builtins[n.name], n.at}
	switch {
	case n.name == "head":
		return func(m *Machine, env Env) value.Value {
			xs := first.eval(m, env)
			if value.CanIndex(xs, 0) {
				return m.Heap.At(xs, 0)
			}
			return b.on(m, xs, value.Absent, value.Absent)
		}
	case n.name == "total":
		return func(m *Machine, env Env) value.Value {
			xs := first.eval(m, env)
			sum := b.on(m, xs, value.Absent, value.Absent)
			m.Work(int(m.Heap.Len(xs))) // a range takes no room, but does take time
			return sum
		}
	case b.Builds:
		number, account := p.operationNumber(n.name), p.nextCredit()
		return func(m *Machine, env Env) value.Value {
			x, y, z := first.eval(m, env), value.Absent, value.Absent
			if count > 1 {
				y = second.eval(m, env)
			}
			if count > 2 {
				z = third.eval(m, env)
			}
			credit := &m.credits[account]
			if credit.rests() {
				return b.on(m, x, y, z)
			}
			if entry := m.changes.entry(number, x, y, z); entry.holds(number, x, y, z) {
				credit.hit(1)
				return entry.result
			}
			credit.miss()
			return m.changes.remember(number, x, y, z, b.on(m, x, y, z))
		}
	case count == 1:
		return func(m *Machine, env Env) value.Value { return b.on(m, first.eval(m, env), value.Absent, value.Absent) }
	}
	return func(m *Machine, env Env) value.Value {
		return b.on(m, first.eval(m, env), second.eval(m, env), value.Absent)
	}
}

// nestedUpdateCode is update(xs, i, j, ..., x).
func (p *Program) nestedUpdateCode(n *node, inner surroundings) code {
	parts, at := p.operands(n.parts, inner), n.at
	return func(m *Machine, env Env) value.Value {
		args := m.PushEnv(len(parts))
		for i, part := range parts {
			args[i] = part.eval(m, env)
		}
		last := len(args) - 1
		v, err := m.Heap.Update(args[0], args[1:last], args[last])
		m.PopEnv(args)
		return m.result(at, v, err)
	}
}

type builtinCall struct {
	value.Builtin
	pos diag.Pos
}

func (b *builtinCall) on(m *Machine, x, y, z value.Value) value.Value {
	v, err := b.Call(m.Heap, x, y, z)
	if err != nil {
		FailAt(b.pos, err)
	}
	m.Work((x.Effort() + y.Effort() + v.Effort()) >> 4)
	return v
}
