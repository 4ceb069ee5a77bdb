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

// within gives the scope inside some binders, with the values that they have now.
func (s scope) within(binders []program.Binder) scope {
	for _, b := range binders {
		s = s.naming(b.Names)
	}
	return s
}

func (s scope) naming(names []program.Name) scope {
	for _, name := range names {
		s.quantified = &quantified{name.Text, s.env[name.Slot], s.quantified}
	}
	return s
}

func (g *grounder) note(m meaning, part program.Part, s scope) meaning {
	_, isParam := part.Formula.(program.Param)
	switch note := g.noteOf(part, s); {
	case note == nil, isParam && g.annotated: // a parameter's name says nothing of its argument
		return m
	case m.state != nil:
		return meaning{state: &predicate{kind: isNote, parts: []*predicate{m.state}, note: note}, why: m.why}
	default:
		g.notes++
		return meaning{node: g.Note(m.node, note), why: m.why}
	}
}

// noteOf gives nil if no notes are wanted.
func (g *grounder) noteOf(part program.Part, s scope) func() mucalc.Note {
	if !g.noted {
		return nil
	} else if g.annotated {
		return g.annotation(part, s)
	}
	values, negated, heap := s.quantified, s.negated, g.machine.Heap
	return func() mucalc.Note {
		note := mucalc.Note{Text: part.Text(), Position: part.Pos().Place().String()}
		if negated {
			note.Text = "not (" + note.Text + ")"
		}
		for q := values; q != nil; q = q.outer {
			note.Values = append(note.Values, mucalc.Binding{Name: q.name, Value: heap.Text(q.value)})
		}
		slices.Reverse(note.Values)
		return note
	}
}
