package mcf

// Every formula about actions is a finite set of labels, or the complement of one.

import (
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type labelSet struct {
	except bool
	labels map[string]mucalc.Pattern // by text
}

func nothing() labelSet { return labelSet{labels: map[string]mucalc.Pattern{}} }

func (s labelSet) isEmpty() bool { return !s.except && len(s.labels) == 0 }

// notIf gives the complement of s, or s.
func (s labelSet) notIf(negated bool) labelSet { return labelSet{s.except != negated, s.labels} }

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
	maps.DeleteFunc(s.labels, func(label string, _ mucalc.Pattern) bool {
		_, listed := t.labels[label]
		return listed == t.except
	})
	return s
}

func (s labelSet) actions() mucalc.Actions {
	actions := mucalc.Actions{Except: s.except}
	for _, text := range slices.Sorted(maps.Keys(s.labels)) {
		actions.Patterns = append(actions.Patterns, s.labels[text])
	}
	return actions
}

// labelsOf evaluates a formula about actions. What is in doubt is in the set just if wide.
func (e *expander) labelsOf(f *formula, env *environment, wide bool) labelSet {
	if !e.spend(16) {
		return nothing()
	}
	// A union is the complement of an intersection of complements.
	isUnion, whole := f.op == opOr || f.op == opExists, nothing().notIf(true)
	switch f.op {
	case opTrue, opFalse:
		return nothing().notIf(f.op == opTrue)
	case opVal:
		return nothing().notIf(e.settle(e.test(f.args[0], env), wide))
	case opNot:
		return e.labelsOf(f.parts[0], env, !wide).notIf(true)
	case opTau:
		return e.only(value{kind: kindTerm, name: "tau"}, e.Pos(f.from))
	case opActions:
		return e.labelsOfActions(f, env, wide)
	case opAnd, opOr:
		doubts := len(e.doubts)
		for _, part := range f.parts {
			// Without data every part is evaluated, so that each action is known to be named.
			if whole = whole.and(e.labelsOf(part, env, wide).notIf(isUnion)); whole.isEmpty() && env != nil && len(e.doubts) == doubts {
				break
			}
		}
	default:
		body := func(env *environment) labelSet { return e.labelsOf(f.parts[0], env, wide).notIf(isUnion) }
		for _, i := range instances(e, f.vars, env, body) {
			if !i.result.notIf(true).isEmpty() && e.settle(i.exists, wide == isUnion) {
				whole = whole.and(i.result)
			}
		}
	}
	return whole.notIf(isUnion)
}

func (e *expander) labelsOfActions(f *formula, env *environment, wide bool) labelSet {
	var actions []value
	for _, a := range f.actions {
		actions = append(actions, compound(kindTerm, a.name.Text, e.evalAll(a.args, env)))
	}
	at := e.Pos(f.actions[0].name.Pos)
	switch {
	case e.labels != nil:
		return e.matched(actions, wide, at)
	case actions[0].isConcrete():
		return e.only(actions[0], at)
	}
	e.settle(e.unknown(at, actions, "this action has no value"), wide)
	return nothing()
}

func literal(text string) mucalc.Pattern {
	return mucalc.Pattern{Literal: true, Text: text, Origin: program.Pattern{Literal: true, Text: text}}
}

// only gives the set of one action. A model prints its labels without spaces, and so they are
// compared as text. Those of a stored LTS may have spaces among their values.
func (e *expander) only(action value, at diag.Pos) labelSet {
	text := action.String()
	p := mucalc.Pattern{Literal: true, Text: text, Origin: program.Pattern{Pos: at, Literal: true, Text: text}}
	if e.stored && len(action.items) > 0 {
		p = structured(lts.ParseAction(text), at)
	}
	return labelSet{labels: map[string]mucalc.Pattern{text: p}}
}

func structured(action lts.Action, at diag.Pos) mucalc.Pattern {
	p := mucalc.Pattern{Channel: action.Channel, Exact: true, Action: &action}
	for _, v := range action.Values {
		p.Values = append(p.Values, v.String())
	}
	p.Origin = program.Pattern{Pos: at, Channel: action.Channel, Exact: true, Parsed: &action}
	return p
}

// outlines gives the steps that the formula names, with _ for each datum that is computed. No pattern can
// stand for a multi-action with such a datum, so that is left out, unless it is for a model, which has none.
func (f *file) outlines() (patterns []mucalc.Pattern) {
	for _, together := range f.named {
		var action lts.Action
		var texts []string
		computed := false
		for _, a := range together {
			action = lts.Action{Direction: lts.Input, Channel: a.name.Text, Values: outline(a.args)}
			texts, computed = append(texts, action.String()), computed || slices.ContainsFunc(action.Values, hasWildcard)
		}
		switch at, text := f.Pos(together[0].name.Pos), strings.Join(texts, "|"); {
		case len(together) == 1 && action.Values != nil:
			patterns = append(patterns, structured(action, at))
		case !computed || !f.stored:
			patterns = append(patterns, mucalc.Pattern{Literal: true, Text: text, Origin: program.Pattern{Pos: at, Literal: true, Text: text}})
		}
	}
	return patterns
}

func hasWildcard(v lts.Value) bool {
	return v.Kind == lts.KindAny || slices.ContainsFunc(v.Items, hasWildcard)
}

func outline(args []*expr) (values []lts.Value) {
	for _, x := range args {
		v := lts.Value{Kind: lts.KindAny}
		switch isTerm := x.kind == exprName || x.kind == exprConstructor; {
		case x.kind == exprConstant:
			v = lts.ParseValue(x.constant.String())
		case x.kind == exprList:
			v = lts.Value{Kind: lts.KindList, Items: outline(x.args)}
		case isTerm && x.args == nil:
			v = lts.Value{Kind: lts.KindSymbol, Text: x.text}
		case isTerm:
			v = lts.Value{Kind: lts.KindRecord, Text: x.text, Items: outline(x.args)}
		}
		values = append(values, v)
	}
	return values
}
