package term

// A portrait says where each symmetric value occurs in a state, in hashes that do not depend on which value it is.
//
// Take Node(a, waiting, {[vote, b], [vote, c]}). The arguments are a unit: a row of places. So is each element of
// a set, a bag or a map. The role of b hashes the way to it, and all that its own unit has. So b and c have one
// role, and a has another. Both are linked to a, which stands in the unit around theirs.
//
// The order of a composition, of a choice and of a set plays no part, and neither do dead data and the words
// of a heap. So a portrait is the same in every run. It takes time linear in the data of a closure that has a
// witness, and in the form of any other.

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A Portrait is that of one term. Its memory is used again for the next.
type Portrait struct {
	// Hash sums up the term, with each symmetric value as its colour.
	Hash  uint64
	Roles []Role
	// Links holds pairs of indices of Roles.
	Links [][2]int32

	// around holds the roles in the units that are open, and nested their collections that have no order.
	around []int32
	nested []nested
	leaves []look
}

// A Role is one occurrence of a symmetric value.
type Role struct {
	Value value.Value
	look
}

// A look is a pair of hashes. Steady leaves out the sets at the top that hold symmetric values, and so changes less often than Full.
type look struct{ Steady, Full uint64 }

func (l look) with(hash uint64) look { return look{mix(l.Steady, hash), mix(l.Full, hash)} }
func (l look) and(other look) look   { return look{mix(l.Steady, other.Steady), mix(l.Full, other.Full)} }
func (l look) plus(other look) look  { return look{l.Steady + other.Steady, l.Full + other.Full} }

func mix(a, b uint64) uint64 { return intern.Mix(1, a, b) }

type nested struct {
	collection value.Value
	way        uint64
}

// mostLinks is how many roles before it a role is linked to.
const mostLinks = 4

// A Colouring gives the hash that a symmetric value counts as.
type Colouring func(value.Value) uint64

type painter struct {
	*Store
	*Portrait
	colour Colouring
	// depth counts the collections without an order around the present place.
	depth int
}

// Portray draws the portrait of a state.
func (s *Store) Portray(t Term, colour Colouring, into *Portrait) (err error) {
	defer s.machine.Catch(s.begin(), &err)
	s.inlines = 0
	into.Roles, into.Links = into.Roles[:0], into.Links[:0]
	into.around, into.nested, into.leaves = into.around[:0], into.nested[:0], into.leaves[:0]
	into.Hash = painter{s, into, colour, 0}.term(s.Canonical(t)).Full
	return nil
}

// HashAction is like the hash of a portrait, for an action.
func (s *Store) HashAction(a Action, colour Colouring) uint64 {
	if a.Direction == program.Silent {
		return 0
	}
	channel, indices := splitName(s.heap, a.Name)
	values := make([]value.Value, a.Arity)
	unpack(s.heap, values, a.Message)
	way := mix(mix(s.heap.Digest(channel), uint64(a.Direction)), uint64(a.Arity))
	return painter{s, new(Portrait), colour, 0}.unit(way, slices.Concat(indices, values)).Full
}

// stamp makes a look part of the roles from the first on, and gives it again.
func (p painter) stamp(first int, l look) look {
	for i := first; i < len(p.Roles); i++ {
		p.Roles[i].look = p.Roles[i].and(l)
	}
	return l
}

func (p painter) term(t Term) (l look) {
	first := len(p.Roles)
	switch p.Kind(t) {
	case Sequential:
		return p.sequential(t)
	case Parallel:
		for _, part := range p.words(t) {
			l = l.plus(p.term(Term(part)))
		}
	case Filtered:
		filter, part := p.Unfilter(t)
		l = p.rules(filter).and(p.term(part))
	case Marked:
		p.EachCall(t, func(sight int, args []value.Value) { l = l.plus(p.unit(uint64(sight), args)) })
		l = l.and(p.term(Term(p.words(t)[bareWord])))
	}
	return p.stamp(first, l.with(uint64(p.Kind(t))))
}

func (p painter) rules(f *Filter) (l look) {
	for channel, list := range f.rules {
		for _, r := range list {
			if r.fate != Passed {
				r.channel, r.prefix = 0, nil // composing may have left them
			}
			way := mix(mix(p.heap.Digest(channel), p.heap.Digest(r.channel)), uint64(len(r.indices))<<8|uint64(r.fate))
			l = l.plus(p.unit(way, slices.Concat(r.indices, r.prefix)))
		}
	}
	return l
}

