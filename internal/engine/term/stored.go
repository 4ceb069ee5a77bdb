package term

// A stored term behaves as a state of an LTS, so that systems that have been
// minimised can be composed by the same engine as agents.

import (
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

type stored struct {
	system  *lts.LTS
	id      uint32
	actions []Move // by label
}

// Stored gives the initial state of a system. Each visible label is a channel, after a quote if it is an output.
func (s *Store) Stored(system *lts.LTS) *Term {
	st := &stored{system: system, id: uint32(len(s.terms)), actions: make([]Move, len(system.Labels()))}
	for label := range st.actions {
		switch action := system.Action(lts.Label(label)); action.Direction {
		case lts.Output:
			st.actions[label] = Move{Direction: program.Output, Name: s.Name(action.Channel, nil)}
		case lts.Input:
			st.actions[label] = Move{Direction: program.Input, Name: s.Name(action.Channel, nil)}
		}
	}
	return s.storedState(st, int32(system.Initial()))
}

func (s *Store) storedState(st *stored, state int32) *Term {
	s.startKey(Stored, st.id, []*Term{{id: uint32(state)}})
	t, _ := s.intern(Stored)
	t.stored, t.Index = st, state
	return t
}

func storedMoves(t *Term) []*Move {
	edges := t.stored.system.Out(lts.State(t.Index))
	moves, pointers := make([]Move, len(edges)), make([]*Move, len(edges))
	for i, e := range edges {
		moves[i] = t.stored.actions[e.Label]
		moves[i].of, moves[i].at, pointers[i] = t, int32(e.To), &moves[i]
	}
	return pointers
}

// Restriction gives the filter that blocks some channels.
func (s *Store) Restriction(channels []string) *Filter {
	rules := map[string][]rule{}
	for _, channel := range channels {
		rules[channel] = []rule{{fate: Blocked}}
	}
	return s.filter(&Filter{rules: rules})
}
