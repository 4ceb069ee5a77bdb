package mcf

// The productions. Each "maybe" gives nil if its production does not start at the token.

import (
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// What users are told is missing.
const (
	wantedFormula = "a formula"
	wantedAction  = "an action"
	wantedValue   = "a value"
)

type parser struct{ *parsing.Stream }

// specification = "form" formula ";" | formula
func specification(s *parsing.Stream) *formula {
	p := parser{s}
	if !p.Accept("form") {
		return p.formula()
	}
	f := p.formula()
	p.Expect(";")
	return f
}

func (p parser) formula() *formula { return parsing.Need(p.Stream, wantedFormula, p.maybeFormula) }

func (p parser) atConnective() bool { return p.Is("=>", "||", "&&") }

// formula = unary {connective unary}
func (p parser) maybeFormula() *formula {
	f := &formula{First: p.maybeUnary()}
	if f.First == nil {
		return nil
	}
	for p.atConnective() {
		next := &binary{Pos: p.Here(), Operator: p.Next().Text}
		next.Right = parsing.Need(p.Stream, wantedFormula, p.maybeUnary)
		f.Rest = append(f.Rest, next)
	}
	return f
}

// unary = {prefix} ("true" | "false" | "(" formula ")" | name)
func (p parser) maybeUnary() *unary {
	u := &unary{Prefixes: parsing.Repeated(p.maybePrefix)}
	u.Atom = &atom{Pos: p.Here(), Variable: p.maybeName()}
	switch {
	case u.Atom.Variable != nil:
	case p.Is("true", "false"):
		u.Atom.Constant = p.Next().Text
	case p.Accept("("):
		u.Atom.Group = p.formula()
		p.Expect(")")
	case u.Prefixes == nil:
		return nil
	default:
		p.Unexpected(wantedFormula)
	}
	return u
}

// prefix = "!" | "<" choice ">" | "[" choice "]" | ("mu" | "nu") name "."
func (p parser) maybePrefix() *prefix {
	o := &prefix{Pos: p.Here()}
	switch {
	case p.Accept("!"):
		o.Not = true
	case p.Accept("<"):
		o.Diamond = p.choice()
		p.Expect(">")
	case p.Accept("["):
		o.Box = p.choice()
		p.Expect("]")
	case p.Is("mu", "nu"):
		o.Sign = p.Next().Text
		o.Variable = parsing.Need(p.Stream, "a name", p.maybeName)
		p.Expect(".")
	default:
		return nil
	}
	return o
}

func (p parser) maybeName() *name { return foreign.MaybeName(p.Stream, foreign.Upper, foreign.Lower) }

// choice = sequence {"+" sequence}
func (p parser) choice() *choice {
	c := &choice{Pos: p.Here(), Choices: []*sequence{p.sequence()}}
	for p.AcceptIf(p.Token.Kind == foreign.Leading) {
		c.Choices = append(c.Choices, p.sequence())
	}
	return c
}

// sequence = repeated {"." repeated}
func (p parser) sequence() *sequence {
	s := &sequence{Steps: []*repeated{p.repeated()}}
	for p.Accept(".") {
		s.Steps = append(s.Steps, p.repeated())
	}
	return s
}

// repeated = negated {connective negated} {"*" | "+"}
func (p parser) repeated() *repeated {
	r := &repeated{First: p.negated()}
	for p.atConnective() {
		r.Rest = append(r.Rest, &combined{p.Next().Text, p.negated()})
	}
	for p.Token.Kind == parsing.Sign && p.Is("*", "+") {
		r.Repeats = append(r.Repeats, p.Next().Text)
	}
	return r
}

// negated = {"!"} ("true" | "false" | "tau" | "(" choice ")" | action {"|" action})
func (p parser) negated() *negated {
	n := &negated{}
	for p.Is("!") {
		n.Nots = append(n.Nots, p.Next().Text)
	}
	n.Primary = &primary{Pos: p.Here()}
	switch {
	case p.Is("true", "false", "tau"):
		n.Primary.Constant = p.Next().Text
	case p.Accept("("):
		n.Primary.Group = p.choice()
		p.Expect(")")
	default:
		n.Primary.Actions = parsing.Chain(p.Stream, "|", wantedAction, p.maybeAction)
		if n.Primary.Actions == nil {
			p.Unexpected(wantedAction)
		}
	}
	return n
}

// action = name ["(" term {"," term} ")"]
func (p parser) maybeAction() *action {
	applied := p.maybeName()
	if applied == nil {
		return nil
	}
	return &action{applied, parsing.Bracketed(p.Stream, "(", ")", wantedValue, p.maybeTerm)}
}

// term = action | "true" | "false" | ["-"] number | "[" [term {"," term}] "]"
func (p parser) maybeTerm() *term {
	t := &term{Pos: p.Here(), Applied: p.maybeAction()}
	switch {
	case t.Applied != nil:
	case p.Is("true", "false") || p.Token.Kind == parsing.Number:
		t.Literal = p.Next().Text
	case p.Accept("-"):
		if p.Token.Kind != parsing.Number {
			p.Unexpected("a number")
		}
		t.Literal = "-" + p.Next().Text
	case p.Accept("["):
		t.List = true
		t.Items = parsing.Chain(p.Stream, ",", wantedValue, p.maybeTerm)
		p.Expect("]")
	default:
		return nil
	}
	return t
}
