package ground

// Notes let evidence name the conjunct that failed, and the values of its quantifiers.

import (
	"slices"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/mucalc"
)

// quantified is a list of variables with their values, innermost first.
type quantified struct {
	name  string
	value value.Value
	outer *quantified
}

func (g *grounder) note(n mucalc.Node, part program.Part, s scope) mucalc.Node {
	g.notes++
	values, negated, heap := s.quantified, s.negated, g.machine.Heap
	return g.Note(n, func() mucalc.Note {
		note := mucalc.Note{Text: part.Text(), Position: part.Pos().Place().String()}
		if negated {
			note.Text = "not (" + note.Text + ")"
		}
		for q := values; q != nil; q = q.outer {
			note.Values = append(note.Values, mucalc.Binding{Name: q.name, Value: heap.Text(q.value)})
		}
		slices.Reverse(note.Values)
		return note
	})
}
