package program

// Resolves formulas. It infers which parameters of a prop are action sets, and
// checks that each fixpoint variable is under an even number of negations,
// counting those inside the props that it is passed to.

import (
	"cmp"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
)

// maxOperators bounds the modalities and negations around a point of a formula, and a chain of props.
const maxOperators = 100_000

type paramKind uint8

const (
	unusedParam paramKind = iota
	formulaParam
	setParam
)

type param struct {
	kind paramKind
	// The parities of the negations that a formula parameter occurs under.
	even, odd bool
}

// A polarity describes the way from the top of a definition to a point in it.
type polarity struct {
	odd   bool // the number of negations
	mixed int  // the arguments passed on the way that their prop uses under both parities
}

type boundFixpoint struct {
	*Fixpoint
	at polarity
	// member is the hidden argument that picks an equation from a block.
	member     []Expr
	isEquation bool
}

type formulaScope struct {
	property   *Property
	params     map[string]int
	paramNames []*syntax.Name
	fixpoints  map[string]*boundFixpoint
	polarity
}

func (l *loader) declareProp(u *unit, p *syntax.Prop) {
	prop := &Property{Name: p.Name.Text, Pos: u.Pos(p.Name.Pos), data: len(p.Data), params: make([]param, len(p.Params))}
	l.addProp(u, prop)
	prop.define = func() {
		prop.define, prop.busy = nil, true
		w := l.newWalker(u)
		prop.Data = namesOf(p.Data, w.bindAll(p.Data))
		w.formulas.params, w.formulas.paramNames = map[string]int{}, p.Params
		for i, name := range p.Params {
			if first, ok := w.formulas.params[name.Text]; ok {
				l.twice("parameter", name.Text, u.Pos(p.Params[first].Pos), u.Pos(name.Pos))
			}
			w.formulas.params[name.Text] = i
			w.mention(name.Pos, w.paramSymbol(i))
		}
		w.property(prop, p.Body)
		prop.busy = false
	}
}

func namesOf(names []*syntax.Ident, variables []*variable) (bound []Name) {
	for i, v := range variables {
		bound = append(bound, Name{Text: names[i].Text, Slot: v.slot})
	}
	return bound
}

func (l *loader) addProp(u *unit, prop *Property) {
	table := l.props
	if u.props != nil {
		table = u.props
	}
	if first := table[prop.Name]; first != nil && !first.Predefined {
		l.twice("prop", prop.Name, first.Pos, prop.Pos)
	}
	table[prop.Name] = prop
	l.define = append(l.define, func() {
		if prop.define != nil {
			prop.define()
		}
	})
}

// prop gives the prop that a name in u stands for, or nil.
func (p *Program) prop(u *unit, name string) *Property { return cmp.Or(u.props[name], p.props[name]) }

func (w *walker) property(prop *Property, f *syntax.Formula) *Property {
	w.formulas.property, w.formulas.fixpoints = prop, map[string]*boundFixpoint{}
	prop.program = w.Program
	prop.Body = w.formula(f)
	prop.Slots, prop.modal = w.scope.slots, isModal(prop.Body)
	return prop
}

func (w *walker) formula(f *syntax.Formula) Formula {
	parts := make([]Part, len(f.Parts))
	for i, d := range f.Parts {
		premise := i < len(f.Parts)-1
		w.formulas.odd = w.formulas.odd != premise
		parts[i] = w.disjunction(d)
		if premise {
			w.formulas.odd = !w.formulas.odd
			parts[i].Formula = &Not{parts[i].Formula}
		}
	}
	return join(false, parts).Formula
}

func (w *walker) disjunction(d *syntax.Disjunction) Part {
	choices := make([]Part, len(d.Parts))
	for i, c := range d.Parts {
		parts := make([]Part, len(c.Parts))
		for j, m := range c.Parts {
			parts[j] = Part{w.modal(m), span{w.unit, m.Pos.Offset, m.EndPos.Offset}}
		}
		choices[i] = join(true, parts)
	}
	return join(false, choices)
}

func join(and bool, parts []Part) Part {
	whole := parts[0]
	if len(parts) > 1 {
		whole.text.to = parts[len(parts)-1].text.to
		whole.Formula = &Junction{and, parts, Source{text: whole.text}}
	}
	return whole
}

