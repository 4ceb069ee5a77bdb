package program

// Finds the prefixes that can be witnesses, in the sense of package term: the form of a call that has one is the
// form of no other call. Such a prefix is among the alternatives of an agent, captures all the parameters, and has a
// shape of its own. The other alternatives must be prefixes too, so that a form never depends on another.

import "sync/atomic"

type prefixKey struct {
	direction             Direction
	channel               string
	indices, values, next int
}

// A prefixShape is shared by the prefixes that do the same, given the same indices, values and captures.
type prefixShape struct {
	number uint32
	// points is 0, or how many points the program had when a second prefix got this shape.
	points atomic.Int64
}

func (p *Program) giveShape(prefix *Prefix) {
	key := prefixKey{prefix.Direction, prefix.Port.Channel, len(prefix.Port.Indices), len(prefix.Values), prefix.Next.Shape}
	shape := p.prefixShapes[key]
	if shape == nil {
		shape = &prefixShape{number: uint32(len(p.prefixShapes))}
		p.prefixShapes[key] = shape
	} else {
		shape.points.CompareAndSwap(0, int64(len(p.points)))
	}
	prefix.Shape, prefix.shape = shape.number, shape
}

// IsWitness reports whether p is one among the first points of its program. A later query may add a prefix like it.
func (p *Prefix) IsWitness(points int) bool {
	shared := p.shape.points.Load()
	return p.holdsAll && (shared == 0 || shared > int64(points))
}

// markWitnesses takes the body of an agent, or a branch of the conditions at its top. It reports whether it marked any.
func markWitnesses(proc Proc, params int) bool {
	if choice, isIf := proc.(*If); isIf {
		then := markWitnesses(choice.Then, params)
		return markWitnesses(choice.Else, params) || then
	}
	return hasOnlyPrefixes(proc) && markAlternatives(proc, params)
}

func hasOnlyPrefixes(proc Proc) bool {
	switch p := proc.(type) {
	case *If:
		return hasOnlyPrefixes(p.Then) && hasOnlyPrefixes(p.Else)
	case *Compose:
		only := !p.Parallel
		for _, part := range p.Parts {
			only = only && hasOnlyPrefixes(part)
		}
		return only
	case *Over:
		return !p.Parallel && hasOnlyPrefixes(p.Body)
	case *Call, *Filtered:
		return false
	}
	return true
}

func markAlternatives(proc Proc, params int) bool {
	switch p := proc.(type) {
	case *Prefix:
		held := 0
		for _, slot := range p.Captures {
			if slot < params {
				held++
			}
		}
		p.holdsAll = held == params
		return p.holdsAll
	case *If:
		then := markAlternatives(p.Then, params)
		return markAlternatives(p.Else, params) || then
	case *Compose:
		for _, part := range p.Parts {
			p.MayHaveWitness = markAlternatives(part, params) || p.MayHaveWitness
		}
		return p.MayHaveWitness
	case *Over:
		p.MayHaveWitness = markAlternatives(p.Body, params)
		return p.MayHaveWitness
	}
	return false
}
