package mucalc

// Which labels are in which action sets, and which sets a state has a step in. Most
// formulas have few sets, so the first 64, the low ones, are a word for each label. For
// the rest each label lists the sets that name it, so 10,000 sets of one action each
// cost no more than their 10,000 labels.

import (
	"math/bits"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

const lowSets = 64

// A membership relates action sets and labels. Both may be added at any time.
type membership struct {
	matcher *matcher
	sets    int
	// excepts has a bit for each set that holds what it does not name.
	excepts     []uint64
	highExcepts []int32
	low         []uint64  // by label: the low sets that hold it
	named       [][]int32 // by label, once there are high sets: those that name it, in order
}

func newMembership(sets []Actions) *membership {
	m := &membership{excepts: make([]uint64, 1)}
	m.matcher = newMatcher(m.name)
	m.addSets(sets)
	return m
}

// membershipIn relates some sets to the labels of an alphabet, within the bounds of a poller.
func membershipIn(poll *limit.Poller, sets []Actions, alphabet *lts.Alphabet) (*membership, error) {
	m := newMembership(sets)
	m.matcher.poll = poll
	m.addLabels(alphabet)
	return m, m.matcher.err
}

func hasBit(words []uint64, i int32) bool { return words[i>>6]>>(i&63)&1 == 1 }

// name records that a pattern of a set matches a label.
func (m *membership) name(set int32, label lts.Label) {
	switch {
	case set >= lowSets:
		if named := m.named[label]; len(named) == 0 || named[len(named)-1] != set {
			m.named[label] = append(named, set)
		}
	case hasBit(m.excepts, set):
		m.low[label] &^= 1 << set
	default:
		m.low[label] |= 1 << set
	}
}

// addSets takes the sets that are new at the end of a list.
func (m *membership) addSets(sets []Actions) {
	if len(sets) > lowSets {
		m.named = lengthen(m.named, len(m.low))
	}
	m.excepts = lengthen(m.excepts, (len(sets)+63)/64)
	for ; m.sets < len(sets); m.sets++ {
		set := int32(m.sets)
		if sets[set].Except {
			m.addExcept(set)
		}
		m.matcher.addPatterns(set, sets[set].Patterns)
	}
}

func (m *membership) addExcept(set int32) {
	m.excepts[set>>6] |= 1 << (set & 63)
	if set >= lowSets {
		m.highExcepts = append(m.highExcepts, set)
		return
	}
	for label := range m.low {
		m.low[label] |= 1 << set
	}
}

// addLabels takes the labels that are new in an alphabet.
func (m *membership) addLabels(alphabet *lts.Alphabet) {
	known := len(m.low)
	for len(m.low) < len(alphabet.Texts()) {
		m.low = append(m.low, m.excepts[0])
	}
	if m.sets > lowSets {
		m.named = lengthen(m.named, len(m.low))
	}
	m.matcher.addLabels(alphabet)
	for label := known; label < len(m.named) && m.matcher.spend(len(m.named[label])); label++ {
		slices.Sort(m.named[label])
		m.named[label] = slices.Compact(m.named[label])
	}
}

// lengthen adds zeros to s until it has at least n elements.
func lengthen[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}

// naming gives the high sets that name a label.
func (m *membership) naming(label lts.Label) []int32 {
	if m.sets <= lowSets {
		return nil
	}
	return m.named[label]
}

func (m *membership) has(set int32, label lts.Label) bool {
	if set < lowSets {
		return m.low[label]>>set&1 == 1
	}
	_, named := slices.BinarySearch(m.named[label], set)
	return named != hasBit(m.excepts, set)
}

// A view shows the steps of one state by action set.
type view struct {
	*membership
	// enabled has a bit for each set in which the state has a step.
	enabled []uint64
	// stirred lists the sets that may not be as they are at rest: in a state that
	// has steps, none of which any set names.
	stirred []int32
	// The steps that a high set names are a list, which starts at links[first[set]-1].
	first []int32
	links []link
}

type link struct{ step, next int32 }

// show takes the labels of a state's steps, and the low sets that hold any of them.
// Where there are no high sets, the labels are not read.
func (v *view) show(low uint64, labels []lts.Label) {
	v.enabled = append(v.enabled, v.excepts[len(v.enabled):]...)
	if v.sets > lowSets {
		v.showHigh(labels)
	} else {
		v.stirred = v.stirred[:0]
	}
	v.enabled[0] = low
	for stirred := low ^ v.excepts[0]; stirred != 0; stirred &= stirred - 1 {
		v.stirred = append(v.stirred, int32(bits.TrailingZeros64(stirred)))
	}
}

func (v *view) showHigh(labels []lts.Label) {
	// Sets that were added since the last state may share a word with older ones.
	for word := len(v.first) / 64; word < len(v.enabled) && len(v.first) < v.sets; word++ {
		v.enabled[word] = v.excepts[word]
	}
	v.first = lengthen(v.first, v.sets)
	for _, set := range v.stirred {
		v.first[set], v.enabled[set>>6] = 0, v.excepts[set>>6]
	}
	v.stirred, v.links = v.stirred[:0], v.links[:0]
	for step, label := range slices.Backward(labels) {
		for _, set := range v.named[label] {
			if v.first[set] == 0 {
				v.stirred = append(v.stirred, set)
			}
			v.links = append(v.links, link{int32(step), v.first[set]})
			v.first[set] = int32(len(v.links))
		}
	}
	if len(labels) == 0 {
		v.stirred = append(v.stirred, v.highExcepts...)
	}
	for _, set := range v.stirred {
		if !hasBit(v.excepts, set) || v.count(set) == len(labels) {
			v.enabled[set>>6] ^= 1 << (set & 63)
		}
	}
}

// count gives the number of steps that a high set names.
func (v *view) count(set int32) (steps int) {
	for at := v.first[set]; at != 0; at = v.links[at-1].next {
		steps++
	}
	return steps
}

// appendSteps appends those of the state's edges that are in a set.
func (v *view) appendSteps(steps, edges []lts.Edge, set int32) []lts.Edge {
	if set >= lowSets && !hasBit(v.excepts, set) {
		for at := v.first[set]; at != 0; at = v.links[at-1].next {
			steps = append(steps, edges[v.links[at-1].step])
		}
		return steps
	}
	for _, e := range edges {
		if v.has(set, e.Label) {
			steps = append(steps, e)
		}
	}
	return steps
}
