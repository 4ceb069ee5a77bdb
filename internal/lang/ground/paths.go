package ground

// Regular and weak modalities become fixpoints. For diamonds, with boxes dual:
//
//	<R.S>f   = <R><S>f           <R*>f = mu X . f or <R>X
//	<R|S>f   = <R>f or <S>f      <R+>f = mu X . <R>(f or X)
//	<<K>>f   = <tau*><K><tau*>f, or also <tau*>f if K has tau
//
// The formula f is shared, not copied, so the result is linear in the path.

import (
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// innermost is the depth of the fixpoints of paths. None of them has a binder inside that uses it.
const innermost = 1 << 30

var tau = mucalc.Actions{Patterns: []mucalc.Pattern{{Literal: true, Text: "tau"}}}

// A walk expands the path of one modality.
type walk struct {
	*grounder
	scope     scope
	box, weak bool
}

func (g *grounder) modality(f *program.Modality, s scope) (m meaning, err error) {
	body, err := g.expand(f.Body, s)
	if err != nil {
		return m, err
	}
	w := walk{g, s, f.Box != s.negated, f.Weak}
	then := g.node(body, !w.box)
	if f.Path == nil {
		m.node = w.silently(then)
	} else {
		m.node, err = w.path(f.Path, then)
	}
	if body.state == nil && g.Plain(m.node) == g.Plain(then) {
		m.why = body.why // the constant makes the path needless
	}
	return m, err
}

func (w *walk) path(path program.Path, then mucalc.Node) (n mucalc.Node, err error) {
	switch p := path.(type) {
	case program.Sequence:
		for i := len(p) - 1; i >= 0 && err == nil; i-- {
			then, err = w.path(p[i], then)
		}
		return then, err
	case program.Alternatives:
		parts := make([]mucalc.Node, len(p))
		for i := 0; i < len(p) && err == nil; i++ {
			parts[i], err = w.path(p[i], then)
		}
		return w.join(w.box, parts...), err
	case *program.Repeat:
		x := w.Fixpoint(w.box, innermost)
		if p.MayBeEmpty {
			n, err = w.path(p.Body, x)
			n = w.join(w.box, then, n)
		} else {
			n, err = w.path(p.Body, w.join(w.box, then, x))
		}
		w.Define(x, n)
		return x, err
	case *program.Step:
		return w.step(p, then)
	}
	return then, nil
}

func (w *walk) step(p *program.Step, then mucalc.Node) (mucalc.Node, error) {
	patterns, err := w.patterns(p.Set, w.scope)
	if err != nil {
		return 0, err
	}
	actions := mucalc.Actions{Except: p.Except}
	for _, p := range patterns {
		actions.Patterns = append(actions.Patterns, pattern(p))
	}
	if err := w.machine.Spend(8 * len(patterns)); err != nil || !w.weak {
		return w.once(actions, then), err
	}
	after := w.silently(then)
	middle := w.once(actions, after)
	if actions.HasTau() {
		middle = w.join(w.box, then, middle)
	}
	return w.silently(middle), nil
}

func (w *walk) once(actions mucalc.Actions, then mucalc.Node) mucalc.Node {
	if w.box {
		return w.Box(actions, then)
	}
	return w.Diamond(actions, then)
}

// silently puts any number of taus before a formula.
func (w *walk) silently(then mucalc.Node) mucalc.Node {
	if plain := w.Plain(then); plain == mucalc.True || plain == mucalc.False {
		return then
	}
	x := w.Fixpoint(w.box, innermost)
	w.Define(x, w.join(w.box, then, w.once(tau, x)))
	return x
}

func (g *grounder) patterns(set *program.ActionSet, s scope) ([]program.Pattern, error) {
	return g.machine.Patterns(set, s.env, func(i int) ([]program.Pattern, error) { return g.patterns(s.args[i].Set, s.args[i].scope) })
}

func pattern(p program.Pattern) mucalc.Pattern {
	if p.Literal {
		return mucalc.Pattern{Literal: true, Text: lts.LabelKey(p.Text), Origin: p}
	}
	action := p.Action()
	return mucalc.Pattern{
		Output: p.Output, Channel: p.Channel, Indices: texts(action.Indices), Values: texts(action.Values),
		Exact: p.Exact, Action: &action, Origin: p,
	}
}

func texts(values []lts.Value) []string {
	var list []string
	for _, v := range values {
		list = append(list, v.String())
	}
	return list
}
