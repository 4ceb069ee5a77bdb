package term

// A stored term behaves as a state of an LTS, so that systems that have been
// minimised can be composed by the same engine as agents.

import (
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

type stored struct {
	system  *lts.LTS
	actions []Action // by label
}

// Stored gives the initial state of a system whose actions are bare channels. It must be called before the store is forked.
func (s *Store) Stored(system *lts.LTS) Term {
	st := &stored{system, make([]Action, len(system.Labels()))}
	for label := range st.actions {
		switch action := system.Action(lts.Label(label)); action.Direction {
		case lts.Output:
			st.actions[label] = Action{Direction: program.Output, Name: s.Channel(action.Channel)}
		case lts.Input:
			st.actions[label] = Action{Direction: program.Input, Name: s.Channel(action.Channel)}
		}
	}
	s.systems = append(s.systems, st)
	return s.storedState(uint32(len(s.systems)-1), uint32(system.Initial()))
}

func (s *Store) storedState(system, state uint32) Term {
	return s.intern(tagOf(Stored, system), []value.Value{value.Value(state)}, 0, 1)
}

func (s *Store) storedEdges(t Term) (*stored, []lts.Edge) {
	st := s.systems[s.number(t)]
	return st, st.system.Out(lts.State(s.words(t)[0]))
}

func (s *Store) storedMoves(t Term) (moves []*Move) {
	st, edges := s.storedEdges(t)
	for _, e := range edges {
		moves = append(moves, &Move{Action: st.actions[e.Label], of: t, at: int32(e.To)})
	}
	return moves
}

func (s *Store) storedOffers(o *Offers) {
	st, edges := s.storedEdges(o.of)
	for _, e := range edges {
		o.List = append(o.List, Offer{Action: st.actions[e.Label], source: uint32(e.To)})
	}
}
