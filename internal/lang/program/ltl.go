package program

// Resolves what follows `ltl`. Its formula has the connectives and the quantifiers of any other, and two forms of its own.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
)

// Runs says that a property speaks of runs, and which of them count.
type Runs struct {
	// Text is the formula without its assumptions.
	Text        string
	Assumptions []Assumption
}

// An Assumption is about the processes if Set is nil. Otherwise it is about that set, for each value of the binders.
type Assumption struct {
	Pos     diag.Pos
	Strong  bool
	Set     *ActionSet
	Binders []Binder
}

type (
	// Temporal is `next`, `always` or `eventually` with one part, or `until` with two.
	Temporal struct {
		Operator string
		Parts    []Part
	}

	// Taken says that the step of this moment is in a set.
	Taken struct{ Set *ActionSet }
)

func (*Temporal) formula() {}
func (*Taken) formula()    {}

// question resolves what follows `|=`.
func (w *walker) question(q *syntax.Question) *Property {
	if q.Runs == nil {
		return w.property(&Property{Pos: w.unit.Pos(q.Formula.Pos)}, q.Formula)
	}
	prop := &Property{Pos: w.unit.Pos(q.Runs.Pos), Runs: &Runs{}, program: w.Program}
	w.formulas.property, w.formulas.fixpoints = prop, map[string]*boundFixpoint{}
	whole := w.temporal(q.Runs.Formula)
	prop.Body, prop.Runs.Text = whole.Formula, whole.Text()
	if q.Runs.Fairly {
		prop.Runs.Assumptions = []Assumption{{Pos: w.unit.Pos(q.Runs.Formula.EndPos)}}
	}
	for _, a := range q.Runs.Assumptions {
		prop.Runs.Assumptions = append(prop.Runs.Assumptions, w.assumption(a))
	}
	prop.Slots = w.scope.slots
	return prop
}

func (w *walker) assumption(written *syntax.Assumption) Assumption {
	a := Assumption{Pos: w.unit.Pos(written.Pos), Strong: written.Strong}
	if written.Processes {
		return a
	}
	nodes, variables := w.binderNodes(written.Binders)
	defer w.unbind(variables)
	a.Binders, a.Set = w.compileBinders(nodes, surroundings{}), w.actionSet(written.Set)
	return a
}

// deepens reports whether a formula may go some levels deeper. The caller then comes back up.
func (w *walker) deepens(levels int, at syntax.Position) bool {
	if w.halted(levels) {
		return false
	}
	if w.nesting+levels >= maxOperators {
		w.refuse(diag.Errorf(w.unit.Pos(at), "the formula, with the props that it uses, is nested deeper than the limit of 100,000 operators"))
		return false
	}
	w.nesting += levels
	return true
}

func (p Part) under(operator string) Part {
	if operator == "not" {
		return Part{&Not{p.Formula}, p.text}
	}
	return Part{&Temporal{operator, []Part{p}}, p.text}
}

func (w *walker) temporal(t *syntax.Temporal) Part {
	levels := 3 * (len(t.Parts) - 1)
	if !w.deepens(levels, t.Pos) {
		return Part{Constant(false), span{w.unit, t.Pos.Offset, t.EndPos.Offset}}
	}
	parts := each(t.Parts, w.temporalImplication)
	w.nesting -= levels
	whole := parts[len(parts)-1]
	for _, cause := range slices.Backward(parts[:len(parts)-1]) {
		whole = join(false, []Part{cause.under("not"), whole.under("eventually")}).under("always")
	}
	return whole
}

func each[Written any](written []Written, resolve func(Written) Part) []Part {
	parts := make([]Part, len(written))
	for i, part := range written {
		parts[i] = resolve(part)
	}
	return parts
}

func (w *walker) temporalImplication(i *syntax.TemporalImplication) Part {
	parts := each(i.Parts, func(d *syntax.TemporalDisjunction) Part {
		return join(false, each(d.Parts, func(c *syntax.TemporalConjunction) Part { return join(true, each(c.Parts, w.until)) }))
	})
	for at, premise := range parts[:len(parts)-1] {
		parts[at] = premise.under("not")
	}
	return join(false, parts)
}

func (w *walker) until(u *syntax.Until) Part {
	if first := u.Parts[0]; !w.deepens(len(u.Parts), first.Pos) {
		return Part{Constant(false), span{w.unit, first.Pos.Offset, first.EndPos.Offset}}
	}
	parts := each(u.Parts, w.moment)
	w.nesting -= len(u.Parts)
	whole := parts[len(parts)-1]
	for _, before := range slices.Backward(parts[:len(parts)-1]) {
		whole = Part{&Temporal{"until", []Part{before, whole}}, span{w.unit, before.text.from, whole.text.to}}
	}
	return whole
}

func (w *walker) moment(m *syntax.Moment) Part {
	part := Part{Constant(false), span{w.unit, m.Pos.Offset, m.EndPos.Offset}}
	if !w.deepens(len(m.Operators), m.Pos) {
		return part
	}
	part.Formula = w.operandOf(m)
	w.nesting -= len(m.Operators)
	for _, operator := range slices.Backward(m.Operators) {
		part = part.under(operator)
	}
	return part
}

func (w *walker) operandOf(m *syntax.Moment) Formula {
	switch {
	case m.Group != nil:
		return w.temporal(m.Group).Formula
	case m.Head != nil:
		binders, variables := w.formulaHead(m.Head)
		defer w.unbind(variables)
		return &Quantifier{All: m.Head.Kind == "forall", Binders: binders, Body: w.temporal(m.Body)}
	case m.Set != nil:
		return &Taken{w.actionSet(m.Set)}
	}
	return w.stateAtom(m.State)
}

func (w *walker) stateAtom(a *syntax.Atom) Formula {
	const operators = "ltl has always, eventually, next, until and leads to"
	if a.Use != nil && w.sets[a.Use.Name.Text] != nil && w.prop(w.unit, a.Use.Name.Text) == nil {
		w.errorf(a.Pos, "a set of actions goes in braces here, as in {%s}", a.Use.Name.Text)
		return Constant(false)
	}
	f := w.atom(a)
	switch {
	case !isModal(f):
	case a.Use != nil:
		w.errorf(a.Pos, "%s has a modality or a fixpoint, and a prop after ltl may speak only of one state; %s", a.Use.Name.Text, operators)
	default:
		w.errorf(a.Pos, "a fixpoint cannot follow ltl; %s", operators)
	}
	return f
}

// isModal reports whether a formula, with the props that it uses, has a modality or a fixpoint.
func isModal(formula Formula) bool {
	switch f := formula.(type) {
	case *Modality, *Fixpoint:
		return true
	case *Not:
		return isModal(f.Body)
	case *Junction:
		return slices.ContainsFunc(f.Parts, func(p Part) bool { return isModal(p.Formula) })
	case *Quantifier:
		return isModal(f.Body.Formula)
	case *Use:
		return f.Prop.modal || slices.ContainsFunc(f.Args, func(a Argument) bool { return isModal(a.Formula) })
	}
	return false
}
