package ample

// The transitions of one move, alone or with one partner, and what is remembered of their confluence.

import (
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
)

type meetingKey struct {
	move    *move
	partner *local
}

// A meeting is a move of a local, alone or as an output to another local.
type meeting struct {
	// parties has the sender first.
	parties []party
	// count is that of its transitions. It is quiet if the question can see none of them, and none has a fault.
	count int
	quiet bool
	// verdict is nil until the meeting has been tested.
	verdict *verdict
	chosen  *Choice
}

// choice gives the one that all states share in which just this meeting is kept.
func (m *meeting) choice() *Choice {
	if m.chosen == nil {
		m.chosen = &Choice{slot: m.parties[0].slot.index, partner: -1, action: m.parties[0].action}
		if len(m.parties) > 1 {
			m.chosen.partner = m.parties[1].slot.index
		}
	}
	return m.chosen
}

// A party is a local and its way.
type party struct {
	*local
	way
}

// A verdict says whether a meeting is confluent. That may depend on whether some end has a stranger for a partner: one that takes no part.
type verdict struct {
	confluent bool
	// If there is such an end, one of these goes on. Nil has not been worked out.
	end           *end
	with, without *verdict
}

// meeting takes nil for no partner.
func (c *Chooser) meeting(l *local, m *move, partner *local) *meeting {
	if partner == nil {
		if m.alone == nil {
			m.alone = &meeting{quiet: true}
			m.alone.count = c.join(m.alone, party{l, way{action: m.Action, alone: true}})
		}
		return m.alone
	}
	key := meetingKey{m, partner}
	if c.meetings[key] == nil {
		c.meetings[key] = c.newHandshake(l, m, partner)
		c.size++
	}
	return c.meetings[key]
}

func (c *Chooser) newHandshake(l *local, m *move, partner *local) *meeting {
	h := &meeting{quiet: true, parties: []party{{}}}
	for _, input := range partner.moves {
		if input.Direction != program.Input {
			continue
		}
		if name, meets := m.end.meets(input.end); meets {
			h.count += c.join(h, party{partner, way{action: input.Action, received: m.Message}})
			behind := term.Action{Name: name, Message: m.Message, Arity: m.Arity, Direction: program.Input}
			if c.store.HasOwners() && c.sees(term.Detail{Behind: behind, Handshake: true}) {
				h.quiet = false
			}
		}
	}
	if h.count > 0 {
		h.count *= c.join(h, party{l, way{action: m.Action}})
		h.parties = []party{h.parties[len(h.parties)-1], h.parties[1]}
	}
	return h
}

// join counts the outcomes of a party, and adds it to a meeting if it has any. A fault counts as one.
func (c *Chooser) join(m *meeting, p party) int {
	outcomes, ok := c.outcomes(p.local, p.way)
	count := len(outcomes)
	if !ok {
		m.quiet, count = false, 1
	}
	if count > 0 {
		m.parties = append(m.parties, p)
	}
	m.quiet = m.quiet && !slices.ContainsFunc(outcomes, func(o outcome) bool { return !c.isQuiet(p, o) })
	return count
}

func (c *Chooser) isQuiet(p party, o outcome) bool {
	isSeen := p.alone && c.sees(o.detail)
	return !isSeen && c.keepsCalls(p.term, o.target)
}

// isConfluent takes a meeting of the present state, and lists it as a step.
func (c *Chooser) isConfluent(m *meeting) bool {
	c.work++
	if m.count == 0 {
		return false
	}
	s := step{m.parties[0].slot.index, m.parties[len(m.parties)-1].slot.index, m.count, m.quiet}
	if c.steps = append(c.steps, s); m.count > 1 || !m.quiet {
		return false
	}
	at := &m.verdict
	for *at != nil && (*at).end != nil {
		c.work++
		at = (*at).next(m.hasStranger((*at).end))
	}
	if *at != nil {
		return (*at).confluent
	}
	// A test asks the same questions for as long as it gets the same answers.
	at = &m.verdict
	confluent := c.testConfluence(m, func(e *end) bool {
		if *at == nil {
			*at = &verdict{end: e}
			c.size++
		}
		has := m.hasStranger(e)
		at = (*at).next(has)
		return has
	})
	*at = &verdict{confluent: confluent}
	return confluent
}

func (v *verdict) next(hasStranger bool) **verdict {
	if hasStranger {
		return &v.with
	}
	return &v.without
}

func (m *meeting) hasStranger(e *end) bool {
	for s := range e.partners() {
		if s != m.parties[0].slot && s != m.parties[len(m.parties)-1].slot {
			return true
		}
	}
	return false
}
