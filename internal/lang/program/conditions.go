package program

// Conditions are compiled to closures that give a bool. Two small integers compare as their words do.

import "ccscheck/internal/lang/value"

// A Condition is a compiled test. It fails as [Machine.Value] does.
type Condition func(*Machine, Env) bool

// condition gives a test that leaves no loose value behind.
func (p *Program) condition(n *node) Condition {
	test := p.test(n, surroundings{})
	if !n.mayBuild {
		return test
	}
	return func(m *Machine, env Env) bool {
		loose := m.Heap.Loose()
		holds := test(m, env)
		m.Heap.Release(loose, 0)
		return holds
	}
}

// isTest reports whether the value of n is always a boolean.
func (n *node) isTest() bool {
	switch n.op {
	case opNot, opAnd, opOr, opImplies, opIs, opIn, opQuantifier:
		return true
	}
	return n.op == opBinary && levels[n.name] == levelCompare
}

func (p *Program) test(n *node, around surroundings) Condition {
	if n.isTest() && !n.isClosed() {
		return p.testCode(n, surroundings{depth: around.depth + 1})
	}
	e := p.part(n, around)
	return func(m *Machine, env Env) bool { return m.Holds(&e, env) }
}

func (p *Program) testCode(n *node, inner surroundings) Condition {
	switch n.op {
	case opBinary:
		return p.comparisonCode(n, inner)
	case opIs:
		return p.isCode(n, inner)
	case opIn:
		return p.inCode(n, inner)
	case opQuantifier:
		return p.quantifierCode(n, inner)
	}
	left := p.test(n.parts[0], inner)
	if n.op == opNot {
		return func(m *Machine, env Env) bool { return !left(m, env) }
	}
	right := p.test(n.parts[1], inner)
	if n.op == opImplies {
		return func(m *Machine, env Env) bool { return !left(m, env) || right(m, env) }
	}
	if n.op == opAnd {
		return func(m *Machine, env Env) bool { return left(m, env) && right(m, env) }
	}
	return func(m *Machine, env Env) bool { return left(m, env) || right(m, env) }
}

func (p *Program) comparisonCode(n *node, inner surroundings) Condition {
	g := &general{value.Operators[n.name], n.at}
	left, right := p.operand(n.parts[0], inner), p.operand(n.parts[1], inner)
	switch n.name {
	case "==", "!=":
		return equalityCode(g, left, right, n.parts[1], n.name == "==")
	case "<", ">=":
		return lessCode(&ordering{general: g, name: n.name, met: &p.met}, left, right, 0, n.name == "<")
	case "<=", ">":
		return lessCode(&ordering{general: g, name: n.name, met: &p.met}, left, right, 1, n.name == "<=")
	}
	return func(m *Machine, env Env) bool {
		x, xs := left.eval(m, env), right.eval(m, env)
		if xs.IsInlineSet() {
			return xs.Has(x)
		}
		return g.on(m, x, xs) == value.True
	}
}

//go:noinline
func equalityCode(g *general, left, right operand, second *node, wanted bool) Condition {
	if second.op == opLiteral {
		literal := second.value
		return func(m *Machine, env Env) bool { return (left.eval(m, env) == literal) == wanted }
	}
	return func(m *Machine, env Env) bool {
		a, b := left.eval(m, env), right.eval(m, env)
		if a.IsLoose() || b.IsLoose() {
			return g.on(m, a, b) == value.True
		}
		return (a == b) == wanted
	}
}

// lessCode tests whether left < right + margin is as wanted. The word of a small integer is even, so a margin of 1 means <=.
//
//go:noinline
func lessCode(o *ordering, left, right operand, margin int64, wanted bool) Condition {
	return func(m *Machine, env Env) bool {
		a, b := left.eval(m, env), right.eval(m, env)
		if (a | b).IsSmall() {
			return (int64(a) < int64(b)+margin) == wanted
		}
		return o.holds(m, a, b)
	}
}
