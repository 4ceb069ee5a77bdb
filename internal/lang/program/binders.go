package program

// Binders: `x in S` in a sum, a par, a quantifier or a comprehension, and `x = e` in a let. The x may be any pattern.

import (
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A Binder is `x in S`.
type Binder struct {
	// Slot takes each value, whether it matches or not.
	Slot int
	Over Expr
	// Names lists the variables that it binds.
	Names []Name
	match matcher // nil for a variable
	// pinned holds the expressions of the `=e` in its pattern.
	pinned []*node
}

// A Name is a variable with its slot.
type Name struct {
	Text string
	Slot int
}

// Bind gives the variables of b their parts of a value. It reports whether the value matches.
func (b *Binder) Bind(m *Machine, env Env, v value.Value) bool {
	env[b.Slot] = v
	return b.match == nil || b.match(m, env, v)
}

// A binderNode is a binder whose expression is not compiled yet. That of a let gives the one value.
type binderNode struct {
	Binder
	over    *node
	binding *binding
}

// binder resolves one. The caller unbinds the variables.
func (w *walker) binder(p *syntax.Pattern, over *syntax.Expr) (binderNode, []*variable) {
	b := new(binding)
	n := binderNode{over: w.tree(over), binding: b}
	if isVariable(p) {
		w.warnOfSymbol(p.Name)
		b.variables = []*variable{w.bind(p.Name, false)}
		n.Slot = b.variables[0].slot
	} else {
		n.Slot = w.scope.slots
		w.scope.slots++
		n.match = w.pattern(p, b)
		n.pinned = b.pinned
		w.distinct(b.names)
		w.note("pattern")
	}
	w.note("bind", n.Slot)
	for _, v := range b.variables {
		n.Names = append(n.Names, Name{v.name, v.slot})
	}
	return n, b.variables
}

// binderNodes resolves `x in S, y in T`. The caller unbinds the variables.
func (w *walker) binderNodes(list []*syntax.Binder) (binders []binderNode, variables []*variable) {
	for _, written := range list {
		b, bound := w.binder(written.Pattern, written.Over)
		binders, variables = append(binders, b), append(variables, bound...)
	}
	return binders, variables
}

// letNodes is like binderNodes for `x = e, y = f`.
func (w *walker) letNodes(list []*syntax.Let) (binders []binderNode, variables []*variable) {
	for _, written := range list {
		b, bound := w.binder(written.Pattern, written.Value)
		if b.match != nil {
			b.match = demanded(b.match, span{w.unit, written.Pattern.Pos.Offset, written.Pattern.EndPos.Offset})
		}
		binders, variables = append(binders, b), append(variables, bound...)
	}
	w.note("let", len(list))
	return binders, variables
}

// compileBinders gives binders whose collections may be loose.
func (p *Program) compileBinders(nodes []binderNode, around surroundings) []Binder {
	binders := make([]Binder, len(nodes))
	for i, b := range nodes {
		binders[i] = b.Binder
		binders[i].Over = p.part(b.over, around)
		b.binding.depth = around.depth
	}
	return binders
}

// compileLets gives binders whose values are settled.
func (p *Program) compileLets(nodes []binderNode) []Binder {
	binders := make([]Binder, len(nodes))
	for i, b := range nodes {
		binders[i] = b.Binder
		binders[i].Over = p.compile(b.over)
	}
	return binders
}

// let runs the binders of a let.
func (m *Machine) let(binders []Binder, env Env) {
	for i := range binders {
		binders[i].Bind(m, env, m.Value(&binders[i].Over, env))
	}
}

// headed resolves a quantifier or a let in data.
func (w *walker) headed(p *syntax.Primary) *node {
	firstOwn, op := w.bound, opQuantifier
	binders, variables := w.binderNodes(p.Head.Binders)
	if p.Head.Lets != nil {
		op = opLet
		binders, variables = w.letNodes(p.Head.Lets)
	}
	n := newNode(op, w.unit.Pos(p.Pos), w.tree(p.Body))
	w.unbind(variables)
	n.name = p.Head.Kind
	n.bind(binders, firstOwn)
	if op == opQuantifier {
		n.cost += loopCost
	}
	w.note("head "+n.name, len(binders))
	return n
}

func (p *Program) letCode(n *node, inner surroundings) code {
	binders, body := p.compileBinders(n.binders, inner), p.operand(n.parts[0], inner)
	return func(m *Machine, env Env) value.Value {
		m.let(binders, env)
		return body.eval(m, env)
	}
}

func (p *Program) quantifierCode(n *node, inner surroundings) Condition {
	inner.depth += len(n.binders)
	inner.closed = false
	binders, all := p.compileBinders(n.binders, inner), n.name == "forall"
	body := p.test(n.parts[0], inner)
	return func(m *Machine, env Env) bool { return m.finds(binders, env, body, !all) != all }
}

// finds reports whether a test gives the wanted answer for some assignment of the binders. It stops at the first.
func (m *Machine) finds(binders []Binder, env Env, test Condition, wanted bool) (found bool) {
	h, before := m.Heap, m.Heap.Loose()
	var over value.Cursor
	collection := m.Over(&binders[0], env, &over)
	for loose := h.Loose(); !found && over.Next(h); h.Release(loose, 0) {
		m.Work(1)
		switch {
		case !binders[0].Bind(m, env, over.Value):
		case len(binders) > 1:
			found = m.finds(binders[1:], env, test, wanted)
		default:
			found = test(m, env) == wanted
		}
	}
	if found && h.HasNoOrder(collection) {
		m.findsAmongAll(binders, env, test, wanted, &over)
	}
	h.Release(before, 0)
	return found
}

// formulaHead resolves the head of a quantifier or a let in a formula. A let is a quantifier over one value.
func (w *walker) formulaHead(head *syntax.Head) ([]Binder, []*variable) {
	if head.Lets == nil {
		nodes, variables := w.binderNodes(head.Binders)
		return w.compileBinders(nodes, surroundings{}), variables
	}
	nodes, variables := w.letNodes(head.Lets)
	binders := w.compileLets(nodes)
	for i, b := range binders {
		binders[i].Over.code = func(m *Machine, env Env) value.Value {
			return m.Heap.Tuple([]value.Value{m.Value(&b.Over, env)})
		}
	}
	return binders, variables
}
