package program

// Data expressions are compiled to closures (Feeley and Lapalme, "Using closures for code
// generation", 1987). Each handles inline values itself, and leaves the rest to package value.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// An Expr is a compiled data expression.
type Expr struct {
	Pos diag.Pos
	operand
}

// An operand is code or, without any, the variable in a slot.
type operand struct {
	code code
	slot int
}

type code func(*Machine, Env) value.Value

func (o operand) eval(m *Machine, env Env) value.Value {
	if o.code == nil {
		return env[o.slot]
	}
	return o.code(m, env)
}

// Literal gives the expression whose value is v, which must be inline.
func Literal(pos diag.Pos, v value.Value) Expr {
	return Expr{pos, operand{code: func(*Machine, Env) value.Value { return v }}}
}

// The surroundings say where a node stands in its expression.
type surroundings struct {
	depth  int
	closed bool // the node around is evaluated only once
}

func (p *Program) compile(n *node) Expr {
	return Expr{n.pos, p.operand(n, surroundings{})}
}

func (p *Program) operand(n *node, around surroundings) operand {
	switch n.op {
	case opVariable:
		return operand{slot: n.slot}
	case opLiteral:
		return Literal(n.pos, n.value).operand
	case opConstant:
		return operand{code: p.constantCode(n.constant, n.pos)}
	}
	run := p.code(n, surroundings{around.depth + 1, n.isClosed() && n.binders == nil})
	if n.isClosed() && !around.closed {
		run = p.once(run)
	}
	return operand{code: run}
}

func (p *Program) operands(nodes []*node, around surroundings) []operand {
	compiled := make([]operand, len(nodes))
	for i, n := range nodes {
		compiled[i] = p.operand(n, around)
	}
	return compiled
}

// unknown is no value, so XORing with it lets a zero word mean that nothing is known.
const unknown = value.Wildcard

// once gives code that runs a closed expression only the first time that a machine needs it.
func (p *Program) once(run code) code {
	number := p.closed
	p.closed++
	return func(m *Machine, env Env) value.Value {
		if number < len(m.known) && m.known[number] != 0 {
			return m.known[number] ^ unknown
		}
		v := m.Heap.Settle(run(m, env))
		if number >= len(m.known) {
			m.known = append(m.known, make([]value.Value, number+1-len(m.known))...)
		}
		m.known[number] = v ^ unknown
		return v
	}
}

// constantCode gives a constant in the heap of the machine that asks.
func (p *Program) constantCode(c *constant, use diag.Pos) code {
	if c.imported == nil {
		c.imported = p.once(func(m *Machine, _ Env) value.Value { return m.Heap.Import(p.heap, c.value) })
	}
	return func(m *Machine, env Env) value.Value {
		if c.inline {
			return c.value
		}
		c.settle(m, use)
		return c.imported(m, env)
	}
}

func (p *Program) code(n *node, inner surroundings) code {
	switch n.op {
	case opBinary:
		return p.binaryCode(n, inner)
	case opAnd, opOr:
		return p.connectiveCode(n, inner)
	case opIndex:
		return p.indexCode(n, inner)
	case opCall:
		return p.callCode(n, inner)
	case opBuiltin:
		return p.builtinCode(n, inner)
	case opCollection:
		return p.collectionCode(n, inner)
	case opComprehension:
		return p.comprehensionCode(n, inner)
	}
	parts, at := p.operands(n.parts, inner), n.at
	switch n.op {
	case opNot:
		test, pos := parts[0], n.parts[0].pos
		return func(m *Machine, env Env) value.Value { return value.Bool(!m.truth(test.eval(m, env), pos)) }
	case opNegate:
		return func(m *Machine, env Env) value.Value {
			v, err := m.Heap.Negate(parts[0].eval(m, env))
			return m.result(at, v, err)
		}
	}
	test, then, otherwise, pos := parts[0], parts[1], parts[2], n.parts[0].pos
	return func(m *Machine, env Env) value.Value {
		if m.truth(test.eval(m, env), pos) {
			return then.eval(m, env)
		}
		return otherwise.eval(m, env)
	}
}

// result gives the result of an operation on values, and counts the work of building it.
func (m *Machine) result(pos diag.Pos, v value.Value, err error) value.Value {
	if err != nil {
		FailAt(pos, err)
	}
	m.Work(v.Effort() / 4)
	return v
}

