package network

// The last stage of a job, which puts the transitions of the firings that were put off among the others.

import (
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
)

// A gap is a transition that lacks something that only learning can give.
type gap struct {
	at int // in the batch
	// It lacks the label of an action, if that is visible.
	action term.Action
	// It lacks the label of a detail, if that is not nil.
	detail *term.Detail
	// It lacks the key of a term, if that is not 0.
	target term.Term
	// It lacks the key that two effects give from a state, if they are not 0.
	state   uint32
	effects [2]effect
}

func (w *worker) merge(j *job) {
	if len(j.putOff) == 0 {
		return
	}
	j.Targets.Widen(w.width)
	known := &w.known
	known.Labels, j.Labels = j.Labels, known.Labels[:0]
	known.Targets, j.Targets.Words = j.Targets, known.Targets.Words[:0]
	known.Ends, j.Ends = j.Ends, known.Ends[:0]
	w.copied, w.opened = 0, nil
	for rest := j.putOff; len(rest) > 0; {
		w.catchUp(j, int(rest[0].state), int(rest[0].at))
		done, err := 1, error(nil)
		switch s := &j.states[rest[0].state]; {
		case s.frame != nil:
			err = w.addFiring(j, rest[0])
		case w.store.HasOwners() || w.store.Covers():
			err = w.addDetailedState(j, wholeTerm(&s.key))
		default:
			done, err = w.addWholeStates(j, rest)
		}
		if err != nil {
			j.stop(err)
			return
		}
		rest = rest[done:]
	}
	w.catchUp(j, len(j.states), len(known.Labels))
}

// catchUp ends the rows before that of a state, and copies the known transitions up to a place in it.
func (w *worker) catchUp(j *job, state, place int) {
	known, added := &w.known, len(j.Labels)-w.copied
	for row := len(j.Ends); row < state; row++ {
		j.Ends = append(j.Ends, known.Ends[row]+uint32(added))
	}
	if place > w.copied {
		known.Targets.Widen(j.Targets.Width)
		j.Labels = append(j.Labels, known.Labels[w.copied:place]...)
		j.Targets.Words = append(j.Targets.Words, known.Targets.Slice(w.copied, place).Words...)
		w.copied = place
	}
}

// stop ends a job at a bound, or before a state that meets a fault.
func (j *job) stop(err error) {
	if limit.Reached(err) {
		j.bound = err
		return
	}
	j.Fault = err
	j.Truncate(len(j.Ends))
	j.gaps = slices.DeleteFunc(j.gaps, func(g gap) bool { return g.at >= len(j.Labels) })
}

// withTrace gives a fault with the steps from the state being expanded to it. The cache may hold the original.
func withTrace(err error, steps ...string) error {
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok {
		return err
	}
	own := *fault
	own.Trace = steps
	return &own
}

func (w *worker) addFiring(j *job, f firing) error {
	c := &w.cache
	r, s := &c.rules[f.rule], &j.states[f.state]
	if (r.step|f.reply|s.flags)&isSpecial == 0 {
		a, b := &c.deltas[r.step], &c.deltas[f.reply]
		j.Add(r.label, explore.Key{s.key[0] ^ a[0] ^ b[0], s.key[1] ^ a[1] ^ b[1], s.key[2] ^ a[2] ^ b[2], s.key[3] ^ a[3] ^ b[3]})
		return nil
	}
	replies := []effect{f.reply}
	for _, e := range [2]effect{f.reply, r.step} {
		if e&isSpecial == 0 {
			continue
		}
		special := &c.specials[e&indexMask]
		if special.fault != nil {
			return withTrace(special.fault, w.labels.texts[r.label])
		}
		if special.several != nil {
			replies = special.several
		}
	}
	if w.repeatsLeft(j, f) {
		return nil
	}
	for _, reply := range replies {
		j.Add(r.label, w.target(j, f.state, [2]effect{r.step, reply}))
	}
	return w.store.Spend(1 + len(s.frame.slots)/8)
}

// target gives the key after two effects on a state.
func (w *worker) target(j *job, from uint32, effects [2]effect) explore.Key {
	c, s := &w.cache, &j.states[from]
	if c.reshaping(effects[0]) != nil || c.reshaping(effects[1]) != nil {
		return w.reshapedOrGap(j, from, effects)
	}
	a, b := c.flip(effects[0]), c.flip(effects[1])
	words := s.key[:]
	if isTree(&s.key) {
		if w.opened != s {
			w.openTree(&s.key)
			w.opened = s
		}
		if a.atHome && b.atHome {
			return treeKey(w.vectors.changed(&w.tree, a.change, b.change))
		}
		words = w.tree.words
	}
	w.packed = append(w.packed[:0], words...)
	w.packed = append(w.packed, make([]uint64, max(0, len(s.frame.free)-len(words)))...)
	for _, f := range [2]*flip{a, b} {
		s.frame.eachPiece(int(f.slot), func(p piece) { w.packed[p.word] ^= p.encode(f.bits) })
	}
	return w.keyOf(s.frame.trim(w.packed))
}

// repeatsLeft reports whether a firing only ends or multiplies a component that has an equal one just
// before it in the same composition. That one has then given the same transition.
func (w *worker) repeatsLeft(j *job, f firing) bool {
	r := &w.cache.rules[f.rule]
	change := w.cache.reshaping(r.step)
	if change == nil || !change.onlyCopies || r.link != 0 || change.slot == 0 {
		return false
	}
	s := &j.states[f.state]
	locals := j.locals[s.locals+1:]
	own, left := &s.frame.slots[change.slot], &s.frame.slots[change.slot-1]
	return left.parent == own.parent && left.terms[locals[left.index]] == own.terms[locals[own.index]]
}

// fillGaps learns what the transitions of a job lack.
func (n *Network) fillGaps(j *job) error {
	w := n.workers[0]
	for i := range j.gaps {
		g := &j.gaps[i]
		if g.action.Direction != program.Silent {
			j.Labels[g.at] = n.label(g.action)
		}
		if g.detail != nil {
			j.Labels[g.at] = n.detailedLabel(*g.detail)
		}
		before := n.work
		if g.target != 0 {
			j.Targets.Set(g.at, n.Key(g.target))
		} else if g.effects[0] != missing {
			j.Targets.Set(g.at, w.learnReshaped(j, g.state, g.effects))
		}
		if err := n.store.Spend(1 + n.work - before); err != nil {
			return err
		}
	}
	j.gaps = j.gaps[:0]
	return nil
}
