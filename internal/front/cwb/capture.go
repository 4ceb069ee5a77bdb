package cwb

// The Edinburgh Workbench expands a proposition as text. So a fixpoint around a use binds the names that
// the definition leaves free, and a fixpoint in the definition binds those of the arguments. The modelling
// language does neither, so a use where that can happen is written out in place.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
)

// A reach holds the fixpoint variables that a formula has, through all the propositions that it uses.
type reach struct {
	free, binding map[string]bool
	// cyclic says that a proposition uses itself, so the sets may be too small.
	cyclic bool
}

func newReach() *reach { return &reach{free: map[string]bool{}, binding: map[string]bool{}} }

// A survey finds the reach of a formula.
type survey struct {
	*translator
	*reach
	params map[string]*propValue
	around map[string]int // counts the fixpoints of each name
}

func (s survey) formula(f *formula) {
	s.atom(f.First.Atom)
	for _, next := range f.Rest {
		s.atom(next.Right.Atom)
	}
}

func (s survey) atom(a *atom) {
	switch {
	case s.err != nil:
	case a.Group != nil:
		s.formula(a.Group)
	case a.Body != nil:
		s.binding[a.Variable.Text] = true
		s.around[a.Variable.Text]++
		s.formula(a.Body)
		s.around[a.Variable.Text]--
	case s.params[a.Prop.Text] == nil && s.around[a.Prop.Text] == 0:
		if s.variableNames[a.Prop.Text] {
			s.free[a.Prop.Text] = true
		}
		s.include(s.reachOf(a.Prop.Text))
		s.arguments(a)
	}
}

func (s survey) arguments(a *atom) {
	for _, arg := range a.Args {
		if arg.Formula != nil {
			s.formula(arg.Formula)
		}
	}
}

func (s survey) include(other *reach) {
	s.cyclic = s.cyclic || other.cyclic
	maps.Copy(s.binding, other.binding)
	for name := range other.free {
		if s.around[name] == 0 {
			s.free[name] = true
		}
	}
	if s.err == nil {
		s.err = s.poll.Spend(8 * (1 + len(other.free) + len(other.binding)))
	}
}

// reachOf gives the reach of a proposition, which is empty if it is not bound.
func (t *translator) reachOf(name string) *reach {
	if known := t.reaches[name]; known != nil {
		return known
	}
	s := survey{t, newReach(), map[string]*propValue{}, map[string]int{}}
	if definition, ok := t.bound[key{"proposition", name}]; ok {
		t.reaches[name] = &reach{cyclic: true}
		for _, p := range definition.Prop.Params {
			if p.Name != nil {
				s.params[p.Name.Text] = &propValue{}
			}
		}
		s.formula(definition.Prop.Body)
		t.spend(definition.text.Pos(definition.Pos), len(s.free)+len(s.binding))
	}
	t.reaches[name] = s.reach
	return s.reach
}

// captures reports whether a use must be written out in place, and warns of each way in which it differs from a call.
func (w *writer) captures(a *atom, at diag.Pos) bool {
	used, args := w.reachOf(a.Prop.Text), survey{w.translator, newReach(), w.formulas, map[string]int{}}
	for _, name := range slices.Sorted(maps.Keys(used.free)) {
		if len(w.fixpoints[name]) > 0 {
			w.warn(at, "as in version 7.0, the fixpoint around %s binds the %s in its definition", a.Prop.Text, name)
			return true
		}
	}
	if len(used.binding) > 0 {
		args.arguments(a)
	}
	for _, name := range slices.Sorted(maps.Keys(args.free)) {
		if used.binding[name] {
			w.warn(at, "as in version 7.0, a fixpoint inside %s can bind the %s in this argument; rename one of them if that is not meant", a.Prop.Text, name)
			return true
		}
	}
	return used.cyclic || args.cyclic
}

// expand writes the body of a proposition in the place of its use.
func (w *writer) expand(a *atom, s step, sets []modalSet) {
	at := w.text.Pos(a.Pos)
	for outer := w; outer != nil; outer = outer.caller {
		if outer.expanding == a.Prop.Text {
			w.fail(at, "the prop %s uses itself; write recursion with min or max", a.Prop.Text)
		}
		w.spend(at, 1)
	}
	if w.err != nil {
		return
	}
	body := &writer{
		translator: w.translator, piece: w.piece, text: s.text, fixpoints: w.fixpoints, caller: w, expanding: a.Prop.Text,
		modalities: map[string]modalSet{}, formulas: map[string]*propValue{},
	}
	// The arguments come to stand under the fixpoints of the body, so their own uses are written out too.
	scope, seen := *w, map[string]bool{}
	scope.inArgument = true
	for i, p := range s.Prop.Params {
		if name := body.parameter(p, seen); p.Name != nil {
			body.formulas[name] = &propValue{scope: &scope, formula: a.Args[i].Formula}
		} else {
			body.modalities[name] = sets[i]
		}
	}
	w.put(at, "(")
	body.formula(s.Prop.Body)
	w.Add(")")
}

// inPlace reports whether w is writing part of a use that is written out in place.
func (w *writer) inPlace() bool { return w.caller != nil || w.inArgument }
