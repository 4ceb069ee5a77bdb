package term

// What a claim about runs must know of a step.

import "ccscheck/internal/lang/program"

// A Detail is an action, with what lies behind it and who takes it.
type Detail struct {
	// Action is as the outside sees it.
	Action Action
	// Behind is, for a tau, the action that was hidden or the input of the handshake. It is zero for a tau that was written as one.
	Behind    Action
	Handshake bool
	// Owners are those of the components that take part. Both are the same if one acts alone.
	Owners [2]int
	// Prefixes is as [Store.Prefixes] gives it. A store that covers sets only this and Action, and no other store sets it.
	Prefixes [2]uint32
}

// Detail gives that of an offer, with a message that it can be taken with. The store must have owners, or cover.
func (s *Store) Detail(o *Offers, at int, received Message) Detail {
	offer := &o.List[at]
	if s.Covers() {
		return s.coveredDetail(o, at, received)
	}
	if o.derived != nil {
		return s.DetailOf(o.derived[offer.source], received)
	}
	owner := s.Owner(o.marked)
	return Detail{Action: offer.Receiving(received), Owners: [2]int{owner, owner}}
}

// DetailOf is [Store.Detail] for a move.
func (s *Store) DetailOf(m *Move, received Message) Detail {
	owner := s.mover(m)
	d := Detail{Owners: [2]int{owner, owner}}
	if m.Direction != program.Silent {
		d.Action = m.Receiving(received)
		return d
	}
	for withinOne := false; m.inner != nil; m = m.inner {
		withinOne = withinOne || s.Kind(m.of) == Marked
		switch {
		case m.partner != nil:
			d.Behind, d.Handshake = m.partner.Receiving(m.inner.Message), true
			if !withinOne {
				d.Owners[1] = s.mover(m.partner)
			}
			return d
		case m.inner.Direction != program.Silent:
			d.Behind = s.hiddenBy(m)
			return d
		}
	}
	return d
}

// hiddenBy gives the action that the last rule of a move hides.
func (s *Store) hiddenBy(m *Move) Action {
	filter, _ := s.Unfilter(m.of)
	hidden := m.inner.Receiving(m.Message)
	_, hidden.Name = s.Apply(filter, hidden.Name)
	return hidden
}

// mover gives the owner of the component that a move comes from; for a handshake, the sender.
func (s *Store) mover(m *Move) int {
	for s.Kind(m.of) != Marked {
		m = m.inner
	}
	return s.Owner(m.of)
}