func (p painter) sequential(t Term) (l look) {
	if point := p.points[p.number(t)]; point.Agent != nil {
		env := p.machine.PushEnv(point.Slots())
		point.Restore(env, p.words(t))
		identified := p.isIdentified(point.Agent, env)
		p.machine.PopEnv(env)
		if identified {
			return p.unit(^uint64(point.Number), p.words(t))
		}
	}
	first, firstLeaf, before := len(p.Roles), len(p.leaves), p.extent()
	p.eachLeaf(t, nil, func(_ Term, leaf node) {
		var own look
		if leaf.kind == termNode {
			own = p.term(p.Canonical(Term(leaf.number)))
		} else {
			written := p.prefixAt(leaf.number)
			own = p.unit(uint64(written.Shape), p.data[leaf.at:][:len(written.Port.Indices)+len(written.Values)+len(written.Captures)])
		}
		p.leaves = append(p.leaves, own)
	})
	p.truncate(before)
	leaves := p.leaves[firstLeaf:]
	slices.SortFunc(leaves, func(a, b look) int { return slices.Compare([]uint64{a.Full, a.Steady}, []uint64{b.Full, b.Steady}) })
	for _, own := range slices.Compact(leaves) {
		l = l.plus(own)
	}
	p.leaves = p.leaves[:firstLeaf]
	return p.stamp(first, l.with(uint64(Sequential)))
}

// unit takes a row of values at the end of a way.
func (p painter) unit(way uint64, row []value.Value) look {
	first, firstAround, firstNested := len(p.Roles), len(p.around), len(p.nested)
	steady := p.row(way, row)
	full := steady
	for i, end := firstNested, len(p.nested); i < end; i++ {
		full = mix(full, p.elements(p.nested[i]))
	}
	p.around, p.nested = p.around[:firstAround], p.nested[:firstNested]
	return p.stamp(first, look{steady, full})
}

// row hashes some values, but leaves the collections without an order for later.
func (p painter) row(way uint64, row []value.Value) uint64 {
	hash := mix(way, uint64(len(row))) // a way may be a small number, and hashes are added up
	for i, v := range row {
		var own uint64
		switch {
		case !p.heap.HoldsSymmetric(v):
			own = p.heap.Digest(v)
		case v.IsSymmetric():
			own = p.colour(v)
			p.addRole(v, mix(way, uint64(i)))
		case v.Kind() == value.KindList || v.HasFields():
			own = p.row(mix(mix(way, uint64(i)), uint64(uint32(v))), p.heap.Parts(v))
		default:
			p.nested = append(p.nested, nested{v, mix(mix(way, uint64(i)), uint64(v.Kind()))})
		}
		hash = mix(hash, own)
	}
	return hash
}

func (p painter) addRole(v value.Value, way uint64) {
	own := int32(len(p.Roles))
	for _, other := range p.around[max(0, len(p.around)-mostLinks):] {
		if p.Roles[other].Value != v {
			p.Links = append(p.Links, [2]int32{other, own})
		}
	}
	p.Roles, p.around = append(p.Roles, Role{v, look{way, way}}), append(p.around, own)
}

func (p painter) elements(n nested) (sum uint64) {
	parts, count := p.heap.Parts(n.collection), int(p.heap.Len(n.collection))
	p.machine.Work(count)
	first := len(p.Roles)
	p.depth++
	for i := range count {
		if len(parts) == count {
			sum += p.unit(n.way, parts[i:i+1]).Full
		} else {
			sum += p.unit(n.way, []value.Value{parts[i], parts[count+i]}).Full
		}
	}
	p.depth--
	if p.depth > 0 && len(p.Roles)-first <= mostLinks {
		p.linkAll(first)
	}
	return sum
}

// linkAll links each role from the first on with each other. That keeps the members of a small set within a set together.
func (p painter) linkAll(first int) {
	for a := first; a < len(p.Roles); a++ {
		for b := first; b < len(p.Roles); b++ {
			if p.Roles[a].Value != p.Roles[b].Value {
				p.Links = append(p.Links, [2]int32{int32(a), int32(b)})
			}
		}
	}
}