func (w *walker) modal(m *syntax.Modal) Formula {
	if !w.deepens(len(m.Operators), m.Pos) {
		return Constant(false)
	}
	outside := w.formulas.polarity
	w.nesting++
	paths := make([]Path, len(m.Operators))
	for i, op := range m.Operators {
		w.formulas.odd = w.formulas.odd != op.Not
		if op.Path != nil {
			paths[i] = w.path(op.Path)
		} else if op.Steps != nil {
			paths[i] = w.path(op.Steps)
		}
	}
	f := w.atom(m.Atom)
	w.nesting -= len(m.Operators) + 1
	w.formulas.polarity = outside
	for i, op := range slices.Backward(m.Operators) {
		if op.Not {
			f = &Not{f}
		} else {
			f = &Modality{Box: op.Strong == "[" || op.Weak == "[[", Weak: op.Weak != "", Path: paths[i], Body: f}
		}
	}
	return f
}

func (w *walker) path(p *syntax.Path) Path {
	choices := make(Alternatives, len(p.Choices))
	for i, choice := range p.Choices {
		steps := make(Sequence, len(choice.Steps))
		for j, step := range choice.Steps {
			if step.Group != nil {
				steps[j] = w.path(step.Group)
			} else {
				steps[j] = &Step{step.Except, w.members(slices.Concat(step.Excepted, step.Members))}
			}
			if len(step.Repeats) > 0 {
				steps[j] = &Repeat{steps[j], slices.Contains(step.Repeats, "*")}
			}
		}
		choices[i] = steps
	}
	return choices
}

func (w *walker) atom(a *syntax.Atom) Formula {
	switch {
	case a.Val != nil:
		return w.val(a.Val)
	case a.Observed != nil:
		return w.observed(a.Observed)
	case a.Group != nil:
		return w.formula(a.Group)
	case a.Fixpoint != nil:
		return w.fixpoint(a.Fixpoint)
	case a.Quantifier != nil:
		q := a.Quantifier
		binders, variables := w.formulaHead(q.Head)
		defer w.unbind(variables)
		body := Part{w.formula(q.Body), span{w.unit, q.Body.Pos.Offset, q.Body.EndPos.Offset}}
		return &Quantifier{q.Head.Kind == "forall", binders, body, Source{text: span{w.unit, a.Pos.Offset, body.text.to}}}
	case a.Use != nil:
		return w.use(a.Use)
	case a.Set != nil:
		w.errorf(a.Pos, "found a set of actions, wanted a formula")
	}
	return Constant(a.Constant == "tt")
}

func (w *walker) fixpoint(f *syntax.Fixpoint) Formula {
	name := f.Name.Text
	fix := &Fixpoint{Pos: w.unit.Pos(f.Name.Pos), Name: name, Greatest: f.Sign == "nu"}
	names := make([]*syntax.Ident, len(f.Params))
	for i, p := range f.Params {
		names[i] = p.Name
		fix.Initial = append(fix.Initial, w.expr(p.Value))
	}
	variables := w.bindAll(names)
	fix.Params = namesOf(names, variables)
	shadowed := w.formulas.fixpoints[name]
	w.formulas.fixpoints[name] = &boundFixpoint{Fixpoint: fix, at: w.formulas.polarity}
	w.mentionFormula(f.Name)
	fix.Body = w.formula(f.Body)
	if w.formulas.fixpoints[name] = shadowed; shadowed == nil {
		delete(w.formulas.fixpoints, name)
	}
	w.unbind(variables)
	return fix
}

