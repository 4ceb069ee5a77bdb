package program

// Resolves data expressions into trees of nodes.

import (
	"cmp"
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// The levels of precedence, loosest first.
const (
	levelImplies = iota + 1
	levelOr
	levelAnd
	levelNot
	levelCompare
	levelRange
	levelSum
	levelProduct
	levelSign
)

var levels = map[string]int{
	"=>": levelImplies, "is": levelCompare,
	"or": levelOr, "and": levelAnd, "..": levelRange, "+": levelSum, "-": levelSum, "*": levelProduct, "/": levelProduct, "%": levelProduct,
	"==": levelCompare, "!=": levelCompare, "<": levelCompare, "<=": levelCompare, ">": levelCompare, ">=": levelCompare, "in": levelCompare,
}

// A chain is what is left of a flat expression during precedence climbing.
type chain struct {
	signs   []*syntax.Sign
	operand *syntax.Unary
	rest    []*syntax.Binary
	end     int
}

// start gives the offset of what is left of c, before its operand is resolved.
func (c *chain) start() int {
	if len(c.signs) > 0 {
		return c.signs[0].Pos.Offset
	}
	return c.operand.Primary.Pos.Offset
}

// next gives the offset of the next operator, or of the end.
func (c *chain) next() int {
	if len(c.rest) > 0 {
		return c.rest[0].Pos.Offset
	}
	return c.end
}

func (w *walker) expr(e *syntax.Expr) Expr { return w.compile(w.tree(e)) }

func (w *walker) exprs(list []*syntax.Expr) []Expr {
	compiled := make([]Expr, len(list))
	for i, n := range w.elements(list, false) {
		compiled[i] = w.compile(n)
	}
	return compiled
}

func (w *walker) tree(e *syntax.Expr) *node {
	n := w.climb(&chain{e.First.Signs, e.First, e.Rest, e.EndPos.Offset}, levelImplies)
	n.pos = w.unit.Pos(e.Pos)
	return n
}

// climb resolves the operators of at least the given level at the start of c.
func (w *walker) climb(c *chain, least int) *node {
	from := c.start()
	left := w.signed(c)
	left.from, left.to = from, c.next()
	var inScope []*variable // of left.bound
	for previous := 0; len(c.rest) > 0; {
		op := c.rest[0]
		name := cmp.Or(op.Op, "is")
		level := levels[name]
		if level < least {
			break
		}
		if level == previous && (level == levelCompare || level == levelRange) {
			w.errorf(op.Pos, "%q cannot follow another operator of its kind; add parentheses, or join two comparisons with `and`", name)
		} else if previous != 0 && level > previous {
			w.errorf(op.Pos, "%q cannot follow a pattern; to match the value of an expression e, write =e", name)
		}
		if name == "and" || name == "=>" {
			w.reveal(left.bound[len(inScope):])
			inScope = left.bound
		} else {
			w.unbind(inScope)
			inScope = nil
		}
		left, previous = w.apply(c, left, level), level
		left.from, left.to = from, c.next()
	}
	w.unbind(inScope)
	return left
}

// apply resolves the next operator of c, with its right operand.
func (w *walker) apply(c *chain, left *node, level int) *node {
	op := c.rest[0]
	if op.Is != nil {
		c.rest = c.rest[1:]
		return w.is(op, left)
	}
	*c = chain{op.Right.Signs, op.Right, c.rest[1:], c.end}
	defer w.note(op.Op)
	if level != levelImplies {
		return w.binary(op, left, w.climb(c, level+1))
	}
	// It groups to the right, so a chain of them is nested.
	if w.signs >= parsing.MaxNesting {
		w.refuse(parsing.TooDeep(w.unit.Pos(op.Pos)))
		c.rest = nil
		return faulty()
	}
	w.signs++
	defer func() { w.signs-- }()
	return w.binary(op, left, w.climb(c, level))
}

func (w *walker) signed(c *chain) *node {
	if len(c.signs) == 0 {
		return w.suffixed(c.operand, false)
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
	if digits := c.operand.Primary.Int; digits != "" && len(c.signs) == 0 && len(c.operand.Suffixes) == 0 {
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
		n.op, n.bound = opAnd, append(left.bound, right.bound...)
	case "=>":
		n.op = opImplies
	case "or":
		n.op = opOr
	case "+", "-", "*":
		n.mayBuild = n.mayBuild || !right.isSmallInteger()
	}
	return n
}

// suffixed resolves a primary with its suffixes. Wild is as for [walker.element].
func (w *walker) suffixed(u *syntax.Unary, wild bool) *node {
	whole := w.primary(u.Primary, wild && u.Suffixes == nil)
	for i, s := range u.Suffixes {
		var n *node
		switch {
		case s.Index != nil:
			n = newNode(opIndex, w.unit.Pos(s.Index.Pos), whole, w.tree(s.Index))
			w.note("index")
		case s.Field != nil:
			n = newNode(opField, w.unit.Pos(s.Pos), whole)
			n.fields = []fieldName{w.fieldName(s.Field)}
		default:
			n = w.with(whole, s, wild && i == len(u.Suffixes)-1)
		}
		n.pos = whole.pos
		whole = n
	}
	return whole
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

func (w *walker) text(pos diag.Pos, q *syntax.Quoted) *node {
	w.note("string")
	w.note(q.Text())
	return constantNode(pos, w.stringConstant(q.Text()))
}

func (w *walker) primary(p *syntax.Primary, wild bool) *node {
	pos := w.unit.Pos(p.Pos)
	switch {
	case w.halted(0):
		return faulty()
	case p.Int != "":
		return w.integer(p.Pos, p.Int)
	case p.Bool != "":
		return w.literal(pos, value.Bool(p.Bool == "true"))
	case p.String != nil:
		return w.text(pos, p.String)
	case p.Observed != nil:
		return w.observedData(p.Observed)
	case p.Call:
		return w.call(p, wild)
	case p.Name == "_" && wild:
		n := w.literal(pos, value.Wildcard)
		n.wild = true
		return n
	case p.Name != "":
		return w.name(p)
	case p.Group != nil:
		return w.element(p.Group, wild)
	case p.If != nil:
		test := w.tree(p.If)
		w.reveal(test.bound)
		then := w.element(p.Then, wild)
		w.unbind(test.bound)
		n := newNode(opIf, pos, test, then, w.element(p.Else, wild))
		w.note("?:")
		return n
	case p.Head != nil:
		return w.headed(p)
	case p.IsMap:
		return w.mapping(pos, p.Map, wild)
	case p.Open != "":
		return w.collection(pos, value.KindList, p.List, wild)
	case p.Brace == "bag":
		return w.collection(pos, value.KindBag, p.Set, wild)
	default:
		return w.collection(pos, value.KindSet, p.Set, wild)
	}
}

func (w *walker) name(p *syntax.Primary) *node {
	pos := w.unit.Pos(p.Pos)
	if p.Name == "_" {
		return w.errorf(p.Pos, "_ matches any value in a pattern, a modality or a set, and has no value of its own")
	}
	w.offerVariables(p.Pos)
	if v := w.variables[p.Name]; v != nil {
		w.refer(p.Pos, v)
		return w.variable(pos, v)
	}
	if l := w.unit.locals[p.Name]; l != nil {
		l.used = true
		w.mention(p.Pos, w.unit.local(survey.Variable, p.Name, l.offset))
		w.unit.shown[p.Pos.Offset] = w.heap.Text(l.value)
		return w.literal(pos, l.value)
	}
	w.mentionDatum(p.Pos, p.Name)
	switch d := w.data[p.Name]; {
	case d == nil && w.openSymbols:
		return w.literal(pos, w.newSymbol(p.Name, pos))
	case d == nil && w.sortPrinting(p.Name) != nil:
		return w.errorf(p.Pos, "%s", namelessProblem(p.Name, w.sortPrinting(p.Name)))
	case d == nil:
		return w.errorf(p.Pos, "unknown name %s%s", p.Name, w.suggest(p.Name, keysOf(w.variables, w.data)))
	case d.function != nil:
		return w.errorf(p.Pos, "%s is a function and needs %s", p.Name, diag.Count(d.function.params, "argument"))
	case d.constructor != nil:
		return w.errorf(p.Pos, "%s is a constructor and needs %s", p.Name, diag.Count(len(d.constructor.fields), "field"))
	default:
		w.note("global")
		w.note(p.Name)
		if d.enum != nil {
			return w.enumSet(p.Pos, d.enum)
		}
		return constantNode(pos, d.constant)
	}
}

func (w *walker) variable(pos diag.Pos, v *variable) *node {
	n := newNode(opVariable, pos)
	n.cost, v.used = 0, true
	n.slot, n.oldest = w.scope.slotOf(v, &w.captures), v.age
	if w.captures > maxCaptures {
		w.refuse(diag.Errorf(pos, "variables are carried past prefixes more often than the limit of 2,000,000 times"))
	}
	w.note("variable", n.slot)
	return n
}

func (w *walker) call(p *syntax.Primary, wild bool) *node {
	d := w.data[p.Name]
	builtin, isBuiltin := value.Builtins[p.Name]
	var c *constructor
	if !isBuiltin || !w.openSymbols {
		c = w.constructorFor(p.Pos, p.Name, len(p.Args))
	}
	n := newNode(opBuiltin, w.unit.Pos(p.Pos), w.elements(p.Args, wild && (c != nil || d == nil && !isBuiltin))...)
	w.note("call")
	w.note(p.Name)
	switch {
	case c != nil:
		w.mentionDatum(p.Pos, p.Name)
		n.op, n.constructor = opConstruct, c
		n.cost += buildCost
		return n
	case d != nil && d.function != nil:
		w.mentionDatum(p.Pos, p.Name)
		w.arity(p.Pos, "function "+p.Name, "argument", d.function.params, len(n.parts), d.pos)
		n.op, n.function, n.oldest = opCall, d.function, neverClosed
		n.mayBuild = true
		n.cost += callCost
		return n
	case isBuiltin:
		w.mention(p.Pos, survey.Symbol{Kind: survey.Function, Name: p.Name, Builtin: true})
		if len(n.parts) < builtin.MinArgs || len(n.parts) > builtin.MaxArgs && p.Name != "update" {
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
