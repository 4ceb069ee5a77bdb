package network

// What a few neighbouring components can do depends only on their own local states and on those of
// their partners, and in a network of small automata the same combinations come up again and again.
// So each worker remembers, for each group of slots, the transitions that it found under those bits
// of a key, as LTSmin caches its transition groups (Blom, van de Pol and Weber, "LTSmin: distributed
// and symbolic reachability", 2010). A state then costs one look-up a group, and is not even unpacked.
//
// The memo holds only what the cache holds too, and writes what the stages of a job would write. So
// nothing that is learned depends on which worker had a job. Where too few look-ups succeed, it rests.

import (
	"slices"

	"ccscheck/internal/base/hot"
	"ccscheck/internal/engine/explore"
	"ccscheck/lts"
)

const (
	groupSlots   = 3
	outcomeMoves = 4 // the most transitions in an outcome
	memoWords    = 2 // the most words in a key
	memoBits     = 13

	// The memo is judged after trialStates states. Then it rests, four times as long as last time,
	// if over one look-up in missShare failed. After one failure it does not rest, since it has to fill.
	trialStates = 1 << 12
	missShare   = 6
	longestRest = 1 << 24
)

type keyBits [memoWords]uint64

// An outcome is the transitions of a group in each state whose bits under mask are bits.
type outcome struct {
	mask, bits keyBits
	// owner is the network's revision above the group.
	owner  uint64
	count  int
	labels [outcomeMoves]lts.Label
	// deltas are laid out as the keys of a batch are.
	deltas [outcomeMoves * memoWords]uint64
}

type memo struct {
	outcomes *[1 << memoBits]outcome
	// reads holds, by frame and group, the bits that have mattered so far. They choose an outcome's place.
	reads [][]keyBits

	states, lookUps, misses int // in this trial
	resting, rest           int // in states
}

// awake counts some states, and reports whether to use the memo for them.
func (m *memo) awake(states int) bool {
	if m.resting > 0 {
		m.resting -= states
		return false
	}
	if m.states >= trialStates {
		if m.misses > m.lookUps/missShare {
			m.resting, m.rest = m.rest, min(4*m.rest+8*trialStates, longestRest)
		} else {
			m.rest = 0
		}
		m.states, m.lookUps, m.misses = 0, 0, 0
	}
	m.states += states
	return true
}

func (m *memo) readsOf(number uint64, f *frame) []keyBits {
	if missing := int(number) + 1 - len(m.reads); missing > 0 {
		m.reads = append(m.reads, make([][]keyBits, missing)...)
	}
	if m.reads[number] == nil {
		m.reads[number] = make([]keyBits, (len(f.slots)+groupSlots-1)/groupSlots)
	}
	return m.reads[number]
}

// recall writes all the transitions of a batch from the memo, or else gives false.
func (w *worker) recall(b *explore.Batch) bool {
	m := &w.memo
	if max(w.width, b.States.Width) > memoWords || !m.awake(b.States.Len()) {
		return false
	}
	if m.outcomes == nil {
		m.outcomes = new([1 << memoBits]outcome)
	}
	w.makeRoom()
	b.Targets.Widen(w.width)
	var key explore.Key
	for i := 0; i < b.States.Len(); i++ {
		if b.Targets.Width == 1 && b.States.Width == 1 {
			if i = w.recallNarrow(b, i); i == b.States.Len() {
				break
			}
		}
		b.States.Load(i, &key)
		if isWhole(&key) || isTree(&key) || !w.recallState(b, &key) {
			// The look-ups so far were in vain.
			m.misses += 1 + m.lookUps/max(1, m.states)*b.States.Len()
			b.Truncate(0)
			return false
		}
		b.EndRow()
	}
	return true
}

// placeOf gives the place of a group's outcome, from the bits of a key that it has read so far.
func (m *memo) placeOf(low, high uint64, group int) *outcome {
	return &m.outcomes[(low+high*0xd6e8feb86659fd93+uint64(group)*(1<<58+1))*0x9e3779b97f4a7c15>>(64-memoBits)]
}

