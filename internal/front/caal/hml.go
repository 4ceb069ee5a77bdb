package caal

// CAAL's Hennessy-Milner logic. It means what the same words mean in the modelling
// language, but is spelled more freely: `[ [a] ]` is weak, and `*` always starts a comment.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var dialect = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true,
	Classify: func(token *parsing.Token, next parsing.Token) {
		if next.Text == "=" && (strings.EqualFold(token.Text, "max") || strings.EqualFold(token.Text, "min")) {
			token.Kind = foreign.Keyword
		}
	},
	Explain: func(found parsing.Token, _ string) string {
		if found.Kind == parsing.Number {
			return "found a delay, but timed formulas are not supported"
		}
		return ""
	},
}

type equation struct {
	Pos        parsing.Position
	Name, Sign string
	Body       *formula
}

// A formula is a chain of `and` and `or`, whose precedence is the same in both languages.
type formula struct {
	First *modal
	Rest  []*binary
}

type binary struct {
	Operator string
	Right    *modal
}

type modal struct {
	Modalities []*modality
	Atom       *atom
}

type modality struct {
	Pos         parsing.Position
	Open, Close string
	Actions     []*foreign.Name // nil for all
}

type atom struct {
	Pos   parsing.Position
	Word  string
	Group *formula
}

type parser struct{ *parsing.Stream }

func (p parser) maybeProcessName() *foreign.Name { return foreign.MaybeName(p.Stream, foreign.Upper) }

// top = formula [";"]
func (p parser) topFormula() *formula {
	f := p.formula()
	p.Accept(";")
	return f
}

type definitions struct{ Equations []*equation }

// definitions = [equation {";" [equation]}]
func (p parser) definitions() *definitions {
	d := &definitions{}
	for p.Token.Kind == foreign.Upper {
		d.Equations = append(d.Equations, p.equation())
		if !p.Is(";") {
			break
		}
		for p.Is(";") {
			p.Next()
		}
	}
	return d
}

// equation = Name ("max" | "min") "=" formula
func (p parser) equation() *equation {
	e := &equation{Pos: p.Here(), Name: p.Next().Text}
	if p.Token.Kind != foreign.Keyword {
		p.Unexpected("max= or min=")
	}
	e.Sign = p.Next().Text
	p.Expect("=")
	e.Body = p.formula()
	return e
}

func (p parser) formula() *formula { return parsing.Need(p.Stream, "a formula", p.maybeFormula) }

// formula = modal {("and" | "or") modal}
func (p parser) maybeFormula() *formula {
	f := &formula{First: p.maybeModal()}
	if f.First == nil {
		return nil
	}
	for p.Is("and", "or") {
		f.Rest = append(f.Rest, &binary{p.Next().Text, parsing.Need(p.Stream, "a formula", p.maybeModal)})
	}
	return f
}

// modal = {modality} ("tt" | "ff" | Name | "(" formula ")")
func (p parser) maybeModal() *modal {
	m := &modal{Modalities: parsing.Repeated(p.maybeModality)}
	m.Atom = &atom{Pos: p.Here()}
	switch {
	case p.Is("tt", "ff") || p.Token.Kind == foreign.Upper:
		m.Atom.Word = p.Next().Text
	case p.Accept("("):
		m.Atom.Group = p.formula()
		p.Expect(")")
	case m.Modalities == nil:
		return nil
	default:
		p.Unexpected("a formula")
	}
	return m
}

// modality = open ("-" | action {"," action}) close
func (p parser) maybeModality() *modality {
	if !p.Is("<", "[") {
		return nil
	}
	m := &modality{Pos: p.Here()}
	m.Open, m.Close = foreign.Modality(p.Stream, func() {
		if p.Accept("-") {
			return
		}
		m.Actions = parsing.Chain(p.Stream, ",", "an action", p.maybeAction)
		if m.Actions == nil {
			p.Unexpected(`an action or "-"`)
		}
	})
	return m
}

func (p parser) maybeAction() *foreign.Name { return foreign.MaybeName(p.Stream, foreign.Lower) }

// A writer translates the formulas of one text.
type writer struct {
	*diag.Translation
	text *foreign.Text
}

func (w writer) formula(f *formula) {
	w.modal(f.First)
	for _, next := range f.Rest {
		w.Add(" ", next.Operator, " ")
		w.modal(next.Right)
	}
}

func (w writer) modal(m *modal) {
	for _, op := range m.Modalities {
		w.modality(op)
	}
	at := w.text.Pos(m.Atom.Pos)
	switch {
	case m.Atom.Group != nil:
		w.Put(at, "(")
		w.formula(m.Atom.Group)
		w.Add(")")
	case m.Atom.Word == "T":
		w.Put(at, "tt")
	case m.Atom.Word == "F":
		w.Put(at, "ff")
	default:
		w.Put(at, m.Atom.Word)
	}
}

func (w writer) modality(m *modality) {
	w.Put(w.text.Pos(m.Pos), m.Open)
	if m.Actions == nil {
		w.Add("-")
	}
	for i, action := range m.Actions {
		if i > 0 {
			w.Add(", ")
		}
		w.Put(w.text.Pos(action.Pos), action.Text)
	}
	w.Add(m.Close)
}
