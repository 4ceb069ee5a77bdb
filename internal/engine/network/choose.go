package network

// The first stage of a job, which finds the rules that may fire. Here and in the next stage, a loop
// writes every candidate and keeps those that pass, since a branch on that would be hard to predict.

import (
	"slices"

	"ccscheck/internal/base/hot"
	"ccscheck/internal/engine/explore"
)

// A state is one of a job's, unpacked.
type state struct {
	key   explore.Key
	frame *frame // nil if it is whole
	// In the job's locals, this is the place of a 0 that stands for no partner. Its own follow.
	locals uint32
	// flags is isSpecial if deltas do not apply to its key.
	flags effect
}

// A candidate is a rule that may fire in a state. A whole state has one, with the rule 0.
type candidate struct{ state, rule uint32 }

type lessonWish struct {
	slot  *slot
	local uint32
}

// choose unpacks the states of j, and lists their candidates. It gives false if it must stop.
func (w *worker) choose(j *job) bool {
	count := j.States.Len()
	j.states, j.locals, w.candidates = slices.Grow(j.states[:0], count)[:count], j.locals[:0], w.candidates[:0]
	j.Bulk = 0
	work := 0
	for i := range j.states {
		s := &j.states[i]
		j.States.Load(i, &s.key)
		at := len(j.locals)
		s.locals, s.flags = uint32(at), 0
		if isWhole(&s.key) {
			s.frame, s.flags = nil, isSpecial
			j.locals, w.candidates = append(j.locals, 0), append(w.candidates, candidate{uint32(i), 0})
			continue
		}
		words := s.key[:]
		if isTree(&s.key) {
			s.flags, words = isSpecial, w.openTree(&s.key)
		}
		f := w.frames[frameNumber(words[0])]
		s.frame = f
		j.Bulk += f.bulk()
		j.locals = slices.Grow(j.locals, 1+len(f.slots))[:at+1+len(f.slots)]
		j.locals[at] = 0
		locals := j.locals[at+1:]
		heard := f.hear(words, locals, w.signs)
		if heard&unready == 0 && w.merging != nil && !w.pruner.prunes(j.Batch) {
			w.addCandidatesOfOneTwin(uint32(i), f, locals, heard)
		} else if heard&unready == 0 {
			w.addCandidates(uint32(i), w.signs[:len(locals)], heard)
		} else if fault := w.wishLessons(j, f, locals); fault != nil {
			j.states, j.Fault = j.states[:i], withTrace(fault)
			break
		}
		if done := len(j.locals) + len(w.candidates); done > work+1024 {
			j.bound = w.store.Spend((done - work) / 8)
			work = done
		}
		if j.bound != nil {
			return false
		}
	}
	return len(j.lessonWishes) == 0
}

// hear unpacks a vector, and gives the listeners that its state has. It leaves the signs of its local states too.
// The pieces of a frame are in the order of their slots, and those beyond the vector hold nothing.
func (f *frame) hear(vector []uint64, locals []uint32, signs []*sign) uint64 {
	if len(vector) < len(f.free) {
		vector = append(slices.Clip(vector), make([]uint64, len(f.free)-len(vector))...)
	}
	words, extra, all := hot.Of(vector), hot.Of(f.extra), hot.Of(f.signs)
	localOf, signOf := hot.Of(locals), hot.Of(signs)
	heard := uint64(1) << aloneBit
	for slot := range f.first {
		p := &f.first[slot]
		local := uint32(*words.At(int(p.word))>>(p.shift&63)) & p.mask
		for p.next != 0 {
			p = extra.At(int(p.next) - 1)
			local |= uint32(*words.At(int(p.word))>>(p.shift&63)) & p.mask << (p.from & 31)
		}
		s := hot.Of(*all.At(slot)).At(int(local))
		*localOf.At(slot), *signOf.At(slot) = local, s
		heard |= s.hears
	}
	return heard
}

func (w *worker) addCandidates(state uint32, signs []*sign, heard uint64) {
	spans, active, most := hot.Of(w.spans), 0, 0
	for _, s := range signs {
		*spans.At(active) = s.span
		active += hot.Bit(s.calls&heard != 0)
		most += int(s.count)
	}
	n := len(w.candidates)
	w.candidates = slices.Grow(w.candidates, most)
	w.candidates = w.candidates[:listHeard(hot.Of(w.candidates), n, w.spans[:active], hot.Of(w.cache.bits), state, heard)]
}

// listHeard adds the rules whose listeners are heard to a list of n candidates, and gives its length.
func listHeard(list hot.Array[candidate], n int, spans []span, bits hot.Array[uint8], state uint32, heard uint64) int {
	for _, s := range spans {
		for rule, end := s.first, s.first+s.count; rule < end; rule++ {
			*list.At(n) = candidate{state, rule}
			n += int(heard >> (*bits.At(int(rule)) & 63) & 1)
		}
	}
	return n
}

// wishLessons wishes for the local states that are not ready. If all are known and one has a fault, it gives that.
func (w *worker) wishLessons(j *job, f *frame, locals []uint32) (fault error) {
	before := len(j.lessonWishes)
	for index, local := range locals {
		if f.signs[index][local].hears&unready == 0 {
			continue
		}
		s := &f.slots[index]
		if at := s.lessons[local]; at == 0 || at == forgotten || w.cache.lessons[at].fault == nil {
			j.lessonWishes = append(j.lessonWishes, lessonWish{s, local})
		} else if fault == nil {
			fault = w.cache.lessons[at].fault
		}
	}
	if len(j.lessonWishes) > before {
		return nil
	}
	return fault
}
