package program

// Data expressions are compiled to closures.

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

func (w *walker) expr(e *syntax.Expr) Expr {
	compiled := w.climb(&chain{e.First.Signs, e.First, e.Rest}, levelOr)
	compiled.Pos = w.unit.Pos(e.Pos)
	return compiled
}

func (w *walker) exprs(list []*syntax.Expr) []Expr {
	compiled := make([]Expr, len(list))
	for i, e := range list {
		compiled[i] = w.expr(e)
	}
	w.note("list", len(list))
	return compiled
}

// climb compiles the operators of at least the given level at the start of c.
func (w *walker) climb(c *chain, least int) Expr {
	left := w.signed(c)
	for previous := 0; len(c.rest) > 0 && levels[c.rest[0].Op] >= least; {
		op := c.rest[0]
		level := levels[op.Op]
		if level == previous && (level == levelCompare || level == levelRange) {
			w.errorf(op.Pos, "%q cannot follow another operator of its kind; add parentheses, or join two comparisons with `and`", op.Op)
		}
		*c = chain{op.Right.Signs, op.Right, c.rest[1:]}
		left, previous = w.binary(op, left, w.climb(c, level+1)), level
		w.note(op.Op)
	}
	return left
}

func (w *walker) signed(c *chain) Expr {
	if len(c.signs) == 0 {
		return w.indexed(c.operand)
	}
	sign := c.signs[0]
	pos := w.unit.Pos(sign.Pos)
	if c.signs = c.signs[1:]; w.signs >= parsing.MaxNesting {
		w.refuse(parsing.TooDeep(pos))
		return Expr{}
	}
	w.signs++
	defer func() { w.signs-- }()
	if sign.Op == "not" {
		operand := w.climb(c, levelNot)
		w.note("not")
		return Expr{pos, func(m *Machine, env Env) (value.Value, error) {
			holds, err := m.Test(operand, env)
			return value.Bool(!holds), err
		}}
	}
	if digits := c.operand.Primary.Int; digits != "" && len(c.signs) == 0 && len(c.operand.Indices) == 0 {
		return w.integer(sign.Pos, "-"+digits) // the least integer has no positive twin
	}
	operand := w.climb(c, levelSign)
	w.note("negate")
	return Expr{pos, func(m *Machine, env Env) (value.Value, error) {
		v, err := m.Eval(operand, env)
		if err != nil {
			return v, err
		}
		v, err = value.Negate(v)
		return v, At(pos, err)
	}}
}

func (w *walker) binary(op *syntax.Binary, left, right Expr) Expr {
	if op.Op != "and" && op.Op != "or" {
		return apply(w.unit.Pos(op.Pos), value.Operators[op.Op], left, right)
	}
	decides := op.Op == "or"
	return Expr{left.Pos, func(m *Machine, env Env) (value.Value, error) {
		holds, err := m.Test(left, env)
		if err == nil && holds != decides {
			holds, err = m.Test(right, env)
		}
		return value.Bool(holds), err
	}}
}

func apply(pos diag.Pos, op value.Operator, left, right Expr) Expr {
	return Expr{left.Pos, func(m *Machine, env Env) (value.Value, error) {
		a, err := m.Eval(left, env)
		if err != nil {
			return a, err
		}
		b, err := m.Eval(right, env)
		if err != nil {
			return b, err
		}
		if err := m.Spend((a.Weight() + b.Weight()) / 64); err != nil {
			return b, err
		}
		v, err := op(a, b)
		return m.finish(pos, v, err)
	}}
}

func (w *walker) indexed(u *syntax.Unary) Expr {
	e := w.primary(u.Primary)
	for _, index := range u.Indices {
		e = apply(w.unit.Pos(index.Pos), value.Index, e, w.expr(index))
		w.note("index")
	}
	return e
}

func (w *walker) literal(at syntax.Position, v value.Value) Expr {
	w.note("literal")
	w.note(v.String())
	return Literal(w.unit.Pos(at), v)
}

// Literal gives the expression whose value is v.
func Literal(pos diag.Pos, v value.Value) Expr {
	return Expr{pos, func(*Machine, Env) (value.Value, error) { return v, nil }}
}

func (w *walker) integer(at syntax.Position, digits string) Expr {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return w.errorf(at, "integer overflow: %s does not fit in 64 bits", diag.Shorten(digits, 40))
	}
	return w.literal(at, value.Int(n))
}

func (w *walker) primary(p *syntax.Primary) Expr {
	switch {
	case w.halted(0):
		return Expr{}
	case p.Int != "":
		return w.integer(p.Pos, p.Int)
	case p.Bool != "":
		return w.literal(p.Pos, value.Bool(p.Bool == "true"))
	case p.String != nil:
		return w.literal(p.Pos, value.String(p.String.Text()))
	case p.Call:
		return w.call(p)
	case p.Name != "":
		return w.name(p)
	case p.Group != nil:
		return w.expr(p.Group)
	case p.If != nil:
		return w.conditional(p)
	case p.Open != "":
		return w.collection(p, value.KindList, p.List)
	case p.Brace == "bag":
		return w.collection(p, value.KindBag, p.Set)
	default:
		return w.collection(p, value.KindSet, p.Set)
	}
}

