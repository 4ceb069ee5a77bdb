package svl

// Expressions and the arguments of macros, by recursive descent.

import (
	"slices"
	"strconv"

	"ccscheck/internal/base/parsing"
)

// levels lists the binary operators, loosest first.
var levels = []map[string]Op{
	{"||": Or, "or": Or},
	{"&&": And, "and": And},
	{"==": Equal, "!=": Unequal, "<": Less, "<=": AtMost, ">": Greater, ">=": AtLeast},
	{"+": Add, "-": Subtract},
	{"*": Multiply, "/": Divide, "%": Remainder},
}

const comparisons = 2

func (p *parser) expr() *expr { return p.binary(0) }

func (p *parser) binary(level int) *expr {
	if level == len(levels) {
		return p.unary()
	}
	if level == comparisons && p.Is("not") {
		return p.prefixed(Not, func() *expr { return p.binary(level) })
	}
	left := p.binary(level + 1)
	for chained := 0; ; chained++ {
		op, ok := levels[level][p.Token.Text]
		if !ok {
			return left
		}
		if level == comparisons && chained > 0 {
			p.FailAt(p.Pos(), "comparisons do not chain; join them with &&")
		}
		at := Name{Pos: p.Pos()}
		p.Next()
		p.Enter() // a chain is as deep as it is long
		defer p.Leave()
		left = &expr{Name: at, op: op, args: []*expr{left, p.binary(level + 1)}}
	}
}

func (p *parser) prefixed(op Op, operand func() *expr) *expr {
	p.Enter()
	defer p.Leave()
	at := Name{Pos: p.Pos()}
	p.Next()
	if op == Subtract {
		return &expr{Name: at, op: op, args: []*expr{{Name: at, form: numberForm}, operand()}}
	}
	return &expr{Name: at, op: op, args: []*expr{operand()}}
}

func (p *parser) unary() *expr {
	p.Enter()
	defer p.Leave()
	e := &expr{Name: Name{Pos: p.Pos()}, form: numberForm}
	switch {
	case p.Is("!"):
		return p.prefixed(Not, p.unary)
	case p.Is("-"):
		return p.prefixed(Subtract, p.unary)
	case p.Accept("("):
		e = p.expr()
		p.refuseLoneEquals()
		p.refuseHabit()
		p.Expect(")")
	case p.Accept("true"):
		e.value = 1
	case p.Accept("false"):
	case p.Token.Kind == parsing.Number:
		var err error
		if e.value, err = strconv.ParseInt(p.Token.Text, 10, 64); err != nil {
			p.Unexpected("a whole number of up to 64 bits")
		}
		p.Next()
	case p.Token.Kind == parsing.Word && !slices.Contains(reserved, p.Token.Text):
		return p.reference()
	default:
		p.Unexpected("an expression")
	}
	return e
}

// reference reads a name, with its index or its arguments.
func (p *parser) reference() *expr {
	e := &expr{Name: p.name("a name"), form: nameForm}
	if p.Accept("[") {
		e.form, e.args = indexForm, list(p, p.expr)
		p.Expect("]")
	} else if p.Is("(") {
		e.form, e.args = callForm, bracketed(p, p.argument)
	}
	return e
}

// argument reads an expression or, for a macro, statements. What starts as an expression
// is the first statement if ":=" or ";" follows it.
func (p *parser) argument() *expr {
	p.Enter()
	defer p.Leave()
	at := Name{Pos: p.Pos()}
	if p.Is("{") || p.Is(statementWords...) || p.Peek().Text == ":" {
		return &expr{Name: at, form: stmtForm, stmt: p.operand()}
	}
	e := p.expr()
	first := &stmt{pos: at.Pos, kind: useKind, expr: e}
	if (e.form == nameForm || e.form == indexForm) && p.Accept(":=") {
		first = &stmt{pos: at.Pos, kind: Assign, target: e, expr: p.expr()}
	} else if p.Is("=") {
		p.FailAt(p.Pos(), `found "="; write ":=" to assign, or "==" to compare`)
	} else if !p.Is(";") || e.form != nameForm && e.form != callForm {
		return e
	}
	if !p.Accept(";") && !p.Is(")", ",") && !p.mayOmitSemicolon(at.Pos.Offset) {
		p.Expect(")", ";")
	}
	rest := p.statements(")", ",")
	return &expr{Name: at, form: stmtForm, stmt: &stmt{pos: at.Pos, body: append([]*stmt{first}, rest.body...)}}
}
