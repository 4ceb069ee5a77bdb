package ground

// What a formula keeps of its author's text when it is to be read part by part: see [Annotated].

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/mucalc"
)

// nameOf gives an instance's name, as in Goal or X[n = 2]. A fixpoint of the prelude has that of its prop.
func (g *grounder) nameOf(b *binding, values []value.Value) string {
	name := cmp.Or(b.outside.predefined, b.fixpoint.Name)
	switch members := b.fixpoint.Members; {
	case members != nil:
		name = members[g.machine.Heap.Number(values[0])]
	case len(values) > 0:
		args := make([]string, len(values))
		for i, param := range b.fixpoint.Params {
			args[i] = param.Text + " = " + g.machine.Heap.Text(values[i])
		}
		name += "[" + strings.Join(args, ", ") + "]"
	}
	if b.outside.negated {
		return "¬" + name
	}
	return name
}

// inside gives a scope whose annotations also know the parameters of a fixpoint or a prop.
func (g *grounder) inside(s scope, params []program.Name) scope {
	if g.annotated {
		return s.naming(params)
	}
	return s
}

// A passage is some of a formula's text.
type passage interface {
	Text() string
	Pos() diag.Pos
}

// annotation is a note with the values of just those variables that the text names.
func (g *grounder) annotation(of passage, s scope) func() mucalc.Note {
	values, negated, heap := s.quantified, s.negated, g.machine.Heap
	return func() mucalc.Note {
		note := mucalc.Note{Text: of.Text(), Position: of.Pos().Place().String()}
		unknown := strings.FieldsFunc(note.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		for q := values; q != nil; q = q.outer {
			if q.name != "_" && slices.Contains(unknown, q.name) {
				note.Values = append(note.Values, mucalc.Binding{Name: q.name, Value: heap.Text(q.value)})
				unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == q.name })
			}
		}
		slices.Reverse(note.Values)
		if negated {
			note.Text = "not (" + note.Text + ")"
		}
		return note
	}
}

// why gives nil unless the formula is annotated, and the text is its author's.
func (g *grounder) why(source program.Source, s scope) func() mucalc.Note {
	if !g.annotated || !source.IsWritten() || s.predefined != "" {
		return nil
	}
	return g.annotation(source, s)
}

// because gives a constant its reason, if it has one.
func (g *grounder) because(constant mucalc.Node, why func() mucalc.Note) mucalc.Node {
	if why == nil {
		return constant
	}
	g.notes++
	return g.Because(constant, why)
}

// reasons collects those of some operands of a connective.
type reasons struct {
	count int
	last  func() mucalc.Note
}

func (r *reasons) add(m meaning) {
	if m.why != nil {
		r.count, r.last = r.count+1, m.why
	}
}

// sole gives nil unless there is just one.
func (r *reasons) sole() func() mucalc.Note {
	if r.count != 1 {
		return nil
	}
	return r.last
}
