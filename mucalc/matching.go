package mucalc

import (
	"slices"

	"ccscheck/lts"
)

// SetsOf gives, for each label of an alphabet, the indices of the sets of patterns that match it, in ascending order.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func SetsOf(sets [][]Pattern, alphabet *lts.Alphabet) [][]int32 {
	found := make([][]int32, len(alphabet.Texts()))
	m := newMatcher(func(set int32, label lts.Label) { found[label] = append(found[label], set) })
	for i, patterns := range sets {
		m.addPatterns(int32(i), patterns)
	}
	m.addLabels(alphabet)
	for label := range found {
		slices.Sort(found[label])
		found[label] = slices.Compact(found[label])
	}
	return found
}
