package mucalc

// The loops that run a [sweepPlan] over a system.

import (
	"context"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

type word interface{ uint8 | uint16 | uint64 }

type sweeper[W word] struct {
	*sweepPlan
	rows    lts.Rows
	poll    *limit.Poller
	allowed []W // by label: the probes that may take it
	wins    []W // by explored state: the terms that their owners win at a glance
	offered []W // by state: the probes that succeed by a step to it

	// The level that is being solved, the probes with targets on it, and their first guess.
	level         int
	moving, start W
	work          int
	recent        [1 << recentBits]struct{ seen, wins, offers W }
}

// pollStates is how many states go by between two looks at the limits.
const pollStates = 1 << 10

func sweepWith[W word](ctx context.Context, p *sweepPlan, l *lts.LTS) (verdict lts.Verdict, finished bool, err error) {
	arena := limit.NewArena(ctx)
	defer arena.Free()
	s := &sweeper[W]{
		sweepPlan: p, rows: l.Rows(), poll: limit.NewPoller(ctx),
		allowed: limit.Array[W](arena, len(l.Labels())), wins: limit.Array[W](arena, l.Explored()), offered: limit.Array[W](arena, l.States()),
	}
	if arena.Err() != nil {
		return lts.Undecided, false, arena.Err()
	}
	if err := s.prepare(l.Alphabet()); err != nil {
		return lts.Undecided, false, err
	}
	for _, favoured := range []parity.Player{parity.Refuter, parity.Prover} {
		winner, err := s.solve(favoured)
		if winner == parity.Nobody {
			return lts.Undecided, false, err
		}
		if winner != favoured || l.Complete() {
			return verdictFor(winner), true, nil
		}
	}
	return lts.Undecided, true, nil
}

func (s *sweeper[W]) prepare(alphabet *lts.Alphabet) error {
	members := newMembership(s.formula.actions)
	members.addLabels(alphabet)
	for label := range s.allowed {
		for i, step := range s.probes {
			if members.has(step.set, lts.Label(label)) {
				s.allowed[label] |= 1 << i
			}
		}
	}
	j := newJudge(s.formula, members, s.equations)
	for state := 0; state < len(s.wins) && j.asked != 0; state++ {
		s.wins[state] = W(j.wins(j.read(s.rows.Out(lts.State(state)))))
		if err := s.poll.Spend(1); err != nil {
			return err
		}
	}
	return nil
}

// solve gives the winner when the frontier is given to a player, or nobody if it gives up.
func (s *sweeper[W]) solve(favoured parity.Player) (parity.Player, error) {
	var frontierWins uint64
	for i, t := range s.terms {
		if t.looks && t.owner == favoured {
			frontierWins |= 1 << i
		}
	}
	top := s.terms[s.root].level
	patience := sweepPatience * (s.rows.States + len(s.rows.Edges))
	for level := 0; level <= top; level++ {
		s.enter(level, frontierWins)
		for backwards := true; s.moving != 0; backwards = !backwards {
			changed, err := s.sweep(backwards)
			if err != nil {
				return parity.Nobody, err
			}
			// On its own level the root can only leave its first guess, and then it stays.
			if !changed || level == top && s.rootWinner(frontierWins) != parity.Favoured(uint32(top)) {
				break
			}
			if s.work > patience {
				return parity.Nobody, nil
			}
		}
	}
	return s.rootWinner(frontierWins), nil
}

// enter starts a level with its first guess: all true for a greatest fixpoint, and all false for a least.
func (s *sweeper[W]) enter(level int, frontierWins uint64) {
	allTrue, allFalse := W(s.offers(level, ^uint64(0))), W(s.offers(level, 0))
	s.level, s.moving, s.start, s.work = level, allTrue|allFalse, allTrue, 0
	if level%2 == 1 {
		s.start = allFalse
	}
	if s.moving == 0 {
		return
	}
	atFrontier := W(s.offers(level, s.evaluate(level, 0, frontierWins)))
	for state, offered := range s.offered {
		guess := s.start
		if state >= len(s.wins) {
			guess = atFrontier
		}
		s.offered[state] = offered&^s.moving | guess
	}
	unseen := W(s.offers(level, s.evaluate(level, 0, 0)))
	for i := range s.recent {
		s.recent[i].seen, s.recent[i].wins, s.recent[i].offers = 0, 0, unseen
	}
}

func (s *sweeper[W]) sweep(backwards bool) (changed bool, err error) {
	state, stride := 0, 1
	if backwards {
		state, stride = len(s.wins)-1, -1
	}
	for left := len(s.wins); left > 0 && err == nil; left -= pollStates {
		changed = s.update(state, stride, min(left, pollStates)) || changed
		state += stride * pollStates
		err = s.poll.Spend(pollStates)
	}
	return changed, err
}

// update computes some states again, except those whose probes have all left their first guess.
func (s *sweeper[W]) update(state, stride, count int) (changed bool) {
	offered, allowed, first, edges := s.offered, s.allowed, s.rows.First, s.rows.Edges
	moving, settled := s.moving, s.moving&^s.start
	work := 1 + count/4
	for ; count > 0; state, count = state+stride, count-1 {
		old := offered[state]
		if old&moving == settled {
			continue
		}
		var seen W
		row := edges[first[state]:first[state+1]]
		for _, e := range row {
			seen |= offered[e.To] & allowed[e.Label]
		}
		work += 1 + len(row)
		wins := s.wins[state]
		recent := &s.recent[(uint64(seen)*spread+uint64(wins))*spread>>(64-recentBits)]
		if recent.seen != seen || recent.wins != wins {
			recent.seen, recent.wins = seen, wins
			recent.offers = W(s.offers(s.level, s.evaluate(s.level, uint64(seen), uint64(wins))))
			work += len(s.terms)
		}
		if recent.offers != old&moving {
			offered[state], changed = old&^moving|recent.offers, true
		}
	}
	s.work += work
	return changed
}

func (s *sweeper[W]) rootWinner(frontierWins uint64) parity.Player {
	var seen W
	wins := frontierWins
	if initial := s.rows.Initial; int(initial) < len(s.wins) {
		wins = uint64(s.wins[initial])
		for _, e := range s.rows.Out(initial) {
			seen |= s.offered[e.To] & s.allowed[e.Label]
		}
	}
	if s.evaluate(s.level, uint64(seen), wins)>>s.root&1 == 1 {
		return parity.Prover
	}
	return parity.Refuter
}
