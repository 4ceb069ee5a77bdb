package program

// Patterns are compiled to closures that test a value and put its parts in the slots of their variables.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A matcher reports whether a value matches. It binds variables from left to right, so after a refusal some may be set.
type matcher func(*Machine, Env, value.Value) bool

// A binding is the patterns that bind together, such as those of one input. No name may stand twice in it.
type binding struct {
	variables []*variable
	names     []*syntax.Ident
	// pinned holds the expressions of its `=e`.
	pinned []*node
	// nesting counts the patterns around the one that is being resolved.
	nesting int
	// depth is where it stands in its expression. That is known only when the expression is compiled.
	depth int
}

// isVariable reports whether a pattern that stands alone in a binder is just a variable.
func isVariable(p *syntax.Pattern) bool { return p.Name != nil && p.Fields == nil }

// pattern resolves a pattern that is inside another or after `is`, or is no variable. Its variables are then in scope.
func (w *walker) pattern(p *syntax.Pattern, b *binding) matcher {
	pos := w.unit.Pos(p.Pos)
	switch {
	case w.halted(0):
		return nil
	case p.Fields != nil:
		return w.constructorPattern(p, b)
	case p.Name != nil:
		return w.namePattern(p.Name, b)
	case p.IsList:
		return listMatcher(w.parts(p.Elements, b))
	case p.Pinned != nil:
		e := &syntax.Expr{Pos: p.Pos, First: p.Pinned.First}
		for _, next := range p.Pinned.Rest {
			e.Rest = append(e.Rest, &syntax.Binary{Pos: next.Pos, Op: next.Op, Right: next.Right})
		}
		n := w.tree(e)
		b.pinned = append(b.pinned, n)
		if n.oldest == neverClosed {
			return b.counted(w.equalTo(n), pos)
		}
		return w.equalTo(n)
	case p.Int != "":
		return w.equalTo(w.integer(p.Pos, p.Int))
	case p.String != nil:
		return w.equalTo(w.text(pos, p.String))
	}
	return w.equalTo(w.literal(pos, value.Bool(p.Bool == "true")))
}

// counted takes the matcher of a `=e` that calls a function. What is around it counts toward the limit on depth.
func (b *binding) counted(match matcher, pos diag.Pos) matcher {
	nesting := 1 + b.nesting
	return func(m *Machine, env Env, v value.Value) bool {
		m.Descend(pos, b.depth+nesting)
		matches := match(m, env, v)
		m.Ascend(b.depth + nesting)
		return matches
	}
}

func (w *walker) equalTo(n *node) matcher {
	w.note("equal")
	if n.op == opLiteral {
		literal := n.value
		return func(_ *Machine, _ Env, v value.Value) bool { return v == literal }
	}
	e := w.compile(n)
	return func(m *Machine, env Env, v value.Value) bool { return m.Heap.Equal(v, m.Value(&e, env)) }
}

func (w *walker) namePattern(name *syntax.Ident, b *binding) matcher {
	d := w.data[name.Text]
	switch {
	case name.Text == "_":
		w.note("anything")
		return func(*Machine, Env, value.Value) bool { return true }
	case d != nil && d.isSymbol:
		w.mentionDatum(name.Pos, name.Text)
		return w.equalTo(w.literal(w.unit.Pos(name.Pos), d.constant.value))
	case d != nil && d.constructor != nil:
		w.constructorFor(name.Pos, name.Text, 0)
	}
	slot := w.patternVariable(name, b)
	return func(m *Machine, env Env, v value.Value) bool {
		env[slot] = m.Heap.Settle(v)
		return true
	}
}

// patternVariable binds a variable of a pattern, and gives its slot.
func (w *walker) patternVariable(name *syntax.Ident, b *binding) int {
	if d := w.data[name.Text]; d != nil && d.settable {
		w.warn(name.Pos, "%s is a new variable here, and hides the constant %[1]s; to match that constant, write =%[1]s", name.Text)
	}
	v := w.bind(name, false)
	w.suspect(v, name)
	b.variables, b.names = append(b.variables, v), append(b.names, name)
	w.note("bind", v.slot)
	return v.slot
}

// warnOfSymbol takes a variable that stands alone in a binder.
func (w *walker) warnOfSymbol(name *syntax.Ident) {
	if d := w.data[name.Text]; d != nil && d.isSymbol {
		w.warn(name.Pos, "%s is a new variable here, so it takes any value; to match the symbol %[1]s, write =%[1]s", name.Text)
	}
}

