package network

// What a few neighbouring components can do depends only on their own local states and
// on those of their partners, and the same combinations come up again and again. So for
// vectors of one or two words each expander remembers, for each group of slots, the
// transitions that it last found under those bits (as LTSmin caches its transition groups; Blom, van
// de Pol and Weber, "LTSmin: distributed and symbolic reachability", 2010). A state then
// costs one look-up for each group, and is not even unpacked.
//
// An outcome names the bits that it depends on, so it is right wherever it is found. It is
// forgotten when its frame compiles anything. Where too few look-ups succeed, the memo rests.

import (
	"slices"

	"ccscheck/internal/engine/explore"
	"ccscheck/lts"
)

const (
	groupSlots   = 3
	outcomeMoves = 4 // the most transitions in an outcome
	memoBits     = 13

	// A search of up to firstRest states is over before a memo could repay its memory.
	firstRest = 1 << 16
	// The memo is judged after trialStates states. Then it rests, four times as long as last time,
	// if over one look-up in missShare failed. After one failure it does not rest, since it has to fill.
	trialStates = 1 << 12
	missShare   = 6
)

// An outcome is the transitions of a group in each state whose bits under mask are bits.
type outcome struct {
	mask, bits uint64
	revision   uint64
	group      uint32 // from 1
	count      uint32
	deltas     [outcomeMoves]uint64
	labels     [outcomeMoves]lts.Label
}

// A wideOutcome adds the second word.
type wideOutcome struct {
	outcome
	mask2, bits2 uint64
	deltas2      [outcomeMoves]uint64
}

type memo struct {
	narrow *[1 << memoBits]outcome
	wide   *[1 << memoBits]wideOutcome
	// reads holds, by frame and group, the bits that have mattered so far. They choose an outcome's place.
	reads [][]twoWords

	states, lookUps, misses int // in this trial
	resting, rest           int // in states
}

// awake counts a state, and reports whether to use the memo for it.
func (m *memo) awake() bool {
	if m.resting > 0 {
		m.resting--
		return false
	}
	if m.states++; m.states >= trialStates {
		if m.misses > m.lookUps/missShare {
			m.resting, m.rest = m.rest, min(4*m.rest+8*trialStates, 1<<24)
		} else {
			m.rest = 0
		}
		m.states, m.lookUps, m.misses = 0, 0, 0
	}
	return true
}

// begin gives the reads of each group of a frame, which are about to be looked up.
func (m *memo) begin(number uint64, f *frame) []twoWords {
	if number >= uint64(len(m.reads)) {
		m.reads = append(m.reads, make([][]twoWords, int(number)+1-len(m.reads))...)
	}
	if m.reads[number] == nil {
		m.reads[number] = make([]twoWords, (len(f.slots)+groupSlots-1)/groupSlots)
	}
	m.lookUps += len(m.reads[number])
	return m.reads[number]
}

func memoPlace(bits uint64, group int) uint64 {
	return (bits + uint64(group)*(1<<58+1)) * 0x9e3779b97f4a7c15 >> (64 - memoBits)
}

// expandByGroups gives what expandState would, through the memo. If it returns false, it has added nothing.
func (x *expander) expandByGroups(key explore.Key, out *explore.Batch) bool {
	if key&compressed != 0 {
		return x.expandWide(key, out)
	}
	m, number := &x.memo, frameNumber(key)
	if m.narrow == nil {
		m.narrow = new([1 << memoBits]outcome)
	}
	f := x.frames[number]
	reads, n := m.begin(number, f), len(out.Targets)
	if room := len(reads) * outcomeMoves; n+room > min(cap(out.Targets), cap(out.Labels)) {
		out.Targets, out.Labels = slices.Grow(out.Targets, room), slices.Grow(out.Labels, room)
	}
	unpacked := false
	for group := range reads {
		o := &m.narrow[memoPlace(key&reads[group][0], group)]
		if key&o.mask != o.bits || o.group != uint32(group+1) || o.revision != f.revision {
			if !unpacked {
				x.unpack(key)
				unpacked = true
			}
			var found wideOutcome
			if !x.findOutcome(twoWords{key}, group, reads, &found) {
				return false
			}
			*o = found.outcome
		}
		// Writing all four spares a branch on how many there are.
		targets := (*[outcomeMoves]uint64)(out.Targets[n : n+outcomeMoves])
		targets[0], targets[1], targets[2], targets[3] = key^o.deltas[0], key^o.deltas[1], key^o.deltas[2], key^o.deltas[3]
		*(*[outcomeMoves]lts.Label)(out.Labels[n : n+outcomeMoves]) = o.labels
		n += int(o.count)
	}
	out.Targets, out.Labels = out.Targets[:n], out.Labels[:n]
	return true
}

