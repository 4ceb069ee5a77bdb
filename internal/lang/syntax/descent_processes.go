package syntax

// The productions of processes and actions.

import "ccscheck/internal/base/parsing"

func (p parser) process() *Process { return parsing.Need(p.Stream, wantedProcess, p.maybeProcess) }

func (p parser) maybeProcess() *Process {
	pos := p.Here()
	choices := parsing.Chain(p.Stream, "+", wantedProcess, p.maybeParallel)
	if choices == nil {
		return nil
	}
	return &Process{pos, p.Here(), choices}
}

func (p parser) maybeParallel() *Parallel {
	parts := parsing.Chain(p.Stream, "|", wantedProcess, p.maybePrefixed)
	if parts == nil {
		return nil
	}
	return &Parallel{parts}
}

func (p parser) maybePrefixed() *Prefixed {
	t := &Prefixed{Pos: p.Here()}
	for prefix := p.maybePrefix(); prefix != nil; prefix = p.maybePrefix() {
		t.Prefixes = append(t.Prefixes, prefix)
		p.Expect(".")
	}
	t.Rest = p.maybeOperand()
	if t.Rest == nil {
		if t.Prefixes != nil {
			p.Unexpected(wantedProcess)
		}
		return nil
	}
	t.EndPos = p.Here()
	return t
}

func (p parser) maybePrefix() *Prefix {
	pos := p.Here()
	switch {
	case p.tau():
		return &Prefix{Pos: pos, Tau: true}
	case p.Accept("'"):
		return &Prefix{Pos: pos, Output: p.output()}
	case p.Token.Kind == tokenWord:
		input := &Input{Port: p.port()}
		input.Variables = attached(p, "(", ")", wantedVariable, p.maybeVariable)
		return &Prefix{Pos: pos, Input: input}
	case p.isKeyword("sum", "par"):
		return &Prefix{Pos: pos, Over: p.Next().Text, Binders: p.binders()}
	case p.keyword("let"):
		return &Prefix{Pos: pos, Lets: p.lets()}
	}
	return nil
}

func (p parser) port() *Port {
	channel := parsing.Need(p.Stream, wantedChannel, p.maybeWord)
	return &Port{channel, p.exprs("[", "]")}
}

func (p parser) output() *Output { return &Output{p.port(), p.exprs("(", ")")} }

func (p parser) maybeVariable() *Variable {
	pattern := p.maybePattern()
	if pattern == nil {
		return nil
	}
	v := &Variable{Pattern: pattern}
	if p.Accept(":") {
		v.Domain = p.expr()
	}
	v.EndPos = p.Here()
	return v
}

func (p parser) maybeOperand() *Operand {
	o := &Operand{Pos: p.Here()}
	switch {
	case p.keyword("if"):
		o.If = p.expr()
		p.expectKeyword("then")
		o.Then = parsing.Need(p.Stream, wantedProcess, p.maybePrefixed)
		if p.keyword("else") {
			o.Else = parsing.Need(p.Stream, wantedProcess, p.maybePrefixed)
		}
		return o
	case p.Accept("0") || p.keyword("nil"):
		o.Nil = true
	case p.Accept("("):
		o.Group = p.process()
		p.Expect(")")
	case p.Token.Kind == tokenName:
		o.Agent = p.name()
		if p.Peek().Kind == tokenParameter {
			o.Named = attached(p, "(", ")", wantedNamed, p.maybeNamed)
		} else {
			o.Args = p.exprs("(", ")")
		}
	default:
		return nil
	}
	o.Postfix = parsing.Repeated(p.maybePostfix)
	return o
}

func (p parser) maybeNamed() *Named {
	if p.Token.Kind != tokenParameter {
		return nil
	}
	n := &Named{Pos: p.Here(), Name: p.Next().Text}
	p.Expect("=")
	n.Value = p.expr()
	n.EndPos = p.Here()
	return n
}

func (p parser) maybePostfix() *Postfix {
	pos := p.Here()
	switch {
	case p.Accept(`\`):
		return &Postfix{Pos: pos, Restrict: p.actionSet()}
	case p.Accept("/"):
		return &Postfix{Pos: pos, Hide: p.actionSet()}
	case p.Is("["):
		return &Postfix{Pos: pos, Relabel: parsing.Bracketed(p.Stream, "[", "]", "a pair such as new/old", p.maybeRenaming)}
	}
	return nil
}

func (p parser) maybeRenaming() *Renaming {
	r := &Renaming{}
	switch {
	case p.tau():
		r.Tau = true
	case p.Token.Kind == tokenWord:
		r.New = p.port()
	default:
		return nil
	}
	p.Expect("/")
	r.Old = p.port()
	return r
}

func (p parser) actionSet() *ActionSet {
	if p.Token.Kind == tokenName {
		return &ActionSet{Name: p.name()}
	}
	if !p.Accept("{") {
		p.Unexpected(wantedActionSet)
	}
	set := &ActionSet{Members: p.members()}
	p.Expect("}")
	return set
}

func (p parser) members() []*Member {
	return parsing.Chain(p.Stream, ",", "an action or the name of a set", p.maybeMember)
}

func (p parser) maybeMember() *Member {
	m := &Member{Pos: p.Here()}
	switch {
	case p.Token.Kind == tokenName:
		m.Set = p.name()
	case p.Token.Kind == tokenString:
		m.Text = p.maybeQuoted()
	case p.tau():
		m.Tau = true
	case p.Accept("'"):
		m.Output = p.output()
	case p.Token.Kind == tokenWord:
		m.Input = p.output()
	default:
		return nil
	}
	m.EndPos = p.Here()
	return m
}
