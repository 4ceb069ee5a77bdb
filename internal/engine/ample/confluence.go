package ample

// A quiet step t is confluent if, after any run without t, each other step b closes a diamond with it: t is possible
// after b, b is possible after t, and both orders end in one state. The states before and after t are then branching
// bisimilar, and one diverges only if the other does (Groote and van de Pol, "State space reduction using partial
// tau-confluence", 2000; Lang and Mateescu, "Partial order reductions using compositional confluence detection", 2009).
//
// Only the one or two parties to t matter. The test follows each through every move that could fire before t: one that
// needs no partner, one that a stranger may meet, and one that the other party offers on its own way. It closes each
// diamond there, and gives up at a fault, or after a few dozen locals. A stranger could send any value. If the party only
// carries that, a token stands for all, and otherwise the test gives up. A queue needs none of this, since its appends and
// takes are known to commute.

import (
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
)

// mostFollowed bounds the locals of one party, and mostTestWork the work of one test.
const mostFollowed, mostTestWork = 48, 1 << 15

// A side is a party, and the locals that it can reach without t.
type side struct {
	party
	reached []*local
	// followed counts those whose moves have been tried.
	followed int
	// hasTokens says that some of them may hold tokens, which the other party must not be sent.
	hasTokens bool
}

type confluenceTest struct {
	*Chooser
	sides       []side
	hasStranger func(*end) bool
	workLeft    int
}

// testConfluence takes a quiet meeting with one transition.
func (c *Chooser) testConfluence(m *meeting, hasStranger func(*end) bool) bool {
	t := confluenceTest{Chooser: c, hasStranger: hasStranger, workLeft: mostTestWork}
	loops := true
	for _, p := range m.parties {
		t.sides = append(t.sides, side{party: p, reached: []*local{p.local}})
		after, ok := t.after(p.local, p.way)
		loops = loops && ok && after == p.term
	}
	if loops {
		return false
	}
	for {
		at := slices.IndexFunc(t.sides, func(s side) bool { return s.followed < len(s.reached) })
		if at < 0 {
			return true
		}
		s, other := &t.sides[at], &t.sides[len(t.sides)-1-at]
		l := s.reached[s.followed]
		s.followed++
		if slices.ContainsFunc(l.moves, func(m *move) bool { return !t.follow(s, other, l, m) }) {
			return false
		}
	}
}

// follow tries each way in which a move could fire before t. If t has one party, other is s.
func (t *confluenceTest) follow(s, other *side, l *local, m *move) bool {
	if s.isQueue && (m.Direction == program.Input) != (s.action.Direction == program.Input) {
		return true
	}
	if alone := (way{action: m.Action, alone: true}); m.mayBeAlone() && alone != s.way && !t.commutes(s, l, alone) {
		return false
	}
	if m.end == nil {
		return true
	}
	if t.mayMeetUnfollowed(s, other, m) && !t.commutesWithAny(s, l, m) {
		return false
	}
	if other == s {
		return true
	}
	for _, there := range other.reached[:other.followed] {
		if slices.ContainsFunc(there.moves, func(partner *move) bool { return !t.followHandshake(s, l, m, other, there, partner) }) {
			return false
		}
	}
	return true
}

// commutesWithAny is commutes for a handshake with any partner. An input is given tokens, which its local does not hold yet.
func (t *confluenceTest) commutesWithAny(s *side, l *local, m *move) bool {
	if m.Direction == program.Output || m.Arity == 0 {
		return t.commutes(s, l, way{action: m.Action})
	}
	afterT, canT := t.after(l, s.way)
	if !canT || !t.onlyCarries(l, m.Action) || !t.onlyCarries(t.local(s.slot, afterT), m.Action) {
		return false
	}
	s.hasTokens = true
	return t.commutes(s, l, way{action: m.Action, received: t.store.Tokens(m.Arity, s.followed)})
}

func (t *confluenceTest) onlyCarries(l *local, input term.Action) bool {
	m := l.move(input)
	return m != nil && !slices.ContainsFunc(m.offers, func(at int) bool {
		carries, err := t.store.OnlyCarries(t.forecaster, &l.offers, at)
		return t.fails(err) || !carries
	})
}

// mayMeetUnfollowed reports whether a move may meet one that the test does not follow:
// that of a stranger, or of the other party as a queue in its other role.
func (t *confluenceTest) mayMeetUnfollowed(s, other *side, m *move) bool {
	if other != s && other.isQueue && m.Direction != s.action.Direction {
		if slices.ContainsFunc(m.end.stops, func(at stop) bool { return other.forecast.has(at.opposite) }) {
			return true
		}
	}
	return t.hasStranger(m.end)
}

func (t *confluenceTest) followHandshake(s *side, l *local, m *move, other *side, there *local, partner *move) bool {
	if partner.end == nil {
		return true
	} else if _, meets := m.end.meets(partner.end); !meets {
		return true
	}
	if m.Direction == program.Input {
		s, l, m, other, there, partner = other, there, partner, s, l, m
	}
	output, input := way{action: m.Action}, way{action: partner.Action, received: m.Message}
	if output == s.way && input == other.way {
		return true
	} else if s.hasTokens {
		return false
	}
	taken, ok := t.outcomes(there, input)
	return ok && (len(taken) == 0 || t.commutes(s, l, output) && t.commutes(other, there, input))
}

// after gives what a local becomes by its part in t, if that is one quiet outcome.
func (t *confluenceTest) after(l *local, w way) (_ term.Term, ok bool) {
	outcomes, ok := t.outcomes(l, w)
	if !ok || len(outcomes) != 1 || !t.isQuiet(party{l, w}, outcomes[0]) {
		return 0, false
	}
	return outcomes[0].target, true
}

// commutes closes the diamonds of t and another way, from a local that a side has reached. It adds where that way leads.
func (t *confluenceTest) commutes(s *side, l *local, b way) bool {
	if s.isQueue {
		return (b.action.Direction == program.Input) != (s.action.Direction == program.Input)
	}
	first, ok := t.outcomes(l, b)
	afterT, canT := t.after(l, s.way)
	if !ok || !canT {
		return false
	}
	second, ok := t.outcomes(t.local(s.slot, afterT), b)
	if t.workLeft -= outcomeWork * (1 + len(first) + len(second)); !ok || t.workLeft < 0 {
		return false
	}
	for _, o := range first {
		next := t.local(s.slot, o.target)
		afterBoth, canT := t.after(next, s.way)
		if !canT || !slices.Contains(second, outcome{afterBoth, o.detail}) {
			return false
		}
		if !slices.Contains(s.reached, next) {
			s.reached = append(s.reached, next)
		}
	}
	return len(s.reached) <= mostFollowed
}
