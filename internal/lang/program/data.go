package program

// The name space of data: constants, symbols and functions.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A datum is a constant or a function.
type datum struct {
	pos      diag.Pos
	constant *constant
	function *function
	settable bool // declared with `const`
}

// A constant is evaluated when it is first needed, while the model is loaded.
type constant struct {
	name       string
	expr       Expr
	slots      int
	busy, done bool
	value      value.Value
}

func (c *constant) get(m *Machine, use diag.Pos) (value.Value, error) {
	if c.done {
		return c.value, nil
	}
	if c.busy {
		return value.Value{}, diag.Errorf(use, "the constant %s depends on itself", c.name)
	}
	c.busy = true
	v, err := m.Eval(c.expr, make(Env, c.slots))
	c.value, c.busy, c.done = v, false, err == nil
	return v, err
}

type function struct {
	name          string
	params, slots int
	body          Expr
}

func (f *function) call(m *Machine, pos diag.Pos, args []Expr, env Env) (value.Value, error) {
	inner, err := m.EvalAll(args, env, f.slots)
	if err != nil {
		return value.Value{}, err
	}
	if m.calls >= MaxCalls {
		return value.Value{}, diag.Errorf(pos, "recursion of %s is deeper than the limit of 100,000 calls", f.name)
	}
	m.calls++
	v, err := m.Eval(f.body, inner)
	m.calls--
	return v, err
}

func (p *Program) declareDatum(name string, d *datum) {
	if first := p.data[name]; first != nil {
		p.twice("name", name, first.pos, d.pos)
		return
	}
	p.data[name] = d
}

func (p *Program) newSymbol(name string, pos diag.Pos) value.Value {
	symbol := value.Symbol(name, len(p.data))
	p.declareDatum(name, &datum{pos: pos, constant: &constant{name: name, done: true, value: symbol}})
	return symbol
}

func (l *loader) declareEnum(u *unit, e *syntax.Enum) {
	set := &constant{name: e.Name.Text, done: true}
	l.declareDatum(e.Name.Text, &datum{pos: u.Pos(e.Name.Pos), constant: set})
	symbols := make([]value.Value, len(e.Symbols))
	for i, name := range e.Symbols {
		symbols[i] = l.newSymbol(name.Text, u.Pos(name.Pos))
	}
	set.value, _ = value.Collect(value.KindSet, symbols) // the parser's limit on lists is the lower one
}

func (l *loader) declareConst(u *unit, c *syntax.Const) {
	definition := &constant{name: c.Name.Text}
	l.declareDatum(c.Name.Text, &datum{pos: u.Pos(c.Name.Pos), constant: definition, settable: true})
	l.define = append(l.define, func() {
		l.compileConstant(definition, u, c.Value)
		if given, ok := l.given[c.Name.Text]; ok {
			l.compileConstant(definition, given.unit, given.expr)
		}
	})
	l.evaluate = append(l.evaluate, func(m *Machine) error {
		_, err := definition.get(m, u.Pos(c.Name.Pos))
		return err
	})
}

func (p *Program) compileConstant(c *constant, u *unit, e *syntax.Expr) {
	w := p.newWalker(u)
	c.expr = w.expr(e)
	c.slots = w.scope.slots
}

func (l *loader) declareFun(u *unit, f *syntax.Fun) {
	definition := &function{name: f.Name.Text, params: len(f.Params)}
	l.declareDatum(f.Name.Text, &datum{pos: u.Pos(f.Name.Pos), function: definition})
	l.define = append(l.define, func() {
		w := l.newWalker(u)
		w.bindAll(f.Params)
		definition.body = w.expr(f.Body)
		definition.slots = w.scope.slots
	})
}

func (l *loader) declareChan(u *unit, c *syntax.Chan) {
	domains := make([]value.Value, len(c.Domains))
	for _, name := range c.Names {
		if first := l.channels[name.Text]; first != nil {
			l.twice("channel", name.Text, first.Pos, u.Pos(name.Pos))
		}
		l.channels[name.Text] = &Channel{Pos: u.Pos(name.Pos), Domains: domains}
	}
	for i, written := range c.Domains {
		var domain constant
		l.define = append(l.define, func() { l.compileConstant(&domain, u, written) })
		l.evaluate = append(l.evaluate, func(m *Machine) (err error) {
			domains[i], err = m.Collection(domain.expr, make(Env, domain.slots))
			return err
		})
	}
}
