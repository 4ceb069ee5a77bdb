package program

// Resolves data expressions into trees of nodes.

import (
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// The levels of precedence, loosest first.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelCompare
	levelRange
	levelSum
	levelProduct
	levelSign
)

var levels = map[string]int{
	"or": levelOr, "and": levelAnd, "..": levelRange, "+": levelSum, "-": levelSum, "*": levelProduct, "/": levelProduct, "%": levelProduct,
	"==": levelCompare, "!=": levelCompare, "<": levelCompare, "<=": levelCompare, ">": levelCompare, ">=": levelCompare, "in": levelCompare,
}

// A chain is what is left of a flat expression during precedence climbing.
type chain struct {
	signs   []*syntax.Sign
	operand *syntax.Unary
	rest    []*syntax.Binary
}

func (w *walker) expr(e *syntax.Expr) Expr { return w.compile(w.tree(e)) }

func (w *walker) exprs(list []*syntax.Expr) []Expr {
	compiled := make([]Expr, len(list))
	for i, n := range w.trees(list) {
		compiled[i] = w.compile(n)
	}
	return compiled
}

func (w *walker) tree(e *syntax.Expr) *node {
	n := w.climb(&chain{e.First.Signs, e.First, e.Rest}, levelOr)
	n.pos = w.unit.Pos(e.Pos)
	return n
}

func (w *walker) trees(list []*syntax.Expr) []*node {
	nodes := make([]*node, len(list))
	for i, e := range list {
		nodes[i] = w.tree(e)
	}
	w.note("list", len(list))
	return nodes
}

// climb resolves the operators of at least the given level at the start of c.
func (w *walker) climb(c *chain, least int) *node {
	left := w.signed(c)
	for previous := 0; len(c.rest) > 0 && levels[c.rest[0].Op] >= least; {
		op := c.rest[0]
		level := levels[op.Op]
		if level == previous && (level == levelCompare || level == levelRange) {
			w.errorf(op.Pos, "%q cannot follow another operator of its kind; add parentheses, or join two comparisons with `and`", op.Op)
		}
		*c = chain{op.Right.Signs, op.Right, c.rest[1:]}
		left = w.binary(op, left, w.climb(c, level+1))
		previous = level
		w.note(op.Op)
	}
	return left
}

func (w *walker) signed(c *chain) *node {
	if len(c.signs) == 0 {
		return w.indexed(c.operand)
	}
	sign := c.signs[0]
	pos := w.unit.Pos(sign.Pos)
	c.signs = c.signs[1:]
	if w.signs >= parsing.MaxNesting {
		w.refuse(parsing.TooDeep(pos))
		return faulty()
	}
	w.signs++
	defer func() { w.signs-- }()
	if sign.Op == "not" {
		operand := w.climb(c, levelNot)
		w.note("not")
		return newNode(opNot, pos, operand)
	}
	if digits := c.operand.Primary.Int; digits != "" && len(c.signs) == 0 && len(c.operand.Indices) == 0 {
		return w.integer(sign.Pos, "-"+digits) // the least integer has no positive twin
	}
	operand := w.climb(c, levelSign)
	w.note("negate")
	return newNode(opNegate, pos, operand)
}

func (w *walker) binary(op *syntax.Binary, left, right *node) *node {
	n := newNode(opBinary, w.unit.Pos(op.Pos), left, right)
	n.name, n.pos = op.Op, left.pos
	switch op.Op {
	case "and":
		n.op = opAnd
	case "or":
		n.op = opOr
	case "+", "-":
		n.mayBuild = n.mayBuild || !right.isSmallInteger()
	}
	return n
}

func (w *walker) indexed(u *syntax.Unary) *node {
	list := w.primary(u.Primary)
	for _, index := range u.Indices {
		element := newNode(opIndex, w.unit.Pos(index.Pos), list, w.tree(index))
		element.pos = list.pos
		list = element
		w.note("index")
	}
	return list
}

// literal takes a value of the program's heap.
func (w *walker) literal(pos diag.Pos, v value.Value) *node {
	w.note("literal")
	w.note(w.heap.Text(v))
	return constantNode(pos, known(v))
}

func (w *walker) integer(at syntax.Position, digits string) *node {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return w.errorf(at, "integer overflow: %s does not fit in 64 bits", diag.Shorten(digits, 40))
	}
	return w.literal(w.unit.Pos(at), w.heap.Int(n))
}

