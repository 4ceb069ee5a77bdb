package caal

// CAAL's Hennessy-Milner logic. It means what the same words mean in the modelling
// language, but is spelled more freely: `[ [a] ]` is weak, and `*` always starts a comment.

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var dialect = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true,
	Classify: func(token *lexer.Token, next lexer.Token) {
		if next.Value == "=" && (strings.EqualFold(token.Value, "max") || strings.EqualFold(token.Value, "min")) {
			token.Type = foreign.Keyword
		}
	},
	Descriptions: map[string]string{
		"Formula": "a formula", "Modal": "a formula", "Atom": "a formula", "Actions": `an action or "-"`, "Action": "an action",
		"<keyword>": "max= or min=", `"<"`: `an action or "-"`, `"["`: `an action or "-"`,
	},
	Explain: func(found lexer.Token, _ string) string {
		if found.Type == foreign.Number {
			return "found a delay, but timed formulas are not supported"
		}
		return ""
	},
}

// hml names the productions that a property's options are read as.
type hml struct {
	Process     *processName `parser:"@@"`
	Top         *topFormula  `parser:"@@"`
	Definitions *definitions `parser:"@@"`
}

var grammar = &parsing.Grammar[hml]{Symbols: foreign.Symbols}

type processName struct {
	Pos  lexer.Position
	Name string `parser:"@Upper"`
}

type topFormula struct {
	Formula *formula `parser:"@@ ';'?"`
}

type definitions struct {
	Equations []*equation `parser:"(@@ (';' @@?)*)?"`
}

type equation struct {
	Pos  lexer.Position
	Name string   `parser:"@Upper"`
	Sign string   `parser:"@Keyword '='"`
	Body *formula `parser:"@@"`
}

// A formula is a chain of `and` and `or`, whose precedence is the same in both languages.
type formula struct {
	First *modal    `parser:"@@"`
	Rest  []*binary `parser:"@@*"`
}

type binary struct {
	Operator string `parser:"@('and' | 'or')"`
	Right    *modal `parser:"@@"`
}

type modal struct {
	Modalities []*modality `parser:"@@*"`
	Atom       *atom       `parser:"@@"`
}

type modality struct {
	parsing.Guard
	Pos         lexer.Position
	WeakDiamond *actions `parser:"  '<' ('<' @@ '>'"`
	Diamond     *actions `parser:"      | @@) '>'"`
	WeakBox     *actions `parser:"| '[' ('[' @@ ']'"`
	Box         *actions `parser:"      | @@) ']'"`
}

type actions struct {
	All  bool      `parser:"  @'-'"`
	List []*action `parser:"| @@ (',' @@)*"`
}

type action struct {
	parsing.Guard
	Pos  lexer.Position
	Name string `parser:"@Lower"`
}

type atom struct {
	parsing.Guard
	Pos   lexer.Position
	Word  string   `parser:"  @('tt' | 'ff' | Upper)"`
	Group *formula `parser:"| '(' @@ ')'"`
}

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
		w.modality(op, "<<", op.WeakDiamond, ">>")
		w.modality(op, "<", op.Diamond, ">")
		w.modality(op, "[[", op.WeakBox, "]]")
		w.modality(op, "[", op.Box, "]")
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

// modality writes op with the given brackets, if its actions are those of that kind.
func (w writer) modality(op *modality, open string, a *actions, closer string) {
	if a == nil {
		return
	}
	w.Put(w.text.Pos(op.Pos), open)
	if a.All {
		w.Add("-")
	}
	for i, action := range a.List {
		if i > 0 {
			w.Add(", ")
		}
		w.Put(w.text.Pos(action.Pos), action.Name)
	}
	w.Add(closer)
}