// A partMatcher matches one field or element. Without a matcher, the part goes to a slot.
type partMatcher struct {
	at, slot int
	match    matcher
}

type partMatchers struct {
	length int
	list   []partMatcher
}

func (w *walker) parts(patterns []*syntax.Pattern, b *binding) *partMatchers {
	parts := &partMatchers{length: len(patterns)}
	b.nesting++
	defer func() { b.nesting-- }()
	for i, p := range patterns {
		switch {
		case isVariable(p) && p.Name.Text == "_":
			w.note("anything")
		case isVariable(p) && w.data[p.Name.Text] == nil:
			parts.list = append(parts.list, partMatcher{at: i, slot: w.patternVariable(p.Name, b)})
		default:
			parts.list = append(parts.list, partMatcher{at: i, match: w.pattern(p, b)})
		}
	}
	w.note("parts", len(patterns))
	return parts
}

func (p *partMatchers) match(m *Machine, env Env, values []value.Value) bool {
	for _, part := range p.list {
		if part.match == nil {
			env[part.slot] = values[part.at]
		} else if !part.match(m, env, values[part.at]) {
			return false
		}
	}
	return true
}

//go:noinline
func listMatcher(parts *partMatchers) matcher {
	return func(m *Machine, env Env, v value.Value) bool {
		return v.Kind() == value.KindList && len(m.Heap.Items(v)) == parts.length && parts.match(m, env, m.Heap.Items(v))
	}
}

func (w *walker) constructorPattern(p *syntax.Pattern, b *binding) matcher {
	name := p.Name.Text
	w.mentionDatum(p.Pos, name)
	c := w.constructorFor(p.Pos, name, len(p.Fields))
	switch d := w.data[name]; {
	case c != nil:
	case d != nil && d.function != nil:
		w.errorf(p.Pos, "%s is a function, not a constructor; to match the value of a call, write =%[1]s(…)", name)
	default:
		var known []string
		for other, d := range w.data {
			if d.constructor != nil {
				known = append(known, other)
			}
		}
		w.errorf(p.Pos, "unknown constructor %s%s", name, w.suggest(name, slices.Values(known)))
	}
	parts := w.parts(p.Fields, b)
	w.note("made by")
	w.note(name)
	if c == nil {
		return nil
	}
	made := c.Constructor
	return func(m *Machine, env Env, v value.Value) bool {
		return made.Made(v) && parts.match(m, env, m.Heap.Fields(v))
	}
}

// is resolves `subject is pattern`. The variables are out of scope again, and the node lists them.
func (w *walker) is(op *syntax.Binary, subject *node) *node {
	if name := op.Is.Name; isVariable(op.Is) && w.data[name.Text] == nil && name.Text != "_" {
		switch {
		case w.variables[name.Text] != nil:
			w.warn(name.Pos, "%s is a new variable here, so this is always true; to compare with the one in scope, write == %[1]s", name.Text)
		case w.openSymbols:
			w.newSymbol(name.Text, w.unit.Pos(name.Pos))
		}
	}
	b := new(binding)
	n := newNode(opIs, w.unit.Pos(op.Pos), subject)
	n.match, n.binding, n.pos = w.pattern(op.Is, b), b, subject.pos
	w.distinct(b.names)
	w.unbind(b.variables)
	for _, pinned := range b.pinned {
		n.include(pinned)
	}
	// It writes to the environment, so it must run each time, like an expression with a free variable.
	if n.bound = b.variables; n.bound != nil {
		n.oldest = min(n.oldest, n.bound[0].age)
	}
	w.note("is")
	return n
}

func (p *Program) isCode(n *node, inner surroundings) Condition {
	n.binding.depth = inner.depth
	subject, match := p.operand(n.parts[0], inner), n.match
	return func(m *Machine, env Env) bool { return match(m, env, subject.eval(m, env)) }
}

// demanded makes a mismatch an error.
func demanded(match matcher, text span) matcher {
	return func(m *Machine, env Env, v value.Value) bool {
		if !match(m, env, v) {
			pos := diag.Pos{Source: text.unit.Source, Offset: text.from}
			Fail(diag.Errorf(pos, "%s does not match the pattern %s", m.Heap.Brief(v), diag.Shorten(text.unit.Text(text.from, text.to, nil), 60)))
		}
		return true
	}
}
