package program

// Enums, their constructors, and the fields of what those make.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A constructor is a symbol that has fields.
type constructor struct {
	value.Constructor
	name   string
	pos    diag.Pos
	fields []field
}

type field struct {
	name string
	// domain is nil if the field takes any value.
	domain *Expr
}

// A fieldUse is one constructor's field of some name.
type fieldUse struct {
	made value.Constructor
	at   int
	of   *constructor
}

// An enum that has constructors may be a very large set, so a machine builds it only if it is asked for.
type enum struct {
	name         string
	symbols      []value.Value
	constructors []*constructor
	code         code
}

func (l *loader) declareEnum(u *unit, written *syntax.Enum) {
	e, d := &enum{name: written.Name.Text}, &datum{pos: u.Pos(written.Name.Pos)}
	l.declareDatum(e.name, d)
	for _, s := range written.Symbols {
		if s.Fields == nil {
			e.symbols = append(e.symbols, l.newSymbol(s.Name.Text, u.Pos(s.Name.Pos)))
		} else {
			e.constructors = append(e.constructors, l.declareConstructor(u, s))
		}
	}
	if e.constructors != nil {
		d.enum = e
		e.code = l.once(func(m *Machine, _ Env) value.Value { return e.build(m, d.pos) })
		return
	}
	for _, symbol := range e.symbols {
		l.heap.Push(symbol)
	}
	symbols, _ := l.heap.Collect(value.KindSet, 0) // the parser's limit on lists is the lower one
	d.constant = known(l.heap.Settle(symbols))
}

func (p *Program) newConstructor(name string, pos diag.Pos) *constructor {
	return &constructor{Constructor: value.ConstructorOf(p.heap.NewSymbol(name)), name: name, pos: pos}
}

func (l *loader) declareConstructor(u *unit, s *syntax.Symbol) *constructor {
	c := l.newConstructor(s.Name.Text, u.Pos(s.Name.Pos))
	l.declareDatum(c.name, &datum{pos: c.pos, constructor: c})
	for i, written := range s.Fields {
		f := field{name: written.Name.Text}
		uses := l.fields[f.name]
		if len(uses) > 0 && uses[len(uses)-1].of == c {
			l.twice("field", f.name, u.Pos(s.Fields[uses[len(uses)-1].at].Name.Pos), u.Pos(written.Name.Pos))
		}
		l.fields[f.name] = append(uses, fieldUse{c.Constructor, i, c})
		if written.Domain != nil {
			f.domain = new(l.declareDomain(u, written.Domain, "that is the domain of "+c.name+"'s field "+f.name))
		}
		c.fields = append(c.fields, f)
	}
	return c
}

// enumSet resolves the name of an enum that has constructors.
func (w *walker) enumSet(at syntax.Position, e *enum) *node {
	for _, c := range e.constructors {
		for _, f := range c.fields {
			if f.domain == nil {
				return w.errorf(at, "%s is not a finite set, since the field %s of %s has no domain; give it one, as in %s: 1..3", e.name, f.name, c.name, f.name)
			}
		}
	}
	n := newNode(opEnum, w.unit.Pos(at))
	n.enum = e
	return n
}

// build gives the set of all the values of e.
func (e *enum) build(m *Machine, pos diag.Pos) value.Value {
	start, weight := m.Heap.Pending(), len(e.symbols)
	for _, symbol := range e.symbols {
		m.Heap.Push(symbol)
	}
	for _, c := range e.constructors {
		binders, fields := make([]Binder, len(c.fields)), make(Env, len(c.fields))
		for i, f := range c.fields {
			binders[i] = Binder{Slot: i, Over: *f.domain}
		}
		m.each(binders, fields, func() (bool, error) {
			first := m.Heap.Pending()
			for _, v := range fields {
				m.Heap.Push(v)
			}
			made := c.finish(m, pos, first)
			weight += 1 + m.Heap.Weight(made)
			if weight > value.MaxItems {
				return false, diag.Errorf(pos, "%s cannot be used as a set: %v", e.name, value.ErrTooLarge)
			}
			m.Heap.Push(made)
			return true, nil
		})
	}
	set, err := m.Heap.Collect(value.KindSet, start)
	return m.result(pos, set, err)
}

// finish makes the value whose fields have been pushed from start on.
func (c *constructor) finish(m *Machine, pos diag.Pos, start int) value.Value {
	v, err := m.Heap.Construct(c.Constructor, start)
	if err != nil {
		FailAt(pos, err)
	}
	return v
}

// check fails unless a field that has a domain can take v. In a step, a value with a wildcard can.
func (c *constructor) check(m *Machine, at int, v value.Value, pos diag.Pos) {
	f := &c.fields[at]
	domain := m.Collection(f.domain, nil)
	if m.Heap.Count(domain, v) == 0 && !m.Heap.HasWildcard(v) {
		Fail(diag.Errorf(pos, "%s is outside the domain %s of %s's field %s", m.Heap.Brief(v), m.Heap.Brief(domain), c.name, f.name).
			Also(f.domain.Pos, "it is declared here"))
	}
}

