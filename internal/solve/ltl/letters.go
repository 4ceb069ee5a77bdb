package ltl

// States with the same atoms share a valuation, and labels with the same atoms a class.
// The automaton's moves are worked out once for each of its states, valuation and class that meet.

import (
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// probeClass is the class of a label that is no step. Class 0 has no atoms.
const probeClass = ^uint32(0)

type letters struct {
	*tableau
	classes, valuations  *numbered[int32]
	classOf, valuationOf []uint32

	// A situation is a state of the automaton with a valuation. They count from 1.
	situations     []situation
	situationIndex pairTable
	// A situation with a class has a list of moves. List i, from 1, is moves[ends[i-1]:ends[i]], and leaves sources[i].
	listIndex     pairTable
	moves         []move
	ends, sources []uint32
}

type situation struct{ state, valuation uint32 }

func newLetters(t *tableau, s *System) (*letters, error) {
	l := &letters{
		tableau: t, classes: newNumbered[int32](), valuations: newNumbered[int32](),
		situations: []situation{{}}, situationIndex: newPairTable(), listIndex: newPairTable(), ends: []uint32{0}, sources: []uint32{0},
	}
	for _, m := range s.Meanings {
		class := probeClass
		if !m.Probe {
			class = l.classes.number(m.Atoms)
		}
		l.classOf = append(l.classOf, class)
	}
	return l, l.readProbes(s)
}

func (l *letters) readProbes(s *System) (err error) {
	if l.valuationOf, err = limit.Make[uint32](l.poll.Context(), s.Explored()); err != nil {
		return err
	}
	rows := s.Rows()
	extended := newPairTable() // a valuation and a probe give one more than the valuation with its atoms
	for state := range lts.State(s.Explored()) {
		var valuation uint32
		for _, e := range rows.Out(state) {
			if l.classOf[e.Label] != probeClass {
				continue
			}
			next := extended.slot(valuation, uint32(e.Label)).value
			if next == 0 {
				next = 1 + l.valuations.number(union(l.valuations.sets[valuation], s.Meanings[e.Label].Atoms))
				extended.add(valuation, uint32(e.Label), next)
			}
			valuation = next - 1
		}
		l.valuationOf[state] = valuation
		if err := l.poll.Spend(1); err != nil {
			return err
		}
	}
	return nil
}

func (l *letters) situationOf(automaton uint32, state lts.State) uint32 {
	valuation := l.valuationOf[state]
	number := l.situationIndex.slot(automaton, valuation).value
	if number == 0 {
		number = uint32(len(l.situations))
		l.situations = append(l.situations, situation{automaton, valuation})
		l.situationIndex.add(automaton, valuation, number)
	}
	return number
}

// movesOf changes nothing, and has no error, when it is asked again.
func (l *letters) movesOf(situation, class uint32) (moves []move, err error) {
	list := l.listIndex.slot(situation, class).value
	if list == 0 {
		s := l.situations[situation]
		l.moves, err = l.appendMoves(l.moves, s.state, letter{l.valuations.sets[s.valuation], l.classes.sets[class]})
		if err != nil {
			return nil, err
		}
		list = uint32(len(l.ends))
		l.ends, l.sources = append(l.ends, uint32(len(l.moves))), append(l.sources, s.state)
		l.listIndex.add(situation, class, list)
	}
	return l.moves[l.ends[list-1]:l.ends[list]], nil
}

// movesSoFar lists them by state of the automaton.
func (l *letters) movesSoFar() [][]move {
	moves := make([][]move, len(l.states.sets))
	for list := 1; list < len(l.ends); list++ {
		from := l.sources[list]
		moves[from] = append(moves[from], l.moves[l.ends[list-1]:l.ends[list]]...)
	}
	return moves
}
