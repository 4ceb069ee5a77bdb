package cwb

// The productions of propositions.

import (
	"cmp"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

func (p parser) formula() *formula { return parsing.Need(p.Stream, wantedProposition, p.maybeFormula) }

// formula = modal {("&" | "|" | "=>") modal}
func (p parser) maybeFormula() *formula {
	f := &formula{Pos: p.Here(), First: p.maybeModal()}
	if f.First == nil {
		return nil
	}
	for p.Is("&", "|", "=>") {
		next := &connected{Pos: p.Here(), Operator: p.Next().Text}
		next.Right = parsing.Need(p.Stream, wantedProposition, p.maybeModal)
		f.Rest = append(f.Rest, next)
	}
	return f
}

// modal = {"~" | open [modality] close} atom
func (p parser) maybeModal() *modal {
	m := &modal{Operators: parsing.Repeated(p.maybeOperator)}
	m.Atom = p.maybeAtom()
	if m.Atom == nil {
		if m.Operators != nil {
			p.Unexpected(wantedProposition)
		}
		return nil
	}
	return m
}

func (p parser) maybeOperator() *operator {
	o := &operator{Pos: p.Here()}
	switch {
	case p.Accept("~"):
	case p.Is("<", "["):
		o.Open, o.Close = foreign.Modality(p.Stream, func() {
			o.Modality = cmp.Or(p.maybeModality(), &modality{Pos: p.Here()})
		})
	default:
		return nil
	}
	return o
}

// modality = "-" [members] | members
func (p parser) maybeModality() *modality {
	pos := p.Here()
	if p.Accept("-") {
		return &modality{Pos: pos, Except: true, Outside: p.maybeMembers()}
	}
	inside := p.maybeMembers()
	if inside == nil {
		return nil
	}
	return &modality{Pos: pos, Inside: inside}
}

// members = Name | action {"," action}
func (p parser) maybeMembers() *members {
	switch p.Token.Kind {
	case foreign.Upper:
		return &members{Set: p.name()}
	case foreign.Lower:
		return &members{List: parsing.List(p.Stream, wantedAction, p.maybeAction)}
	}
	return nil
}

// atom = "(" formula ")" | ("min" | "max") "(" Name "." formula ")" | Name ["(" argument {"," argument} ")"]
func (p parser) maybeAtom() *atom {
	a := &atom{Pos: p.Here()}
	switch {
	case p.Accept("("):
		a.Group = p.formula()
		p.Expect(")")
	case p.Token.Kind == foreign.Keyword:
		a.Sign = p.Next().Text
		p.Expect("(")
		a.Variable = p.name()
		p.Expect(".")
		a.Body = p.formula()
		p.Expect(")")
	case p.Token.Kind == foreign.Upper:
		a.Prop = p.name()
		a.Args = parsing.Bracketed(p.Stream, "(", ")", "a proposition or a modality", p.maybePropArgument)
	default:
		return nil
	}
	return a
}

// argument = formula | "-" [Name | "{" [members] "}" | action] | "{" [modality] "}" | action
func (p parser) maybePropArgument() *propArgument {
	a := &propArgument{Pos: p.Here(), Formula: p.maybeFormula()}
	switch {
	case a.Formula != nil:
	case p.Accept("-"):
		a.Except = true
		p.excepted(a)
	case p.Accept("{"):
		a.Braced = p.maybeModality()
		p.Expect("}")
	case p.Token.Kind == foreign.Lower:
		a.Action = p.maybeAction()
	default:
		return nil
	}
	return a
}

func (p parser) excepted(a *propArgument) {
	switch {
	case p.Token.Kind == foreign.Upper:
		a.Set = p.name()
	case p.Accept("{"):
		a.Outside = p.maybeMembers()
		p.Expect("}")
	default:
		a.But = p.maybeAction()
	}
}