// recallNarrow is recallState for keys of one word, from one state on, while they have one frame and every
// look-up succeeds. It gives the first state that it has left undone.
func (w *worker) recallNarrow(b *explore.Batch, from int) int {
	m, keys := &w.memo, b.States.Words
	first := explore.Key{keys[from]}
	if isWhole(&first) || isTree(&first) {
		return from
	}
	number := frameNumber(first[0])
	f := w.frames[number]
	reads, n := m.readsOf(number, f), len(b.Labels)
	room := (len(keys) - from) * len(reads) * outcomeMoves
	b.Labels, b.Targets.Words = slices.Grow(b.Labels, room), slices.Grow(b.Targets.Words, room)
	labels, words, owner := b.Labels[:cap(b.Labels)], hot.Of(b.Targets.Words), w.revision<<32
	done, at := from, n
states:
	for ; done < len(keys) && (keys[done]^first[0])&f.headerMask == 0; done++ {
		key := keys[done]
		for group := range reads {
			o := m.placeOf(key&reads[group][0], 0, group)
			if (key&o.mask[0]^o.bits[0])|(o.owner^owner^uint64(group)) != 0 {
				break states
			}
			*(*[outcomeMoves]lts.Label)(labels[at:]) = o.labels
			*words.At(at), *words.At(at + 1), *words.At(at + 2), *words.At(at + 3) = key^o.deltas[0], key^o.deltas[1], key^o.deltas[2], key^o.deltas[3]
			at += o.count
		}
		n, b.Ends = at, append(b.Ends, uint32(at))
	}
	b.Labels, b.Targets.Words = b.Labels[:n], b.Targets.Words[:n]
	m.lookUps += (done - from) * len(reads)
	b.Bulk += (done - from) * f.bulk()
	return done
}

func (w *worker) recallState(b *explore.Batch, key *explore.Key) bool {
	m, number, width := &w.memo, frameNumber(key[0]), b.Targets.Width
	f, n := w.frames[number], len(b.Labels)
	reads := m.readsOf(number, f)
	m.lookUps += len(reads)
	b.Bulk += f.bulk()
	b.Labels = slices.Grow(b.Labels, len(reads)*outcomeMoves)
	b.Targets.Words = slices.Grow(b.Targets.Words, len(reads)*outcomeMoves*width)
	labels, words := hot.Of(b.Labels), hot.Of(b.Targets.Words)
	low, high, owner := key[0], key[1], w.revision<<32
	var heard uint64 // 0 until the state is unpacked
	for group := range reads {
		read := &reads[group]
		o := m.placeOf(low&read[0], high&read[1], group)
		if (low&o.mask[0]^o.bits[0])|(high&o.mask[1]^o.bits[1])|(o.owner^owner^uint64(group)) != 0 {
			if heard == 0 {
				heard = f.hear(key[:], w.locals[1:], w.signs)
			}
			m.misses++
			if heard&unready != 0 || !w.findOutcome(f, group, heard, width, o) {
				return false
			}
			o.bits, o.owner = keyBits{low & o.mask[0], high & o.mask[1]}, owner|uint64(group)
			*read = keyBits{read[0] | o.mask[0], read[1] | o.mask[1]}
		}
		// Writing all four spares a branch on how many there are.
		*labels.At(n), *labels.At(n + 1), *labels.At(n + 2), *labels.At(n + 3) = o.labels[0], o.labels[1], o.labels[2], o.labels[3]
		if d := &o.deltas; width == 1 {
			*words.At(n), *words.At(n + 1), *words.At(n + 2), *words.At(n + 3) = low^d[0], low^d[1], low^d[2], low^d[3]
		} else {
			*words.At(2 * n), *words.At(2*n + 1), *words.At(2*n + 2), *words.At(2*n + 3) = low^d[0], high^d[1], low^d[2], high^d[3]
			*words.At(2*n + 4), *words.At(2*n + 5), *words.At(2*n + 6), *words.At(2*n + 7) = low^d[4], high^d[5], low^d[6], high^d[7]
		}
		n += o.count
	}
	b.Labels, b.Targets.Words = b.Labels[:n], b.Targets.Words[:n*width]
	return true
}

// findOutcome sets the mask and the transitions of o for the state that w has unpacked.
// It gives false if there are too many, or if one is not two known deltas.
func (w *worker) findOutcome(f *frame, group int, heard uint64, width int, o *outcome) bool {
	c := &w.cache
	*o = outcome{mask: keyBits{f.headerMask}}
	for slot := group * groupSlots; slot < min((group+1)*groupSlots, len(f.slots)); slot++ {
		f.addField(&o.mask, slot)
		rules := w.signs[slot].span
		for at := rules.first; at < rules.first+rules.count; at++ {
			r, bit := &c.rules[at], int(c.bits[at])
			for listener := bit; bit != aloneBit && listener < len(f.listeners); listener += listenerBits {
				f.addField(&o.mask, f.listeners[listener])
			}
			if heard>>bit&1 == 0 {
				continue
			}
			key := replyKey(r.link, w.locals[r.partner])
			reply := effect(c.replies.get(hashWord(key), key))
			if reply == refused {
				continue
			}
			if reply == missing || (reply|r.step)&(unknown|isSpecial) != 0 || o.count == outcomeMoves {
				return false
			}
			for word := range width {
				o.deltas[o.count*width+word] = c.deltas[r.step][word] ^ c.deltas[reply][word]
			}
			o.labels[o.count] = r.label
			o.count++
		}
	}
	return true
}

// addField adds the bits of a slot's field to a mask.
func (f *frame) addField(mask *keyBits, slot int) {
	f.eachPiece(slot, func(p piece) {
		if p.mask != 0 {
			mask[p.word] |= uint64(p.mask) << p.shift
		}
	})
}
