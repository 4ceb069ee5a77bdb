package ground

// Why a predicate has its value in a state: the parts that decide it, and the calls that they met.

import (
	"slices"

	"ccscheck/lts"
	"ccscheck/mucalc"
)

const (
	mostNotes = 6
	// A junction that no one part decides is explained part by part if it has at most this many.
	mostExplainedParts = 4
	// mostExplained bounds the predicates that are visited, since they may share their parts.
	mostExplained = 10_000
)

type explainer struct {
	*Judge
	notes   []mucalc.Note
	visited int
	// met has the atoms that hold, among those that matter. They serve if no part has a note.
	met []*predicate
}

// Explain takes a probe of the state that some processes are in. It names the parts that give
// the predicate its value there, outermost first. At a bound it gives none.
func (j *Judge) Explain(probe int, processes []Standing) []mucalc.Note {
	x := &explainer{Judge: j}
	j.enter(processes)
	if probe < len(j.probes) && x.explainAll(j.probes[probe].predicate) != nil {
		return nil
	}
	if x.notes == nil && j.noted {
		for _, p := range x.met {
			x.notes = append(x.notes, x.atomNote(p))
		}
	}
	return x.notes
}

func (x *explainer) explainAll(p *predicate) (err error) {
	defer x.machine.Catch(x.machine.Level(), &err)
	x.explain(p)
	return nil
}

func (x *explainer) explain(p *predicate) {
	x.visited++
	if len(x.notes) == mostNotes || x.visited > mostExplained {
		return
	}
	switch p.kind {
	case isNote:
		if p.parts[0].kind != isReading {
			x.notes = append(x.notes, p.note())
		}
		x.explain(p.parts[0])
	case isReading:
		x.explainReading(p)
	case isJunction:
		x.explainJunction(p)
	case isAtom:
		if x.holds(p) != p.negated && len(x.met) < mostNotes && !slices.Contains(x.met, p) {
			x.met = append(x.met, p)
		}
	case isFault:
	}
}

func (x *explainer) explainJunction(p *predicate) {
	if at := slices.IndexFunc(p.parts, func(part *predicate) bool { return x.holds(part.plain()) != p.and }); at >= 0 {
		x.explain(p.parts[at])
		return
	}
	if len(p.parts) <= mostExplainedParts {
		for _, part := range p.parts {
			x.explain(part.plain())
		}
	}
}

func (x *explainer) atomNote(p *predicate) mucalc.Note {
	a := &x.atoms[p.leaf]
	text := "@" + lts.Action{Direction: lts.Input, Channel: x.Sights[a.sight].Agent.Name, Values: x.heap.Trees(a.args)}.String()
	if p.negated {
		text = "not " + text
	}
	return mucalc.Note{Text: text, Position: a.pos.Place().String()}
}

// explainReading gives the values of the binders if those decide it, and otherwise its bags.
func (x *explainer) explainReading(p *predicate) {
	if p.note == nil {
		return
	}
	r, note, h := &x.readings[p.leaf], p.note(), x.machine.Heap
	if holds := x.plainly(r); holds != r.All && len(r.Binders) > 0 {
		for _, b := range r.Binders {
			for _, name := range b.Names {
				note.Values = append(note.Values, mucalc.Binding{Name: name.Text, Value: h.Text(x.env[name.Slot])})
			}
		}
	} else {
		loose := h.Loose()
		for _, sight := range r.sights {
			note.Values = append(note.Values, mucalc.Binding{Name: "@" + x.Sights[sight].Agent.Name, Value: h.Text(x.bag(sight))})
		}
		h.Release(loose, 0)
	}
	x.notes = append(x.notes, note)
}
