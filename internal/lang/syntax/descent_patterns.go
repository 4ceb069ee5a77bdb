package syntax

// The productions of patterns, and of the binders that have them.

import "ccscheck/internal/base/parsing"

func (p parser) maybePattern() *Pattern {
	t := &Pattern{Pos: p.Here()}
	switch {
	case p.Token.Kind == tokenIdent:
		t.Name = p.ident()
		t.Fields = parsing.Bracketed(p.Stream, "(", ")", wantedPattern, p.maybePattern)
	case p.Accept("["):
		t.IsList = true
		t.Elements = parsing.Chain(p.Stream, ",", wantedPattern, p.maybePattern)
		p.Expect("]")
	case p.Accept("="):
		t.Pinned = &Pinned{First: p.unary()}
		for p.Is("..", "+", "-", "*", "/", "%") {
			t.Pinned.Rest = append(t.Pinned.Rest, &Arithmetic{p.Here(), p.Next().Text, p.unary()})
		}
	case p.isKeyword("true", "false"):
		t.Bool = p.Next().Text
	case p.Token.Kind == tokenString:
		t.String = p.maybeQuoted()
	case p.Token.Kind == tokenInt:
		t.Int = p.Next().Text
	case p.Accept("-"):
		if p.Token.Kind != tokenInt {
			p.Unexpected("a number")
		}
		t.Int = "-" + p.Next().Text
	default:
		return nil
	}
	t.EndPos = p.Here()
	return t
}

func (p parser) binders() []*Binder {
	return parsing.List(p.Stream, wantedBinder, p.maybeBinder)
}

func (p parser) maybeBinder() *Binder {
	pattern := p.maybePattern()
	if pattern == nil {
		return nil
	}
	p.expectKeyword("in")
	return &Binder{pattern, p.expr()}
}

func (p parser) lets() []*Let {
	return parsing.List(p.Stream, "a variable, as in `x = 1`", p.maybeLet)
}

func (p parser) maybeLet() *Let {
	pattern := p.maybePattern()
	if pattern == nil {
		return nil
	}
	p.Expect("=")
	return &Let{pattern, p.expr()}
}

// head reads from `forall`, `exists` or `let` to the dot.
func (p parser) head() *Head {
	h := &Head{}
	if p.keyword("let") {
		h.Lets = p.lets()
	} else {
		h.Kind = p.Next().Text
		h.Binders = p.binders()
	}
	if !p.AcceptIf(p.Token.Kind == tokenPunct && p.Is(".")) {
		p.Unexpected(`"."`)
	}
	return h
}