// constructorFor gives the constructor that a call or a pattern names, or nil. Where unknown names stand
// for themselves, each is a constructor with any number of fields.
func (w *walker) constructorFor(at syntax.Position, name string, fields int) *constructor {
	if d := w.data[name]; d != nil && d.constructor != nil {
		w.arity(at, "constructor "+name, "field", len(d.constructor.fields), fields, d.pos)
		return d.constructor
	}
	if !w.openSymbols || fields == 0 {
		return nil
	}
	key := openConstructor{name, fields}
	if w.opened[key] == nil {
		w.opened[key] = w.newConstructor(name, w.unit.Pos(at))
		w.opened[key].fields = make([]field, fields)
	}
	return w.opened[key]
}

type openConstructor struct {
	name   string
	fields int
}

func (p *Program) constructCode(n *node, inner surroundings) code {
	c, at := n.constructor, n.at
	args := make([]Expr, len(n.parts))
	for i, part := range n.parts {
		args[i] = p.part(part, inner)
	}
	return func(m *Machine, env Env) value.Value {
		start := m.Heap.Pending()
		for i := range args {
			v := args[i].eval(m, env)
			if c.fields[i].domain != nil {
				c.check(m, i, v, args[i].Pos)
			}
			m.Heap.Push(v)
		}
		return c.finish(m, at, start)
	}
}

// A fieldName is a field as an expression names it.
type fieldName struct {
	name string
	pos  diag.Pos
	// uses has it in constructors, and params in the calls of agents.
	uses, params []fieldUse
	unknown      bool // that fault has been reported
}

func (w *walker) fieldName(name *syntax.Ident) fieldName {
	f := fieldName{name: name.Text, pos: w.unit.Pos(name.Pos), uses: w.fields[name.Text], params: w.callFields[name.Text]}
	parameters := w.parameters
	if w.unit.parameters != nil {
		parameters = w.unit.parameters
	}
	switch {
	case f.uses != nil || parameters[f.name] && w.agent == nil:
		w.mentionField(name, parameters[f.name] && w.agent == nil)
	case len(parameters) > 0 && w.agent == nil:
		f.unknown = true
		w.errorf(name.Pos, "no constructor, and no agent after @, has a field %s%s", f.name, w.suggest(f.name, keysOf(w.fields, parameters)))
	default:
		f.unknown = true
		w.errorf(name.Pos, "no constructor has a field %s%s", f.name, w.suggest(f.name, maps.Keys(w.fields)))
	}
	w.note("field")
	w.note(name.Text)
	return f
}

// in finds the field in a value, or fails.
func (f *fieldName) in(m *Machine, v value.Value) *fieldUse {
	for i := range f.uses {
		if f.uses[i].made.Made(v) {
			return &f.uses[i]
		}
	}
	for i := range f.params {
		if f.params[i].made.Made(v) {
			return &f.params[i]
		}
	}
	Fail(diag.Errorf(f.pos, "%s has no field %s", m.Heap.Describe(v), f.name))
	return nil
}

func (p *Program) fieldCode(n *node, inner surroundings) code {
	whole, f := p.operand(n.parts[0], inner), &n.fields[0]
	var first fieldUse
	if f.uses != nil {
		first = f.uses[0]
	}
	return func(m *Machine, env Env) value.Value {
		v := whole.eval(m, env)
		if first.made.Made(v) {
			return m.Heap.Field(v, first.at)
		}
		return m.Heap.Field(v, f.in(m, v).at)
	}
}

// with resolves `whole with (bal = e)`.
func (w *walker) with(whole *node, s *syntax.Suffix, wild bool) *node {
	n := newNode(opWith, w.unit.Pos(s.Pos), whole)
	having := map[*constructor]int{} // how many of the fields so far
	seen := map[string]diag.Pos{}
	for i, change := range s.With {
		part := w.element(change.Value, wild)
		f := w.fieldName(change.Name)
		if first, again := seen[f.name]; again {
			w.twice("field", f.name, first, f.pos)
		}
		seen[f.name] = f.pos
		for _, use := range f.uses {
			having[use.of]++
		}
		hasAll := func(use fieldUse) bool { return having[use.of] > i }
		if f.uses != nil && !slices.ContainsFunc(f.uses, hasAll) && len(w.faults) == 0 {
			w.errorf(change.Name.Pos, "no constructor has the field %s together with those before it", f.name)
		}
		n.parts, n.fields = append(n.parts, part), append(n.fields, f)
		n.include(part)
	}
	n.cost += buildCost
	w.note("with", len(s.With))
	return n
}

func (p *Program) withCode(n *node, inner surroundings) code {
	whole, changes, fields, at := p.operand(n.parts[0], inner), p.operands(n.parts[1:], inner), n.fields, n.at
	return func(m *Machine, env Env) value.Value {
		v := whole.eval(m, env)
		c, start := fields[0].in(m, v).of, m.Heap.Pending()
		for _, old := range m.Heap.Fields(v) {
			m.Heap.Push(old)
		}
		for i, change := range changes {
			place, x := fields[i].in(m, v).at, m.Heap.Settle(change.eval(m, env))
			if c.fields[place].domain != nil {
				c.check(m, place, x, fields[i].pos)
			}
			m.Heap.Pushed(start)[place] = x
		}
		return c.finish(m, at, start)
	}
}
