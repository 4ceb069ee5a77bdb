package ltl

import "ccscheck/lts"

// A Rest is a group that takes no step in a loop.
type Rest struct {
	Group int
	// Enabled counts the steps of the loop before which the group is enabled. If that is not all
	// of them, Disabled is the index of the first before which it is not.
	Enabled, Disabled int
}

// Rests gives the groups that rest in a loop, in order. The loop need not be fair.
func (s *System) Rests(loop []lts.Edge) (rests []Rest) {
	t, disabled := newTally(s), make([]int, len(s.Groups))
	for i := range loop {
		state := loop[(i+len(loop)-1)%len(loop)].To
		t.visit(state)
		t.take(loop[i].Label)
		for _, g := range s.enabled(state) {
			if disabled[g] == i {
				disabled[g]++
			}
		}
	}
	for g, a := range t.groups {
		if !a.taken {
			rests = append(rests, Rest{g, a.enabled, disabled[g]})
		}
	}
	return rests
}
