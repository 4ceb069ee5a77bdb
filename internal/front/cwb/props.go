package cwb

// Writes propositions. Their parameters stay parameters, and a modality is passed
// as a set. What a set cannot say about a modality is part of the instance.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
)

// traits is what an instance must know about a modality that is passed to it.
type traits struct {
	except bool // it is the complement of its set
	// The set has tau for either of these. Only a strong modality can name tau, and only a weak one eps.
	tau, eps bool
}

// A modalSet is a modality, with its members as the modelling language lists them.
type modalSet struct {
	traits
	members string
}

// A propValue is what an upper-case parameter of a proposition stands for. It is empty
// if the translation has the parameter too, and otherwise the argument, with the writer of its text.
type propValue struct {
	scope   *writer
	formula *formula
}

func (w *writer) formula(f *formula) {
	// Each run of & and | groups to the right. Only a change from & to | needs a parenthesis for that.
	open := 0
	operand := f.First
	for i, next := range f.Rest {
		previous := "=>"
		if i > 0 {
			previous = f.Rest[i-1].Operator
		}
		at := w.text.Pos(next.Pos)
		if previous == "&" && next.Operator == "|" {
			w.put(at, "(")
			open++
		}
		w.modal(operand)
		if operand = next.Right; next.Operator == "=>" {
			w.Add(strings.Repeat(")", open))
			open = 0
		}
		w.put(at, connectives[next.Operator])
	}
	w.modal(operand)
	w.Add(strings.Repeat(")", open))
}

var connectives = map[string]string{"&": " and ", "|": " or ", "=>": " => "}

func (w *writer) modal(m *modal) {
	for _, op := range m.Operators {
		at := w.text.Pos(op.Pos)
		if op.Modality == nil {
			w.put(at, "not ")
			continue
		}
		weak := len(op.Open) == 2
		w.put(at, op.Open, w.step(op.Modality, weak), op.Close)
	}
	w.atom(m.Atom)
}

// step gives the inside of a modality.
func (w *writer) step(m *modality, weak bool) string {
	// A minus may be followed by the silent action of the other kind of modality, which excludes nothing.
	if m.Except && m.Outside != nil && m.Outside.Set == nil {
		idle := "eps"
		if weak {
			idle = "tau"
		}
		list := slices.DeleteFunc(slices.Clone(m.Outside.List), func(a *action) bool { return a.Text == idle })
		m = &modality{Pos: m.Pos, Except: true, Outside: &members{List: list}}
	}
	set, at := w.modality(m), w.text.Pos(m.Pos)
	switch {
	case weak && set.tau:
		w.fail(at, "a weak modality cannot have tau; write eps for any number of silent steps")
	case !weak && set.eps:
		w.fail(at, "eps is the empty observation, which only a weak modality can have")
	case set.except:
		return "-" + set.members
	case set.members == "":
		empty := w.newWriter(w.text)
		empty.actions(m.Pos, nil)
		return w.needs(empty.anonymous("set", "Set", at).written)
	}
	return set.members
}

func (w *writer) modality(m *modality) modalSet {
	return w.modalSet(m.Except, cmp.Or(m.Inside, m.Outside, &members{}))
}

func (w *writer) modalSet(except bool, m *members) (set modalSet) {
	passed, isParam := modalSet{}, false
	if len(m.List) == 1 && !except {
		passed, isParam = w.modalities[m.List[0].Text]
	}
	switch {
	case isParam:
		return passed
	case m.Set != nil && w.formulas[m.Set.Text] != nil:
		w.fail(w.text.Pos(m.Set.Pos), "%s is a proposition here; a parameter for a modality starts in lower case", m.Set.Text)
	case m.Set != nil:
		set.members = w.set(w.global(m.Set))
	default:
		members := make([]string, len(m.List))
		for i, a := range m.List {
			if _, isParam := w.modalities[strings.TrimPrefix(a.Text, "'")]; isParam {
				w.warn(w.text.Pos(a.Pos), "as in version 7.0, %s is an action here and not the parameter, which counts only alone and without a minus", a.Text)
			}
			if members[i] = "tau"; a.Text != "eps" {
				members[i] = w.action(a.Text, a.Pos)
			}
			set.tau, set.eps = set.tau || a.Text == "tau", set.eps || a.Text == "eps"
		}
		set.members = strings.Join(members, ", ")
	}
	set.except = except
	return set
}

