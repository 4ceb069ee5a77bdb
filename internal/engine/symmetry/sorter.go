package symmetry

// Sorting the values of a state by their signatures. Values that are tied form a class.
//
// The first signature of a value is the sum of its roles. Classes are then split by the classes that their values are
// linked to, until none splits (colour refinement). If a link still joins two tied values, one value is singled out,
// and refining goes on. The ties that are left are taken to be true symmetries of the state, so they are broken in the way
// that moves the fewest values. A state without links costs one sort, and any other at most a sort and a pass for each value.

import (
	"cmp"
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/engine/term"
)

// A Sketch is a portrait, as far as the values go that a group moves.
type Sketch struct {
	// Hash is that of the portrait.
	Hash     uint64
	Mentions []Mention
	links    []link
}

// A Mention is the number of a value, with the sum of some of its roles.
type Mention struct {
	weight uint64
	Value  int32
}

type link struct {
	hash     uint64
	from, to int32
}

// Sketch writes that of a portrait, with a mention for each role.
func (g *Group) Sketch(p *term.Portrait, into *Sketch) {
	into.Hash, into.Mentions, into.links = p.Hash, into.Mentions[:0], into.links[:0]
	for _, role := range p.Roles {
		if v := g.Number(role.Value); g.free[v] {
			// The steady hash has the last word on the order, so a step moves few values.
			into.Mentions = append(into.Mentions, Mention{role.Steady<<32 | role.Full>>40, v})
		}
	}
	for _, l := range p.Links {
		from, to := &p.Roles[l[0]], &p.Roles[l[1]]
		if a, b := g.Number(from.Value), g.Number(to.Value); g.free[a] && g.free[b] {
			into.links = append(into.links, link{intern.Mix(0, from.Full, to.Full), a, b})
		}
	}
}

// Compact gives a copy that mentions each value once, in ascending order.
func (s *Sketch) Compact() Sketch {
	slices.SortFunc(s.Mentions, func(a, b Mention) int { return cmp.Compare(a.Value, b.Value) })
	own := Sketch{Hash: s.Hash, links: append([]link(nil), s.links...)}
	for _, m := range s.Mentions {
		if last := len(own.Mentions) - 1; last >= 0 && own.Mentions[last].Value == m.Value {
			own.Mentions[last].weight += m.weight
		} else {
			own.Mentions = append(own.Mentions, m)
		}
	}
	return own
}

// A Sorter finds the permutation for one state after another. It belongs to one goroutine.
type Sorter struct {
	// Images is the latest permutation.
	Images Permutation

	signatures []uint64 // by value
	links      []link
	// members holds the cells in a row, and order the same values as they are sorted so far.
	members []int32
	order   []signed
	cells   []class
	tied    []class
	spare   []class
	// place is, by value, where its class starts in order. IsTied says that it has others.
	place  []int32
	isTied []bool
}

type signed struct {
	signature uint64
	value     int32
}

// A class is a run of places.
type class struct{ from, to int32 }

// Sorter gives one for g.
func (g *Group) Sorter() *Sorter {
	n := g.Len()
	s := &Sorter{Images: g.Identity(), signatures: make([]uint64, n), place: make([]int32, n), isTied: make([]bool, n)}
	for _, cell := range g.cells {
		s.cells = append(s.cells, class{int32(len(s.members)), int32(len(s.members) + len(cell))})
		s.members = append(s.members, cell...)
	}
	s.order = make([]signed, len(s.members))
	return s
}

// Add takes one part of the state. The factor is odd, and stands for what is around that part.
func (s *Sorter) Add(part *Sketch, factor uint64) {
	for _, m := range part.Mentions {
		s.signatures[m.Value] += m.weight * factor
	}
	if len(part.links) > 0 {
		s.links = append(s.links, part.links...)
	}
}

// Sort sets Images for the parts that were added, and forgets those. It reports whether any value moves.
func (s *Sorter) Sort() (moves bool) {
	for at, v := range s.members {
		s.order[at].value = v
	}
	s.tied = append(s.tied[:0], s.cells...)
	s.split()
	for len(s.links) > 0 && len(s.tied) > 0 && (s.refine() || s.singleOut()) {
		s.links = slices.DeleteFunc(s.links, func(l link) bool { return !s.isTied[l.from] && !s.isTied[l.to] })
	}
	s.links = s.links[:0]
	for at, v := range s.order {
		s.Images[v.value] = s.members[at]
	}
	for _, c := range s.tied {
		s.spareMoves(c)
	}
	return slices.ContainsFunc(s.members, func(v int32) bool { return s.Images[v] != v })
}

// split divides the classes by the signatures, and clears those. It reports whether any was divided.
func (s *Sorter) split() (divided bool) {
	classes := s.tied
	s.tied = s.spare[:0]
	for _, c := range classes {
		run := s.order[c.from:c.to]
		for i := range run {
			run[i].signature = s.signatures[run[i].value]
		}
		sortSigned(run)
		divided = divided || run[0].signature != run[len(run)-1].signature
		for from := c.from; from < c.to; {
			to := from + 1
			for to < c.to && s.order[to].signature == s.order[from].signature {
				to++
			}
			for _, v := range s.order[from:to] {
				s.place[v.value], s.isTied[v.value] = from, to-from > 1
			}
			if to-from > 1 {
				s.tied = append(s.tied, class{from, to})
			}
			from = to
		}
	}
	s.spare = classes
	clear(s.signatures)
	return divided
}

// sortSigned is stable. Most runs are short, or nearly in order.
func sortSigned(run []signed) {
	const movesEach = 8
	spare := movesEach * len(run)
	for i := 1; i < len(run) && spare > 0; i++ {
		v, at := run[i], i
		for ; at > 0 && run[at-1].signature > v.signature; at-- {
			run[at] = run[at-1]
		}
		run[at] = v
		spare -= i - at
	}
	if spare <= 0 {
		slices.SortStableFunc(run, func(a, b signed) int { return cmp.Compare(a.signature, b.signature) })
	}
}

func (s *Sorter) refine() bool {
	for _, l := range s.links {
		s.signatures[l.from] += intern.Mix(1, l.hash, uint64(s.place[l.to]))
		s.signatures[l.to] += intern.Mix(2, uint64(s.place[l.from]), l.hash)
	}
	return s.split()
}

// singleOut takes a value out of the first class that has a link to a tied value, if there is one.
func (s *Sorter) singleOut() bool {
	first := int32(len(s.order))
	for _, l := range s.links {
		if s.isTied[l.from] && s.isTied[l.to] {
			first = min(first, s.place[l.from], s.place[l.to])
		}
	}
	if int(first) == len(s.order) {
		return false
	}
	s.signatures[s.order[first].value] = 1
	return s.split()
}

// spareMoves leaves alone each value of a class that is in one of its places already.
func (s *Sorter) spareMoves(c class) {
	places := s.members[c.from:c.to]
	least, most, next := places[0], places[len(places)-1], 0
	for _, v := range s.order[c.from:c.to] {
		if least <= v.value && v.value <= most {
			s.Images[v.value] = v.value
			continue
		}
		for s.place[places[next]] == c.from {
			next++
		}
		s.Images[v.value] = places[next]
		next++
	}
}
