package syntax

// The productions of formulas and their paths.

import "ccscheck/internal/base/parsing"

func (p parser) formula() *Formula { return parsing.Need(p.Stream, wantedFormula, p.maybeFormula) }

func (p parser) maybeFormula() *Formula {
	pos := p.Here()
	parts := parsing.Chain(p.Stream, "=>", wantedFormula, p.maybeDisjunction)
	if parts == nil {
		return nil
	}
	return &Formula{pos, p.Here(), parts}
}

func (p parser) maybeDisjunction() *Disjunction {
	parts := parsing.Chain(p.Stream, "or", wantedFormula, p.maybeConjunction)
	if parts == nil {
		return nil
	}
	return &Disjunction{parts}
}

func (p parser) maybeConjunction() *Conjunction {
	parts := parsing.Chain(p.Stream, "and", wantedFormula, p.maybeModal)
	if parts == nil {
		return nil
	}
	return &Conjunction{parts}
}

func (p parser) maybeModal() *Modal {
	m := &Modal{Pos: p.Here()}
	m.Operators = parsing.Repeated(p.maybeOperator)
	m.Atom = p.maybeAtom()
	if m.Atom == nil {
		if m.Operators != nil {
			p.Unexpected(wantedFormula)
		}
		return nil
	}
	m.EndPos = p.Here()
	return m
}

func (p parser) maybeOperator() *Operator {
	var o *Operator
	switch {
	case p.keyword("not"):
		return &Operator{Not: true}
	case p.Is("<", "["):
		o = &Operator{Strong: p.Next().Text, Path: p.path()}
	case p.Is("<<", "[["):
		o = &Operator{Weak: p.Next().Text, Steps: p.maybePath()}
	default:
		return nil
	}
	if !p.AcceptIf(p.Token.Kind == tokenCloser) {
		p.Unexpected(wantedCloser)
	}
	return o
}

func (p parser) maybeAtom() *Atom {
	a := &Atom{Pos: p.Here()}
	switch {
	case p.isKeyword("tt", "ff"):
		a.Constant = p.Next().Text
	case p.isKeyword("nu", "mu"):
		a.Fixpoint = p.fixpoint()
	case p.isKeyword("forall", "exists", "let"):
		a.Quantifier = &Quantifier{p.head(), p.formula()}
	case p.keyword("val"):
		p.Expect("(")
		a.Val = p.expr()
		p.Expect(")")
	case p.Is("@"):
		a.Observed = p.observed()
	case p.Accept("("):
		a.Group = p.formula()
		p.Expect(")")
	case p.Token.Kind == tokenName:
		a.Use = &Use{Name: p.name()}
		a.Use.Data = p.exprs("[", "]")
		a.Use.Args = attached(p, "(", ")", wantedFormula, p.maybeFormula)
	case p.Is("{"):
		a.Set = p.actionSet()
	default:
		return nil
	}
	return a
}

func (p parser) observed() *Observed {
	o := &Observed{Pos: p.Here()}
	p.Next()
	if p.Token.Kind != tokenAgent {
		p.Unexpected("the name of an agent")
	}
	o.Agent = p.Next().Text
	o.Args = p.exprs("(", ")")
	return o
}

func (p parser) fixpoint() *Fixpoint {
	f := &Fixpoint{Sign: p.Next().Text}
	f.Name = p.name()
	f.Params = attached(p, "[", "]", wantedName, p.maybeConst)
	p.Expect(".")
	f.Body = p.formula()
	return f
}

func (p parser) path() *Path { return parsing.Need(p.Stream, wantedAction, p.maybePath) }

func (p parser) maybePath() *Path {
	choices := parsing.Chain(p.Stream, "|", wantedAction, p.maybeSequence)
	if choices == nil {
		return nil
	}
	return &Path{choices}
}

func (p parser) maybeSequence() *Sequence {
	steps := parsing.Chain(p.Stream, ".", wantedAction, p.maybeStep)
	if steps == nil {
		return nil
	}
	return &Sequence{steps}
}

func (p parser) maybeStep() *Step {
	s := &Step{}
	switch {
	case p.Accept("("):
		s.Group = p.path()
		p.Expect(")")
	case p.Accept("-"):
		s.Except = true
		s.Excepted = p.members()
	default:
		s.Members = p.members()
		if s.Members == nil {
			return nil
		}
	}
	for p.Is("*", "+") {
		s.Repeats = append(s.Repeats, p.Next().Text)
	}
	return s
}
