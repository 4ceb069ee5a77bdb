package syntax

// The productions of statements and processes.

func (p *parser) file() *File {
	f := &File{}
	for s := p.maybeStatement(); s != nil; s = p.maybeStatement() {
		f.Statements = append(f.Statements, s)
		p.expect(";")
	}
	return f
}

func (p *parser) maybeStatement() *Statement {
	s := &Statement{}
	switch pos := p.token.Pos; {
	case p.keyword("import"):
		s.Import = need(p, "Quoted", (*parser).maybeQuoted)
	case p.keyword("const"):
		s.Const = need(p, "Const", (*parser).maybeConst)
	case p.keyword("enum"):
		s.Enum = &Enum{Name: need(p, "Enum", (*parser).maybeIdent)}
		p.expect("=")
		p.expect("{")
		s.Enum.Symbols = maybeList(p, "Ident", (*parser).maybeIdent)
		p.expect("}")
	case p.keyword("fun"):
		s.Fun = &Fun{Name: need(p, "Fun", (*parser).maybeIdent)}
		p.expect("(")
		s.Fun.Params = maybeList(p, "Ident", (*parser).maybeIdent)
		p.expect(")")
		p.expect("=")
		s.Fun.Body = p.expr()
	case p.keyword("chan"):
		s.Chan = &Chan{Names: more(p, need(p, "Chan", (*parser).maybeWord), ",", "Word", (*parser).maybeWord)}
		p.expect(":")
		s.Chan.Domains = list(p, "Expr", (*parser).maybeExpr)
	case p.keyword("set"):
		s.Set = &Set{Name: need(p, "Set", (*parser).maybeName)}
		p.expect("=")
		s.Set.Value = need(p, "ActionSet", (*parser).maybeActionSet)
	case p.keyword("prop"):
		s.Prop = &Prop{Name: need(p, "Prop", (*parser).maybeName)}
		s.Prop.Data = closed(p, p.accept("["), "]", "Ident", (*parser).maybeIdent)
		s.Prop.Params = closed(p, p.accept("("), ")", "Name", (*parser).maybeName)
		p.expect("=")
		s.Prop.Body = p.formula()
	case p.token.Type == tokenEquation: // the lexer has seen its sign
		s.Equation = &Equation{Pos: pos, Name: p.next(), Sign: p.next()}
		p.expect("=")
		s.Equation.Body = p.formula()
	case p.is(tokenKeyword, "check") || p.is(tokenKeyword, "refute"):
		s.Claim = p.claim()
	case p.keyword("agent") || p.token.Type == tokenName:
		s.Agent = &Agent{Name: need(p, "Agent", (*parser).maybeName)}
		s.Agent.Params = closed(p, p.accept("("), ")", "Ident", (*parser).maybeIdent)
		p.expect("=")
		s.Agent.Body = p.process()
	default:
		return nil
	}
	return s
}

func (p *parser) maybeConst() *Const {
	name := p.maybeIdent()
	if name == nil {
		return nil
	}
	p.expect("=")
	return &Const{name, p.expr()}
}

func (p *parser) claim() *Claim {
	c := &Claim{Pos: p.token.Pos}
	if c.Verb, c.Title = p.next(), p.maybeQuoted(); c.Title != nil {
		p.expect(":")
	}
	c.Left = p.process()
	switch c.Question = (&Question{Pos: p.token.Pos}); p.token.Value {
	case "|=":
		p.next()
		c.Question.Formula = p.formula()
	case "~", "~~", "<=":
		if c.Question.Op, c.Question.Right = p.next(), p.process(); p.keyword("by") {
			c.Question.By = need(p, "Word", (*parser).maybeWord)
		}
	default:
		p.fail("Question")
	}
	c.EndPos = p.token.Pos
	return c
}

func (p *parser) process() *Process { return need(p, "Process", (*parser).maybeProcess) }

func (p *parser) maybeProcess() *Process {
	pos := p.token.Pos
	if choices := more(p, p.maybeParallel(), "+", "Parallel", (*parser).maybeParallel); choices != nil {
		return &Process{pos, p.token.Pos, choices}
	}
	return nil
}

func (p *parser) maybeParallel() *Parallel {
	if parts := more(p, p.maybePrefixed(), "|", "Prefixed", (*parser).maybePrefixed); parts != nil {
		return &Parallel{parts}
	}
	return nil
}

