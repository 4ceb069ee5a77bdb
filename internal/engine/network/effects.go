package network

// Learning steps and replies: their targets are evaluated on all cores, and then numbered in order.

import (
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

// A moveTask is a step, or the reply with some key.
type moveTask struct {
	isReply bool
	step    uint32
	reply   uint64

	// What evaluating it gives. A reply may have no destination, or several.
	lesson uint32
	count  int
	first  destination
	more   []destination
	fault  error
}

// A destination is a term that a component goes to.
type destination struct {
	term term.Term
	// local is one more than its number in the slot, if it had one when it was evaluated.
	local    uint32
	reshapes bool
}

func (n *Network) takeMoveWishes(j *job) {
	c := &n.cache
	for _, key := range j.replyWishes {
		if c.replies.get(hashWord(key), key) == 0 {
			c.setReply(key, unknown)
			n.moves = append(n.moves, moveTask{isReply: true, reply: key})
		}
	}
	for _, at := range j.stepWishes {
		if s := &c.steps[at]; !s.wished {
			s.wished = true
			n.moves = append(n.moves, moveTask{step: at})
		}
	}
	j.replyWishes, j.stepWishes = j.replyWishes[:0], j.stepWishes[:0]
}

func (n *Network) learnMoves() error {
	const moveWork = 8
	c, moves := &n.cache, n.moves
	n.spreadTasks(len(moves), moveWork, func(w *worker, i int) {
		if moves[i].isReply {
			w.evaluateReply(&moves[i])
		} else {
			w.evaluateStep(&moves[i])
		}
	})
	for i := range moves {
		t := &moves[i]
		if t.fault != nil && limit.Reached(t.fault) {
			return t.fault
		}
		e := n.effectOf(t)
		if t.isReply {
			c.setReply(t.reply, e)
			continue
		}
		for at := int(c.steps[t.step].firstRule); at < len(c.rules) && c.rules[at].step == unknown|effect(t.step); at++ {
			c.rules[at].step = e
		}
	}
	n.work += len(moves)
	n.evaluated += len(moves)
	return n.store.Spend(len(moves))
}

func (w *worker) evaluateStep(t *moveTask) {
	s := &w.cache.steps[t.step]
	t.lesson = s.lesson
	l := &w.cache.lessons[s.lesson]
	var target term.Term
	target, t.fault = w.store.Take(&l.offers, int(s.offer), s.received)
	w.addDestination(t, l.slot, target)
}

func (w *worker) evaluateReply(t *moveTask) {
	c := &w.cache
	k := c.links[t.reply>>32]
	t.lesson = w.wiring.listeners[k.listener].slot.lessons[uint32(t.reply)]
	l := &c.lessons[t.lesson]
	inputs := c.inputs[l.firstInput:l.endInput]
	start, _ := slices.BinarySearch(inputs, uint64(k.listener)<<32)
	for _, input := range inputs[start:] {
		if uint32(input>>32) != k.listener {
			return
		}
		target, accepted, err := w.store.Receive(&l.offers, int(uint32(input)), k.message)
		if err != nil {
			t.fault = err
			return
		}
		if accepted {
			w.addDestination(t, l.slot, target)
		}
	}
}

func (w *worker) addDestination(t *moveTask, s *slot, target term.Term) {
	d := destination{term: target, reshapes: target == 0 || w.store.IsNetwork(target)}
	if local, found := s.find(target); found {
		d.local = local + 1
	}
	if t.count == 0 {
		t.first = d
	} else {
		t.more = append(t.more, d)
	}
	t.count++
}

func (n *Network) effectOf(t *moveTask) effect {
	l := &n.cache.lessons[t.lesson]
	switch {
	case t.fault != nil:
		return n.cache.addSpecial(special{fault: t.fault})
	case t.count == 0:
		return refused
	case t.count == 1:
		return n.effectOfGoing(l, t.first)
	}
	several := []effect{n.effectOfGoing(l, t.first)}
	for _, d := range t.more {
		several = append(several, n.effectOfGoing(l, d))
	}
	return n.cache.addSpecial(special{several: several})
}

func (n *Network) effectOfGoing(from *lesson, to destination) effect {
	s := from.slot
	if to.reshapes {
		onlyCopies := n.store.OnlyCopies(to.term, s.terms[from.local])
		return n.cache.addSpecial(special{reshaping: &reshaping{replacement: replacement{true, s.index, to.term}, onlyCopies: onlyCopies}})
	}
	if to.local == 0 {
		to.local = s.frame.number(s.index, to.term) + 1
	}
	return n.cache.delta(s, from.local^(to.local-1))
}

func (c *cache) addSpecial(s special) effect {
	c.specials = append(c.specials, s)
	return isSpecial | effect(len(c.specials)-1)
}

// delta gives the effect that flips some bits of a slot's local state.
func (c *cache) delta(s *slot, bits uint32) effect {
	if bits == 0 {
		return unchanged
	}
	key := uint64(s.id)<<32 | uint64(bits)
	if known := c.deltaOf.get(hashWord(key), key); known != 0 {
		return effect(known)
	}
	f := flip{slot: uint32(s.index), bits: bits, atHome: true, change: change{word: s.frame.first[s.index].word}}
	var delta explore.Key
	far := false
	s.frame.eachPiece(s.index, func(p piece) {
		changed := p.encode(bits)
		if changed == 0 {
			return
		}
		f.delta |= changed
		f.atHome = f.atHome && p.word == f.word && int(p.word) < s.frame.base
		if p.word < explore.MaxWidth {
			delta[p.word] |= changed
		} else {
			far = true
		}
	})
	e := effect(len(c.deltas))
	c.deltas, c.flips = limit.Append(c.deltas, delta), limit.Append(c.flips, f)
	if far {
		e = c.addSpecial(special{far: e})
	}
	c.deltaOf.set(hashWord(key), key, uint32(e))
	return e
}
