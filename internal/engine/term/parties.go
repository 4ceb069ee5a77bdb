package term

// Who takes part in a move.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
)

// A Party is a component that takes part in a move.
type Party struct {
	// Component counts from the left of the whole term.
	Component int
	// Action is that of the prefix that it takes, with the message passed.
	Action Action
	Pos    diag.Pos
	// Owner is the innermost closure that has the prefix: the component, or a call among its alternatives.
	Owner Term
	// Before is the component, and After is what it becomes.
	Before, After Term
}

type partyFinder struct {
	*Store
	parties []Party
	hidden  Action
}

// Parties gives the one party to a move of t, or the sender and the receiver. It also gives
// the action where it became silent, if it did. For a handshake that is the input.
func (s *Store) Parties(t Term, m *Move, received Message) (parties []Party, hidden Action, err error) {
	defer s.machine.Catch(s.begin(), &err)
	f := partyFinder{Store: s}
	f.findComponent(t, m, received, 0)
	return f.parties, f.hidden, nil
}

// findComponent follows a move down a network, whose first component has the given index.
func (f *partyFinder) findComponent(t Term, m *Move, message Message, first int) {
	if !f.IsNetwork(t) {
		f.findPrefix(m, message, Party{Component: first, Before: t, After: f.target(m, message)})
		return
	}
	message = f.passed(m, message)
	if filter, part := f.Unfilter(t); filter != nil {
		f.findComponent(part, m.inner, message, first)
		return
	}
	parts := f.Parts(t)
	f.findComponent(parts[m.at], m.inner, message, first+f.countAll(parts[:m.at]))
	if m.partner != nil {
		f.findComponent(parts[m.partnerAt], m.partner, message, first+f.countAll(parts[:m.partnerAt]))
	}
}

// findPrefix follows a move down one component, which may have a composition within a choice.
func (f *partyFinder) findPrefix(m *Move, message Message, party Party) {
	if m.inner == nil {
		party.Action, party.Pos, party.Owner = m.Receiving(message), m.Pos(), m.of
		f.parties = append(f.parties, party)
		return
	}
	message = f.passed(m, message)
	f.findPrefix(m.inner, message, party)
	if m.partner != nil {
		f.findPrefix(m.partner, message, party)
	}
}

// passed gives the message that the parts of a move get, and notes the action if the move hides it.
func (f *partyFinder) passed(m *Move, message Message) Message {
	if m.Direction != program.Silent || m.inner.Direction == program.Silent {
		return message
	}
	if m.partner != nil {
		f.hidden = m.partner.Receiving(m.inner.Message)
	} else {
		f.hidden = f.hiddenBy(m)
	}
	return f.hidden.Message
}
