package program

// Changing a collection means copying it, hashing it and looking it up. Neighbouring states make
// the same changes to the same collections, so a machine remembers recent ones, as it does calls.

import "ccscheck/internal/lang/value"

type change struct {
	operation uint64 // from 1
	a, b, c   value.Value
	result    value.Value
}

type changes struct {
	entries []change
	misses  int
}

const largestChanges = 1 << 12

// noChanges is never written to.
var noChanges = make([]change, 1)

// operationNumber gives each built-in operation a number of its own.
func (p *Program) operationNumber(name string) uint64 {
	if p.operations[name] == 0 {
		p.operations[name] = uint64(len(p.operations) + 1)
	}
	return p.operations[name]
}

func (t *changes) entry(operation uint64, a, b, c value.Value) *change {
	const odd = 0x9e3779b97f4a7c15
	hash := ((operation+uint64(b))*odd + uint64(c) + uint64(a>>32|a<<32)) * odd
	return &t.entries[int(hash>>(64-12))&(len(t.entries)-1)]
}

func (e *change) holds(operation uint64, a, b, c value.Value) bool {
	return value.Value(e.operation^operation)|(e.a^a)|(e.b^b)|(e.c^c) == 0
}

// remember gives the result again.
func (t *changes) remember(operation uint64, a, b, c, result value.Value) value.Value {
	// The word of a loose value soon means another.
	if a.IsLoose() || b.IsLoose() || c.IsLoose() || result.IsLoose() {
		return result
	}
	t.misses++
	if t.misses >= len(t.entries) && len(t.entries) < largestChanges {
		t.entries = make([]change, min(16*len(t.entries), largestChanges))
	}
	e := t.entry(operation, a, b, c)
	e.operation, e.a, e.b, e.c, e.result = operation, a, b, c, result
	return result
}