func (p *parser) maybePrefixed() *Prefixed {
	t := &Prefixed{Pos: p.token.Pos}
	for prefix := p.maybePrefix(); prefix != nil; prefix = p.maybePrefix() {
		t.Prefixes = append(t.Prefixes, prefix)
		p.expect(".")
	}
	if t.Rest = p.maybeOperand(); t.Rest == nil && t.Prefixes == nil {
		return nil
	} else if t.Rest == nil {
		p.fail("Operand")
	}
	t.EndPos = p.token.Pos
	return t
}

func (p *parser) maybePrefix() *Prefix {
	switch pos := p.token.Pos; {
	case p.takeIf(p.token.Type == tokenTau):
		return &Prefix{Pos: pos, Tau: true}
	case p.accept("'"):
		return &Prefix{Pos: pos, Output: need(p, "Output", (*parser).maybeOutput)}
	case p.token.Type == tokenWord:
		return &Prefix{Pos: pos, Input: &Input{p.maybePort(), closed(p, p.attached("("), ")", "Variable", (*parser).maybeVariable)}}
	case p.is(tokenKeyword, "sum") || p.is(tokenKeyword, "par"):
		return &Prefix{Pos: pos, Over: p.next(), Binders: p.binders()}
	}
	return nil
}

func (p *parser) maybePort() *Port {
	if channel := p.maybeWord(); channel != nil {
		return &Port{channel, p.exprs("[", "]")}
	}
	return nil
}

func (p *parser) maybeOutput() *Output {
	if port := p.maybePort(); port != nil {
		return &Output{port, p.exprs("(", ")")}
	}
	return nil
}

func (p *parser) maybeVariable() *Variable {
	v := &Variable{Name: p.maybeIdent()}
	if v.Name == nil {
		return nil
	} else if p.accept(":") {
		v.Domain = p.expr()
	}
	v.EndPos = p.token.Pos
	return v
}

func (p *parser) binders() []*Binder {
	return list(p, "Binder", func(p *parser) *Binder {
		name := p.maybeIdent()
		if name == nil {
			return nil
		}
		p.expectKeyword("in")
		return &Binder{name, p.expr()}
	})
}

func (p *parser) maybeOperand() *Operand {
	o := &Operand{Pos: p.token.Pos}
	switch {
	case p.keyword("if"):
		o.If = p.expr()
		p.expectKeyword("then")
		if o.Then = need(p, "Prefixed", (*parser).maybePrefixed); p.keyword("else") {
			o.Else = need(p, "Prefixed", (*parser).maybePrefixed)
		}
		return o
	case p.takeIf(p.is(tokenInt, "0")) || p.keyword("nil"):
		o.Nil = true
	case p.accept("("):
		o.Group = p.process()
		p.expect(")")
	case p.token.Type == tokenName:
		o.Agent, o.Args = p.maybeName(), p.exprs("(", ")")
	default:
		return nil
	}
	o.Postfix = repeated(p, (*parser).maybePostfix)
	return o
}

func (p *parser) maybePostfix() *Postfix {
	switch pos := p.token.Pos; {
	case p.accept(`\`):
		return &Postfix{Pos: pos, Restrict: need(p, "ActionSet", (*parser).maybeActionSet)}
	case p.accept("/"):
		return &Postfix{Pos: pos, Hide: need(p, "ActionSet", (*parser).maybeActionSet)}
	case p.accept("["):
		return &Postfix{Pos: pos, Relabel: closed(p, true, "]", "Renaming", (*parser).maybeRenaming)}
	}
	return nil
}

func (p *parser) maybeRenaming() *Renaming {
	r := &Renaming{Tau: p.takeIf(p.token.Type == tokenTau)}
	if !r.Tau {
		if r.New = p.maybePort(); r.New == nil {
			return nil
		}
	}
	p.expect("/")
	r.Old = need(p, "Port", (*parser).maybePort)
	return r
}

func (p *parser) maybeActionSet() *ActionSet {
	if name := p.maybeName(); name != nil {
		return &ActionSet{Name: name}
	} else if !p.accept("{") {
		return nil
	}
	set := &ActionSet{Members: p.members()}
	p.expect("}")
	return set
}

func (p *parser) members() []*Member { return maybeList(p, "Member", (*parser).maybeMember) }

func (p *parser) maybeMember() *Member {
	m := &Member{Pos: p.token.Pos}
	switch {
	case p.token.Type == tokenName:
		m.Set = p.maybeName()
	case p.token.Type == tokenString:
		m.Text = p.maybeQuoted()
	case p.takeIf(p.token.Type == tokenTau):
		m.Tau = true
	case p.accept("'"):
		m.Output = need(p, "Output", (*parser).maybeOutput)
	case p.token.Type == tokenWord:
		m.Input = p.maybeOutput()
	default:
		return nil
	}
	m.EndPos = p.token.Pos
	return m
}