func (w *walker) use(u *syntax.Use) Formula {
	name, at := u.Name.Text, u.Name.Pos
	w.mentionFormula(u.Name)
	if bound := w.formulas.fixpoints[name]; bound != nil {
		w.arity(at, "variable "+name, "data argument", len(bound.Params)-len(bound.member), len(u.Data), bound.Pos)
		w.arity(at, "variable "+name, "argument", 0, len(u.Args), bound.Pos)
		if bound.at != w.formulas.polarity {
			w.errorf(at, "%s is under an odd number of negations, so its fixpoint has no meaning; the left of => counts as one, and so does a negation inside a prop", name)
		}
		return &Recur{w.unit.Pos(at), bound.Fixpoint, append(w.exprs(u.Data), bound.member...)}
	}
	if index, ok := w.formulas.params[name]; ok {
		w.arity(at, "parameter "+name, "argument", 0, len(u.Data)+len(u.Args), diag.Pos{})
		w.useParam(index, u.Name, formulaParam)
		return Param(index)
	}
	prop := w.prop(w.unit, name)
	switch {
	case prop == nil && w.sets[name] != nil:
		w.errorf(at, "found the action set %s, wanted a formula", name)
	case prop == nil:
		known := slices.AppendSeq(slices.Collect(keysOf(w.props, w.unit.props)), keysOf(w.formulas.fixpoints, w.formulas.params))
		w.errorf(at, "unknown prop or fixpoint variable %s%s", name, w.suggest(name, slices.Values(known)))
	case prop.busy && prop.equation:
		w.errorf(at, "the equation of %s uses itself through a prop; make that prop an equation too", name)
	case prop.busy:
		w.errorf(at, "the prop %s uses itself; write recursion with nu or mu", name)
	default:
		return w.useProp(prop, u)
	}
	return Constant(false)
}

func (w *walker) useParam(index int, name *syntax.Name, kind paramKind) {
	p, at := &w.formulas.property.params[index], w.formulas.polarity
	if p.kind != unusedParam && p.kind != kind {
		w.errorf(name.Pos, "the parameter %s is used both as a formula and as an action set", name.Text)
	}
	p.kind = kind
	p.even, p.odd = p.even || !at.odd || at.mixed > 0, p.odd || at.odd || at.mixed > 0
}

func (w *walker) useProp(prop *Property, u *syntax.Use) Formula {
	if prop.define != nil {
		prop.define()
	}
	if prop.Observes {
		w.formulas.property.Observes = true
	}
	at, declared := u.Name.Pos, prop.Pos
	if prop.Predefined {
		declared = diag.Pos{}
	}
	w.arity(at, "prop "+prop.Name, "data argument", prop.data, len(u.Data), declared)
	w.arity(at, "prop "+prop.Name, "argument", len(prop.params), len(u.Args), declared)
	use := &Use{Pos: w.unit.Pos(at), Prop: prop, Data: w.exprs(u.Data)}
	for i, arg := range u.Args[:min(len(u.Args), len(prop.params))] {
		use.Args = append(use.Args, w.argument(prop.params[i], arg))
	}
	return use
}

func (w *walker) argument(p param, arg *syntax.Formula) Argument {
	set := asSet(arg)
	if p.kind == unusedParam && set != nil && set.Name != nil {
		name := set.Name.Text
		if _, isParam := w.formulas.params[name]; isParam || w.formulas.fixpoints[name] != nil || w.prop(w.unit, name) != nil && w.sets[name] != nil {
			w.mentionFormula(set.Name)
			return Argument{}
		}
		if w.sets[name] == nil {
			set = nil
		}
	}
	switch {
	case p.kind != formulaParam && set != nil:
		return Argument{Set: w.actionSet(set)}
	case p.kind == setParam:
		w.errorf(arg.Pos, "found a formula, wanted a set of actions such as {a, b}")
		return Argument{}
	}
	outside := w.formulas.polarity
	defer func() { w.formulas.polarity = outside }()
	if p.even && p.odd {
		w.formulas.mixed++
	} else if p.odd {
		w.formulas.odd = !outside.odd
	}
	return Argument{Formula: w.formula(arg)}
}

// asSet reads an argument as an action set, if it has the form of one.
func asSet(f *syntax.Formula) *syntax.ActionSet {
	if len(f.Parts) > 1 || len(f.Parts[0].Parts) > 1 || len(f.Parts[0].Parts[0].Parts) > 1 {
		return nil
	}
	m := f.Parts[0].Parts[0].Parts[0]
	switch use := m.Atom.Use; {
	case len(m.Operators) > 0:
		return nil
	case use != nil && len(use.Data)+len(use.Args) == 0:
		return &syntax.ActionSet{Name: use.Name}
	}
	return m.Atom.Set
}
