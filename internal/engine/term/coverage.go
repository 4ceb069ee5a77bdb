package term

// Coverage asks which prefixes fire, and which agents are entered. A plain state cannot say: in `A = a.b.0; B = c.b.0;`
// the two b.0 are one state, which has only one position. So a store that covers gives each prefix a shape of its own.
// A form then knows which prefixes it has, and a model may have more states than it otherwise would.
//
// An agent is entered when a call of it is unfolded. Each call is unfolded when its closure is first made, and
// a store that covers makes a closure only for the first state or for the target of a move that is taken.

import (
	"sync/atomic"

	"ccscheck/internal/lang/program"
)

// Cover makes s tell apart the prefixes of different places, and note the agents that it enters. It must come before any term is made.
func (s *Store) Cover() { s.entered = make([]atomic.Bool, len(s.points)) }

// Covers reports whether [Store.Cover] was called.
func (s *Store) Covers() bool { return s.entered != nil }

// HasEntered reports whether a store that covers, or a fork of it, has unfolded a call of an agent.
func (s *Store) HasEntered(agent *program.Agent) bool { return s.entered[agent.Start.Number].Load() }

func (s *Store) noteEntry(agent *program.Agent) {
	if !s.HasEntered(agent) {
		s.entered[agent.Start.Number].Store(true)
	}
}

// shapeOf is equal for the prefixes that are one state, given the same data.
func (s *Store) shapeOf(p *program.Prefix) uint32 {
	if s.Covers() {
		return p.Point.Number
	}
	return p.Shape
}

// Prefixes gives the points of the prefixes that an offer takes: the same twice, unless it is a handshake.
func (s *Store) Prefixes(o *Offers, at int) [2]uint32 {
	offer := &o.List[at]
	if o.derived == nil {
		return [2]uint32{offer.source, offer.source}
	}
	m := o.derived[offer.source]
	for m.inner != nil && m.partner == nil {
		m = m.inner
	}
	partner := m
	if m.partner != nil {
		partner = m.partner
	}
	return [2]uint32{m.origin().written.Point.Number, partner.origin().written.Point.Number}
}

func (s *Store) coveredDetail(o *Offers, at int, received Message) Detail {
	d := Detail{Prefixes: s.Prefixes(o, at)}
	if offer := &o.List[at]; offer.Direction != program.Silent {
		d.Action = offer.Receiving(received)
	}
	return d
}
