package verify

// What the labels of a system mean to a claim about runs.

import (
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A labelled system knows which sets of a claim have each label, and which processes take part in it.
type labelled struct {
	*lts.LTS
	runs      *ground.Runs
	details   []ccs.Detail
	processes []string
	// names holds each action that some label goes by, and namesOf has those of each label.
	names   *lts.Alphabet
	namesOf [][]lts.Label
}

func (c runsCheck) label(l *lts.LTS) *labelled {
	result := &labelled{LTS: l, runs: c.Runs}
	if c.subject.Agent == nil {
		result.processes, result.names = []string{"system"}, l.Alphabet()
		for label := range l.Labels() {
			result.details = append(result.details, ccs.Detail{Probe: -1, Processes: [2]int{0, -1}})
			result.namesOf = append(result.namesOf, []lts.Label{lts.Label(label)})
		}
		return result
	}
	space := c.spaces[c.subject.Agent]
	result.details, result.processes = space.Details()[:len(l.Labels())], space.Processes()
	result.nameLabels()
	return result
}

func (l *labelled) nameLabels() {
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
	l.names = lts.NewAlphabet(texts, func(name lts.Label) lts.Action { return actions[name] })
}

// namesOf gives the actions that a step goes by. A tau also goes by the action behind it, and a handshake by both directions.
func namesOf(d ccs.Detail) []lts.Action {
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

// sets gives those of the formula's atoms, and then those of the assumptions.
func (l *labelled) sets() [][]mucalc.Pattern {
	sets := slices.Clone(l.runs.Steps)
	for _, g := range l.runs.Groups {
		sets = append(sets, g.Set)
	}
	return sets
}

// system has a group for each set that is assumed fair and then, if they are assumed fair, one for each process.
func (l *labelled) system(processes ground.Processes) *ltl.System {
	s := &ltl.System{LTS: l.LTS, Meanings: make([]ltl.Meaning, len(l.details))}
	for _, g := range l.runs.Groups {
		s.Groups = append(s.Groups, g.Fairness)
	}
	if processes.Assumed {
		s.Groups = append(s.Groups, slices.Repeat([]ltl.Fairness{processes.Fairness}, len(l.processes))...)
	}
	atoms, setsOf := int32(len(l.runs.Steps)), mucalc.SetsOf(l.sets(), l.names)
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
