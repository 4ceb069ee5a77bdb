package network

import (
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
)

// A frame is the static part of some states: their compositions and filters.
type frame struct {
	*Network
	layout
	outline *term.Term
	slots   []slot
	// rules holds, by slot and local state, what the hot loop needs.
	rules     [][][]rule
	signs     [][]sign
	listeners int // so far

	ports map[portKey]*port
	plans map[planKey]*plan
}

// A hub is one composition of a frame.
type hub struct {
	place
	filter *term.Filter // around the composition
}

// A place is a position among the parts of a hub. At the top, the hub is nil.
type place struct {
	parent *hub
	part   int
}

// A slot holds one sequential component.
type slot struct {
	place
	id        uint32 // unique in the network, from 1
	locals    []local
	numbers   map[*term.Term]uint32
	listeners map[channel]*listener
}

// A local is a state of one component.
type local struct {
	term      *term.Term
	listening bool // its inputs are known to the frame
	ready     bool // its rules are up to date
}

func (n *Network) addFrame(outline *term.Term, sizes []int) *frame {
	f := &frame{Network: n, layout: newLayout(len(n.frames), sizes, n.budgets.WordBits), outline: outline, rules: make([][][]rule, len(sizes)), signs: make([][]sign, len(sizes))}
	f.slots = make([]slot, 0, len(sizes))
	f.addSlots(outline, place{})
	n.frames, n.byOutline[outline], n.widest = append(n.frames, f), f, max(n.widest, len(sizes))
	return f
}

func (f *frame) addSlots(t *term.Term, at place) {
	if t.Kind == term.Hole {
		f.slotCount++
		f.slots = append(f.slots, slot{place: at, id: f.slotCount})
		return
	}
	h := &hub{place: at}
	if t.Kind == term.Filtered {
		h.filter, t = t.Filter, t.Parts[0]
	}
	for i, part := range t.Parts {
		f.addSlots(part, place{h, i})
	}
}

// fill gives the term with these components in the slots.
func (f *frame) fill(component func(slot int) *term.Term) *term.Term {
	next := 0
	return f.store.MapComponents(f.outline, func(*term.Term) *term.Term {
		next++
		return component(next - 1)
	})
}

// number gives the number of a local state, which is added if it is new.
func (f *frame) number(at int, t *term.Term) uint32 {
	s := &f.slots[at]
	// Most terms occur in one slot only, and many slots have one state only. Neither needs the map.
	if t.Home.Slot == s.id {
		return t.Home.Local
	}
	if len(s.locals) > 0 && s.locals[0].term == t {
		return 0
	}
	number, ok := s.numbers[t]
	if ok {
		return number
	}
	if number = uint32(len(s.locals)); t.Home.Slot == 0 {
		t.Home.Slot, t.Home.Local = s.id, number
	} else if number > 0 {
		if s.numbers == nil {
			s.numbers = map[*term.Term]uint32{}
		}
		s.numbers[t] = number
	}
	s.locals = limit.Append(s.locals, local{term: t})
	f.rules[at] = limit.Append(f.rules[at], unlearned)
	f.signs[at] = limit.Append(f.signs[at], sign{calls: alone})
	f.widen(at, number)
	return number
}
