package syntax

// The productions of statements.

import "ccscheck/internal/base/parsing"

func (p parser) file() *File {
	f := &File{}
	for s := p.maybeStatement(); s != nil; s = p.maybeStatement() {
		f.Statements = append(f.Statements, s)
		p.Expect(";")
	}
	return f
}

func (p parser) maybeStatement() *Statement {
	switch {
	case p.keyword("import"):
		return &Statement{Import: parsing.Need(p.Stream, "a file name in double quotes", p.maybeQuoted)}
	case p.keyword("const"):
		return &Statement{Consts: parsing.List(p.Stream, wantedName, p.maybeConst)}
	case p.keyword("enum"):
		return &Statement{Enum: p.enum()}
	case p.keyword("fun"):
		return &Statement{Fun: p.fun()}
	case p.keyword("chan"):
		return &Statement{Chan: p.channels()}
	case p.keyword("set"):
		return &Statement{Set: p.set()}
	case p.keyword("prop"):
		return &Statement{Prop: p.prop()}
	case p.Token.Kind == tokenEquation:
		return &Statement{Equation: p.equation()}
	case p.isKeyword("check", "refute"):
		return &Statement{Claim: p.claim()}
	case p.keyword("agent") || p.Token.Kind == tokenName:
		return &Statement{Agent: p.agent()}
	}
	return nil
}

func (p parser) maybeConst() *Const {
	name := p.maybeIdent()
	if name == nil {
		return nil
	}
	p.Expect("=")
	return &Const{name, p.expr()}
}

func (p parser) enum() *Enum {
	e := &Enum{Name: p.ident()}
	p.Expect("=")
	p.Expect("{")
	e.Symbols = parsing.Chain(p.Stream, ",", wantedName, p.maybeSymbol)
	p.Expect("}")
	return e
}

func (p parser) maybeSymbol() *Symbol {
	name := p.maybeIdent()
	if name == nil {
		return nil
	}
	return &Symbol{name, parsing.Bracketed(p.Stream, "(", ")", "the name of a field", p.maybeField)}
}

func (p parser) maybeField() *Field {
	name := p.maybeIdent()
	if name == nil {
		return nil
	}
	f := &Field{Name: name}
	if p.Accept(":") {
		f.Domain = p.expr()
	}
	return f
}

func (p parser) fun() *Fun {
	f := &Fun{Name: p.ident()}
	p.Expect("(")
	f.Params = parsing.Chain(p.Stream, ",", wantedName, p.maybeIdent)
	p.Expect(")")
	p.Expect("=")
	f.Body = p.expr()
	return f
}

func (p parser) channels() *Chan {
	c := &Chan{Names: parsing.Chain(p.Stream, ",", wantedLower, p.maybeWord)}
	if c.Names == nil {
		p.Unexpected(wantedChannel)
	}
	p.Expect(":")
	c.Domains = parsing.List(p.Stream, wantedExpression, p.maybeExpr)
	return c
}

func (p parser) set() *Set {
	s := &Set{Name: p.name()}
	p.Expect("=")
	s.Value = p.actionSet()
	return s
}

func (p parser) prop() *Prop {
	prop := &Prop{Name: p.name()}
	prop.Data = parsing.Bracketed(p.Stream, "[", "]", wantedName, p.maybeIdent)
	prop.Params = parsing.Bracketed(p.Stream, "(", ")", wantedUpper, p.maybeName)
	p.Expect("=")
	prop.Body = p.formula()
	return prop
}

func (p parser) equation() *Equation {
	e := &Equation{Pos: p.Here()}
	e.Name = p.Next().Text
	e.Sign = p.Next().Text // the lexer has seen it
	p.Expect("=")
	e.Body = p.formula()
	return e
}

func (p parser) agent() *Agent {
	a := &Agent{Name: p.name()}
	a.Params = parsing.Bracketed(p.Stream, "(", ")", wantedName, p.maybeIdent)
	p.Expect("=")
	a.Body = p.process()
	return a
}

func (p parser) claim() *Claim {
	c := &Claim{Pos: p.Here()}
	c.Verb = p.Next().Text
	c.Title = p.maybeQuoted()
	if c.Title != nil {
		c.Settings = p.settings()
	} else {
		c.Untitled = p.settings()
	}
	if c.Title != nil || c.Untitled != nil {
		p.Expect(":")
	}
	c.Left = p.process()
	c.Question = p.question()
	c.EndPos = p.Here()
	return c
}

func (p parser) settings() []*Setting {
	if !p.keyword("with") {
		return nil
	}
	return parsing.List(p.Stream, "a constant, as in `N = 3` or `N in 2..4`", p.maybeSetting)
}

func (p parser) maybeSetting() *Setting {
	name := p.maybeIdent()
	if name == nil {
		return nil
	}
	s := &Setting{Name: name, Each: p.keyword("in")}
	if !s.Each && !p.Accept("=") {
		p.Unexpected(`"=" or "in"`)
	}
	s.Value = p.expr()
	s.EndPos = p.Here()
	return s
}

func (p parser) question() *Question {
	q := &Question{Pos: p.Here()}
	switch {
	case p.Accept("|="):
		if p.keyword("ltl") {
			q.Runs = p.runs()
		} else {
			q.Formula = p.formula()
		}
	case p.Is("~", "~~", "<="):
		q.Op = p.Next().Text
		q.Right = p.process()
		if p.keyword("by") {
			q.By = parsing.Need(p.Stream, wantedLower, p.maybeWord)
		}
	default:
		p.Unexpected(`"|=", "~", "~~" or "<="`)
	}
	return q
}
