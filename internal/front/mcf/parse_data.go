package mcf

// The productions of data expressions, sorts and declarations.

import (
	"strconv"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// binaries gives the precedence of each operator on data, as mCRL2 has it: `*` binds tighter than `div`.
var binaries = map[string]int{
	"=>": 1, "||": 2, "&&": 3, "==": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5, "in": 5,
	"|>": 6, "<|": 7, "++": 8, "+": 9, "-": 9, "div": 10, "mod": 10, "*": 11, ".": tightest,
}

const tightest = 12

func (p *parser) expr() *expr { return p.binary(1) }

// sign gives the operator at the token. The lexer leaves ++ apart, since a path may have it.
func (p *parser) sign() string {
	if p.Is("+") && p.Peek().Text == "+" {
		return "++"
	}
	return p.Token.Text
}

// binary = unary {operator unary}, where no operator is below the level least.
func (p *parser) binary(least int) *expr {
	p.Enter()
	defer p.Leave()
	e := p.unary(least)
	for sign := p.sign(); binaries[sign] >= least; sign = p.sign() {
		if p.Next(); sign == "++" {
			p.Next()
		}
		right := binaries[sign] + 1
		if sign == "=>" || sign == "||" || sign == "&&" || sign == "|>" {
			right--
		} else {
			p.Enter() // the tree grows deeper on its left
			defer p.Leave()
		}
		e = &expr{kind: exprOperator, from: e.from, text: sign, args: []*expr{e, p.binary(right)}, to: p.Here()}
	}
	return e
}

// unary = ("!" | "-" | "#") unary | quantifier | number | "true" | "false" | "(" expr ")" | list | name [arguments]
func (p *parser) unary(least int) *expr {
	e := &expr{from: p.Here(), text: p.Token.Text}
	switch {
	case p.Is("!", "-", "#"):
		p.Next()
		e.kind, e.args = exprOperator, []*expr{p.binary(tightest)}
	case p.Is("forall", "exists"):
		p.Next()
		e.kind, e.vars = exprQuantifier, p.variables()
		p.Expect(".")
		e.args = []*expr{p.binary(least)}
	case p.Is("true", "false"):
		e.constant = boolean(p.Next().Text == "true")
	case p.Token.Kind == parsing.Number:
		e.constant = p.number()
	case p.Accept("("):
		inner := p.expr()
		p.Expect(")")
		inner.from, e = e.from, inner
	case p.Accept("["):
		if e.kind = exprList; !p.Is("]") {
			e.args = p.exprs()
		}
		p.Expect("]")
	case p.Is("_"):
		p.FailAt(p.Pos(), "found _, wanted a value; mCRL2 has no wildcard, but has exists")
	case p.maybeName() != nil:
		e.kind, e.args = exprName, p.arguments()
	default:
		p.Unexpected(wantedValue)
	}
	e.to = p.Here()
	return e
}

// number keeps one of more than 64 bits as text, which a label may still equal.
func (p *parser) number() value {
	if text := p.Token.Text; text != "0" && text[0] == '0' {
		p.FailAt(p.Pos(), "found %s, wanted a number without a leading zero", text)
	}
	text := p.Next().Text
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return value{kind: kindText, name: text}
	}
	return number(n)
}

func (p *parser) exprs() (list []*expr) {
	for more := true; more; more = p.Accept(",") {
		list = append(list, p.expr())
	}
	return list
}

// arguments = "(" expr {"," expr} ")"
func (p *parser) arguments() []*expr {
	if !p.Accept("(") {
		return nil
	}
	defer p.Expect(")")
	return p.exprs()
}

func (p *parser) names() (list []*name) {
	for more := true; more; more = p.Accept(",") {
		list = append(list, p.name())
	}
	return list
}

// variables = names ":" sort {"," names ":" sort}
func (p *parser) variables() (list []*variable) {
	for more := true; more; more = p.Accept(",") {
		names := p.names()
		p.Expect(":")
		s := p.sort()
		for _, n := range names {
			list = append(list, &variable{n, s})
		}
	}
	if len(list) > parsing.MaxNesting {
		p.FailAt(p.Pos(), "more than the limit of 5,000 variables are declared here")
	}
	return list
}

// sort = "List" "(" sort ")" | "(" sort ")" | "struct" constructor {"|" constructor} | name
func (p *parser) sort() *sort {
	p.Enter()
	defer p.Leave()
	switch at := p.Here(); {
	case refusals[p.Token.Text] != "":
		p.Unexpected("a sort")
	case p.Accept("List"):
		p.Expect("(")
		defer p.Expect(")")
		return &sort{kind: sortList, name: &name{Pos: at, Text: "List"}, element: p.sort()}
	case p.Accept("("):
		defer p.Expect(")")
		return p.sort()
	case p.Accept("struct"):
		s := &sort{kind: sortStruct, name: &name{Pos: at, Text: "struct"}}
		for more := true; more; more = p.Accept("|") {
			s.constructors = append(s.constructors, p.constructor())
		}
		return s
	}
	return &sort{name: p.name()}
}

// constructor = name ["(" [name ":"] sort {"," ...} ")"] ["?" name]
func (p *parser) constructor() *constructor {
	c := &constructor{name: p.name()}
	if p.Accept("(") {
		for more := true; more; more = p.Accept(",") {
			field := &variable{}
			if p.Peek().Text == ":" {
				field.name = p.name()
				p.Next()
			}
			field.sort = p.sort()
			c.fields = append(c.fields, field)
		}
		p.Expect(")")
	}
	if p.Accept("?") {
		c.recogniser = p.name()
	}
	return c
}

// specification = formula | {declarations} "form" formula ";" {declarations}
func parseSpecification(s *parsing.Stream) *specification {
	p, spec := &parser{Stream: s}, &specification{}
	if !p.Is("form", "sort", "map", "var", "eqn", "act") {
		spec.formula = p.formula()
		return spec
	}
	p.declarations(spec)
	p.Expect("form")
	spec.formula = p.formula()
	p.Expect(";")
	p.declarations(spec)
	return spec
}

func (p *parser) declarations(spec *specification) {
	var vars []*variable
	for p.Is("sort", "map", "var", "eqn", "act") {
		section := p.Next().Text
		for more := true; more; more = p.Token.Kind != foreign.Keyword && p.Token.Kind != parsing.End {
			switch section {
			case "sort":
				p.sortDeclaration(spec)
			case "map":
				spec.maps = append(spec.maps, p.signature()...)
			case "act":
				p.signature()
			case "var":
				vars = append(vars, p.variables()...)
			default:
				spec.equations = append(spec.equations, p.equation(vars))
			}
			p.Expect(";")
		}
		if section != "var" {
			vars = nil
		}
	}
}

// sortDeclaration = names | name "=" sort
func (p *parser) sortDeclaration(spec *specification) {
	names := p.names()
	var defined *sort
	if len(names) == 1 && p.Accept("=") {
		defined = p.sort()
	}
	for _, n := range names {
		spec.sorts = append(spec.sorts, &sortDeclaration{n, defined})
	}
}

// signature = names [":" sort {("#" | "->") sort}]. Values carry their own kinds, so the sorts are dropped.
func (p *parser) signature() []*name {
	names := p.names()
	for more := p.Accept(":"); more; more = p.Accept("#") || p.Accept("->") {
		p.sort()
	}
	return names
}

// equation = [expr "->"] expr "=" expr
func (p *parser) equation(vars []*variable) *equation {
	q := &equation{vars: vars, left: p.expr()}
	if p.Accept("->") {
		q.condition, q.left = q.left, p.expr()
	}
	p.Expect("=")
	q.right = p.expr()
	return q
}
