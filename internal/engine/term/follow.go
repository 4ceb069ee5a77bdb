package term

// A search keeps canonical terms, whose closures are those that happened to come first. To
// speak of a run in its own words, it is taken again from the start.

import (
	"errors"

	"ccscheck/internal/base/diag"
)

// A Taking is a move with a message that it can be taken with.
type Taking struct {
	Move *Move
	// Index is that of the move among those of its term.
	Index   int
	Message Message
}

// Action gives the action of the transition.
func (t Taking) Action() Action { return t.Move.Receiving(t.Message) }

// Takings gives each way for t to take a transition, in order.
func (s *Store) Takings(t Term) (_ []Taking, err error) {
	defer s.machine.Catch(s.begin(), &err)
	var messages []Message
	var all []Taking
	for i, m := range s.moves(t) {
		messages = s.appendMessages(messages[:0], m.Action, m.origin())
		for _, message := range messages {
			all = append(all, Taking{m, i, message})
		}
	}
	return all, nil
}

var errNoMove = errors.New("term: no move leads to that state")

// Follow gives a state as the first move from t that leads there reaches it.
func (s *Store) Follow(t, state Term) (Term, error) {
	takings, err := s.Takings(t)
	if err != nil {
		return 0, err
	}
	for _, taking := range takings {
		target, err := s.Target(taking.Move, taking.Message)
		if err != nil || s.Canonical(target) == state {
			return target, err
		}
	}
	return 0, errNoMove
}

// FaultOf gives the fault with this message that t meets, in finding its moves or in taking one, or nil.
func (s *Store) FaultOf(t Term, message string) *diag.Error {
	takings, err := s.Takings(t)
	for i := 0; ; i++ {
		if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Message == message {
			return fault
		}
		if i == len(takings) {
			return nil
		}
		_, err = s.Target(takings[i].Move, takings[i].Message)
	}
}

// FirstFault gives the first fault that t meets, or nil. If that is in taking a move, the trace has its label.
func (s *Store) FirstFault(t Term) (trace []string, fault error) {
	takings, err := s.Takings(t)
	for _, taking := range takings {
		if _, err := s.Target(taking.Move, taking.Message); err != nil {
			return []string{s.Label(taking.Action())}, err
		}
	}
	return nil, err
}
