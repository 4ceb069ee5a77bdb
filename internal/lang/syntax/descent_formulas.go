package syntax

// The productions of formulas and expressions.

func (p *parser) formula() *Formula { return need(p, "Formula", (*parser).maybeFormula) }

func (p *parser) maybeFormula() *Formula {
	pos := p.token.Pos
	if parts := more(p, p.maybeDisjunction(), "=>", "Disjunction", (*parser).maybeDisjunction); parts != nil {
		return &Formula{pos, p.token.Pos, parts}
	}
	return nil
}

func (p *parser) maybeDisjunction() *Disjunction {
	if parts := more(p, p.maybeConjunction(), "or", "Conjunction", (*parser).maybeConjunction); parts != nil {
		return &Disjunction{parts}
	}
	return nil
}

func (p *parser) maybeConjunction() *Conjunction {
	if parts := more(p, p.maybeModal(), "and", "Modal", (*parser).maybeModal); parts != nil {
		return &Conjunction{parts}
	}
	return nil
}

func (p *parser) maybeModal() *Modal {
	m := &Modal{Pos: p.token.Pos}
	if m.Operators, m.Atom = repeated(p, (*parser).maybeOperator), p.maybeAtom(); m.Atom == nil && m.Operators == nil {
		return nil
	} else if m.Atom == nil {
		p.fail("Atom")
	}
	m.EndPos = p.token.Pos
	return m
}

func (p *parser) maybeOperator() (o *Operator) {
	switch sign := p.token.Value; {
	case p.keyword("not"):
		return &Operator{Not: true}
	case sign == "<" || sign == "[":
		o = &Operator{Strong: p.next(), Path: need(p, "Path", (*parser).maybePath)}
	case sign == "<<" || sign == "[[":
		o = &Operator{Weak: p.next(), Steps: p.maybePath()}
	default:
		return nil
	}
	if !p.takeIf(p.token.Type == tokenCloser) {
		p.fail("<closer>")
	}
	return o
}

func (p *parser) maybeAtom() *Atom {
	a := &Atom{Pos: p.token.Pos}
	if a.Constant = p.oneOf("tt", "ff"); a.Constant != "" {
		return a
	} else if sign := p.oneOf("nu", "mu"); sign != "" {
		a.Fixpoint = &Fixpoint{Sign: sign, Name: need(p, "Name", (*parser).maybeName), Params: closed(p, p.attached("["), "]", "Const", (*parser).maybeConst)}
		p.expect(".")
		a.Fixpoint.Body = p.formula()
		return a
	} else if kind := p.oneOf("forall", "exists"); kind != "" {
		a.Quantifier = &Quantifier{Kind: kind, Binders: p.binders()}
		p.expect(".")
		a.Quantifier.Body = p.formula()
		return a
	}
	switch {
	case p.keyword("val"):
		p.expect("(")
		a.Val = p.expr()
		p.expect(")")
	case p.accept("("):
		a.Group = p.formula()
		p.expect(")")
	case p.token.Type == tokenName:
		a.Use = &Use{p.maybeName(), p.exprs("[", "]"), closed(p, p.attached("("), ")", "Formula", (*parser).maybeFormula)}
	case p.token.Value == "{":
		a.Set = p.maybeActionSet()
	default:
		return nil
	}
	return a
}

func (p *parser) maybePath() *Path {
	if choices := more(p, p.maybeSequence(), "|", "Sequence", (*parser).maybeSequence); choices != nil {
		return &Path{choices}
	}
	return nil
}

func (p *parser) maybeSequence() *Sequence {
	if steps := more(p, p.maybeStep(), ".", "Step", (*parser).maybeStep); steps != nil {
		return &Sequence{steps}
	}
	return nil
}

func (p *parser) maybeStep() *Step {
	s := &Step{}
	if p.accept("(") {
		s.Group = need(p, "Path", (*parser).maybePath)
		p.expect(")")
	} else if s.Except = p.accept("-"); s.Except {
		s.Excepted = p.members()
	} else if s.Members = p.members(); s.Members == nil {
		return nil
	}
	for p.token.Value == "*" || p.token.Value == "+" {
		s.Repeats = append(s.Repeats, p.next())
	}
	return s
}

func (p *parser) expr() *Expr { return need(p, "Expr", (*parser).maybeExpr) }

// exprs reads the indices or the arguments that are attached to a name.
func (p *parser) exprs(open, closer string) []*Expr {
	return closed(p, p.attached(open), closer, "Expr", (*parser).maybeExpr)
}

func (p *parser) maybeExpr() *Expr {
	pos := p.token.Pos
	first := p.maybeUnary()
	if first == nil {
		return nil
	}
	e := &Expr{Pos: pos, First: first}
	for p.token.Type == tokenOperator || p.is(tokenKeyword, "or") || p.is(tokenKeyword, "and") || p.is(tokenKeyword, "in") {
		pos = p.token.Pos
		e.Rest = append(e.Rest, &Binary{pos, p.next(), need(p, "Unary", (*parser).maybeUnary)})
	}
	return e
}

func (p *parser) maybeUnary() *Unary {
	u := &Unary{}
	for p.is(tokenKeyword, "not") || p.token.Value == "-" {
		pos := p.token.Pos
		u.Signs = append(u.Signs, &Sign{pos, p.next()})
	}
	if u.Primary = p.maybePrimary(); u.Primary == nil && u.Signs == nil {
		return nil
	} else if u.Primary == nil {
		p.fail("Primary")
	}
	for p.accept("[") {
		u.Indices = append(u.Indices, p.expr())
		p.expect("]")
	}
	return u
}

func (p *parser) maybePrimary() *Primary {
	e := &Primary{Pos: p.token.Pos}
	switch {
	case p.token.Type == tokenInt:
		e.Int = p.next()
	case p.token.Type == tokenIdent:
		if e.Name, e.Call = p.next(), p.accept("("); e.Call {
			e.Args = maybeList(p, "Expr", (*parser).maybeExpr)
			p.expect(")")
		}
	case p.accept("("):
		e.Group = p.expr()
		p.expect(")")
	case p.is(tokenKeyword, "true") || p.is(tokenKeyword, "false"):
		e.Bool = p.next()
	case p.token.Type == tokenString:
		e.String = p.maybeQuoted()
	case p.keyword("if"):
		e.If = p.expr()
		p.expectKeyword("then")
		e.Then = p.expr()
		p.expectKeyword("else")
		e.Else = p.expr()
	case p.token.Value == "[":
		e.Open, e.List = p.next(), p.maybeItems()
		p.expect("]")
	case p.token.Value == "{" || p.is(tokenKeyword, "bag"):
		if e.Brace = p.next(); e.Brace == "bag" {
			p.expect("{")
		}
		e.Set = p.maybeItems()
		p.expect("}")
	default:
		return nil
	}
	return e
}

func (p *parser) maybeItems() *Items {
	items := &Items{First: p.maybeExpr()}
	switch {
	case items.First == nil:
		return nil
	case p.keyword("for"):
		if items.Binders = p.binders(); p.keyword("if") {
			items.Test = p.expr()
		}
	case p.accept(","):
		items.Rest = list(p, "Expr", (*parser).maybeExpr)
	}
	return items
}
