package spec

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"ccscheck/linda"
)

// A pair is a position with its bindings, and what it remembers of the reps and the random that it is in.
type pair struct {
	at *node
	// awaits is the primitive that led here, while the answer to its request has yet to be put to use.
	awaits *pattern
	values []linda.Field // by variable; only the live ones mean anything
	counts []int64       // for at.around
	done   []uint64      // at an owingNode, the set of primitives that are not owed

	hash    uint64
	earlier int32 // in its bucket, or -1
}

// covers reports whether p allows all that q does, and for the same reasons.
func (p *pair) covers(q *pair) bool {
	if p.at != q.at || p.awaits != q.awaits || !slices.Equal(p.done, q.done) {
		return false
	}
	for i, r := range p.at.around {
		if !r.covers(p.counts[i], q.counts[i]) {
			return false
		}
	}
	for v, ok := p.at.live.NextSet(0); ok; v, ok = p.at.live.NextSet(v + 1) {
		if p.values[v] != q.values[v] {
			return false
		}
	}
	return true
}

var seed = maphash.MakeSeed()

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return high ^ low
}

// rehash gives the same hash to two pairs if one covers the other.
func (p *pair) rehash() {
	hash := mix(1<<63, uint64(p.at.index))
	for _, word := range p.done {
		hash = mix(hash, word)
	}
	for i, r := range p.at.around {
		hash = mix(hash, uint64(r.group(p.counts[i])))
	}
	for v, ok := p.at.live.NextSet(0); ok; v, ok = p.at.live.NextSet(v + 1) {
		if value := p.values[v]; value.IsStr() {
			hash = mix(hash, maphash.String(seed, value.Str()))
		} else {
			hash = mix(hash, uint64(value.Int64()))
		}
	}
	p.hash = hash
}

// smallSet is the most pairs that are searched one by one.
const smallSet = 8

// A pairSet reuses its pairs and their slices, so it allocates only to grow.
type pairSet struct {
	pairs   []pair  // those beyond the length are spare
	buckets []int32 // the latest pair in each, or -1; empty for a small set
}

func (s *pairSet) clear() { s.pairs, s.buckets = s.pairs[:0], s.buckets[:0] }

// spare gives the pair that the next call of add will add.
func (s *pairSet) spare() *pair {
	n := len(s.pairs)
	if n == cap(s.pairs) {
		s.pairs = slices.Grow(s.pairs, max(n, 1))
	}
	return &s.pairs[:n+1][n]
}

// add adds the spare pair, unless it covers a member or is covered by one. Then the better stays.
func (s *pairSet) add() {
	n := len(s.pairs)
	p := &s.pairs[:n+1][n]
	if len(s.buckets) == 0 {
		for i := range s.pairs {
			if s.pairs[i].absorbs(p) {
				return
			}
		}
	} else {
		p.rehash()
		for i := *s.bucket(p); i >= 0; i = s.pairs[i].earlier {
			if q := &s.pairs[i]; q.hash == p.hash && q.absorbs(p) {
				return
			}
		}
	}
	switch s.pairs = s.pairs[:n+1]; {
	case n < smallSet:
	case n < len(s.buckets):
		s.link(n)
	default:
		s.index()
	}
}

// absorbs makes p stand for q too, if one of them covers the other.
func (p *pair) absorbs(q *pair) bool {
	if p.covers(q) {
		return true
	}
	if len(q.counts) == 0 || !q.covers(p) {
		return false
	}
	copy(p.counts, q.counts)
	return true
}

func (s *pairSet) bucket(p *pair) *int32 { return &s.buckets[p.hash&uint64(len(s.buckets)-1)] }

func (s *pairSet) link(i int) {
	p := &s.pairs[i]
	p.earlier, *s.bucket(p) = *s.bucket(p), int32(i)
}

// index makes the buckets anew, with room to spare.
func (s *pairSet) index() {
	hashed, size := len(s.buckets) > 0, 2<<bits.Len(uint(len(s.pairs)))
	s.buckets = slices.Grow(s.buckets[:0], size)[:size]
	for i := range s.buckets {
		s.buckets[i] = -1
	}
	for i := range s.pairs {
		if !hashed {
			s.pairs[i].rehash()
		}
		s.link(i)
	}
}

// merge makes a set again of pairs that have been changed in place.
func (s *pairSet) merge() {
	all := s.pairs
	s.clear()
	for i := range all {
		spare := s.spare()
		*spare, all[i] = all[i], *spare
		s.add()
	}
}
