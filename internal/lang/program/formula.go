package program

// The resolved form of formulas.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// A Property is a formula with the size of its environment: a prop, or the formula of a claim.
type Property struct {
	Name  string
	Pos   diag.Pos
	Body  Formula
	Slots int
	// Predefined marks a prop of the prelude.
	Predefined bool
	// Observes says that it has @, perhaps in a prop that it uses.
	Observes bool
	// Data holds the parameters that are data.
	Data []Name
	// Runs is nil unless the formula follows `ltl`.
	Runs *Runs
	// Named holds the labels that a formula which is asked of a model writes without data, even where they make no difference.
	Named map[string]bool

	program *Program
	data    int
	params  []param
	// define resolves the body. It runs at the first use, since the caller needs the kinds of the parameters.
	define   func()
	busy     bool
	equation bool
	// modal says that the body has a modality or a fixpoint.
	modal bool
}

// NewHeap gives an empty heap for a machine that expands p.
func (p *Property) NewHeap() *value.Heap { return p.program.NewHeap() }

// A Formula is one of the forms below, an [In] or a [Reading].
type Formula interface{ formula() }

type (
	// Constant is tt or ff.
	Constant bool

	// Val is a data condition.
	Val struct {
		Test   Expr
		Source Source
	}

	// Not is a negation.
	Not struct{ Body Formula }

	// Junction is a conjunction or a disjunction.
	Junction struct {
		And    bool
		Parts  []Part
		Source Source
	}

	// Modality is a diamond or a box.
	Modality struct {
		Box, Weak bool
		// Path is nil in an empty weak modality.
		Path Path
		Body Formula
	}

	// Fixpoint binds a variable, with the data parameters in the given slots.
	Fixpoint struct {
		Pos      diag.Pos
		Name     string
		Greatest bool
		Params   []Name
		Initial  []Expr
		Body     Formula
		// Members is nil unless it is a block of several equations. It has their names, which the one parameter indexes.
		Members []string
	}

	// Recur is the use of a fixpoint's variable.
	Recur struct {
		Pos      diag.Pos
		Fixpoint *Fixpoint
		Args     []Expr
	}

	// Quantifier is forall or exists, or a let, whose binders each have one value.
	Quantifier struct {
		All     bool
		Binders []Binder
		Body    Part
		Source  Source
	}

	// Use is the use of a prop.
	Use struct {
		Pos  diag.Pos
		Prop *Property
		Data []Expr
		Args []Argument
	}

	// Param is the use of a prop's parameter as a formula.
	Param int
)

func (Constant) formula()    {}
func (*Val) formula()        {}
func (*Not) formula()        {}
func (*Junction) formula()   {}
func (*Modality) formula()   {}
func (*Fixpoint) formula()   {}
func (*Recur) formula()      {}
func (*Quantifier) formula() {}
func (*Use) formula()        {}
func (Param) formula()       {}

// A Part is a subformula that knows its source.
type Part struct {
	Formula Formula
	text    span
}

// Pos gives where the part starts.
func (p Part) Pos() diag.Pos { return diag.Pos{Source: p.text.unit.Source, Offset: p.text.from} }

// Text gives the source of the part.
func (p Part) Text() string { return p.text.unit.Text(p.text.from, p.text.to, nil) }

// A Source is where a formula is written. One that was generated has the zero Source.
type Source struct {
	text span
	// underVal says that the text is data.
	underVal bool
}

// IsWritten reports whether s has a text.
func (s Source) IsWritten() bool { return s.text.unit != nil }

// Pos gives where the text starts.
func (s Source) Pos() diag.Pos { return Part{text: s.text}.Pos() }

// Text gives the text as a formula.
func (s Source) Text() string {
	if s.underVal {
		return "val(" + Part{text: s.text}.Text() + ")"
	}
	return Part{text: s.text}.Text()
}

// An Argument is a formula or an action set.
type Argument struct {
	Formula Formula
	Set     *ActionSet
}

// A Path is one of the regular forms below.
type Path interface{ path() }

type (
	// Step is one action from a set, or from outside it.
	Step struct {
		Except bool
		Set    *ActionSet
	}

	// Sequence is paths in a row.
	Sequence []Path

	// Alternatives is a choice of paths.
	Alternatives []Path

	// Repeat is R+, or R* if it may be empty.
	Repeat struct {
		Body       Path
		MayBeEmpty bool
	}
)

func (*Step) path()        {}
func (Sequence) path()     {}
func (Alternatives) path() {}
func (*Repeat) path()      {}