func (p *Program) connectiveCode(n *node, inner surroundings) code {
	left, right := p.operand(n.parts[0], inner), p.operand(n.parts[1], inner)
	leftPos, rightPos, decides := n.parts[0].pos, n.parts[1].pos, n.op == opOr
	return func(m *Machine, env Env) value.Value {
		if m.truth(left.eval(m, env), leftPos) == decides {
			return value.Bool(decides)
		}
		return value.Bool(m.truth(right.eval(m, env), rightPos))
	}
}

func (p *Program) indexCode(n *node, inner surroundings) code {
	list, index, at := p.operand(n.parts[0], inner), p.operand(n.parts[1], inner), n.at
	return func(m *Machine, env Env) value.Value {
		xs, i := list.eval(m, env), index.eval(m, env)
		if value.CanIndex(xs, i) {
			return m.Heap.At(xs, i)
		}
		v, err := m.Heap.Index(xs, i)
		return m.result(at, v, err)
	}
}

func (p *Program) callCode(n *node, inner surroundings) code {
	f, args, at := n.function, p.operands(n.parts, inner), n.at
	return func(m *Machine, env Env) value.Value {
		callee := m.PushEnv(f.slots)
		for i, arg := range args {
			callee[i] = arg.eval(m, env)
		}
		v := m.call(f, callee, at, inner.depth)
		m.PopEnv(callee)
		return v
	}
}

func (p *Program) builtinCode(n *node, inner surroundings) code {
	call, args, at := value.Builtins[n.name].Call, p.operands(n.parts, inner), n.at
	return func(m *Machine, env Env) value.Value {
		values := m.PushEnv(len(args))
		effort := 0
		for i, arg := range args {
			values[i] = arg.eval(m, env)
			effort += values[i].Effort()
		}
		v, err := call(m.Heap, values)
		m.PopEnv(values)
		if err != nil {
			FailAt(at, err)
		}
		m.Work(effort / 16)
		return v
	}
}

func (p *Program) collectionCode(n *node, inner surroundings) code {
	elements, kind, at := p.operands(n.parts, inner), n.kind, n.at
	return func(m *Machine, env Env) value.Value {
		start := m.Heap.Pending()
		for _, element := range elements {
			m.Heap.Push(element.eval(m, env))
		}
		v, err := m.Heap.Collect(kind, start)
		return m.result(at, v, err)
	}
}

type comprehension struct {
	pos     diag.Pos
	binders []Binder
	test    *Expr // nil if there is none
	element operand
}

func (p *Program) comprehensionCode(n *node, inner surroundings) code {
	c, kind := &comprehension{pos: n.at}, n.kind
	for _, b := range n.binders {
		inner.depth++
		c.binders = append(c.binders, Binder{b.name, b.slot, Expr{b.over.pos, p.operand(b.over, inner)}})
	}
	c.element = p.operand(n.parts[0], inner)
	if len(n.parts) > 1 {
		c.test = &Expr{n.parts[1].pos, p.operand(n.parts[1], inner)}
	}
	return func(m *Machine, env Env) value.Value {
		start := m.Heap.Pending()
		c.gather(m, c.binders, env, 0)
		v, err := m.Heap.Collect(kind, start)
		return m.result(c.pos, v, err)
	}
}

// gather pushes the elements for every assignment of some binders. It adds their weight to that so far.
func (c *comprehension) gather(m *Machine, binders []Binder, env Env, weight int) int {
	h, before := m.Heap, m.Heap.Loose()
	over := m.Over(&binders[0], env)
	for loose := h.Loose(); over.Next(h); h.Release(loose, 0) {
		m.Work(1)
		env[binders[0].Slot] = over.Value
		if len(binders) > 1 {
			weight = c.gather(m, binders[1:], env, weight)
		} else if c.test == nil || m.truth(c.test.eval(m, env), c.test.Pos) {
			element := c.element.eval(m, env)
			weight += 1 + h.Weight(element)
			if weight > value.MaxItems {
				FailAt(c.pos, value.ErrTooLarge)
			}
			h.Push(element)
		}
	}
	h.Release(before, 0)
	return weight
}
