package ground

// A predicate is a statement about one state: a largest part of a formula that has @, and no modality or fixpoint.
// Its negations stand on its leaves. It is evaluated from left to right, as far as is needed.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/mucalc"
)

type predicateKind uint8

const (
	isAtom predicateKind = iota
	isReading
	isFault
	isJunction
	isNote
)

type predicate struct {
	kind predicateKind
	// A leaf is an atom or a reading, by its number in the observation, or a fault that is met if it is evaluated.
	leaf    int
	negated bool
	fault   error

	// mayFail says that it has a reading or a fault.
	mayFail bool

	and bool
	// needsAll says that all its parts are evaluated, so that their order hides no fault.
	needsAll bool
	parts    []*predicate
	// The first parts of a junction may be early atoms. One of those decides it if it has a bit in ones and holds,
	// or one in zeros and does not. Rest has the other parts, without their notes.
	ones, zeros uint64
	rest        []*predicate
	// users counts the junctions that have it as a part.
	users int

	// A note stands for its one part. A reading may have one too.
	note func() mucalc.Note
}

// earlyAtoms is how many atoms have a bit in one word.
const earlyAtoms = 64

// plain gives p without the notes at its top.
func (p *predicate) plain() *predicate {
	for p.kind == isNote {
		p = p.parts[0]
	}
	return p
}

// connect gives the conjunction or the disjunction of at least one predicate.
func connect(and bool, parts ...*predicate) *predicate {
	if len(parts) == 1 {
		return parts[0]
	}
	p := &predicate{kind: isJunction, and: and, parts: parts}
	for _, part := range parts {
		p.mayFail = p.mayFail || part.plain().mayFail
		switch part = part.plain(); {
		case p.rest != nil || part.kind != isAtom || part.leaf >= earlyAtoms:
			part.users++
			p.rest = append(p.rest, part)
		case part.negated == and:
			p.ones |= 1 << part.leaf
		default:
			p.zeros |= 1 << part.leaf
		}
	}
	return p
}

// An atom says that some process is in a call whose arguments match.
type atom struct {
	pos   diag.Pos // where it is first written
	sight int
	args  []value.Value // nil for any
	// Its predicates, as it is and negated.
	is, isNot *predicate
}

// A reading is a condition on bags of calls, with the values of its free variables.
type reading struct {
	*program.Reading
	free []value.Value
	// sights has the number of each of its bags, and ranges of each of its Ranges.
	sights, ranges []int
	// It has a bit in the entries of a group.
	group int
	bit   uint64
}

// A leafKey tells a leaf by its agent or its text, and its values.
type leafKey struct {
	agent   *program.Agent
	reading *program.Reading
	values  value.Value
}

func (g *grounder) atom(f *program.In, s scope) (meaning, error) {
	args, err := g.machine.EvalAll(f.Args, s.env, 0)
	if err != nil {
		return meaning{}, err
	}
	o := g.observation
	key, sight := leafKey{agent: f.Agent, values: o.heap.Tuple(args)}, o.sight(f.Sight)
	number, known := o.leaves[key]
	if !known {
		number = len(o.atoms)
		o.leaves[key] = number
		o.atoms = append(o.atoms, atom{f.Pos, sight, args, &predicate{leaf: number}, &predicate{leaf: number, negated: true}})
		o.atomsOf[sight] = append(o.atomsOf[sight], number)
	}
	o.size++
	if s.negated {
		return meaning{state: o.atoms[number].isNot}, nil
	}
	return meaning{state: o.atoms[number].is}, nil
}

func (g *grounder) reading(f *program.Reading, s scope) meaning {
	o, r := g.observation, reading{Reading: f}
	for _, slot := range f.Free {
		r.free = append(r.free, s.env[slot])
	}
	key := leafKey{reading: f, values: o.heap.Tuple(r.free)}
	number, known := o.leaves[key]
	if !known {
		for _, bag := range f.Bags {
			r.sights = append(r.sights, o.sight(bag.Sight))
		}
		for _, agent := range f.Ranges {
			r.ranges = append(r.ranges, o.sightOf[agent])
		}
		r.group, r.bit = o.enrol(slices.Sorted(slices.Values(r.sights)))
		number = len(o.readings)
		o.leaves[key], o.readings, o.slots = number, append(o.readings, r), max(o.slots, f.Slots)
	}
	o.size++
	return meaning{state: &predicate{kind: isReading, mayFail: true, leaf: number, negated: s.negated, note: g.noteOf(f.Source, s)}, why: g.why(f.Written, s)}
}
