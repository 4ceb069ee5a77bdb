package mcf

// Without data, every action formula is a finite set of labels or the complement
// of one, which is what a step of the modelling language can say.

import (
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

type labelSet struct {
	except bool
	labels map[string]bool // without spaces
}

func (s labelSet) not() labelSet { return labelSet{!s.except, s.labels} }

// and uses up both sets. It takes time for the smaller one only, so that a whole formula takes n log n.
func (s labelSet) and(t labelSet) labelSet {
	if len(s.labels) > len(t.labels) {
		s, t = t, s
	}
	switch {
	case s.except && t.except:
		maps.Copy(t.labels, s.labels)
		return t
	case s.except:
		for label := range s.labels {
			delete(t.labels, label)
		}
		return t
	}
	maps.DeleteFunc(s.labels, func(label string, _ bool) bool { return t.labels[label] == t.except })
	return s
}

func (s labelSet) or(t labelSet) labelSet { return s.not().and(t.not()).not() }

// String gives the set as a step.
func (s labelSet) String() string {
	labels := slices.Sorted(maps.Keys(s.labels))
	for i, label := range labels {
		labels[i] = foreign.Literal(label)
	}
	switch {
	case s.except:
		return "-" + strings.Join(labels, ", ")
	case len(labels) == 0:
		return `""`
	}
	return strings.Join(labels, ", ")
}

func nothing() labelSet { return labelSet{labels: map[string]bool{}} }

// actions evaluates the action formula of a step. `A => B => C` is `!A || !B || C`.
func (w *writer) actions(r *repeated) labelSet {
	premises, choices, conjunction := nothing(), nothing(), w.negated(r.First)
	for _, next := range r.Rest {
		switch right := w.negated(next.Right); next.Operator {
		case "&&":
			conjunction = conjunction.and(right)
		case "||":
			choices, conjunction = choices.or(conjunction), right
		default:
			premises, choices, conjunction = premises.or(choices.or(conjunction).not()), nothing(), right
		}
	}
	return premises.or(choices.or(conjunction))
}

func (w *writer) negated(n *negated) labelSet {
	if w.err == nil {
		w.err = w.poll.Spend(16)
	}
	set, p := nothing(), n.Primary
	switch {
	case p.Group != nil:
		steps := p.Group.Choices[0].Steps
		if len(p.Group.Choices) > 1 || len(steps) > 1 || steps[0].Repeats != nil {
			w.fail(w.text.Pos(p.Pos), "found a path, wanted actions: !, &&, || and => do not apply to paths")
		}
		set = w.actions(steps[0])
	case len(p.Actions) > 1:
		w.fail(w.text.Pos(p.Pos), `multi-actions such as a|b are not supported; for either of two actions, write a || b`)
	case p.Actions != nil:
		var label strings.Builder
		w.action(&label, p.Actions[0])
		set.labels[label.String()] = true
	case p.Constant == "tau":
		set.labels["tau"] = true
	default:
		set.except = p.Constant == "true"
	}
	if len(n.Nots)%2 == 1 {
		return set.not()
	}
	return set
}

// functions are those that mCRL2 would evaluate in an argument.
var functions = strings.Fields(`if succ pred min max abs exp sqrt floor ceil round head tail rhead rtail count pick
	Pos2Nat Pos2Int Pos2Real Nat2Pos Nat2Int Nat2Real Int2Pos Int2Nat Int2Real Real2Pos Real2Nat Real2Int Set2Bag Bag2Set`)

func (w *writer) action(label *strings.Builder, a *action) {
	label.WriteString(a.Name.Text)
	if a.Args != nil {
		w.terms(label, "(", a.Args, ")")
	}
}

func (w *writer) terms(label *strings.Builder, open string, terms []*term, closer string) {
	label.WriteString(open)
	for i, t := range terms {
		if i > 0 {
			label.WriteByte(',')
		}
		switch at := w.text.Pos(t.Pos); {
		case t.List:
			w.terms(label, "[", t.Items, "]")
		case t.Applied == nil:
			if t.Literal != "0" && strings.TrimPrefix(t.Literal, "-")[0] == '0' {
				w.fail(at, "found %s, wanted a number without a leading zero", t.Literal)
			}
			label.WriteString(t.Literal)
		case t.Applied.Name.Text == "_":
			w.fail(at, "found _, wanted a value; mCRL2 has no wildcard")
		case t.Applied.Args != nil && slices.Contains(functions, t.Applied.Name.Text):
			w.fail(at, "data expressions such as %s(...) are not supported; write the value", t.Applied.Name.Text)
		default:
			w.action(label, t.Applied)
		}
	}
	label.WriteString(closer)
}

// Label gives the meaning of the string steps that [Read] writes. The empty string
// is no label. A model prints its labels without spaces, and so they are compared
// as text. Those of a stored LTS may have spaces among their values.
func Label(stored bool) func(text string) []program.Pattern {
	return func(text string) []program.Pattern {
		switch action := lts.ParseAction(text); {
		case text == "":
			return nil
		case !stored || action.Values == nil:
			return []program.Pattern{{Literal: true, Text: text}}
		default:
			return []program.Pattern{{Channel: action.Channel, Exact: true, Parsed: &action}}
		}
	}
}
