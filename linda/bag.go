package linda

// This file is the bag of tuples.
//
// Tuples of one shape (length and types) share a table. A template's mask says which of its fields
// are actual. The first template with a new mask builds a hash index of the table on just those
// fields, and every later change keeps it current. So a match looks only at tuples that agree with
// the template, in O(1) expected time, and a change costs O(1) for each index.
//
// Partitioning by shape and hashing on the actual fields is from Carriero, Implementing Tuple Space
// Machines (Yale, 1987), where a compiler chooses the keys.

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

const (
	// keyFields is how many leading fields take part in shapes and masks.
	keyFields = 64
	// maxIndexes bounds a table's memory. A further mask searches the closest index.
	maxIndexes = 32
	// An empty table is kept for reuse unless it has more slots than this, or the bag more tables.
	keptEmpty = 1024
)

type shape struct {
	length int
	strs   uint64
}

// A mask has a bit for each actual field.
type mask uint64

func (u Tuple) pattern() (s shape, m mask) {
	s.length = len(u)
	for i, f := range u[:min(len(u), keyFields)] {
		if f.isStr {
			s.strs |= 1 << i
		}
		if !f.formal {
			m |= 1 << i
		}
	}
	return s, m
}

var (
	hashSeed  = maphash.MakeSeed()
	hashStart = maphash.String(hashSeed, "")
)

// key hashes the fields that m names.
func (u Tuple) key(m mask) uint64 {
	h := hashStart
	for ; m != 0; m &= m - 1 {
		f := &u[bits.TrailingZeros64(uint64(m))]
		word := uint64(f.number)
		if f.isStr {
			word = maphash.String(hashSeed, f.text)
		}
		high, low := bits.Mul64(h^word, 0x9e3779b97f4a7c15)
		h = high ^ low
	}
	return h
}

// A slot is the place of a tuple in its table.
type slot int

type table struct {
	shape  shape
	fields []Field     // shape.length for each slot
	owners []*instance // who put each tuple; nil in a free slot
	free   []slot

	indexes []*index
}

// An index keeps the tuples with the same key in a ring, oldest first.
type index struct {
	mask  mask
	first map[uint64]slot
	rings []link
}

type link struct{ before, after slot }

type bag struct {
	tables map[shape]*table
	size   int
}

// add copies t into the bag.
func (b *bag) add(t Tuple, owner *instance) {
	s, _ := t.pattern()
	tb := b.tables[s]
	if tb == nil {
		if b.tables == nil {
			b.tables = map[shape]*table{}
		}
		tb = &table{shape: s}
		b.tables[s] = tb
	}
	at := slot(len(tb.owners))
	if n := len(tb.free); n > 0 {
		at, tb.free = tb.free[n-1], tb.free[:n-1]
		copy(tb.tuple(at), t)
		tb.owners[at] = owner
	} else {
		tb.fields = append(tb.fields, t...)
		tb.owners = append(tb.owners, owner)
	}
	for _, x := range tb.indexes {
		x.insert(t, at)
	}
	b.size++
}

// match gives a copy of a tuple that u matches, and who put it, or nil for none. With take, it removes the tuple.
func (b *bag) match(u Tuple, take bool) (Tuple, *instance) {
	s, m := u.pattern()
	tb := b.tables[s]
	if tb == nil {
		return nil, nil
	}
	x := tb.indexFor(m)
	first, ok := x.first[u.key(x.mask)]
	if !ok {
		return nil, nil
	}
	at := first
	for !u.Matches(tb.tuple(at)) {
		if at = x.rings[at].after; at == first {
			return nil, nil
		}
	}
	found, owner := slices.Clone(tb.tuple(at)), tb.owners[at]
	if take {
		b.remove(tb, at)
	}
	return found, owner
}

func (b *bag) remove(tb *table, at slot) {
	t := tb.tuple(at)
	for _, x := range tb.indexes {
		x.remove(t, at)
	}
	clear(t)
	tb.owners[at] = nil
	tb.free = append(tb.free, at)
	b.size--
	if len(tb.free) == len(tb.owners) && max(len(tb.owners), len(b.tables)) > keptEmpty {
		delete(b.tables, tb.shape)
	}
}

func (tb *table) tuple(at slot) Tuple {
	return tb.fields[int(at)*tb.shape.length:][:tb.shape.length]
}

// indexFor gives the index on m or, when there are too many, on as much of m as one has.
func (tb *table) indexFor(m mask) *index {
	var closest *index
	for _, x := range tb.indexes {
		if x.mask == m {
			return x
		}
		if x.mask&^m == 0 && (closest == nil || len(x.first) > len(closest.first)) {
			closest = x
		}
	}
	if len(tb.indexes) >= maxIndexes {
		if closest != nil {
			return closest
		}
		m = 0
	}
	x := &index{mask: m, first: map[uint64]slot{}}
	for at, owner := range tb.owners {
		if owner != nil {
			x.insert(tb.tuple(slot(at)), slot(at))
		}
	}
	tb.indexes = append(tb.indexes, x)
	return x
}

func (x *index) insert(t Tuple, at slot) {
	if missing := int(at) + 1 - len(x.rings); missing > 0 {
		x.rings = append(x.rings, make([]link, missing)...)
	}
	key := t.key(x.mask)
	first, ok := x.first[key]
	if !ok {
		x.first[key], x.rings[at] = at, link{at, at}
		return
	}
	last := x.rings[first].before
	x.rings[at] = link{last, first}
	x.rings[last].after, x.rings[first].before = at, at
}

func (x *index) remove(t Tuple, at slot) {
	key, l := t.key(x.mask), x.rings[at]
	if l.after == at {
		delete(x.first, key)
		return
	}
	x.rings[l.before].after, x.rings[l.after].before = l.after, l.before
	if x.first[key] == at {
		x.first[key] = l.after
	}
}
