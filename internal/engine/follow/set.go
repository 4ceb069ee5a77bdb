package follow

// Sets of states, in flat arrays with an open-addressing table. A map of strings would take most of the time of a check.

import (
	"iter"
	"slices"
)

// A state is a row of numbers that only its system can read.
type state []uint32

// A set lists its states in the order in which they came.
type set struct {
	words []uint32
	ends  []int
	// table has a power of two of entries. Each is 0, or the hash of a state above one more than its place.
	table []uint64
}

func (s *set) size() int { return len(s.ends) }

// at gives a state, which stays valid while the set grows.
func (s *set) at(place int) state {
	start := 0
	if place > 0 {
		start = s.ends[place-1]
	}
	return s.words[start:s.ends[place]]
}

func (s *set) all() iter.Seq[state] {
	return func(yield func(state) bool) {
		for place := 0; place < s.size() && yield(s.at(place)); {
			place++
		}
	}
}

func hashOf(row state) uint32 {
	hash := uint64(len(row))
	for _, word := range row {
		hash = (hash<<23 | hash>>41 + uint64(word)) * 0x9e3779b97f4a7c15
	}
	return uint32(hash >> 32)
}

// add copies a state into s, unless it is there.
func (s *set) add(row state) {
	if 2*s.size() >= len(s.table) {
		s.grow()
	}
	hash, mask := hashOf(row), uint32(len(s.table)-1)
	slot := hash & mask
	for ; s.table[slot] != 0; slot = (slot + 1) & mask {
		if entry := s.table[slot]; uint32(entry>>32) == hash && slices.Equal(s.at(int(uint32(entry))-1), row) {
			return
		}
	}
	s.words = append(s.words, row...)
	s.ends = append(s.ends, len(s.words))
	s.table[slot] = uint64(hash)<<32 | uint64(s.size())
}

func (s *set) grow() {
	old := s.table
	s.table = make([]uint64, max(4, 2*len(old)))
	mask := uint32(len(s.table) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		slot := uint32(entry>>32) & mask
		for s.table[slot] != 0 {
			slot = (slot + 1) & mask
		}
		s.table[slot] = entry
	}
}

// emptied gives an empty set that uses the arrays of s, if s had filled them well. Then s must not be used again.
func (s *set) emptied() set {
	if len(s.table) > 16*s.size() {
		return set{}
	}
	clear(s.table)
	return set{s.words[:0], s.ends[:0], s.table}
}
