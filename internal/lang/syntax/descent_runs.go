package syntax

// The productions of claims about runs.

import "ccscheck/internal/base/parsing"

// maybeSatisfied reads a formula of either kind.
func (p parser) maybeSatisfied() *Question {
	q := &Question{Pos: p.Here()}
	if p.keyword("ltl") {
		q.Runs = p.runs()
		return q
	}
	if q.Formula = p.maybeFormula(); q.Formula == nil {
		return nil
	}
	return q
}

func (p parser) runs() *Runs {
	r := &Runs{Pos: p.Here(), Formula: p.temporal()}
	r.Fairly = p.keyword("fairly")
	if r.Fairly || !p.keyword("assuming") {
		return r
	}
	for more := true; more; more = p.AcceptIf(p.Token.Kind == tokenSeparator) {
		r.Assumptions = append(r.Assumptions, p.assumption())
	}
	return r
}

func (p parser) assumption() *Assumption {
	a := &Assumption{Pos: p.Here()}
	a.Strong = p.keyword("strongly")
	if !p.keyword("fair") {
		p.Unexpected(`an assumption, such as "fair processes" or "strongly fair {a}"`)
	}
	switch {
	case p.keyword("processes"):
		a.Processes = true
	case p.Is("{") || p.Token.Kind == tokenName:
		a.Set = p.actionSet()
		for more := p.keyword("for"); more; more = p.AcceptIf(p.Token.Kind == tokenPunct && p.Is(",")) {
			a.Binders = append(a.Binders, parsing.Need(p.Stream, wantedBinder, p.maybeBinder))
		}
	default:
		p.Unexpected(`"processes" or ` + wantedActionSet)
	}
	a.EndPos = p.Here()
	return a
}

func (p parser) temporal() *Temporal {
	t := &Temporal{Pos: p.Here()}
	for {
		t.Parts = append(t.Parts, parsing.Need(p.Stream, wantedFormula, p.maybeTemporalImplication))
		if !p.keyword("leads") {
			break
		}
		p.expectKeyword("to")
	}
	t.EndPos = p.Here()
	return t
}

func (p parser) maybeTemporalImplication() *TemporalImplication {
	parts := parsing.Chain(p.Stream, "=>", wantedFormula, p.maybeTemporalDisjunction)
	if parts == nil {
		return nil
	}
	return &TemporalImplication{parts}
}

func (p parser) maybeTemporalDisjunction() *TemporalDisjunction {
	parts := parsing.Chain(p.Stream, "or", wantedFormula, p.maybeTemporalConjunction)
	if parts == nil {
		return nil
	}
	return &TemporalDisjunction{parts}
}

func (p parser) maybeTemporalConjunction() *TemporalConjunction {
	parts := parsing.Chain(p.Stream, "and", wantedFormula, p.maybeUntil)
	if parts == nil {
		return nil
	}
	return &TemporalConjunction{parts}
}

func (p parser) maybeUntil() *Until {
	parts := parsing.Chain(p.Stream, "until", wantedFormula, p.maybeMoment)
	if parts == nil {
		return nil
	}
	return &Until{parts}
}

func (p parser) maybeMoment() *Moment {
	m := &Moment{Pos: p.Here()}
	for p.isKeyword("not", "always", "eventually", "next") {
		m.Operators = append(m.Operators, p.Next().Text)
	}
	switch {
	case p.Accept("("):
		m.Group = p.temporal()
		p.Expect(")")
	case p.isKeyword("forall", "exists", "let"):
		m.Head = p.head()
		m.Body = p.temporal()
	case p.Is("{"):
		m.Set = p.actionSet()
	case m.Operators != nil:
		m.State = parsing.Need(p.Stream, wantedFormula, p.maybeAtom)
	default:
		m.State = p.maybeAtom()
		if m.State == nil {
			return nil
		}
	}
	m.EndPos = p.Here()
	return m
}
