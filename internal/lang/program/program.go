// Package program turns syntax trees into checked definitions. It loads imports,
// binds every name, checks arities, and evaluates data.
package program

import (
	"cmp"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A Body is a piece of process that runs in an environment of its own: a whole
// process expression, an agent's definition, or what follows a prefix.
type Body struct {
	Proc Proc
	// Slots is the size of the environment. Parameters and received values come first.
	Slots int
	// Captured lists the slots that hold the live variables of the enclosing body.
	Captured []int
	// Shape is equal for bodies that differ only in position and in the names of variables.
	Shape int

	given    int // the parameters or received values
	text     span
	captures []*variable
}

// A span is a piece of source.
type span struct {
	unit     *unit
	from, to int
}

// A unit is a parsed source, and the variable that each name in it stands for.
type unit struct {
	*syntax.Unit
	uses map[int]*variable
	// kept lists the parameters that a call keeps, by the offset of its closing bracket.
	kept map[int][]*variable
	// locals holds the names that the settings of a claim give values to, and shown the text of the value at each use.
	locals map[string]*local
	shown  map[int]string
	// parameters holds those of the agents that @ names, if the unit is a formula that is asked of the model.
	parameters map[string]bool
	// props, if not nil, holds the unit's props, which no other unit sees.
	props map[string]*Property
	// bareLabels, if not nil, collects the labels that the unit's steps write without data.
	bareLabels map[string]bool
}

// Text gives the source of b, with the captured values in place of their variables.
func (b *Body) Text(h *value.Heap, captured []value.Value) string {
	return b.substitute(h, b.text, captured)
}

// VariableText is like Text for a variable that b receives.
func (b *Body) VariableText(h *value.Heap, v Variable, captured []value.Value) string {
	pattern := b.substitute(h, v.patternText, captured)
	if v.Domain == nil {
		return pattern
	}
	return pattern + ": " + b.substitute(h, v.domainText, captured)
}

func (b *Body) substitute(h *value.Heap, text span, captured []value.Value) string {
	return text.unit.Text(text.from, text.to, func(offset int, token string) string {
		if v := text.unit.uses[offset]; v != nil {
			if i := slices.Index(b.captures, v); i >= 0 {
				return h.Text(captured[i])
			}
			return b.rename(h, token, captured)
		}
		var kept strings.Builder
		for _, v := range text.unit.kept[offset] {
			if i := slices.Index(b.captures, v); i >= 0 {
				kept.WriteString(", " + v.name + " = " + h.Text(captured[i]))
			}
		}
		return kept.String() + cmp.Or(text.unit.shown[offset], token)
	})
}

// rename gives a variable of b a name that cannot capture a symbol of the captured values.
func (b *Body) rename(h *value.Heap, name string, captured []value.Value) string {
	if slices.ContainsFunc(captured, func(v value.Value) bool { return h.HasSymbol(v, name) }) {
		for name += "_"; strings.Contains(b.text.unit.Source.Text, name); {
			name += "_"
		}
	}
	return name
}

// A Proc is one of the process forms below.
type Proc interface{ proc() }

type (
	// Nil does nothing.
	Nil struct{}

	// Compose is a choice or a parallel composition.
	Compose struct {
		Pos      diag.Pos
		Parallel bool
		Parts    []Proc
		Point    Point
		// MayHaveWitness is as for an [Agent].
		MayHaveWitness bool
	}

	// Over is `sum` or `par`.
	Over struct {
		Pos      diag.Pos
		Parallel bool
		Binders  []Binder
		Body     Proc
		Point    Point
		// MayHaveWitness is as for an [Agent].
		MayHaveWitness bool
	}

	// Prefix is an action and what follows it.
	Prefix struct {
		Pos       diag.Pos
		Direction Direction
		Port      Port
		// Values are those of an output. Variables are those of an input.
		Values    []Expr
		Variables []Variable
		// HasPatterns says that some of those are not just names.
		HasPatterns bool
		// Declared is the channel's declaration, or nil.
		Declared *Channel
		Next     *Body
		// Captures lists the slots that Next captures, in the order of Next.Captured.
		Captures []int
		// Shape is equal for prefixes that do the same, given the same indices, values and captures.
		Shape uint32
		Point Point

		shape    *prefixShape
		holdsAll bool
	}

	// If is a conditional or a let. Its test may bind variables for Then.
	If struct {
		Test       Condition
		Then, Else Proc

		// trees holds the test, or the values of a let. They give values to the variables in binds.
		trees []*node
		binds []*variable
		isLet bool
	}

	// Call is the use of an agent.
	Call struct {
		Pos   diag.Pos
		Agent *Agent
		Args  []Expr
	}

	// Filtered is a process under restrictions, hidings and relabellings, innermost first.
	Filtered struct {
		Body    Proc
		Filters []Filter
	}
)

func (Nil) proc()       {}
func (*Compose) proc()  {}
func (*Over) proc()     {}
func (*Prefix) proc()   {}
func (*If) proc()       {}
func (*Call) proc()     {}
func (*Filtered) proc() {}

// A Direction says what kind of action a prefix is.
type Direction uint8

// The kinds of action.
const (
	Silent Direction = iota
	Input
	Output
)

// A Port is a channel with indices.
type Port struct {
	Channel string
	// Name gives the channel as a string value.
	Name    Expr
	Indices []Expr
}

// A Variable receives one value of an input. It lives in the body after the prefix.
type Variable struct {
	// Name is the text of its pattern.
	Name string
	// Domain is the inline domain. It is evaluated in the body after the prefix.
	Domain                  *Expr
	patternText, domainText span
	match                   matcher // nil for a name
	pinned                  []*node // the expressions of the `=e` in its pattern
}

// Matches reports whether v takes a value, and binds the variables of its pattern.
func (v *Variable) Matches(m *Machine, env Env, received value.Value) bool {
	return v.match == nil || v.match(m, env, received)
}

// Binder gives the binder that makes v, which has a slot, range over a domain.
func (v *Variable) Binder(slot int, domain Expr) Binder {
	return Binder{Slot: slot, Over: domain, match: v.match}
}

// A Filter is a restriction, a hiding or a relabelling. One of its parts is set.
type Filter struct {
	Pos            diag.Pos
	Restrict, Hide *ActionSet
	Relabel        []Renaming
}

// A Renaming is `new/old`. A nil New is tau.
type Renaming struct {
	New *Port
	Old Port
}

// An Agent is a named process.
type Agent struct {
	Name   string
	Params int
	Body   *Body
	Start  Point
	// MayHaveWitness is false if [Prefix.IsWitness] holds for none of its alternatives.
	MayHaveWitness bool
	// ParamNames names the parameters.
	ParamNames []string

	pos diag.Pos
	// As a value, a call is made by calls or, without parameters, is the symbol.
	symbol value.Value
	calls  *constructor
}

// Pos gives where a is defined.
func (a *Agent) Pos() diag.Pos { return a.pos }

// A Channel is a `chan` declaration.
type Channel struct {
	Pos     diag.Pos
	Domains []Expr
}

// A Claim is a `check` or a `refute`.
type Claim struct {
	Pos      diag.Pos
	Title    string
	Expected bool
	// Program is the one that the claim is about. If its settings fix some Constants, that may be a variant of its file's.
	Program   *Program
	Constants map[string]string
	Left      *Body
	// Either Formula is set, or the rest is.
	Formula  *Property
	Right    *Body
	Relation string
	Refines  bool
	// Fault, if not nil, is why a [SeparateClaim] could not be read. Left is then 0, and only Title is set beside it.
	Fault error
}
