package game

// The solver's strategy counts a weak move as one, however many steps it takes, and beside
// a frontier it does not count at all. So the checker first looks for a win in one round,
// then in two, and so on (iterative deepening; Korf, 1985). What it finds is the fastest win
// on the states that are known. It gives up after a fixed effort, which keeps it deterministic.

import (
	"errors"

	"ccscheck/lts"
)

// lookAheadEffort counts pairs and transitions.
const lookAheadEffort = 300_000

var errEffort = errors.New("game: the search was given up")

// An ending holds what is known of some pairs. Each answer to the step of a won pair leads to one that is won sooner.
type ending map[[2]lts.State]outlook

type outlook struct {
	// The defender can last for `lasts` rounds. Unless wonIn is 0, the step wins within that many.
	lasts, wonIn int
	side         int
	edge         lts.Edge
}

type search struct {
	*bisimGame
	known ending
	left  int // of the effort
}

// lookAhead gives a fastest win from a pair, or nil if it finds none.
func (g *bisimGame) lookAhead(from [2]lts.State) ending {
	s := search{g, ending{}, g.effort}
	for rounds := 1; s.spend(1) == nil; rounds++ {
		if s.wins(from, rounds) {
			won := ending{}
			for pair, o := range s.known {
				if o.wonIn > 0 {
					won[pair] = o
				}
			}
			return won
		}
	}
	return nil
}

func (s *search) spend(work int) error {
	if s.left -= work; s.left < 0 {
		return errEffort
	}
	return nil
}

// wins reports whether the attacker is found to win within some rounds.
func (s *search) wins(pair [2]lts.State, rounds int) bool {
	const pairCost = 4
	switch o := s.known[pair]; {
	case o.wonIn > 0 && o.wonIn <= rounds:
		return true
	case rounds <= o.lasts || s.spend(pairCost) != nil:
		return false
	}
	for side, state := range pair {
		for _, e := range s.processes[side].Out(state) {
			if s.left < 0 {
				return false
			}
			if s.beats(pair, side, e, rounds) {
				// The pair may have come again further down, and been won sooner there.
				if o := s.known[pair]; o.wonIn == 0 || rounds < o.wonIn {
					s.known[pair] = outlook{o.lasts, rounds, side, e}
				}
				return true
			}
		}
	}
	o := s.known[pair]
	o.lasts = rounds
	s.known[pair] = o
	return false
}

// beats reports whether all answers to a step are known, and each loses in fewer rounds.
func (s *search) beats(pair [2]lts.State, side int, step lts.Edge, rounds int) bool {
	var answers []lts.State
	open, err := s.answerers[1-side].each(s.spend, pair[1-side], step.Label, func(to lts.State) bool {
		answers = append(answers, to)
		return rounds > 1
	})
	if open || err != nil {
		return false
	}
	pair[side] = step.To
	for _, pair[1-side] = range answers {
		if !s.wins(pair, rounds-1) {
			return false
		}
	}
	return true
}
