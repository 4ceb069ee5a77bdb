package ltl

// Sets as ascending slices, which never change once made, and tables that number them.

import "slices"

// numbered gives each set one number. The empty set has 0.
type numbered[T ~int32] struct {
	sets  [][]T
	index map[string]uint32
}

func newNumbered[T ~int32]() *numbered[T] {
	return &numbered[T]{sets: [][]T{nil}, index: map[string]uint32{"": 0}}
}

func (n *numbered[T]) number(set []T) uint32 {
	key := appendKey(nil, set)
	number, known := n.index[string(key)]
	if !known {
		number = uint32(len(n.sets))
		n.sets, n.index[string(key)] = append(n.sets, set), number
	}
	return number
}

func union[T ~int32](a, b []T) []T {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func subset[T ~int32](a, b []T) bool {
	return len(a) <= len(b) && !slices.ContainsFunc(a, func(item T) bool { return !has(b, item) })
}

func intersection[T ~int32](a, b []T) []T {
	if subset(a, b) {
		return a
	}
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !has(b, item) })
}

// A pairTable maps two numbers to a third, which is not 0. It is looked into for every
// transition, where a Go map would take most of the time. It has open addressing.
type pairTable struct {
	slots []pairSlot
	used  int
}

type pairSlot struct{ a, b, value uint32 }

func newPairTable() pairTable { return pairTable{slots: make([]pairSlot, 64)} }

// slot gives the place of a pair. Its value is 0 if the pair is not there.
func (t *pairTable) slot(a, b uint32) *pairSlot {
	const golden = 0x9e3779b97f4a7c15
	for at := (uint64(a)*golden + uint64(b)) * golden >> 32; ; at++ {
		s := &t.slots[at&uint64(len(t.slots)-1)]
		if s.a == a && s.b == b || s.value == 0 {
			return s
		}
	}
}

// add takes a pair that is not there.
func (t *pairTable) add(a, b, value uint32) {
	*t.slot(a, b) = pairSlot{a, b, value}
	t.used++
	if 2*t.used < len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]pairSlot, 2*len(old))
	for _, s := range old {
		if s.value != 0 {
			*t.slot(s.a, s.b) = s
		}
	}
}
