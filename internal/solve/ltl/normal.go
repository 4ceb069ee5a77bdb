package ltl

// Negation normal form, with one copy of each term. "a release b" is "not (not a until not b)",
// "eventually a" is "true until a", and "always a" is "false release a".
//
// These laws, and their duals, keep the automaton of a quantified formula small:
//
//	next a or next b                             = next (a or b)
//	eventually a or eventually b                 = eventually (a or b)
//	always eventually a or always eventually b   = always eventually (a or b)
//
// No law relates an atom to its negation. So the automaton gives up on a finite run, or accepts it,
// only when a reading of the formula in three values does, which is how that run is certified.

import (
	"encoding/binary"
	"slices"
)

// A node is the number of a term.
type node int32

const (
	top node = iota
	bottom
)

// release is an operator of terms only.
const release = Until + 1

type term struct {
	op      Op
	negated bool // of an atom
	atom    int32
	parts   []node
}

type terms struct {
	all   []term
	index map[string]node
}

func newTerms() *terms {
	t := &terms{index: map[string]node{}}
	t.intern(term{op: And})
	t.intern(term{op: Or})
	return t
}

func (t *terms) intern(fresh term) node {
	key := []byte{byte(fresh.op), 0}
	if fresh.negated {
		key[1] = 1
	}
	key = appendKey(binary.AppendUvarint(key, uint64(fresh.atom)), fresh.parts)
	n, known := t.index[string(key)]
	if !known {
		n = node(len(t.all))
		t.all, t.index[string(key)] = append(t.all, fresh), n
	}
	return n
}

func appendKey[T ~int32](key []byte, items []T) []byte {
	for _, item := range items {
		key = binary.AppendUvarint(key, uint64(item))
	}
	return key
}

// normal gives the term of a formula, or of its negation.
func (t *terms) normal(f *Formula, negated bool) node {
	if f.Op == Not {
		return t.normal(f.Parts[0], !negated)
	}
	parts := make([]node, len(f.Parts))
	for i, part := range f.Parts {
		parts[i] = t.normal(part, negated)
	}
	switch f.Op {
	case And, Or:
		return t.junction((f.Op == And) != negated, parts)
	case Next:
		return t.next(parts[0])
	case Always, Eventually:
		return t.temporal((f.Op == Always) != negated, parts[0])
	case Until:
		return t.binary(negated, parts[0], parts[1])
	}
	return t.intern(term{op: f.Op, negated: negated, atom: f.Atom})
}

func (t *terms) next(body node) node {
	if body <= bottom {
		return body
	}
	return t.intern(term{op: Next, parts: []node{body}})
}

// binary gives "a release b" if greatest, and otherwise "a until b".
func (t *terms) binary(greatest bool, a, b node) node {
	op, patient, hasty := Until, top, bottom
	if greatest {
		op, patient, hasty = release, bottom, top
	}
	_, repeated := t.under(greatest, b)
	if b <= bottom || a == hasty || a == b || a == patient && repeated {
		return b
	}
	return t.intern(term{op: op, parts: []node{a, b}})
}

// temporal gives "always body" or "eventually body".
func (t *terms) temporal(always bool, body node) node {
	if always {
		return t.binary(true, bottom, body)
	}
	return t.binary(false, top, body)
}

// under undoes [terms.temporal], if n has that form.
func (t *terms) under(always bool, n node) (body node, ok bool) {
	x := t.all[n]
	if always && x.op == release && x.parts[0] == bottom || !always && x.op == Until && x.parts[0] == top {
		return x.parts[1], true
	}
	return 0, false
}

func (t *terms) junction(and bool, parts []node) node {
	op, deciding := Or, top
	if and {
		op, deciding = And, bottom
	}
	var flat []node
	for _, part := range parts {
		if t.all[part].op == op {
			flat = append(flat, t.all[part].parts...)
		} else {
			flat = append(flat, part)
		}
	}
	flat = t.merge(and, flat)
	slices.Sort(flat)
	flat = slices.Compact(flat)
	switch {
	case slices.Contains(flat, deciding):
		return deciding
	case len(flat) == 1:
		return flat[0]
	}
	return t.intern(term{op: op, parts: flat})
}

// merge applies the laws to the parts of a junction.
func (t *terms) merge(and bool, parts []node) (merged []node) {
	var later, once, twice []node
	for _, part := range parts {
		if x := t.all[part]; x.op == Next {
			later = append(later, x.parts[0])
			continue
		}
		if body, ok := t.under(and, part); ok {
			once = append(once, body)
			continue
		}
		inner, outside := t.under(!and, part)
		if body, inside := t.under(and, inner); outside && inside {
			twice = append(twice, body)
		} else {
			merged = append(merged, part)
		}
	}
	if len(later) > 0 {
		merged = append(merged, t.next(t.junction(and, later)))
	}
	if len(once) > 0 {
		merged = append(merged, t.temporal(and, t.junction(and, once)))
	}
	if len(twice) > 0 {
		merged = append(merged, t.temporal(!and, t.temporal(and, t.junction(and, twice))))
	}
	return merged
}

// conjuncts gives the terms whose conjunction is n, in ascending order. The caller must not change them.
func (t *terms) conjuncts(n node) []node {
	if t.all[n].op == And {
		return t.all[n].parts
	}
	return []node{n}
}
