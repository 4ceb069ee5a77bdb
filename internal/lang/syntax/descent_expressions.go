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
	for p.Token.Kind == tokenOperator || p.isKeyword("or", "and", "in", "is") {
		b := &Binary{Pos: p.Here()}
		if p.keyword("is") {
			b.Is = parsing.Need(p.Stream, wantedPattern, p.maybePattern)
		} else {
			b.Op = p.Next().Text
			b.Right = p.unary()
		}
		e.Rest = append(e.Rest, b)
	}
	e.EndPos = p.Here()
	return e
}

func (p parser) unary() *Unary { return parsing.Need(p.Stream, wantedExpression, p.maybeUnary) }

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
	for p.Is("[") || p.Token.Kind == tokenDot || p.isKeyword("with") {
		u.Suffixes = append(u.Suffixes, p.suffix())
	}
	return u
}

func (p parser) suffix() *Suffix {
	s := &Suffix{Pos: p.Here()}
	switch p.Next().Text {
	case "[":
		s.Index = p.expr()
		p.Expect("]")
	case ".":
		s.Field = p.ident()
	default:
		p.Expect("(")
		s.With = parsing.List(p.Stream, "a field with its value, as in bal = 1", p.maybeConst)
		p.Expect(")")
	}
	return s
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
	case p.Is("@"):
		e.Observed = p.observed()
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
	case p.keyword("map"):
		p.Expect("{")
		e.IsMap, e.Map = true, p.maybeEntries()
		p.Expect("}")
	case p.isKeyword("forall", "exists", "let"):
		e.Head = p.head()
		e.Body = p.expr()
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
		items.Binders, items.Test = p.comprehension()
	case p.Accept(","):
		items.Rest = parsing.List(p.Stream, wantedExpression, p.maybeExpr)
	}
	return items
}

// comprehension reads what follows `for`.
func (p parser) comprehension() (binders []*Binder, test *Expr) {
	binders = p.binders()
	if p.keyword("if") {
		test = p.expr()
	}
	return binders, test
}

func (p parser) maybeEntries() *Entries {
	first := p.maybeEntry()
	if first == nil {
		return nil
	}
	entries := &Entries{First: first}
	switch {
	case p.keyword("for"):
		entries.Binders, entries.Test = p.comprehension()
	case p.Accept(","):
		entries.Rest = parsing.List(p.Stream, "a key with its value, as in 1: x", p.maybeEntry)
	}
	return entries
}

func (p parser) maybeEntry() *Entry {
	key := p.maybeExpr()
	if key == nil {
		return nil
	}
	p.Expect(":")
	return &Entry{key, p.expr()}
}
