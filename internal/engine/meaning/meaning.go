// Package meaning says what the labels of a system mean to a claim about runs.
package meaning

import (
	"slices"

	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Detail is what one label stands for.
type Detail struct {
	// Probe is the number of the predicate that a loop with this label says holds, or -1 for a step.
	Probe int
	// Action is as the outside sees it. Behind is, for a tau, the hidden action or the input of a handshake.
	Action, Behind lts.Action
	Handshake      bool
	// Processes has the places, in the first state, of those that take part. The rest is -1.
	Processes [2]int
}

// A Labelled system knows which sets of a claim have each label, and which processes take part in it.
type Labelled struct {
	*lts.LTS
	// Processes names those that it starts as.
	Processes []string
	// Names holds each action that some label goes by.
	Names *lts.Alphabet

	runs    *ground.Runs
	details []Detail
	namesOf [][]lts.Label // by label
}

// Of takes the LTS of an agent, with the details of at least its labels.
func Of(l *lts.LTS, runs *ground.Runs, details []Detail, processes []string) *Labelled {
	result := &Labelled{LTS: l, Processes: processes, runs: runs, details: details[:len(l.Labels())]}
	result.nameLabels()
	return result
}

// OfStored takes a system that has no agent, and so is one process.
func OfStored(l *lts.LTS, runs *ground.Runs) *Labelled {
	result := &Labelled{LTS: l, Processes: []string{"system"}, Names: l.Alphabet(), runs: runs}
	for label := range l.Labels() {
		result.details = append(result.details, Detail{Probe: -1, Processes: [2]int{0, -1}})
		result.namesOf = append(result.namesOf, []lts.Label{lts.Label(label)})
	}
	return result
}

func (l *Labelled) nameLabels() {
	var texts []string
	var actions []lts.Action
	numbers := map[string]lts.Label{}
	l.namesOf = make([][]lts.Label, len(l.details))
	for label, detail := range l.details {
		for _, action := range namesOf(detail) {
			text := action.String()
			if _, known := numbers[text]; !known {
				numbers[text], texts, actions = lts.Label(len(texts)), append(texts, text), append(actions, action)
			}
			l.namesOf[label] = append(l.namesOf[label], numbers[text])
		}
	}
	l.Names = lts.NewAlphabet(texts, func(name lts.Label) lts.Action { return actions[name] })
}

// namesOf gives the actions that a step goes by. A tau also goes by the action behind it, and a handshake by both directions.
func namesOf(d Detail) []lts.Action {
	switch {
	case d.Probe >= 0:
		return nil
	case d.Behind.Direction == lts.Silent:
		return []lts.Action{d.Action}
	case !d.Handshake:
		return []lts.Action{d.Action, d.Behind}
	}
	output := d.Behind
	output.Direction = lts.Output
	return []lts.Action{d.Action, d.Behind, output}
}

// Sets gives those of the formula's atoms, and then those of the assumptions.
func (l *Labelled) Sets() [][]mucalc.Pattern {
	sets := slices.Clone(l.runs.Steps)
	for _, g := range l.runs.Groups {
		sets = append(sets, g.Set)
	}
	return sets
}

// System has a group for each set that is assumed fair and then, if they are assumed fair, one for each process.
func (l *Labelled) System(processes ground.Processes) *ltl.System {
	s := &ltl.System{LTS: l.LTS, Meanings: make([]ltl.Meaning, len(l.details))}
	for _, g := range l.runs.Groups {
		s.Groups = append(s.Groups, g.Fairness)
	}
	if processes.Assumed {
		s.Groups = append(s.Groups, slices.Repeat([]ltl.Fairness{processes.Fairness}, len(l.Processes))...)
	}
	atoms, setsOf := int32(len(l.runs.Steps)), mucalc.SetsOf(l.Sets(), l.Names)
	for label, detail := range l.details {
		if detail.Probe >= 0 {
			s.Meanings[label] = ltl.Meaning{Probe: true, Atoms: []int32{int32(detail.Probe)}}
			continue
		}
		// A process counts as one more set.
		var sets []int32
		for _, name := range l.namesOf[label] {
			sets = append(sets, setsOf[name]...)
		}
		for _, process := range detail.Processes {
			if processes.Assumed && process >= 0 {
				sets = append(sets, atoms+int32(len(l.runs.Groups)+process))
			}
		}
		slices.Sort(sets)
		m := &s.Meanings[label]
		for _, set := range slices.Compact(sets) {
			if set < atoms {
				m.Atoms = append(m.Atoms, set)
			} else {
				m.Groups = append(m.Groups, set-atoms)
			}
		}
	}
	return s
}