func (w *writer) atom(a *atom) {
	switch at := w.text.Pos(a.Pos); {
	case a.Group != nil:
		w.put(at, "(")
		w.formula(a.Group)
		w.Add(")")
	case a.Body != nil:
		sign := "(mu "
		if a.Sign == "max" {
			sign = "(nu "
		}
		w.refuseConstant(a.Variable)
		variable, written := a.Variable.Text, a.Variable.Text
		if w.inPlace() || w.formulas[variable] != nil {
			written = w.invent(variable, nil, at)
		}
		w.put(at, sign, written, " . ")
		around := w.fixpoints[variable]
		w.fixpoints[variable] = append(around, written)
		w.formula(a.Body)
		w.fixpoints[variable] = around
		w.Add(")")
	case isConstant(a.Prop.Text) || w.formulas[a.Prop.Text] != nil || len(w.fixpoints[a.Prop.Text]) > 0:
		if a.Args != nil {
			w.fail(at, "%s cannot take arguments", a.Prop.Text)
		}
		w.variable(a.Prop.Text, at)
	default:
		w.use(a, at)
	}
}

// variable writes a constant, a parameter or the variable of a fixpoint. No fixpoint hides a parameter.
func (w *writer) variable(name string, at diag.Pos) {
	switch passed, around := w.formulas[name], w.fixpoints[name]; {
	case passed != nil && passed.formula != nil:
		if w.put(at, "("); w.err == nil {
			passed.scope.formula(passed.formula)
		}
		w.Add(")")
	case passed == nil && len(around) > 0:
		w.put(at, around[len(around)-1])
	default:
		w.put(at, spelled(name))
	}
}

func isConstant(name string) bool { return name == "T" || name == "F" }

func spelled(name string) string {
	switch name {
	case "T":
		return "tt"
	case "F":
		return "ff"
	}
	return name
}

func (w *writer) refuseConstant(n *name) {
	if isConstant(n.Text) {
		w.fail(w.text.Pos(n.Pos), "%s is a constant, and cannot name anything else", n.Text)
	}
}

func (w *writer) use(a *atom, at diag.Pos) {
	s, ok := w.lookup("proposition", a.Prop.Text, at)
	if !ok || !w.arity(at, "proposition", a.Prop.Text, s.Prop.Params, len(a.Args)) {
		return
	}
	sets, all := make([]modalSet, len(a.Args)), make([]traits, len(a.Args))
	for i, arg := range a.Args {
		if s.Prop.Params[i].Action != nil {
			sets[i] = w.modalArgument(arg)
			all[i] = sets[i].traits
		} else if arg.Formula == nil {
			w.fail(w.text.Pos(arg.Pos), "found a modality, wanted a proposition for a parameter in upper case")
		}
	}
	if w.err != nil {
		return
	}
	if w.inPlace() || w.captures(a, at) {
		w.expand(a, s, sets)
		return
	}
	w.put(at, w.prop(a.Prop, s, all))
	separator := "("
	for i, arg := range a.Args {
		if w.Add(separator); s.Prop.Params[i].Action != nil {
			w.put(w.text.Pos(arg.Pos), "{", sets[i].members, "}")
		} else {
			w.formula(arg.Formula)
		}
		separator = ", "
	}
	if a.Args != nil {
		w.Add(")")
	}
}

func (w *writer) modalArgument(a *propArgument) modalSet {
	m := &members{Set: a.Set}
	switch f := a.Formula; {
	case f != nil && (f.First.Atom.Prop == nil || len(f.Rest)+len(f.First.Operators)+len(f.First.Atom.Args) > 0):
		w.fail(w.text.Pos(a.Pos), "found a proposition, wanted a modality such as {a, b} for a parameter in lower case")
	case f != nil:
		m.Set = f.First.Atom.Prop
	case a.Braced != nil:
		return w.modality(a.Braced)
	case a.Outside != nil:
		m = a.Outside
	case a.Action != nil:
		m.List = []*action{a.Action}
	case a.But != nil:
		m.List = []*action{a.But}
	}
	return w.modalSet(a.Except, m)
}

// prop gives the name of the instance of a proposition for modalities with these traits.
func (w *writer) prop(use *name, s step, all []traits) string {
	var args []string
	for i, t := range all {
		if t != (traits{}) {
			args = append(args, fmt.Sprint(i+1, flag(t.except, "-"), flag(t.tau, "tau"), flag(t.eps, "eps")))
		}
	}
	return w.instance(s, args, w.text.Pos(use.Pos), func(body *writer) {
		body.modalities, body.formulas = map[string]modalSet{}, map[string]*propValue{}
		body.refuseConstant(s.Prop.Name)
		at, seen := s.text.Pos(s.Prop.Name.Pos), map[string]bool{}
		params := make([]string, len(all))
		for i, p := range s.Prop.Params {
			if params[i] = body.parameter(p, seen); p.Name != nil {
				body.refuseConstant(p.Name)
				body.formulas[params[i]] = &propValue{}
			} else {
				set := w.invent("Set", params[i:i+1], at)
				body.modalities[params[i]], params[i] = modalSet{all[i], set}, set
			}
		}
		body.put(at, "prop ", body.name, flag(len(all) > 0, "("+strings.Join(params, ", ")+")"), " = ")
		body.formula(s.Prop.Body)
		body.commit()
	})
}

func flag(set bool, text string) string {
	if set {
		return text
	}
	return ""
}
