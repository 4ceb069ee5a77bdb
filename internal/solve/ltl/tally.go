package ltl

import (
	"slices"

	"ccscheck/lts"
)

// A tally says how fair a loop is, from its states and steps. Its cost follows those, and not the number of groups.
type tally struct {
	system *System
	visits int
	groups []account
	// offered lists the groups that were enabled at some visit.
	offered []int32
}

type account struct {
	// enabled counts the visits at which the group was, and latest is the last of them, from 1.
	enabled, latest int
	taken           bool
}

func newTally(s *System) tally { return tally{system: s, groups: make([]account, len(s.Groups))} }

func (t *tally) reset() {
	for _, g := range t.offered {
		t.groups[g] = account{}
	}
	t.visits, t.offered = 0, t.offered[:0]
}

func (t *tally) visit(state lts.State) {
	t.visits++
	if len(t.groups) == 0 {
		return
	}
	for _, e := range t.system.Out(state) {
		for _, g := range t.system.Meanings[e.Label].Groups {
			a := &t.groups[g]
			if a.enabled == 0 {
				t.offered = append(t.offered, g)
			}
			if a.latest != t.visits {
				a.enabled, a.latest = a.enabled+1, t.visits
			}
		}
	}
}

// take notes a step of a state that was visited.
func (t *tally) take(label lts.Label) {
	for _, g := range t.system.groupsOf(label) {
		t.groups[g].taken = true
	}
}

// neglected reports whether the loop breaks the assumption about a group.
func (t *tally) neglected(group int32) bool {
	a := t.groups[group]
	return !a.taken && a.enabled > 0 && (a.enabled == t.visits || t.system.Groups[group] == Strong)
}

// neglects reports whether the loop breaks some assumption of one kind.
func (t *tally) neglects(kind Fairness) bool {
	return slices.ContainsFunc(t.offered, func(g int32) bool { return t.system.Groups[g] == kind && t.neglected(g) })
}

func (t *tally) fair() bool { return !slices.ContainsFunc(t.offered, t.neglected) }

// serves reports whether a step is in a neglected group.
func (t *tally) serves(label lts.Label) bool {
	return slices.ContainsFunc(t.system.groupsOf(label), t.neglected)
}

// offersNeglected reports whether a neglected group is enabled in a state.
func (t *tally) offersNeglected(state lts.State) bool {
	return slices.ContainsFunc(t.system.Out(state), func(e lts.Edge) bool { return t.serves(e.Label) })
}

// ofLoop starts again with a loop of the system.
func (t *tally) ofLoop(loop []lts.Edge) {
	t.reset()
	for _, e := range loop {
		t.visit(e.To)
		t.take(e.Label)
	}
}
