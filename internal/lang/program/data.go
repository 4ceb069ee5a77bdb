package program

// The name space of data: constants, symbols, constructors and functions.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A datum is one of a constant, a function, a constructor, and an enum that has constructors.
type datum struct {
	pos         diag.Pos
	constant    *constant
	function    *function
	constructor *constructor
	enum        *enum
	isSymbol    bool // declared in an enum, or standing for itself
	settable    bool // declared with `const`
}

// A constant is evaluated when it is first needed, while the model is loaded.
type constant struct {
	name       string
	expr       Expr
	slots      int
	busy, done bool
	// value is in the program's heap. If it is inline, it holds in every other too.
	value    value.Value
	inline   bool
	imported code
}

// known gives a constant that needs no evaluating.
func known(v value.Value) *constant {
	c := new(constant)
	c.set(v)
	return c
}

func (c *constant) set(v value.Value) { c.value, c.done, c.inline = v, true, v.IsInline() }

// settle evaluates c if that has not been done, or fails.
func (c *constant) settle(m *Machine, use diag.Pos) {
	if c.done {
		return
	}
	if c.busy {
		Fail(diag.Errorf(use, "the constant %s depends on itself", c.name))
	}
	c.busy = true
	m.Descend(use, 1)
	c.set(m.Value(&c.expr, make(Env, c.slots)))
	m.Ascend(1)
}

// stringConstant gives one constant for each text, so that a machine imports it once.
func (p *Program) stringConstant(text string) *constant {
	if p.strings[text] == nil {
		p.strings[text] = known(p.heap.String(text))
	}
	return p.strings[text]
}

func (p *Program) declareDatum(name string, d *datum) {
	if first := p.data[name]; first != nil {
		p.twice("name", name, first.pos, d.pos)
		return
	}
	p.data[name] = d
}

func (p *Program) newSymbol(name string, pos diag.Pos) value.Value {
	symbol := p.heap.NewSymbol(name)
	p.declareDatum(name, &datum{pos: pos, constant: known(symbol), isSymbol: true})
	return symbol
}

func (l *loader) declareConst(u *unit, c *syntax.Const) {
	definition := &constant{name: c.Name.Text}
	l.declareDatum(c.Name.Text, &datum{pos: u.Pos(c.Name.Pos), constant: definition, settable: true})
	l.define = append(l.define, func() {
		l.compileConstant(definition, u, c.Value)
		if given, ok := l.given[c.Name.Text]; ok {
			l.compileConstant(definition, given.unit, given.expr)
		}
		if v, ok := l.fixed[c.Name.Text]; ok {
			definition.set(l.heap.Import(l.original.heap, v))
		}
	})
	l.evaluate = append(l.evaluate, func(m *Machine) { definition.settle(m, u.Pos(c.Name.Pos)) })
}

func (p *Program) compileConstant(c *constant, u *unit, e *syntax.Expr) {
	w := p.newWalker(u)
	c.expr = w.expr(e)
	c.slots = w.scope.slots
}

func (l *loader) declareFun(u *unit, f *syntax.Fun) {
	definition := &function{name: f.Name.Text, number: uint32(len(l.data) + 1), params: len(f.Params)}
	l.declareDatum(f.Name.Text, &datum{pos: u.Pos(f.Name.Pos), function: definition})
	l.define = append(l.define, func() {
		w := l.newWalker(u)
		w.bindAll(f.Params)
		body := w.tree(f.Body)
		definition.body = w.part(body, surroundings{})
		definition.remembered = body.cost >= missCost && definition.params <= memoArgs
		definition.worth = credit(min(body.cost/missCost, mostCredit))
		definition.slots = w.scope.slots
	})
}

func (l *loader) declareChan(u *unit, c *syntax.Chan) {
	domains := make([]Expr, len(c.Domains))
	for _, name := range c.Names {
		if first := l.channels[name.Text]; first != nil {
			l.twice("channel", name.Text, first.Pos, u.Pos(name.Pos))
		}
		l.channels[name.Text] = &Channel{Pos: u.Pos(name.Pos), Domains: domains}
	}
	for i, written := range c.Domains {
		domains[i] = l.declareDomain(u, written, "that is a channel's domain")
	}
}

// declareDomain declares a constant that has no name, and must be a collection.
func (l *loader) declareDomain(u *unit, written *syntax.Expr, description string) Expr {
	domain := &constant{name: description}
	e := l.compile(constantNode(u.Pos(written.Pos), domain))
	l.define = append(l.define, func() { l.compileConstant(domain, u, written) })
	l.evaluate = append(l.evaluate, func(m *Machine) { m.Collection(&e, nil) })
	return e
}
