package syntax

// Modula-2's expressions:
//
//	expr   = simple [relation simple]
//	simple = ["+" | "-"] term {("+" | "-" | "OR") term}
//	term   = factor {("*" | "DIV" | "MOD" | "AND") factor}
//	factor = integer | string | name | "CNT" "(" primitive ")" | "(" expr ")" | "NOT" factor

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"ccscheck/internal/diag"
	"ccscheck/internal/parsing"
	"ccscheck/linda"
)

var (
	relations   = map[string]Op{"=": Eq, "#": Ne, "<": Lt, "<=": Le, ">": Gt, ">=": Ge}
	adders      = map[string]Op{"+": Add, "-": Sub, "OR": Or}
	multipliers = map[string]Op{"*": Mul, "DIV": Div, "MOD": Mod, "AND": And}
)

// operator takes the token as the operator of a new expression.
func (p *parser) operator(op Op, x *Expr) *Expr {
	if p.operators++; p.operators > parsing.MaxNesting { // a chain of them is a deep tree
		p.failAt(p.pos(), "the primitive or condition has more operators than the limit of 5,000")
	}
	e := &Expr{Pos: p.pos(), Op: op, X: x}
	p.next()
	return e
}

func (p *parser) expr() *Expr {
	e := p.simple()
	if op := relations[p.token.text]; op != 0 {
		e = p.operator(op, e)
		e.Y = p.simple()
		if relations[p.token.text] != 0 {
			p.failAt(p.pos(), "comparisons do not chain, and AND and OR bind more tightly than they do; write (A < B) AND (B < C)")
		}
	}
	if p.is("and", "or", "div", "mod") {
		p.failAt(p.pos(), "found %s; write %s in capitals", p.token, strings.ToUpper(p.token.text))
	}
	return e
}

func (p *parser) simple() *Expr {
	var e *Expr
	switch {
	case p.is("-") && "-"+p.peek().text == strconv.FormatInt(math.MinInt64, 10) && multipliers[p.after(p.peek()).text] == 0:
		e = &Expr{Pos: p.pos(), Op: Literal} // the least integer has no positive counterpart
		e.Value = linda.Int(p.integer(p.next().text))
	case p.is("-"):
		e = p.operator(Minus, nil)
		e.X = p.term()
	case p.is("+"):
		e = p.operator(Plus, nil)
		e.X = p.term()
	default:
		e = p.term()
	}
	for adders[p.token.text] != 0 {
		e = p.operator(adders[p.token.text], e)
		e.Y = p.term()
	}
	return e
}

func (p *parser) term() *Expr {
	e := p.factor()
	for multipliers[p.token.text] != 0 {
		e = p.operator(multipliers[p.token.text], e)
		e.Y = p.factor()
	}
	return e
}

func (p *parser) factor() *Expr {
	p.enter()
	defer p.leave()
	e := &Expr{Pos: p.pos(), Op: Literal}
	switch {
	case p.token.kind == numberToken:
		e.Value = linda.Int(p.integer(""))
	case p.token.kind == stringToken:
		e.Value = linda.Str(p.next().content())
	case p.accept("("):
		e = p.expr()
		p.expect(")")
	case p.is("NOT"):
		e = p.operator(Negation, nil)
		e.X = p.factor()
	case p.accept("CNT"):
		p.expect("(")
		e.Op, e.Counted = Count, p.primitive()
		p.expect(")")
	case p.is("+", "-"):
		p.failAt(p.pos(), "a sign can only start an expression; put it in brackets, as in 2 * (-1)")
	case p.is("not") && (p.peek().text == "(" || p.peek().kind == wordToken && !followsVariable(p.peek())):
		p.failAt(p.pos(), "not is for the primitives of steps; write NOT in an expression, and swap the branches to negate an inp or readp")
	case p.opens(operationWords...):
		p.failAt(p.pos(), "%s(…) has no value; only an inp or a readp, alone, can be a condition", p.token.text)
	case p.token.kind == wordToken && !p.is(notVariables...) && p.peek().text != "(":
		e.Op, e.Name = Variable, p.next().text
	default:
		p.unexpected(`an integer, a string, a variable, CNT, NOT or "("`, "CNT", "NOT")
	}
	return e
}

// followsVariable reports whether the word t can follow a variable.
func followsVariable(t token) bool {
	return t.text == "then" || adders[t.text] != 0 || multipliers[t.text] != 0
}

// integer reads a number token that has the given sign.
func (p *parser) integer(sign string) int64 {
	n, err := strconv.ParseInt(sign+p.token.text, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		p.failAt(p.pos(), "integer overflow: %s does not fit in 64 bits", diag.Shorten(p.token.text, 40))
	} else if err != nil {
		p.unexpected("a decimal integer")
	}
	p.next()
	return n
}