func (w *walker) conditional(p *syntax.Primary) Expr {
	test, then, otherwise := w.expr(p.If), w.expr(p.Then), w.expr(p.Else)
	w.note("?:")
	return Expr{w.unit.Pos(p.Pos), func(m *Machine, env Env) (value.Value, error) {
		switch holds, err := m.Test(test, env); {
		case err != nil:
			return value.Value{}, err
		case holds:
			return m.Eval(then, env)
		default:
			return m.Eval(otherwise, env)
		}
	}}
}

func (w *walker) name(p *syntax.Primary) Expr {
	pos := w.unit.Pos(p.Pos)
	if p.Name == "_" {
		return w.errorf(p.Pos, "_ matches any value in a modality or a set, and has no value of its own")
	}
	if v := w.variables[p.Name]; v != nil {
		slot := w.scope.slotOf(v, &w.captures)
		if w.captures > maxCaptures {
			w.refuse(diag.Errorf(pos, "variables are carried past prefixes more often than the limit of 2,000,000 times"))
		}
		w.unit.uses[p.Pos.Offset] = v
		w.note("variable", slot)
		return Expr{pos, func(_ *Machine, env Env) (value.Value, error) { return env[slot], nil }}
	}
	switch d := w.data[p.Name]; {
	case d == nil && w.openSymbols:
		return w.literal(p.Pos, w.newSymbol(p.Name, pos))
	case d == nil:
		return w.errorf(p.Pos, "unknown name %s%s", p.Name, w.suggest(p.Name, keysOf(w.variables, w.data)))
	case d.function != nil:
		return w.errorf(p.Pos, "%s is a function and needs %s", p.Name, diag.Count(d.function.params, "argument"))
	default:
		w.note("global")
		w.note(p.Name)
		return Expr{pos, func(m *Machine, _ Env) (value.Value, error) { return d.constant.get(m, pos) }}
	}
}

func (w *walker) call(p *syntax.Primary) Expr {
	pos, args := w.unit.Pos(p.Pos), w.exprs(p.Args)
	w.note("call")
	w.note(p.Name)
	d := w.data[p.Name]
	builtin, isBuiltin := value.Builtins[p.Name]
	switch {
	case d != nil && d.function != nil:
		w.arity(p.Pos, "function "+p.Name, "argument", d.function.params, len(args), d.pos)
		return Expr{pos, func(m *Machine, env Env) (value.Value, error) { return d.function.call(m, pos, args, env) }}
	case isBuiltin:
		if len(args) < builtin.MinArgs || len(args) > builtin.MaxArgs {
			w.arity(p.Pos, "function "+p.Name, "argument", builtin.MaxArgs, len(args), diag.Pos{})
		}
		return Expr{pos, func(m *Machine, env Env) (value.Value, error) {
			values, err := m.EvalAll(args, env, 0)
			if err != nil {
				return value.Value{}, err
			}
			v, err := builtin.Call(values)
			return m.finish(pos, v, err)
		}}
	case d != nil || w.variables[p.Name] != nil:
		return w.errorf(p.Pos, "%s is not a function", p.Name)
	default:
		return w.errorf(p.Pos, "unknown function %s%s", p.Name, w.suggest(p.Name, keysOf(value.Builtins, w.data)))
	}
}

func (w *walker) collection(p *syntax.Primary, kind value.Kind, items *syntax.Items) Expr {
	pos := w.unit.Pos(p.Pos)
	var gather func(m *Machine, env Env) ([]value.Value, error)
	if items != nil && items.Binders != nil {
		gather = w.comprehension(pos, items)
	} else {
		var written []*syntax.Expr
		if items != nil {
			written = append([]*syntax.Expr{items.First}, items.Rest...)
		}
		elements := w.exprs(written)
		gather = func(m *Machine, env Env) ([]value.Value, error) { return m.EvalAll(elements, env, 0) }
	}
	w.note("collect", int(kind))
	return Expr{pos, func(m *Machine, env Env) (value.Value, error) {
		values, err := gather(m, env)
		if err != nil {
			return value.Value{}, err
		}
		v, err := value.Collect(kind, values)
		return m.finish(pos, v, err)
	}}
}

func (w *walker) comprehension(pos diag.Pos, items *syntax.Items) func(*Machine, Env) ([]value.Value, error) {
	binders, variables := w.binders(items.Binders)
	test := w.literal(items.First.Pos, value.Bool(true))
	if items.Test != nil {
		test = w.expr(items.Test)
		w.note("test")
	}
	element := w.expr(items.First)
	w.unbind(variables)
	w.note("for", len(binders))
	return func(m *Machine, env Env) ([]value.Value, error) {
		var values []value.Value
		weight := 0
		_, err := m.Each(binders, env, func() (bool, error) {
			if holds, err := m.Test(test, env); !holds {
				return true, err
			}
			v, err := m.Eval(element, env)
			if weight += 1 + v.Weight(); err == nil && weight > value.MaxItems {
				err = At(pos, value.ErrTooLarge)
			}
			values = append(values, v)
			return true, err
		})
		return values, err
	}
}
