package network

// A move that forks or finishes a component takes the state to another frame.
// Which frame, and where the other components go, depends only on the slots that
// change. That is worked out once, on a term with holes for the other components.

import (
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

// A reshaping is the effect of a move that makes a component a network, or nothing.
type reshaping struct {
	replacement
	// onlyCopies says that the term is nothing, or copies of the component itself.
	onlyCopies bool
	// plan, once it is known, is that for this replacement alone.
	plan *plan
}

// A replacement puts a term in a slot. Its zero value replaces nothing.
type replacement struct {
	replaces bool
	slot     int
	term     term.Term
}

type planKey [2]replacement

// A plan says where each slot of the new frame gets its component from.
type plan struct {
	frame   *frame
	sources []source
}

type source struct {
	// A component is a fixed local state, or comes from an old slot, perhaps under a filter.
	fixed  bool
	local  uint32
	slot   int
	filter *term.Filter
	// renumbered gives, by old number, one more than the new number, or 0.
	renumbered []uint32
}

// with gives the term of f with the replacements made, and other components in the other slots.
func (f *frame) with(key planKey, other func(slot int) term.Term) term.Term {
	f.network.work += len(f.slots)
	return f.fill(func(slot int) term.Term {
		for _, r := range key {
			if r.replaces && r.slot == slot {
				return r.term
			}
		}
		return other(slot)
	})
}

// newPlan gives nil if there is no room for the plan, or the new state has no frame.
func (f *frame) newPlan(key planKey) *plan {
	n := f.network
	if n.budgets.PlanSlots <= 0 {
		return nil
	}
	origin := func(c term.Term) (s source, isHole bool) {
		s.filter, c = n.store.Unfilter(c)
		if n.store.Kind(c) != term.Hole {
			return source{}, false
		}
		s.slot = n.store.HoleIndex(c)
		return s, true
	}
	outline := n.store.Canonical(f.with(key, n.store.Hole))
	n.budgets.PlanSlots -= n.store.Count(outline)
	estimate := func(c term.Term) int {
		if s, isHole := origin(c); isHole {
			return len(f.slots[s.slot].terms)
		}
		return n.store.Estimate(c)
	}
	owner := func(c term.Term) int {
		if s, isHole := origin(c); isHole {
			return f.slots[s.slot].owner
		}
		return n.store.Owner(c)
	}
	next, components := n.split(outline, estimate, owner)
	if next == nil {
		return nil
	}
	p := &plan{next, make([]source, len(components))}
	for i, c := range components {
		s, isHole := origin(c)
		if !isHole {
			s = source{fixed: true, local: next.number(i, c)}
		}
		p.sources[i] = s
	}
	return p
}

// A departure is a state that is leaving its frame.
type departure struct {
	frame *frame
	// locals are those of the slots that are not replaced, after the move.
	locals []uint32
	key    planKey
	// only is the reshaping, if there is just one.
	only *reshaping
}

func (w *worker) departure(j *job, from uint32, effects [2]effect) departure {
	s := &j.states[from]
	w.leaving = append(w.leaving[:0], j.locals[s.locals+1:][:len(s.frame.slots)]...)
	d := departure{frame: s.frame, locals: w.leaving}
	for _, e := range effects {
		switch r := w.cache.reshaping(e); {
		case r == nil:
			f := w.cache.flip(e)
			d.locals[f.slot] ^= f.bits
		case d.only == nil:
			d.key[0], d.only = r.replacement, r
		default:
			d.key[1], d.only = r.replacement, nil
		}
	}
	return d
}

func (d *departure) plan() *plan {
	if d.only != nil && d.only.plan != nil {
		return d.only.plan
	}
	return d.frame.plans[d.key]
}

// reshapedOrGap gives the key after two effects, of which at least one is a reshaping.
// If that is not known, it leaves a gap at the end of the batch.
func (w *worker) reshapedOrGap(j *job, from uint32, effects [2]effect) explore.Key {
	d := w.departure(j, from, effects)
	if p := d.plan(); p != nil {
		if key, known := w.follow(p, d.locals); known {
			return key
		}
	}
	j.gaps = append(j.gaps, gap{at: len(j.Labels), state: from, effects: effects})
	return explore.Key{}
}

// follow gives the key that a plan leads to, unless some local state has no number there yet.
func (w *worker) follow(p *plan, locals []uint32) (key explore.Key, known bool) {
	moved := w.moved[:0]
	for i := range p.sources {
		s := &p.sources[i]
		if s.fixed {
			moved = append(moved, s.local)
			continue
		}
		old := int(locals[s.slot])
		if old >= len(s.renumbered) || s.renumbered[old] == 0 {
			return key, false
		}
		moved = append(moved, s.renumbered[old]-1)
	}
	w.moved, w.packed = moved, p.frame.pack(w.packed, moved)
	return w.keyOf(w.packed), true
}

// learnReshaped gives the key for a gap.
func (w *worker) learnReshaped(j *job, from uint32, effects [2]effect) explore.Key {
	d := w.departure(j, from, effects)
	f := d.frame
	component := func(slot int) term.Term { return f.slots[slot].terms[d.locals[slot]] }
	p := d.plan()
	if p == nil {
		p = f.newPlan(d.key)
		if p == nil {
			return w.Key(f.with(d.key, component))
		}
		if f.plans == nil {
			f.plans = map[planKey]*plan{}
		}
		f.plans[d.key] = p
	}
	if d.only != nil {
		d.only.plan = p
	}
	for i := range p.sources {
		s := &p.sources[i]
		if s.fixed {
			continue
		}
		old := int(d.locals[s.slot])
		s.renumbered = append(s.renumbered, make([]uint32, max(0, old+1-len(s.renumbered)))...)
		if s.renumbered[old] == 0 {
			moved := w.store.Canonical(w.store.Filtered(s.filter, component(s.slot)))
			s.renumbered[old] = p.frame.number(i, moved) + 1
		}
	}
	key, _ := w.follow(p, d.locals)
	return key
}
