package term

// The transition rules of CCS (Milner, "Communication and Concurrency", 1989), for any term.
// Each move keeps its derivation, so this serves evidence. A search uses offers, which are cheaper.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
)

// A Move is something that a term can do.
type Move struct {
	Action
	// The derivation. A move comes from a prefix of a closure, or from the term whose rule gave it and the moves
	// of its parts. In a handshake, inner is the output and partner the input.
	prefix         prefix
	of             Term
	inner, partner *Move
	at, partnerAt  int32
}

// Moves gives the moves of t. The caller must not change them. Terms of one state have the same moves in the same order.
func (s *Store) Moves(t Term) (moves []*Move, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.moves(t), nil
}

func (s *Store) moves(t Term) (moves []*Move) {
	switch s.Kind(t) {
	case Sequential:
		moves = s.sequentialMoves(t)
	case Stored:
		moves = s.storedMoves(t)
	case Filtered:
		moves = s.filteredMoves(t)
	case Parallel:
		moves = s.parallelMoves(t)
	case Marked:
		_, bare := s.bare(t)
		for _, m := range s.moves(bare) {
			moves = append(moves, m.lift(t, 0))
		}
	}
	s.machine.Work(1 + len(moves))
	return moves
}

// mostLeafMoves bounds the moves of components that a store remembers. Most components of a state are those of the last one.
const mostLeafMoves = 1 << 16

func (s *Store) sequentialMoves(t Term) []*Move {
	moves, known := s.leafMoves[t]
	if known {
		return moves
	}
	before := s.extent()
	s.inlines = 0 // so that a term's parts, and with them its repeats, are the same every time
	s.eachLeaf(t, nil, func(owner Term, leaf node) {
		if leaf.kind == termNode {
			moves = append(moves, s.moves(Term(leaf.number))...)
			return
		}
		written := s.prefixAt(leaf.number)
		action, captured := s.actionOf(written, s.data[leaf.at:])
		moves = append(moves, &Move{Action: action, of: owner, prefix: prefix{written, slices.Clone(captured)}})
	})
	s.truncate(before)
	if s.leafMoves == nil || s.leafCount > mostLeafMoves {
		s.leafMoves, s.leafCount = map[Term][]*Move{}, 0
	}
	s.leafMoves[t] = moves
	s.leafCount += 1 + len(moves)
	return moves
}

// lift gives a move of one part of t as a move of t.
func (m *Move) lift(t Term, at int) *Move {
	lifted := &Move{Action: m.Action, of: t, inner: m, at: int32(at)}
	if m.Direction != program.Output {
		lifted.Message = 0
	}
	return lifted
}

func (s *Store) filteredMoves(t Term) (moves []*Move) {
	filter, part := s.Unfilter(t)
	for _, m := range s.moves(part) {
		fate, name := Passed, m.Name
		if m.Direction != program.Silent {
			fate, name = s.Apply(filter, m.Name)
		}
		switch fate {
		case Passed:
			lifted := m.lift(t, 0)
			lifted.Name = name
			moves = append(moves, lifted)
		case Hidden:
			for _, message := range s.appendMessages(nil, m.Action, m.origin()) {
				moves = append(moves, &Move{Action: Action{Message: message}, of: t, inner: m})
			}
		}
	}
	return moves
}

func (s *Store) parallelMoves(t Term) (moves []*Move) {
	type channel struct {
		name  Name
		arity int32
	}
	inputs := map[channel][]*Move{}
	states := s.words(s.Canonical(t))
	for i, part := range s.Parts(t) {
		thirdCopy := i >= 2 && states[i] == states[i-1] && states[i] == states[i-2]
		for _, m := range s.moves(part) {
			if thirdCopy && s.leavesOnlyCopies(m, part) {
				continue
			}
			lifted := m.lift(t, i)
			moves = append(moves, lifted)
			if m.Direction == program.Input {
				inputs[channel{m.Name, m.Arity}] = append(inputs[channel{m.Name, m.Arity}], lifted)
			}
		}
	}
	for _, out := range moves {
		if out.Direction != program.Output {
			continue
		}
		partners := inputs[channel{out.Name, out.Arity}]
		s.machine.Work(len(partners))
		for _, in := range partners {
			if in.at != out.at && s.accepts(in.origin(), out.Message) {
				moves = append(moves, &Move{of: t, inner: out.inner, at: out.at, partner: in.inner, partnerAt: in.at})
			}
		}
	}
	return moves
}

// leavesOnlyCopies reports whether a move of part is known to end it or to multiply it.
// In a row of equal parts, the first two then give all the transitions that the others
// would, which spares a model that spawns without end a factor of its size.
func (s *Store) leavesOnlyCopies(m *Move, part Term) bool {
	if m.prefix.written == nil || len(m.prefix.written.Variables) > 0 {
		return false
	}
	if s.Covers() {
		return false // trying the move would enter its agents, though a filter may block it
	}
	next, err := s.tryAfter(m.prefix)
	return err == nil && s.OnlyCopies(next, part)
}

// tryAfter is after within another operation, which goes on if it fails.
func (s *Store) tryAfter(p prefix) (t Term, err error) {
	before, outer := s.extent(), s.recursion
	defer func() {
		s.truncate(before)
		s.recursion = outer
	}()
	defer s.machine.Catch(s.machine.Level(), &err)
	return s.after(p, 0), nil
}

// Target gives the term after a move. An input needs a message that it accepts.
func (s *Store) Target(m *Move, received Message) (t Term, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.target(m, received), nil
}

func (s *Store) target(m *Move, received Message) Term {
	if m.prefix.written != nil {
		return s.after(m.prefix, received)
	}
	if m.inner == nil {
		return s.storedState(s.number(m.of), uint32(m.at))
	}
	if m.Direction == program.Silent {
		received = m.Message
	}
	inner := s.target(m.inner, received)
	if filter, _ := s.Unfilter(m.of); filter != nil {
		return s.boundedFiltered(filter, inner)
	}
	if s.Kind(m.of) == Marked {
		return s.carry(m.of, inner)
	}
	parts := s.Parts(m.of)
	parts[m.at] = inner
	if m.partner != nil {
		parts[m.partnerAt] = s.target(m.partner, m.inner.Message)
	}
	return s.combine(m.Pos(), parts)
}

// origin gives the prefix that a move comes from; for a handshake, the output.
func (m *Move) origin() prefix {
	for m.inner != nil {
		m = m.inner
	}
	return m.prefix
}

// Pos gives the position of the prefix that a move comes from.
func (m *Move) Pos() diag.Pos {
	if written := m.origin().written; written != nil {
		return written.Pos
	}
	return diag.Pos{}
}

// Accepts reports whether a message is within the inline domains of an input, and matches its patterns.
func (s *Store) Accepts(input *Move, message Message) (accepted bool, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.accepts(input.origin(), message), nil
}

// Messages gives all that the environment can give to an input. For any other move it gives the one empty message.
func (s *Store) Messages(m *Move) (messages []Message, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.appendMessages(nil, m.Action, m.origin()), nil
}