func (w *walker) primary(p *syntax.Primary) *node {
	pos := w.unit.Pos(p.Pos)
	switch {
	case w.halted(0):
		return faulty()
	case p.Int != "":
		return w.integer(p.Pos, p.Int)
	case p.Bool != "":
		return w.literal(pos, value.Bool(p.Bool == "true"))
	case p.String != nil:
		w.note("string")
		w.note(p.String.Text())
		return constantNode(pos, w.stringConstant(p.String.Text()))
	case p.Call:
		return w.call(p)
	case p.Name != "":
		return w.name(p)
	case p.Group != nil:
		return w.tree(p.Group)
	case p.If != nil:
		n := newNode(opIf, pos, w.tree(p.If), w.tree(p.Then), w.tree(p.Else))
		w.note("?:")
		return n
	case p.Open != "":
		return w.collection(pos, value.KindList, p.List)
	case p.Brace == "bag":
		return w.collection(pos, value.KindBag, p.Set)
	default:
		return w.collection(pos, value.KindSet, p.Set)
	}
}

func (w *walker) name(p *syntax.Primary) *node {
	pos := w.unit.Pos(p.Pos)
	if p.Name == "_" {
		return w.errorf(p.Pos, "_ matches any value in a modality or a set, and has no value of its own")
	}
	if v := w.variables[p.Name]; v != nil {
		n := newNode(opVariable, pos)
		n.cost = 0
		n.slot, n.oldest = w.scope.slotOf(v, &w.captures), v.age
		if w.captures > maxCaptures {
			w.refuse(diag.Errorf(pos, "variables are carried past prefixes more often than the limit of 2,000,000 times"))
		}
		w.unit.uses[p.Pos.Offset] = v
		w.note("variable", n.slot)
		return n
	}
	switch d := w.data[p.Name]; {
	case d == nil && w.openSymbols:
		return w.literal(pos, w.newSymbol(p.Name, pos))
	case d == nil:
		return w.errorf(p.Pos, "unknown name %s%s", p.Name, w.suggest(p.Name, keysOf(w.variables, w.data)))
	case d.function != nil:
		return w.errorf(p.Pos, "%s is a function and needs %s", p.Name, diag.Count(d.function.params, "argument"))
	default:
		w.note("global")
		w.note(p.Name)
		return constantNode(pos, d.constant)
	}
}

func (w *walker) call(p *syntax.Primary) *node {
	n := newNode(opBuiltin, w.unit.Pos(p.Pos), w.trees(p.Args)...)
	w.note("call")
	w.note(p.Name)
	d := w.data[p.Name]
	builtin, isBuiltin := value.Builtins[p.Name]
	switch {
	case d != nil && d.function != nil:
		w.arity(p.Pos, "function "+p.Name, "argument", d.function.params, len(n.parts), d.pos)
		n.op, n.function, n.oldest = opCall, d.function, neverClosed
		n.mayBuild = true
		n.cost += callCost
		return n
	case isBuiltin:
		if len(n.parts) < builtin.MinArgs || len(n.parts) > builtin.MaxArgs {
			w.arity(p.Pos, "function "+p.Name, "argument", builtin.MaxArgs, len(n.parts), diag.Pos{})
		}
		n.name = p.Name
		if builtin.Builds {
			n.mayBuild = true
			n.cost += buildCost
		}
		return n
	case d != nil || w.variables[p.Name] != nil:
		return w.errorf(p.Pos, "%s is not a function", p.Name)
	default:
		return w.errorf(p.Pos, "unknown function %s%s", p.Name, w.suggest(p.Name, keysOf(value.Builtins, w.data)))
	}
}

func (w *walker) collection(pos diag.Pos, kind value.Kind, items *syntax.Items) *node {
	var n *node
	switch {
	case items == nil:
		n = newNode(opCollection, pos, w.trees(nil)...)
	case items.Binders == nil:
		n = newNode(opCollection, pos, w.trees(append([]*syntax.Expr{items.First}, items.Rest...))...)
	default:
		n = w.comprehension(pos, items)
	}
	n.kind = kind
	n.cost += buildCost
	w.note("collect", int(kind))
	return n
}

func (w *walker) comprehension(pos diag.Pos, items *syntax.Items) *node {
	firstOwn := w.bound
	binders, variables := w.binderNodes(items.Binders)
	var test []*node
	if items.Test != nil {
		test = append(test, w.tree(items.Test))
		w.note("test")
	}
	n := newNode(opComprehension, pos, append([]*node{w.tree(items.First)}, test...)...)
	w.unbind(variables)
	w.note("for", len(binders))
	n.bind(binders, firstOwn)
	n.cost += loopCost
	return n
}
