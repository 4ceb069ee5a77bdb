package program

// How the resolver tells a survey what each name stands for. Unless there is one, these do nothing.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/syntax"
)

func (u *unit) local(kind survey.Kind, name string, offset int) survey.Symbol {
	return survey.Symbol{Kind: kind, Name: name, Binder: diag.Pos{Source: u.Source, Offset: offset}}
}

func (w *walker) mention(at syntax.Position, symbol survey.Symbol) {
	if w.surveying != nil {
		w.surveying.Mention(w.unit.Pos(at), symbol, w.unit.Pos(at) == symbol.Binder)
	}
}

func (w *walker) mentionShared(at syntax.Position, kind survey.Kind, name string) {
	w.mention(at, survey.Symbol{Kind: kind, Name: name})
}

func (w *walker) variableSymbol(v *variable) survey.Symbol {
	if v.isParameter {
		return w.unit.local(survey.Parameter, v.name, v.offset)
	}
	return w.unit.local(survey.Variable, v.name, v.offset)
}

// refer notes that the name at a position is a variable.
func (w *walker) refer(at syntax.Position, v *variable) {
	if w.surveying != nil {
		w.mention(at, w.variableSymbol(v))
	} else {
		w.unit.uses[at.Offset] = v
	}
}

// mentionDatum takes a name of data that no variable hides.
func (w *walker) mentionDatum(at syntax.Position, name string) {
	if w.surveying == nil || w.data[name] == nil {
		return
	}
	kind := survey.Enum
	switch d := w.data[name]; {
	case d.function != nil:
		kind = survey.Function
	case d.constructor != nil:
		kind = survey.Constructor
	case d.isSymbol:
		kind = survey.Member
	case d.settable:
		kind = survey.Constant
	}
	w.mentionShared(at, kind, name)
}

// mentionField takes one that exists. OfCall says that it may be a parameter of an observed agent.
func (w *walker) mentionField(name *syntax.Ident, ofCall bool) {
	w.mentionShared(name.Pos, survey.Field, name.Text)
	if w.surveying != nil && ofCall {
		w.surveying.readings[name.Text] = w.unit.Pos(name.Pos)
	}
}

func (w *walker) mentionLabel(label *syntax.Quoted) {
	if w.surveying != nil {
		w.surveying.Labels = append(w.surveying.Labels, w.unit.Pos(label.Pos))
	}
}

func (w *walker) mentionObserved(o *syntax.Observed) {
	if w.surveying != nil && w.agents[o.Agent] != nil {
		w.surveying.observed[o.Agent] = true
		w.mentionShared(syntax.Position{Offset: o.Pos.Offset + len("@")}, survey.Agent, o.Agent)
	}
}

// mentionCall takes the call of an agent that exists, with the names of its arguments.
func (w *walker) mentionCall(o *syntax.Operand) {
	if w.surveying == nil {
		return
	}
	w.mentionShared(o.Pos, survey.Agent, o.Agent.Text)
	params := w.surveying.params[o.Agent.Text]
	for _, named := range o.Named {
		if i := slices.IndexFunc(params, func(p survey.Symbol) bool { return p.Name == named.Name }); i >= 0 && !w.halted(i) {
			w.mention(named.Pos, params[i])
		}
	}
}

// formulaSymbol gives what a name in a formula stands for, if it is a fixpoint variable, a parameter or a prop.
func (w *walker) formulaSymbol(name string) (symbol survey.Symbol, known bool) {
	bound, prop := w.formulas.fixpoints[name], w.prop(w.unit, name)
	index, isParam := w.formulas.params[name]
	switch {
	case bound != nil && !bound.isEquation:
		return survey.Symbol{Kind: survey.Fixpoint, Name: name, Binder: bound.Pos}, true
	case isParam:
		return w.paramSymbol(index), true
	}
	return survey.Symbol{Kind: survey.Prop, Name: name, Builtin: prop != nil && prop.Predefined}, prop != nil
}

func (w *walker) paramSymbol(index int) survey.Symbol {
	name := w.formulas.paramNames[index]
	return w.unit.local(survey.Parameter, name.Text, name.Pos.Offset)
}

func (w *walker) mentionFormula(name *syntax.Name) {
	if w.surveying == nil {
		return
	}
	if symbol, known := w.formulaSymbol(name.Text); known {
		w.mention(name.Pos, symbol)
	}
	if w.probed(name.Pos) {
		for other := range keysOf(w.formulas.fixpoints, w.formulas.params) {
			symbol, _ := w.formulaSymbol(other)
			w.offer(symbol)
		}
	}
}

func (w *walker) probed(at syntax.Position) bool {
	return w.surveying != nil && w.unit.Pos(at) == w.surveying.probe
}

func (w *walker) offer(symbol survey.Symbol) {
	w.surveying.Offer.Locals = append(w.surveying.Offer.Locals, symbol)
}

// offerVariables offers those in scope, if the probe is at a position.
func (w *walker) offerVariables(at syntax.Position) {
	if !w.probed(at) {
		return
	}
	w.surveying.Offer.Scoped = true
	for _, v := range w.variables {
		w.offer(w.variableSymbol(v))
	}
	for name, l := range w.unit.locals {
		if w.variables[name] == nil {
			w.offer(w.unit.local(survey.Variable, name, l.offset))
		}
	}
}

// offerSets offers the parameters of a prop, if the probe is at a position.
func (w *walker) offerSets(at syntax.Position) {
	if w.probed(at) {
		for i := range w.formulas.paramNames {
			w.offer(w.paramSymbol(i))
		}
	}
}

// mentionDefinitions notes the names that a statement gives to the whole model.
func (s *surveying) mentionDefinitions(u *unit, written *syntax.Statement) {
	define := func(at syntax.Position, kind survey.Kind, name string) {
		s.Mention(u.Pos(at), survey.Symbol{Kind: kind, Name: name}, true)
	}
	for _, c := range written.Consts {
		define(c.Name.Pos, survey.Constant, c.Name.Text)
	}
	switch {
	case written.Equation != nil:
		define(written.Equation.Pos, survey.Prop, written.Equation.Name)
	case written.Symmetric != nil:
		define(written.Symmetric.Name.Pos, survey.Enum, written.Symmetric.Name.Text)
	case written.Fun != nil:
		define(written.Fun.Name.Pos, survey.Function, written.Fun.Name.Text)
	case written.Set != nil:
		define(written.Set.Name.Pos, survey.Set, written.Set.Name.Text)
	case written.Prop != nil:
		define(written.Prop.Name.Pos, survey.Prop, written.Prop.Name.Text)
	case written.Chan != nil:
		for _, name := range written.Chan.Names {
			define(name.Pos, survey.Channel, name.Text)
		}
	case written.Agent != nil:
		name := written.Agent.Name
		define(name.Pos, survey.Agent, name.Text)
		s.params[name.Text] = nil
		for _, param := range written.Agent.Params {
			s.params[name.Text] = append(s.params[name.Text], u.local(survey.Parameter, param.Text, param.Pos.Offset))
		}
	case written.Enum != nil:
		define(written.Enum.Name.Pos, survey.Enum, written.Enum.Name.Text)
		for _, symbol := range written.Enum.Symbols {
			if symbol.Fields == nil {
				define(symbol.Name.Pos, survey.Member, symbol.Name.Text)
			} else {
				define(symbol.Name.Pos, survey.Constructor, symbol.Name.Text)
			}
			for _, field := range symbol.Fields {
				define(field.Name.Pos, survey.Field, field.Name.Text)
			}
		}
	}
}
