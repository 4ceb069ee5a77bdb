package syntax

// The productions of data expressions.

import "ccscheck/internal/base/parsing"

func (p parser) expr() *Expr { return parsing.Need(p.Stream, wantedExpression, p.maybeExpr) }

// exprs reads the indices or the arguments that are attached to a name.
func (p parser) exprs(open, closer string) []*Expr {
	return attached(p, open, closer, wantedExpression, p.maybeExpr)
}

func (p parser) maybeExpr() *Expr {
	pos := p.Here()
	first := p.maybeUnary()
	if first == nil {
		return nil
	}
	e := &Expr{Pos: pos, First: first}
	for p.Token.Kind == tokenOperator || p.isKeyword("or", "and", "in") {
		b := &Binary{Pos: p.Here(), Op: p.Next().Text}
		b.Right = parsing.Need(p.Stream, wantedExpression, p.maybeUnary)
		e.Rest = append(e.Rest, b)
	}
	return e
}

func (p parser) maybeUnary() *Unary {
	u := &Unary{}
	for p.isKeyword("not") || p.Is("-") {
		u.Signs = append(u.Signs, &Sign{p.Here(), p.Next().Text})
	}
	u.Primary = p.maybePrimary()
	if u.Primary == nil {
		if u.Signs != nil {
			p.Unexpected(wantedExpression)
		}
		return nil
	}
	for p.Accept("[") {
		u.Indices = append(u.Indices, p.expr())
		p.Expect("]")
	}
	return u
}

func (p parser) maybePrimary() *Primary {
	e := &Primary{Pos: p.Here()}
	switch {
	case p.Token.Kind == tokenInt:
		e.Int = p.Next().Text
	case p.Token.Kind == tokenIdent:
		e.Name = p.Next().Text
		e.Call = p.Accept("(")
		if e.Call {
			e.Args = parsing.Chain(p.Stream, ",", wantedExpression, p.maybeExpr)
			p.Expect(")")
		}
	case p.Accept("("):
		e.Group = p.expr()
		p.Expect(")")
	case p.isKeyword("true", "false"):
		e.Bool = p.Next().Text
	case p.Token.Kind == tokenString:
		e.String = p.maybeQuoted()
	case p.keyword("if"):
		e.If = p.expr()
		p.expectKeyword("then")
		e.Then = p.expr()
		p.expectKeyword("else")
		e.Else = p.expr()
	case p.Is("["):
		e.Open = p.Next().Text
		e.List = p.maybeItems()
		p.Expect("]")
	case p.Is("{") || p.isKeyword("bag"):
		e.Brace = p.Next().Text
		if e.Brace == "bag" {
			p.Expect("{")
		}
		e.Set = p.maybeItems()
		p.Expect("}")
	default:
		return nil
	}
	return e
}

func (p parser) maybeItems() *Items {
	first := p.maybeExpr()
	if first == nil {
		return nil
	}
	items := &Items{First: first}
	switch {
	case p.keyword("for"):
		items.Binders = p.binders()
		if p.keyword("if") {
			items.Test = p.expr()
		}
	case p.Accept(","):
		items.Rest = parsing.List(p.Stream, wantedExpression, p.maybeExpr)
	}
	return items
}
