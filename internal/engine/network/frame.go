package network

import (
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

// A frame is the static part of some states: their compositions and filters.
type frame struct {
	layout
	network *Network
	outline term.Term // the index of each hole is its owner
	slots   []slot
	// signs holds, by slot and local state, what the hot loop needs.
	signs [][]sign
	plans map[planKey]*plan
	// listeners holds the slot of each of the frame's listeners.
	listeners []int
}

// bulk gives the bytes that a state takes when it is unpacked.
func (f *frame) bulk() int { return 4 * (1 + len(f.slots)) }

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

// A slot holds one component.
type slot struct {
	place
	frame *frame
	index int    // in the frame
	owner int    // of every component that it holds
	id    uint32 // in the network
	// By local state:
	terms []term.Term
	// lessons is 0 or the index of its lesson in the cache, which is forgotten once that has been dropped.
	lessons []uint32
	// numbers is open addressing on terms. Each entry is one more than a local state.
	numbers []uint32
}

// A frame of more than wideFrame slots is charged wideCost times over, unless it is the first. Such frames
// mostly come from many components that finish one by one, and each then serves few states.
const wideFrame, wideCost = 64, 16

func (n *Network) costOfFrame(slots int) int {
	if slots > wideFrame && len(n.frames) > 0 {
		return slots * wideCost
	}
	return slots
}

// mayHaveFrame gives false if no term of so many components has a frame, or ever will.
func (n *Network) mayHaveFrame(slots int) bool {
	return slots > 1 && (n.costOfFrame(slots) <= n.budgets.Slots || n.sizes[slots])
}

// split gives the frame of t and its components, or nil if there is no room for a new frame.
// Once refused, a frame is always refused, so a term's key never changes.
func (n *Network) split(t term.Term, estimate, owner func(term.Term) int) (*frame, []term.Term) {
	slots := n.store.Count(t)
	if !n.mayHaveFrame(slots) {
		return nil, nil
	}
	n.work += slots
	components := n.store.Components(t)
	outline := n.store.Canonical(n.store.MapComponents(t, func(c term.Term) term.Term { return n.store.Hole(owner(c)) }))
	f := n.byOutline[outline]
	if f != nil || n.costOfFrame(slots) > n.budgets.Slots {
		return f, components
	}
	n.budgets.Slots -= n.costOfFrame(slots)
	sizes := make([]int, slots)
	for i, c := range components {
		if i > 0 && c == components[i-1] {
			sizes[i] = sizes[i-1]
		} else {
			sizes[i] = estimate(c)
		}
	}
	return n.addFrame(outline, sizes), components
}

func (n *Network) addFrame(outline term.Term, sizes []int) *frame {
	f := &frame{
		layout: newLayout(len(n.frames), sizes, n.budgets.WordBits), network: n, outline: outline,
		slots: make([]slot, 0, len(sizes)), signs: make([][]sign, len(sizes)),
	}
	f.addSlots(outline, place{})
	n.frames = append(n.frames, f)
	n.byOutline[outline] = f
	n.sizes[len(sizes)] = true
	n.widest = max(n.widest, len(sizes))
	return f
}

func (f *frame) addSlots(t term.Term, at place) {
	n := f.network
	if n.store.Kind(t) == term.Hole {
		n.slotCount++
		f.slots = append(f.slots, slot{place: at, frame: f, index: len(f.slots), owner: n.store.HoleIndex(t), id: n.slotCount})
		return
	}
	h := &hub{place: at}
	h.filter, t = n.store.Unfilter(t)
	for i, part := range n.store.Parts(t) {
		f.addSlots(part, place{h, i})
	}
}

// fill gives the term with these components in the slots.
func (f *frame) fill(component func(slot int) term.Term) term.Term {
	next := 0
	return f.network.store.MapComponents(f.outline, func(term.Term) term.Term {
		next++
		return component(next - 1)
	})
}

// entry gives the place of a canonical term in s.numbers, which must not be empty.
func (s *slot) entry(t term.Term) *uint32 {
	for at := int(uint64(hashWord(uint64(t))) * uint64(len(s.numbers)) >> 32); ; at++ {
		e := &s.numbers[at&(len(s.numbers)-1)]
		if *e == 0 || s.terms[*e-1] == t {
			return e
		}
	}
}

// find gives the number of a local state, if it has one.
func (s *slot) find(t term.Term) (local uint32, found bool) {
	if len(s.numbers) == 0 {
		return 0, false
	}
	e := *s.entry(t)
	return e - 1, e != 0
}

// number gives the number of a local state, which is added if it is new.
func (f *frame) number(index int, t term.Term) uint32 {
	s := &f.slots[index]
	if 2*len(s.terms) >= len(s.numbers) {
		s.numbers = make([]uint32, max(4, 4*len(s.terms)))
		for local, known := range s.terms {
			*s.entry(known) = uint32(local) + 1
		}
	}
	e := s.entry(t)
	if *e != 0 {
		return *e - 1
	}
	local := uint32(len(s.terms))
	*e = local + 1
	s.terms = limit.Append(s.terms, t)
	s.lessons = limit.Append(s.lessons, 0)
	f.signs[index] = limit.Append(f.signs[index], sign{hears: unready})
	if word, grew := f.widen(index, local); grew && f.base <= explore.MaxWidth {
		f.network.width = max(f.network.width, min(word+1, explore.MaxWidth))
		f.network.revision++
	}
	return local
}
