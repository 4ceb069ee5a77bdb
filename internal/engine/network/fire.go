package network

// The second stage of a job. It writes the transitions that are two known deltas, and puts the other firings off.

import (
	"slices"

	"ccscheck/internal/base/hot"
	"ccscheck/internal/engine/explore"
)

// A firing is a candidate that was put off, with the reply of its partner.
type firing struct {
	candidate
	reply effect
	// at counts the transitions that were written before it.
	at uint32
}

func (w *worker) fire(j *job) {
	j.Targets.Widen(w.width)
	j.Labels, j.Targets.Words, j.putOff = j.Labels[:0], j.Targets.Words[:0], j.putOff[:0]
	j.Ends = append(j.Ends[:0], make([]uint32, len(j.states))...)
	// Most candidates may be refused, so room is made for only some at a time.
	for some := range slices.Chunk(w.candidates, 1024) {
		j.Labels, j.putOff = slices.Grow(j.Labels, len(some)), slices.Grow(j.putOff, len(some))
		j.Targets.Words = slices.Grow(j.Targets.Words, len(some)*j.Targets.Width+explore.MaxWidth)
		n := w.cache.fireKnown(j, some)
		j.Labels, j.Targets.Words = j.Labels[:n], j.Targets.Words[:n*j.Targets.Width]
	}
	for i := 1; i < len(j.Ends); i++ {
		j.Ends[i] = max(j.Ends[i], j.Ends[i-1]) // for a state that has no candidate
	}
}

// fireKnown is the hot loop. It gives the number of transitions that the job then has.
func (c *cache) fireKnown(j *job, candidates []candidate) int {
	rules, deltas, replies := hot.Of(c.rules), hot.Of(c.deltas), hot.Of(c.replies.entries)
	states, locals := hot.Of(j.states), hot.Of(j.locals)
	words, labels, ends := hot.Of(j.Targets.Words), hot.Of(j.Labels), hot.Of(j.Ends)
	shift, last, width := c.replies.shift&31, len(c.replies.entries)-1, j.Targets.Width
	n := len(j.Labels)
	for _, chosen := range candidates {
		r, s := rules.At(int(chosen.rule)), states.At(int(chosen.state))
		key := replyKey(r.link, *locals.At(int(s.locals + r.partner)))
		at := int(hashWord(key) >> shift)
		for replies.At(at).key != key && replies.At(at).number != 0 {
			at = (at + 1) & last
		}
		reply := effect(replies.At(at).number)
		// A reply of 0 is missing, and taking 1 from that sets its flags. A refused step may well be unknown.
		accepted := hot.Bit(reply != refused)
		step := r.step & -effect(accepted)
		if ((reply-1)|step|s.flags)&(unknown|isSpecial) != 0 {
			j.putOff = j.putOff[:len(j.putOff)+1]
			j.putOff[len(j.putOff)-1] = firing{chosen, reply, uint32(n)}
			continue
		}
		a, b, to := deltas.At(int(step)), deltas.At(int(reply)), n*width
		*words.At(to) = s.key[0] ^ a[0] ^ b[0]
		if width > 1 {
			// The next key overwrites the words that are too many.
			*words.At(to + 1) = s.key[1] ^ a[1] ^ b[1]
			*words.At(to + 2) = s.key[2] ^ a[2] ^ b[2]
			*words.At(to + 3) = s.key[3] ^ a[3] ^ b[3]
		}
		*labels.At(n) = r.label
		n += accepted
		*ends.At(int(chosen.state)) = uint32(n)
	}
	return n
}

// resolve looks again for the replies that were missing, and wishes for what still is. It gives true if nothing is.
// A step is wished for only once its partner accepts, so that a move that never fires is never evaluated.
func (w *worker) resolve(j *job) bool {
	c, kept := &w.cache, 0
	for _, f := range j.putOff {
		r := &c.rules[f.rule]
		if f.reply == missing {
			key := replyKey(r.link, j.locals[j.states[f.state].locals+r.partner])
			f.reply = effect(c.replies.get(hashWord(key), key))
			if f.reply == missing {
				j.replyWishes = append(j.replyWishes, key)
			}
		}
		if f.reply == refused {
			continue
		}
		if r.step&unknown != 0 && f.reply != missing {
			j.stepWishes = append(j.stepWishes, uint32(r.step&^unknown))
		}
		j.putOff[kept] = f
		kept++
	}
	j.putOff = j.putOff[:kept]
	return len(j.replyWishes)+len(j.stepWishes) == 0
}
