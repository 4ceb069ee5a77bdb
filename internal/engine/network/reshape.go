package network

// A move that forks or finishes a component takes the state to another frame.
// Which frame, and where the other components go, depends only on the slots that
// change. That is worked out once, on a term with holes for the other components.

import (
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

// A replacement puts a term in a slot. Its zero value replaces nothing.
type replacement struct {
	slot int
	term *term.Term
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
func (f *frame) with(key planKey, other func(slot int) *term.Term) *term.Term {
	return f.fill(func(slot int) *term.Term {
		for _, r := range key {
			if r.term != nil && r.slot == slot {
				return r.term
			}
		}
		return other(slot)
	})
}

// newPlan gives nil if there is no room for the plan or for its frame.
func (f *frame) newPlan(key planKey) *plan {
	if f.budgets.PlanSlots <= 0 {
		return nil
	}
	origin := func(c *term.Term) (s source, isHole bool) {
		if c.Kind == term.Filtered {
			s.filter, c = c.Filter, c.Parts[0]
		}
		s.slot = int(c.Index)
		return s, c.Kind == term.Hole
	}
	outline := f.with(key, f.store.Hole)
	f.budgets.PlanSlots -= int(outline.Components)
	next, components := f.split(outline, func(c *term.Term) int {
		if s, isHole := origin(c); isHole {
			return max(len(f.slots[s.slot].locals), int(f.fields[s.slot].mask)+1)
		}
		return term.Estimate(c)
	})
	if next == nil {
		return nil
	}
	p := &plan{next, make([]source, len(components))}
	for i, c := range components {
		var isHole bool
		if p.sources[i], isHole = origin(c); !isHole {
			p.sources[i] = source{fixed: true, local: next.number(i, c)}
		}
	}
	return p
}

// reshape gives the key of the state with the given local states and replacements.
// It returns false if it has something to learn, and may not.
func (x *expander) reshape(locals []uint32, key planKey) (explore.Key, bool) {
	f := x.frame
	component := func(slot int) *term.Term { return f.slots[slot].locals[locals[slot]].term }
	p := f.plans[key]
	if p == nil {
		if !x.learn {
			return 0, false
		}
		if p = f.newPlan(key); p == nil {
			return x.Key(f.with(key, component)), true
		}
		if f.plans == nil {
			f.plans = map[planKey]*plan{}
		}
		f.plans[key] = p
	}
	x.moved = x.moved[:0]
	for i := range p.sources {
		s := &p.sources[i]
		if s.fixed {
			x.moved = append(x.moved, s.local)
			continue
		}
		old := int(locals[s.slot])
		if old >= len(s.renumbered) || s.renumbered[old] == 0 {
			if !x.learn {
				return 0, false
			}
			s.renumbered = append(s.renumbered, make([]uint32, max(0, old+1-len(s.renumbered)))...)
			s.renumbered[old] = p.frame.number(i, x.store.Filtered(s.filter, component(s.slot))) + 1
		}
		x.moved = append(x.moved, s.renumbered[old]-1)
	}
	x.packed = p.frame.pack(x.packed, x.moved)
	return x.vectors.key(x.packed), true
}