// expandWide is expandByGroups for a compressed vector.
func (x *expander) expandWide(key explore.Key, out *explore.Batch) bool {
	m := &x.memo
	words, ok := x.vectors.twoWords(key)
	if !ok {
		m.misses++
		return false
	}
	if m.wide == nil {
		m.wide = new([1 << memoBits]wideOutcome)
	}
	number := frameNumber(words[0])
	f := x.frames[number]
	reads, start, n := m.begin(number, f), len(out.Targets), 0
	room := len(reads) * outcomeMoves
	out.Targets, out.Labels, x.packed = slices.Grow(out.Targets, room), slices.Grow(out.Labels, room), slices.Grow(x.packed[:0], room)
	deltas, deltas2, labels := out.Targets[start:start+room], x.packed[:room], out.Labels[start:start+room]
	unpacked := false
	for group, read := range reads {
		o := &m.wide[memoPlace(words[0]&read[0]^words[1]&read[1]*0xd6e8feb86659fd93, group)]
		if words[0]&o.mask != o.bits || words[1]&o.mask2 != o.bits2 || o.group != uint32(group+1) || o.revision != f.revision {
			if !unpacked {
				x.unpack(key)
				unpacked = true
			}
			if !x.findOutcome(words, group, reads, o) {
				return false
			}
		}
		*(*[outcomeMoves]uint64)(deltas[n:]) = o.deltas
		*(*[outcomeMoves]uint64)(deltas2[n:]) = o.deltas2
		*(*[outcomeMoves]lts.Label)(labels[n:]) = o.labels
		n += int(o.count)
	}
	for i, delta := range deltas[:n] {
		deltas[i] = x.vectors.changedTwo(key, &words, delta, deltas2[i])
	}
	out.Targets, out.Labels = out.Targets[:start+n], out.Labels[:start+n]
	return true
}

// findOutcome sets o for the unpacked state, unless an enabled rule is special or there are too many.
func (x *expander) findOutcome(words twoWords, group int, reads []twoWords, o *wideOutcome) bool {
	f := x.frame
	x.memo.misses++
	found, mask := wideOutcome{outcome: outcome{revision: f.revision, group: uint32(group + 1)}}, twoWords{f.headerMask()}
	for slot := group * groupSlots; slot < min((group+1)*groupSlots, len(x.locals)); slot++ {
		f.addBits(&mask, slot)
		for _, r := range f.rules[slot][x.locals[slot]] {
			if r.link != solo {
				f.addBits(&mask, r.link.slot)
			}
			answer := r.link.lookUp(x.locals)
			if answer == noReply {
				continue
			}
			if (r.delta|x.replyDeltas[answer])&special != 0 || found.count == outcomeMoves {
				x.memo.misses += len(reads)
				return false
			}
			var delta twoWords
			delta[f.fields[slot].word] ^= r.delta
			delta[f.fields[r.link.slot].word] ^= x.replyDeltas[answer]
			found.deltas[found.count], found.deltas2[found.count], found.labels[found.count] = delta[0], delta[1], r.label
			found.count++
		}
	}
	reads[group][0] |= mask[0]
	reads[group][1] |= mask[1]
	// A field may later grow into a free bit, and a vector that has that bit set must not match.
	free := f.freeBits()
	found.mask, found.mask2 = mask[0]|free[0], mask[1]|free[1]
	found.bits, found.bits2 = words[0]&found.mask, words[1]&found.mask2
	*o = found
	return true
}
