package diagnose

// The sequences of all states at once. The states that can do the word a·w are those that a leads into the states that
// can do w. So a breadth-first search from the set of all states, against the transitions, meets {s} exactly if s has a
// distinguishing sequence. There can be exponentially many sets, but on other automata than for the search by pairs.

import (
	"cmp"
	"maps"
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/analysis/diagnose/numbering"
)

// backward answers for the open states that it can, within a budget of sets, and gives the others.
func (q *Inquiry) backward(a *ioa.Automaton, all []Candidate, open []int32, budget int) ([]int32, error) {
	// For each set, first holds the first action of its least word and the set of the rest. Place orders a level by those words.
	sets, into, first, place := numbering.New(q.poll, budget), sources(a.Out), []ioa.Edge{{}}, []int{0}
	if _, _, err := sets.Add(allStates(len(a.States))); err != nil {
		return open, err
	}
	byWord := func(x, y ioa.Edge) int {
		return cmp.Or(cmp.Compare(x.Action, y.Action), cmp.Compare(place[x.To], place[y.To]))
	}
	for level := []int32{0}; len(level) > 0; {
		for _, n := range level {
			if set := sets.At(n); len(set) == 1 {
				word := []string{}
				for at := n; at > 0; at = first[at].To {
					word = append(word, a.Actions[first[at].Action].Name)
				}
				all[set[0]].Identified, all[set[0]].Sequence = Yes, word
			}
		}
		if open = slices.DeleteFunc(open, func(s int32) bool { return all[s].Identified == Yes }); len(open) == 0 {
			return nil, nil
		}
		var next []int32
		start := int32(sets.Len())
		for _, n := range level {
			before := map[int32][]int32{}
			for _, s := range sets.At(n) {
				for _, e := range into[s] {
					before[e.Action] = append(before[e.Action], e.To)
				}
			}
			for _, action := range slices.Sorted(maps.Keys(before)) {
				slices.Sort(before[action])
				switch to, fresh, err := sets.Add(before[action]); {
				case err != nil:
					return open, err
				case fresh:
					next, first, place = append(next, to), append(first, ioa.Edge{Action: action, To: n}), append(place, 0)
				case to >= start && action < first[to].Action:
					first[to] = ioa.Edge{Action: action, To: n}
				}
			}
		}
		slices.SortFunc(next, func(x, y int32) int { return byWord(first[x], first[y]) })
		for i, n := range next {
			place[n] = i
		}
		level = next
	}
	for _, s := range open {
		all[s].Identified = No
	}
	return nil, nil
}
