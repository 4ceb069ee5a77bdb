package network

import (
	"math/bits"

	"ccscheck/internal/base/limit"
)

// A table maps keys to numbers other than 0, by open addressing. Unlike a map it is inlined in the hot
// loops, and takes the hashes from its callers. Many goroutines may read it while none writes.
type table[K comparable] struct {
	entries []entry[K]
	count   int
	shift   uint
}

type entry[K comparable] struct {
	key          K
	number, hash uint32
}

func hashWord(word uint64) uint32 { return uint32(word * 0x9e3779b97f4a7c15 >> 32) }

// get gives the number of a key, or 0.
func (t *table[K]) get(hash uint32, key K) uint32 {
	if t.count == 0 {
		return 0
	}
	return t.place(hash, key).number
}

func (t *table[K]) place(hash uint32, key K) *entry[K] {
	for at := int(hash >> (t.shift & 31)); ; at++ {
		e := &t.entries[at&(len(t.entries)-1)]
		if e.key == key || e.number == 0 {
			return e
		}
	}
}

func (t *table[K]) set(hash uint32, key K, number uint32) {
	// A small table is kept sparse, so that a key is nearly always in its first place.
	const small = 1 << 13
	if 2*t.count >= len(t.entries) || 4*t.count >= len(t.entries) && len(t.entries) < small {
		t.grow()
	}
	e := t.place(hash, key)
	if e.number == 0 {
		t.count++
	}
	*e = entry[K]{key, number, hash}
}

func (t *table[K]) grow() {
	old := t.entries
	t.entries = make([]entry[K], max(16, 2*len(old)))
	limit.OnHugePages(t.entries)
	t.shift = uint(32 - bits.TrailingZeros(uint(len(t.entries))))
	for _, e := range old {
		if e.number != 0 {
			*t.place(e.hash, e.key) = e
		}
	}
}

func (t *table[K]) clear() {
	clear(t.entries)
	t.count = 0
}
