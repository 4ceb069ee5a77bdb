// Package mcf reads the data-free part of mCRL2's modal formulas.
//
// The connectives have the same precedence as in the modelling language. A binder
// differs: its body takes only the operators that bind at least as tightly as the
// operator before the binder. So `nu X. A && B` is `nu X. (A && B)`, but
// `[a] nu X. A && B` is `([a] nu X. A) && B`.
package mcf

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/foreign"
)

// The levels of precedence, loosest first.
const (
	levelWhole = iota
	levelImplies
	levelOr
	levelAnd
	levelPrefix
)

var connectives = map[string]struct {
	level int
	text  string
}{"=>": {levelImplies, " => "}, "||": {levelOr, " or "}, "&&": {levelAnd, " and "}}

type writer struct {
	diag.Translation
	text *foreign.Text
	poll *limit.Poller
	// bound counts the binders around that have each name. A name stays in it after they end.
	bound map[string]int
	err   error // the first fault
}

// Read translates a formula. Each string step in the result is for [Label].
func Read(ctx context.Context, source *diag.Source) (*diag.Source, error) {
	text, err := dialect.Scan(ctx, source, 0)
	if err != nil {
		return nil, err
	}
	tree, err := foreign.Parse(ctx, text, "one formula", specification)
	if err != nil {
		return nil, err
	}
	w := &writer{text: text, poll: limit.NewPoller(ctx), bound: map[string]int{}}
	w.formula(tree)
	return w.Source(source.Name), w.err
}

func (w *writer) fail(at diag.Pos, format string, args ...any) {
	if w.err == nil {
		w.err = diag.Errorf(at, format, args...)
	}
}

// A binder is one whose body has not ended. It ends before an operator below its level.
type binder struct {
	name  string
	level int
}

func (w *writer) formula(f *formula) {
	open := w.unary(f.First, levelWhole, nil)
	for _, next := range f.Rest {
		c := connectives[next.Operator]
		open = w.closeAbove(c.level, open)
		w.Put(w.text.Pos(next.Pos), c.text)
		open = w.unary(next.Right, c.level, open)
	}
	w.closeAbove(levelWhole-1, open)
}

func (w *writer) closeAbove(level int, open []binder) []binder {
	for ; len(open) > 0 && open[len(open)-1].level > level; open = open[:len(open)-1] {
		w.bound[open[len(open)-1].name]--
		w.Add(")")
	}
	return open
}

// unary writes an operand that follows an operator of the given level, and adds its binders to those that are open.
func (w *writer) unary(u *unary, level int, open []binder) []binder {
	for _, p := range u.Prefixes {
		switch at := w.text.Pos(p.Pos); {
		case p.Variable != nil:
			w.Put(at, "(", p.Sign, " ", variable(p.Variable.Text), " . ")
			w.bound[p.Variable.Text]++
			open = append(open, binder{p.Variable.Text, level})
			continue
		case p.Not:
			w.Put(at, "not ")
		case p.Diamond != nil:
			w.Put(at, "<")
			w.choice(p.Diamond)
			w.Add(">")
		default:
			w.Put(at, "[")
			w.choice(p.Box)
			w.Add("]")
		}
		level = levelPrefix
	}
	w.atom(u.Atom)
	return open
}

func (w *writer) atom(a *atom) {
	switch at := w.text.Pos(a.Pos); {
	case a.Group != nil:
		w.Put(at, "(")
		w.formula(a.Group)
		w.Add(")")
	case a.Variable != nil:
		name := a.Variable.Text
		if around, seen := w.bound[name]; !seen {
			w.fail(at, "unknown fixpoint variable %s", name)
		} else if around == 0 {
			w.fail(at, "%s is outside its fixpoint; after a modality or an operator, mCRL2 ends a fixpoint early unless its body is in parentheses", name)
		}
		w.Put(at, variable(name))
	case a.Constant == "true":
		w.Put(at, "tt")
	default:
		w.Put(at, "ff")
	}
}

// variable gives a name that starts in upper case. No name in mCRL2 has a hyphen.
func variable(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
		return name
	}
	return "Var-" + name
}

func (w *writer) choice(c *choice) {
	for i, sequence := range c.Choices {
		if i > 0 {
			w.Add(" | ")
		}
		for j, step := range sequence.Steps {
			if j > 0 {
				w.Add(" . ")
			}
			at := w.text.Pos(step.First.Primary.Pos)
			if group := step.First.Primary.Group; group != nil && len(step.First.Nots)+len(step.Rest) == 0 {
				w.Put(at, "(")
				w.choice(group)
				w.Add(")")
			} else {
				w.Put(at, w.actions(step).String())
			}
			w.Add(strings.Join(step.Repeats, ""))
		}
	}
}
