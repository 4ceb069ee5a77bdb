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

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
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
		p.FailAt(p.Pos(), "the primitive or condition has more operators than the limit of 5,000")
	}
	e := &Expr{Pos: p.Pos(), Op: op, X: x}
	p.Next()
	return e
}

func (p *parser) expr() *Expr {
	e := p.simple()
	if op := relations[p.Token.Text]; op != 0 {
		e = p.operator(op, e)
		e.Y = p.simple()
		if relations[p.Token.Text] != 0 {
			p.FailAt(p.Pos(), "comparisons do not chain, and AND and OR bind more tightly than they do; write (A < B) AND (B < C)")
		}
	}
	if p.Is("and", "or", "div", "mod") {
		p.FailAt(p.Pos(), "found %s; write %s in capitals", p.Token, strings.ToUpper(p.Token.Text))
	}
	return e
}

func (p *parser) simple() *Expr {
	var e *Expr
	switch {
	case p.Is("-") && "-"+p.Peek().Text == strconv.FormatInt(math.MinInt64, 10) && multipliers[p.After(p.Peek()).Text] == 0:
		e = &Expr{Pos: p.Pos(), Op: Literal} // the least integer has no positive counterpart
		e.Value = linda.Int(p.integer(p.Next().Text))
	case p.Is("-"):
		e = p.operator(Minus, nil)
		e.X = p.term()
	case p.Is("+"):
		e = p.operator(Plus, nil)
		e.X = p.term()
	default:
		e = p.term()
	}
	for adders[p.Token.Text] != 0 {
		e = p.operator(adders[p.Token.Text], e)
		e.Y = p.term()
	}
	return e
}

func (p *parser) term() *Expr {
	e := p.factor()
	for multipliers[p.Token.Text] != 0 {
		e = p.operator(multipliers[p.Token.Text], e)
		e.Y = p.factor()
	}
	return e
}

func (p *parser) factor() *Expr {
	p.Enter()
	defer p.Leave()
	e := &Expr{Pos: p.Pos(), Op: Literal}
	switch {
	case p.Token.Kind == parsing.Number:
		e.Value = linda.Int(p.integer(""))
	case p.Token.Kind == parsing.String:
		e.Value = linda.Str(content(p.Next()))
	case p.Accept("("):
		e = p.expr()
		p.Expect(")")
	case p.Is("NOT"):
		e = p.operator(Negation, nil)
		e.X = p.factor()
	case p.Accept("CNT"):
		p.Expect("(")
		e.Op, e.Counted = Count, p.primitive()
		p.Expect(")")
	case p.Is("+", "-"):
		p.FailAt(p.Pos(), "a sign can only start an expression; put it in brackets, as in 2 * (-1)")
	case p.Is("not") && (p.Peek().Text == "(" || p.Peek().Kind == parsing.Word && !followsVariable(p.Peek())):
		p.FailAt(p.Pos(), "not is for the primitives of steps; write NOT in an expression, and swap the branches to negate an inp or readp")
	case p.opens(operationWords...):
		p.FailAt(p.Pos(), "%s(…) has no value; only an inp or a readp, alone, can be a condition", p.Token.Text)
	case p.Token.Kind == parsing.Word && !p.Is(notVariables...) && p.Peek().Text != "(":
		e.Op, e.Name = Variable, p.Next().Text
	default:
		p.Unexpected(`an integer, a string, a variable, CNT, NOT or "("`, "CNT", "NOT")
	}
	return e
}

// followsVariable reports whether the word t can follow a variable.
func followsVariable(t parsing.Token) bool {
	return t.Text == "then" || adders[t.Text] != 0 || multipliers[t.Text] != 0
}

// integer reads a number token that has the given sign.
func (p *parser) integer(sign string) int64 {
	n, err := strconv.ParseInt(sign+p.Token.Text, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		p.FailAt(p.Pos(), "integer overflow: %s does not fit in 64 bits", diag.Shorten(p.Token.Text, 40))
	} else if err != nil {
		p.Unexpected("a decimal integer")
	}
	p.Next()
	return n
}
