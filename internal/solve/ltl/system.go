package ltl

import (
	"slices"

	"ccscheck/lts"
)

// A System is an LTS, with what its labels mean and which of its runs count. It may have a frontier.
type System struct {
	*lts.LTS
	// Meanings has one for each label.
	Meanings []Meaning
	// Groups holds the assumption about each group of steps.
	Groups []Fairness
}

// A Meaning says what a label is to a formula and to fairness.
type Meaning struct {
	// A Probe is no step. It is a loop on each state that has its atoms.
	Probe bool
	// Atoms and Groups are those that the label has, in ascending order.
	Atoms, Groups []int32
}

// Fairness is an assumption about a group. The group is enabled in a state that has one of its steps.
type Fairness uint8

// A run does not count if, from some moment on, it takes no step of a group that is enabled
// at every moment (Weak), or at endlessly many (Strong).
const (
	Weak Fairness = iota
	Strong
)

// noLabel is the label of the step by which a deadlock stays.
const noLabel = ^lts.Label(0)

func (s *System) groupsOf(label lts.Label) []int32 {
	if label == noLabel {
		return nil
	}
	return s.Meanings[label].Groups
}

// enabled gives the groups that are enabled in a state, in ascending order.
func (s *System) enabled(state lts.State) (groups []int32) {
	for _, e := range s.Out(state) {
		groups = append(groups, s.Meanings[e.Label].Groups...)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

func has[T ~int32](ascending []T, item T) bool {
	_, found := slices.BinarySearch(ascending, item)
	return found
}
