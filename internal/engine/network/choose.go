package network

// The first two stages of a job, which find the rules that fire. They write every
// candidate and keep those that pass, since a branch on that would be hard to predict.

import (
	"slices"
)

type lessonWish struct {
	slot  *slot
	local uint32
}

// choose unpacks the states of j, and lists their rules that may fire. It gives false if it must stop.
func (w *worker) choose(j *job) bool {
	count := j.States.Len()
	j.states, j.locals, j.firings = slices.Grow(j.states[:0], count), j.locals[:0], j.firings[:0]
	for i := range count {
		j.states = j.states[:i+1]
		s := &j.states[i]
		s.key, s.frame, s.locals = j.States.At(i), nil, uint32(len(j.locals))
		if isWhole(&s.key) {
			continue
		}
		f, words := w.open(&s.key, &w.tree)
		s.frame = f
		j.locals = slices.Grow(j.locals, 1+len(f.slots))[:len(j.locals)+1+len(f.slots)]
		j.locals[s.locals] = 0
		locals := j.locals[s.locals+1:]
		f.unpack(words, locals)
		before := len(j.firings)
		heard := w.hear(f, locals)
		if heard&unready == 0 {
			w.addCandidates(j, uint32(i), heard)
		} else if fault := w.wishLessons(j, f, locals); fault != nil {
			j.states, j.Fault = j.states[:i], withTrace(fault)
			break
		}
		j.bound = w.store.Spend(1 + (len(locals)+len(j.firings)-before)/8)
		if j.bound != nil {
			return false
		}
	}
	j.Bulk = 4 * len(j.locals)
	return len(j.lessonWishes) == 0
}

// hear gives the listeners that a state has, and leaves the signs of its local states in w.signs.
func (w *worker) hear(f *frame, locals []uint32) uint64 {
	w.signs = slices.Grow(w.signs[:0], len(locals))[:len(locals)]
	signs, all, heard := w.signs, f.signs[:len(locals)], uint64(1)<<aloneBit
	for slot, local := range locals {
		signs[slot] = all[slot][local]
		heard |= signs[slot].hears
	}
	return heard
}

func (w *worker) addCandidates(j *job, state uint32, heard uint64) {
	signs, active, most := w.signs, 0, 0
	for i := range signs {
		s := &signs[i]
		first, end := s.first, s.end
		called := int(min(s.calls&heard, 1))
		signs[active].first, signs[active].end = first, end
		active += called
		most += int(end - first)
	}
	n := len(j.firings)
	firings, bits := slices.Grow(j.firings, most)[:n+most], w.cache.bits
	for i := range signs[:active] {
		for rule := signs[i].first; rule < signs[i].end; rule++ {
			firings[n].state, firings[n].rule = state, rule
			n += int(heard >> (bits[rule] & 63) & 1)
		}
	}
	j.firings = firings[:n]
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

// resolve drops the firings whose partners refuse. It gives false if the effects of some that are left are unknown.
func (w *worker) resolve(j *job) bool {
	c, firings, n := &w.cache, j.firings, 0
	var flags effect
	for _, f := range firings {
		r := &c.rules[f.rule]
		f.reply = c.reply(replyKey(r.link, j.locals[j.states[f.state].locals+r.partner]))
		firings[n] = f
		accepted := min(f.reply^refused, 1)
		flags |= (f.reply | r.step) & -accepted
		n += int(accepted)
	}
	j.firings = firings[:n]
	return flags&unknown == 0
}

// resolveAgain is resolve for the replies that were unknown, and wishes for what still is. A step is
// wished for only once its partner accepts, so that a move that never fires is never evaluated.
func (w *worker) resolveAgain(j *job) bool {
	c, n := &w.cache, 0
	for _, f := range j.firings {
		r := &c.rules[f.rule]
		if f.reply == unknown {
			key := replyKey(r.link, j.locals[j.states[f.state].locals+r.partner])
			f.reply = c.reply(key)
			if f.reply == unknown {
				j.replyWishes = append(j.replyWishes, key)
			}
		}
		if f.reply == refused {
			continue
		}
		if r.step&unknown != 0 && f.reply != unknown {
			j.stepWishes = append(j.stepWishes, uint32(r.step&^unknown))
		}
		j.firings[n] = f
		n++
	}
	j.firings = j.firings[:n]
	return len(j.replyWishes)+len(j.stepWishes) == 0
}
