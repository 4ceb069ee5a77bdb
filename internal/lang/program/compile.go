package program

// Data expressions are compiled to closures (Feeley and Lapalme, "Using closures for code
// generation", 1987). Each handles inline values itself, and leaves the rest to package value.
//
// A function that makes a closure is marked noinline where it is small, because the compiler
// does not inline the calls inside a closure whose maker it has inlined.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// An Expr is a compiled data expression.
type Expr struct {
	Pos diag.Pos
	operand
	tree *node // nil for a [Literal]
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

// Slot gives the slot of an expression that is just a variable.
func (e *Expr) Slot() (slot int, isVariable bool) { return e.slot, e.code == nil }

// Literal gives the expression whose value is v, which must be inline.
func Literal(pos diag.Pos, v value.Value) Expr {
	return Expr{Pos: pos, operand: operand{code: func(*Machine, Env) value.Value { return v }}}
}

// The surroundings say where a node stands in its expression.
type surroundings struct {
	depth  int
	closed bool // the node around is evaluated only once
}

// compile gives an expression whose value is settled, and that leaves no loose value behind.
func (p *Program) compile(n *node) Expr {
	e := p.part(n, surroundings{})
	if !n.mayBuild {
		return e
	}
	run := e.code
	e.code = func(m *Machine, env Env) value.Value {
		loose := m.Heap.Loose()
		v := run(m, env)
		if m.Heap.Loose() > loose {
			v = m.Heap.Release(loose, m.Heap.Settle(v))
		}
		return v
	}
	return e
}

// part gives an expression whose value may be loose.
func (p *Program) part(n *node, around surroundings) Expr {
	return Expr{n.pos, p.operand(n, around), n}
}

func (p *Program) operand(n *node, around surroundings) operand {
	if p.surveying != nil {
		return operand{} // a survey evaluates nothing
	}
	switch n.op {
	case opVariable:
		return operand{slot: n.slot}
	case opLiteral:
		return Literal(n.pos, n.value).operand
	case opConstant:
		return operand{code: p.constantCode(n.constant, n.pos)}
	case opEnum:
		return operand{code: n.enum.code}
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
//
//go:noinline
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
//
//go:noinline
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
	if n.isTest() {
		test := p.testCode(n, inner)
		return func(m *Machine, env Env) value.Value { return value.Bool(test(m, env)) }
	}
	switch n.op {
	case opBinary:
		return p.binaryCode(n, inner)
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
	case opLet:
		return p.letCode(n, inner)
	case opConstruct:
		return p.constructCode(n, inner)
	case opField:
		return p.fieldCode(n, inner)
	case opWith:
		return p.withCode(n, inner)
	case opNegate:
		negated, at := p.operand(n.parts[0], inner), n.at
		return func(m *Machine, env Env) value.Value {
			v, err := m.Heap.Negate(negated.eval(m, env))
			return m.result(at, v, err)
		}
	}
	test, then, otherwise := p.test(n.parts[0], inner), p.operand(n.parts[1], inner), p.operand(n.parts[2], inner)
	return func(m *Machine, env Env) value.Value {
		if test(m, env) {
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

func (p *Program) indexCode(n *node, inner surroundings) code {
	g := &general{(*value.Heap).Index, n.at}
	if row := n.parts[0]; row.op == opIndex && row.parts[0].op == opVariable && row.parts[1].op == opVariable && n.parts[1].op == opVariable {
		return cellCode(&general{(*value.Heap).Index, row.at}, g, row.parts[0].slot, row.parts[1].slot, n.parts[1].slot)
	}
	list, index := p.operand(n.parts[0], inner), p.operand(n.parts[1], inner)
	if list.code == nil && index.code == nil {
		listSlot, indexSlot := list.slot, index.slot
		return func(m *Machine, env Env) value.Value {
			xs, i := env[listSlot], env[indexSlot]
			if value.CanIndex(xs, i) {
				return m.Heap.At(xs, i)
			}
			return g.plainly(m, xs, i)
		}
	}
	return func(m *Machine, env Env) value.Value {
		xs, i := list.eval(m, env), index.eval(m, env)
		if value.CanIndex(xs, i) {
			return m.Heap.At(xs, i)
		}
		return g.plainly(m, xs, i)
	}
}

// cellCode is table[i][j], where all three are variables.
//
//go:noinline
func cellCode(outer, inner *general, table, i, j int) code {
	return func(m *Machine, env Env) value.Value {
		rows, at := env[table], env[i]
		if !value.CanIndex(rows, at) {
			return inner.plainly(m, outer.plainly(m, rows, at), env[j])
		}
		row, at := m.Heap.At(rows, at), env[j]
		if !value.CanIndex(row, at) {
			return inner.plainly(m, row, at)
		}
		return m.Heap.At(row, at)
	}
}

// collector gives the function that makes the collection of n from its elements.
func (n *node) collector() func(*value.Heap, value.Kind, int) (value.Value, error) {
	if n.wild {
		return (*value.Heap).CollectWild
	}
	return (*value.Heap).Collect
}

func (p *Program) collectionCode(n *node, inner surroundings) code {
	elements, kind, at, collect := p.operands(n.parts, inner), n.kind, n.at, n.collector()
	return func(m *Machine, env Env) value.Value {
		start := m.Heap.Pending()
		for _, element := range elements {
			m.Heap.Push(element.eval(m, env))
		}
		v, err := collect(m.Heap, kind, start)
		return m.result(at, v, err)
	}
}

type comprehension struct {
	pos     diag.Pos
	binders []Binder
	test    Condition // nil if there is none
	isList  bool
	// parts is the element, or a key and its value.
	parts []operand
}

func (p *Program) comprehensionCode(n *node, inner surroundings) code {
	inner.depth += len(n.binders)
	c := &comprehension{pos: n.at, isList: n.kind == value.KindList, binders: p.compileBinders(n.binders, inner), parts: p.operands(n.parts, inner)}
	if n.test != nil {
		c.test = p.test(n.test, inner)
	}
	kind, collect := n.kind, n.collector()
	return func(m *Machine, env Env) value.Value {
		start := m.Heap.Pending()
		c.gather(m, c.binders, env, 0)
		v, err := collect(m.Heap, kind, start)
		return m.result(c.pos, v, err)
	}
}

// gather pushes the elements for every assignment of some binders. It adds their weight to that so far.
func (c *comprehension) gather(m *Machine, binders []Binder, env Env, weight int) int {
	h, before := m.Heap, m.Heap.Loose()
	var over value.Cursor
	if collection := m.Over(&binders[0], env, &over); c.isList && h.HasNoOrder(collection) {
		Fail(diag.Errorf(c.pos, "a list would put %s in an order, which symmetric values do not have; build a set, a bag or a map", h.Brief(collection)))
	}
	for loose := h.Loose(); over.Next(h); h.Release(loose, 0) {
		m.Work(1)
		if !binders[0].Bind(m, env, over.Value) {
			continue
		}
		if len(binders) > 1 {
			weight = c.gather(m, binders[1:], env, weight)
		} else if c.test == nil || c.test(m, env) {
			for _, part := range c.parts {
				element := part.eval(m, env)
				weight += 1 + h.Weight(element)
				if weight > value.MaxItems {
					FailAt(c.pos, value.ErrTooLarge)
				}
				h.Push(element)
			}
		}
	}
	h.Release(before, 0)
	return weight
}
