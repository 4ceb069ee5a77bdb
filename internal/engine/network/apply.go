package network

// The last stage of a job, which writes its transitions.

import (
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// A gap is a transition that lacks something that only learning can give.
type gap struct {
	at int // in the batch
	// It lacks the label of an action, if that is visible.
	action term.Action
	// It lacks the key of a term, if that is not 0.
	target term.Term
	// It lacks the key that two effects give from a state, if they are not 0.
	state   uint32
	effects [2]effect
}

func (w *worker) apply(j *job) {
	j.Targets.Widen(w.width)
	if w.applyDeltas(j) {
		return
	}
	j.Truncate(0)
	firings := j.firings
	for i := range j.states {
		own := 0
		for own < len(firings) && firings[own].state == uint32(i) {
			own++
		}
		var err error
		if j.states[i].frame == nil {
			err = w.applyWhole(j, wholeTerm(&j.states[i].key))
		} else {
			err = w.applyFirings(j, &j.states[i], firings[:own])
		}
		if err != nil {
			j.stop(err)
			return
		}
		j.EndRow()
		firings = firings[own:]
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

// applyDeltas is the hot loop. It gives false, and leaves the batch unspecified, unless all states are their own keys.
func (w *worker) applyDeltas(j *job) bool {
	for i := range j.states {
		if j.states[i].frame == nil || isTree(&j.states[i].key) {
			return false
		}
	}
	c, width, count := &w.cache, j.Targets.Width, len(j.firings)
	// All four words of a key are written, and the next key overwrites those that are too many.
	words := slices.Grow(j.Targets.Words[:0], count*width+explore.MaxWidth)[:count*width+explore.MaxWidth]
	labels, ends := slices.Grow(j.Labels[:0], count)[:count], append(j.Ends[:0], make([]uint32, len(j.states))...)
	n := 0
	for _, f := range j.firings {
		r, from := &c.rules[f.rule], &j.states[f.state].key
		to := (*explore.Key)(words[n*width:])
		if (r.step|f.reply)&isSpecial == 0 {
			a, b := &c.deltas[r.step], &c.deltas[f.reply]
			to[0], to[1], to[2], to[3] = from[0]^a[0]^b[0], from[1]^a[1]^b[1], from[2]^a[2]^b[2], from[3]^a[3]^b[3]
		} else if !w.isOneTransition(r.step) || !w.isOneTransition(f.reply) {
			j.gaps = j.gaps[:0]
			return false
		} else if w.repeatsLeft(j, f) {
			continue
		} else {
			*to = w.reshapedOrGap(j, n, f.state, [2]effect{r.step, f.reply})
		}
		labels[n] = r.label
		n++
		ends[f.state] = uint32(n)
	}
	for i := 1; i < len(ends); i++ {
		ends[i] = max(ends[i], ends[i-1]) // for a state that has no transition
	}
	j.Ends, j.Labels, j.Targets.Words = ends, labels[:n], words[:n*width]
	return true
}

// isOneTransition reports whether an effect is a delta or a reshaping.
func (w *worker) isOneTransition(e effect) bool {
	return e&isSpecial == 0 || w.cache.specials[e&indexMask].reshaping != nil
}

// applyFirings adds the transitions of any state that has a frame.
func (w *worker) applyFirings(j *job, s *state, firings []firing) error {
	_, words := w.open(&s.key, &w.tree)
	for _, f := range firings {
		r := &w.cache.rules[f.rule]
		replies := []effect{f.reply}
		for _, e := range [2]effect{f.reply, r.step} {
			if e&isSpecial == 0 {
				continue
			}
			special := &w.cache.specials[e&indexMask]
			if special.fault != nil {
				return withTrace(special.fault, w.labels.texts[r.label])
			}
			if special.several != nil {
				replies = special.several
			}
		}
		if w.repeatsLeft(j, f) {
			continue
		}
		for _, reply := range replies {
			j.Add(r.label, w.target(j, f.state, words, [2]effect{r.step, reply}))
		}
	}
	return w.store.Spend(len(firings) * len(words) / 4)
}

// target gives the key after two effects on a state, which has been opened.
func (w *worker) target(j *job, from uint32, words []uint64, effects [2]effect) explore.Key {
	c, s := &w.cache, &j.states[from]
	if c.reshaping(effects[0]) != nil || c.reshaping(effects[1]) != nil {
		return w.reshapedOrGap(j, len(j.Labels), from, effects)
	}
	a, b := c.flip(effects[0]), c.flip(effects[1])
	if isTree(&s.key) && a.atHome && b.atHome {
		return treeKey(w.vectors.changed(&w.tree, a.change, b.change))
	}
	w.packed = append(w.packed[:0], words...)
	w.packed = append(w.packed, make([]uint64, max(0, len(s.frame.free)-len(words)))...)
	for _, f := range [2]*flip{a, b} {
		s.frame.eachPiece(int(f.slot), func(p piece) { w.packed[p.word] ^= p.encode(f.bits) })
	}
	return w.keyOf(s.frame.trim(w.packed))
}

// reshaping gives nil for any other effect.
func (c *cache) reshaping(e effect) *reshaping {
	if e&isSpecial == 0 {
		return nil
	}
	return c.specials[e&indexMask].reshaping
}

// flip takes an effect that stays in its frame.
func (c *cache) flip(e effect) *flip {
	if e&isSpecial != 0 {
		e = c.specials[e&indexMask].far
	}
	return &c.flips[e]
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

// applyWhole adds the transitions of a term that has no frame.
func (w *worker) applyWhole(j *job, t term.Term) error {
	err := w.store.Steps(t, &w.steps)
	steps := w.steps.List
	switch {
	case err != nil && w.steps.Failed:
		return withTrace(err, w.store.Label(steps[len(steps)-1].Action))
	case err != nil:
		return withTrace(err)
	}
	work := 1
	for _, step := range steps {
		missing := gap{at: len(j.Labels)}
		label := lts.Tau
		if step.Action.Direction != program.Silent {
			label = w.labels.find(step.Action)
			if label == lts.Tau {
				missing.action = step.Action
			}
		}
		components := w.store.Count(step.To)
		if w.mayHaveFrame(components) {
			missing.target = step.To
		}
		if missing.target != 0 || missing.action.Direction != program.Silent {
			j.gaps = append(j.gaps, missing)
		}
		j.Add(label, wholeKey(step.To))
		work += 1 + components
	}
	j.work += work
	j.Bulk += 8 * work
	return nil
}

// fillGaps learns what the transitions of a job lack.
func (n *Network) fillGaps(j *job) error {
	w := n.workers[0]
	for _, g := range j.gaps {
		if g.action.Direction != program.Silent {
			j.Labels[g.at] = n.label(g.action)
		}
		before := n.work
		if g.target != 0 {
			j.Targets.Set(g.at, n.Key(g.target))
		} else if g.effects[0] != 0 {
			j.Targets.Set(g.at, w.learnReshaped(j, g.state, g.effects))
		}
		if err := n.store.Spend(1 + n.work - before); err != nil {
			return err
		}
	}
	j.gaps = j.gaps[:0]
	return nil
}
