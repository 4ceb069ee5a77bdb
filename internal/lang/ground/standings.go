package ground

// A judge numbers the calls that it is told of, and the lists of calls that one process is in.

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/value"
)

// A Call is one that a process is in. Its Args are values of the engine's heap, and 0 where the sight does not read them.
type Call struct {
	Sight int
	Args  []value.Value
}

// A Standing is a judge's number for the calls that one process is in. That for none is 0.
type Standing uint32

// several is the sight of a standing that is not one call. Its words are then the standings of its calls.
const several = -1

type standing struct {
	sight int32
	// rank numbers the calls of one sight.
	rank uint32
	// words has the arguments of a call.
	words intern.Ref
	// The atoms after the early ones that a call makes hold are these of lateAtoms.
	lateFrom, lateTo uint32
	// value is the call in the heap that the machine had in some era.
	era   uint32
	value value.Value
}

type standings struct {
	records intern.Pen[value.Value]
	list    []standing
	// atomsAt has, by standing, a bit for each early atom that it makes hold.
	atomsAt    []uint64
	lateAtoms  []int
	ranks      []uint32 // the next, by sight
	hasSeveral bool
	// The standings from firstNew on were made since the state before this one was entered, and entered counts those before this one.
	firstNew, entered Standing
}

// reset leaves just the standing 0. It keeps the memory of the lists.
func (t *standings) reset(sights int) {
	*t = standings{
		records: intern.Pen[value.Value]{Table: new(intern.Table[value.Value])},
		list:    append(t.list[:0], standing{sight: several}), atomsAt: append(t.atomsAt[:0], 0), ranks: make([]uint32, sights),
	}
}

// Standing gives the number for some calls. Two that are equal count twice, since they may differ in what is not read.
func (j *Judge) Standing(calls []Call) (Standing, error) {
	switch {
	case len(calls) == 0:
		return 0, nil
	case j.records.Full() || len(calls) > intern.MaxWords:
		return 0, limit.ErrCapacity
	case len(calls) == 1:
		return j.call(calls[0]), nil
	}
	members, atoms := make([]value.Value, len(calls)), uint64(0)
	for i, c := range calls {
		s := j.call(c)
		members[i], atoms = value.Value(s), atoms|j.atomsAt[s]
	}
	slices.Sort(members)
	s, _ := j.number(several, members)
	j.atomsAt[s], j.hasSeveral = atoms, true
	return s, nil
}

// mostIndexed is how many standings are found again. Equal ones need not have one number, and a larger index would be slow.
const mostIndexed = 1 << 13

func (t *standings) number(sight int32, words []value.Value) (s Standing, isNew bool) {
	tag, next := uint32(sight-several), uint64(len(t.list))
	hash := intern.Hash(tag, words)
	if known := t.records.Find(hash, tag, words); known != 0 {
		return Standing(t.records.Note(known)), false
	}
	record := t.records.Write(tag, next, words)
	if next < mostIndexed {
		t.records.Publish(hash, record)
	}
	t.list, t.atomsAt = limit.Append(t.list, standing{sight: sight, words: record}), limit.Append(t.atomsAt, 0)
	return Standing(next), true
}

func (j *Judge) call(c Call) Standing {
	s, isNew := j.number(int32(c.Sight), c.Args)
	if !isNew {
		return s
	}
	made := &j.list[s]
	made.rank, made.lateFrom = j.ranks[c.Sight], uint32(len(j.lateAtoms))
	j.ranks[c.Sight]++
	for _, atom := range j.atomsOf[c.Sight] {
		switch patterns := j.patterns[atom]; {
		case patterns != nil && !slices.EqualFunc(patterns, c.Args, j.engine.Matches):
		case atom < earlyAtoms:
			j.atomsAt[s] |= 1 << atom
		default:
			j.lateAtoms = append(j.lateAtoms, atom)
		}
	}
	made.lateTo = uint32(len(j.lateAtoms))
	return s
}

// valueOf gives a call as a value of the machine, with _ for each argument that is not read. It may fail.
func (j *Judge) valueOf(call Standing) value.Value {
	c := &j.list[call]
	if c.era == j.era {
		return c.value
	}
	h, sight := j.machine.Heap, &j.Sights[c.sight]
	start := h.Pending()
	for i, arg := range j.records.Words(c.words) {
		if sight.Reads[i] {
			h.Push(h.Import(j.engine, arg))
		} else {
			h.Push(value.Wildcard)
		}
	}
	c.value = sight.Agent.CallValue(j.machine, start)
	c.era = j.era
	return c.value
}
