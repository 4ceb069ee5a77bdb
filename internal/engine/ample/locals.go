package ample

// What one component can do, and what becomes of it.

import (
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A local is a term in a slot. In a test of confluence it may also be what a component has forked into, or 0.
type local struct {
	slot   *slot
	term   term.Term
	faulty bool
	offers term.Offers
	moves  []*move
	// offered has the numbers of the ports of its moves.
	offered []int

	// These are set once a state has held it.
	foreseen bool
	forecast *forecast
	isQueue  bool
}

// A move is the offers of a local that have one action.
type move struct {
	term.Action
	offers []int
	end    *end // nil if it is silent
	alone  *meeting
}

// actionOf drops the message that a hidden input leaves in a silent action.
func actionOf(a term.Action) term.Action {
	if a.Direction == program.Silent {
		return term.Action{}
	}
	return a
}

func (m *move) mayBeAlone() bool { return m.end == nil || m.end.fate != term.Blocked }

func (l *local) offersOn(p *port) bool { return slices.Contains(l.offered, p.number) }

func (l *local) move(a term.Action) *move {
	if at := slices.IndexFunc(l.moves, func(m *move) bool { return m.Action == a }); at >= 0 {
		return l.moves[at]
	}
	return nil
}

// mostOffers bounds those of a local, since some work is quadratic in them.
const mostOffers = 1024

func (c *Chooser) local(s *slot, t term.Term) *local {
	if known := s.locals[t]; known != nil {
		return known
	}
	l := &local{slot: s, term: t}
	s.locals[t] = l
	l.faulty = c.fails(c.store.Offers(t, &l.offers)) || len(l.offers.List) > mostOffers
	c.size, c.work = c.size+1+len(l.offers.List), c.work+offerWork*(1+len(l.offers.List))
	if l.faulty {
		return l
	}
	for at, offer := range l.offers.List {
		m := l.move(actionOf(offer.Action))
		if m == nil {
			m = &move{Action: actionOf(offer.Action)}
			l.moves = append(l.moves, m)
		}
		if m.offers = append(m.offers, at); m.Direction == program.Silent || m.end != nil {
			continue
		}
		m.end = c.end(s, m.Action)
		for _, at := range m.end.stops {
			if !l.offersOn(at.own) {
				l.offered = append(l.offered, at.own.number)
			}
		}
	}
	return l
}

// A way is a manner of taking a move: alone, or in a handshake, in which an input gets this message.
type way struct {
	action   term.Action
	alone    bool
	received term.Message
}

// An outcome is where a way leads. If it is taken alone, the detail tells it from the way's other outcomes, as a question could.
type outcome struct {
	target term.Term
	detail term.Detail
}

// outcomes lists those of a way, each once. It gives false if it meets a fault.
func (c *Chooser) outcomes(l *local, w way) (list []outcome, ok bool) {
	m := l.move(w.action)
	if m == nil {
		return nil, !l.faulty
	}
	for _, at := range m.offers {
		messages, err := []term.Message{w.received}, error(nil)
		if w.alone {
			messages, err = c.store.AppendMessages(nil, &l.offers, at)
		}
		if c.fails(err) || len(list)+len(messages) > mostOffers {
			return nil, false
		}
		for _, message := range messages {
			c.work += outcomeWork
			o, accepted := outcome{}, true
			if m.Direction == program.Input {
				o.target, accepted, err = c.store.Receive(&l.offers, at, message)
			} else {
				o.target, err = c.store.Take(&l.offers, at, 0)
			}
			if c.fails(err) {
				return nil, false
			}
			if w.alone {
				o.detail = c.detail(l, m, at, message)
			}
			if accepted && !slices.Contains(list, o) {
				list = append(list, o)
			}
		}
	}
	return list, true
}

// detail gives that of an offer that is taken alone, without its owners.
func (c *Chooser) detail(l *local, m *move, offer int, message term.Message) term.Detail {
	if m.end == nil && c.store.HasOwners() {
		d := c.store.Detail(&l.offers, offer, message)
		d.Owners = [2]int{}
		return d
	} else if m.end == nil {
		return term.Detail{}
	}
	action := m.Receiving(message)
	if action.Name = m.end.name; m.end.fate == term.Hidden {
		return term.Detail{Behind: action}
	}
	return term.Detail{Action: action}
}

func (c *Chooser) sees(d term.Detail) bool {
	seen, known := c.seen[d]
	if !known {
		seen = c.Sees(d)
		c.seen[d], c.size, c.work = seen, c.size+1, c.work+4*offerWork
	}
	return seen
}

// keepsCalls reports whether a component is in the same observed calls before a step and after it.
func (c *Chooser) keepsCalls(before, after term.Term) bool {
	return slices.Equal(c.calls(before), c.calls(after))
}

// calls lists, for each part of a term that is in observed calls, their sights and arguments.
func (c *Chooser) calls(t term.Term) (words []value.Value) {
	for _, component := range c.store.Components(t) {
		start := len(words)
		c.store.EachCall(component, func(sight int, args []value.Value) {
			words = append(append(words, value.Small(int64(sight))), args...)
		})
		if len(words) > start {
			words = append(words, value.Wildcard)
		}
	}
	return words
}
