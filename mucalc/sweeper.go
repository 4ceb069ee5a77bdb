package mucalc

// The loops that run a [sweepPlan] over a system.

import (
	"context"
	"errors"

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

	// frontierWins is wins for a state whose steps are unknown.
	frontierWins uint64
	patience     int // the work that is left
}

// A pass is the solving of one level.
type pass[W word] struct {
	*sweeper[W]
	level int
	// moving has the probes with targets on the level, and settled their value once all have left the first guess.
	moving, settled W
	recent          [1 << recentBits]struct{ seen, wins, offers W }
}

var errOutOfPatience = errors.New("the sweeps take too long")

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
		if errors.Is(err, errOutOfPatience) {
			return lts.Undecided, false, nil
		} else if err != nil {
			return lts.Undecided, false, err
		}
		if winner != favoured || l.Complete() {
			return verdictFor(winner), true, nil
		}
	}
	return lts.Undecided, true, nil
}

func (s *sweeper[W]) prepare(alphabet *lts.Alphabet) error {
	members, err := membershipIn(s.poll, s.formula.actions, alphabet)
	if err != nil {
		return err
	}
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
		if err := s.poll.Spend(1 + j.spent()); err != nil {
			return err
		}
	}
	return nil
}

// solve gives the winner when the frontier is given to a player.
func (s *sweeper[W]) solve(favoured parity.Player) (parity.Player, error) {
	s.frontierWins = 0
	for i, t := range s.terms {
		if t.looks && t.owner == favoured {
			s.frontierWins |= 1 << i
		}
	}
	s.patience = sweepPatience * (1 + len(s.terms)) * (s.rows.States + len(s.rows.Edges))
	err := s.solveLevels(0, s.terms[s.root].outermost)
	return s.rootWinner(), err
}

// solveLevels solves a range of levels, with those above held still.
func (s *sweeper[W]) solveLevels(from, to int) error {
	if to < from {
		return nil
	}
	inner := s.innermost(to)
	if err := s.solveLevels(from, inner-1); err != nil || s.probesOn(to) == 0 {
		return err
	}
	p := s.enter(to)
	for {
		if err := s.solveLevels(inner, to-1); err != nil {
			return err
		}
		changed, err := p.converge()
		if err != nil || !changed || inner == to || p.settlesRoot() {
			return err
		}
	}
}

// enter starts a level with its first guess: all true for a greatest fixpoint, and all false for a least.
func (s *sweeper[W]) enter(level int) *pass[W] {
	start, end := W(s.offers(level, ^uint64(0))), W(s.offers(level, 0))
	if level%2 == 1 {
		start, end = end, start
	}
	p := &pass[W]{sweeper: s, level: level, moving: start | end, settled: end}
	atFrontier := W(s.offers(level, s.evaluate(level, 0, s.frontierWins)))
	for state, offered := range s.offered {
		guess := start
		if state >= len(s.wins) {
			guess = atFrontier
		}
		s.offered[state] = offered&^p.moving | guess
	}
	s.patience -= len(s.offered) / 4
	unseen := W(s.offers(level, s.evaluate(level, 0, 0)))
	for i := range p.recent {
		p.recent[i].offers = unseen
	}
	return p
}

// converge sweeps until nothing changes, and reports whether anything did.
func (p *pass[W]) converge() (changed bool, err error) {
	for sweeps := 0; ; sweeps++ {
		moved, err := p.sweep(sweeps%2 == 0)
		if err != nil || !moved {
			return sweeps > 0, err
		}
		if p.settlesRoot() {
			return true, nil
		}
		if p.patience < 0 {
			return true, errOutOfPatience
		}
	}
}

// settlesRoot reports whether the root has left its first guess on the last level. It never goes back.
func (p *pass[W]) settlesRoot() bool {
	root := p.terms[p.root]
	return p.level == root.level && p.level == root.outermost && p.rootWinner() != parity.Favoured(uint32(p.level))
}

func (p *pass[W]) sweep(backwards bool) (changed bool, err error) {
	state, stride := 0, 1
	if backwards {
		state, stride = len(p.wins)-1, -1
	}
	for left := len(p.wins); left > 0 && err == nil; left -= pollStates {
		changed = p.update(state, stride, min(left, pollStates)) || changed
		state += stride * pollStates
		err = p.poll.Spend(pollStates)
	}
	return changed, err
}

// update computes some states again, except those whose probes have all left their first guess.
func (p *pass[W]) update(state, stride, count int) (changed bool) {
	offered, allowed, first, edges := p.offered, p.allowed, p.rows.First, p.rows.Edges
	moving, settled := p.moving, p.settled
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
		wins := p.wins[state]
		recent := &p.recent[(uint64(seen)*spread+uint64(wins))*spread>>(64-recentBits)]
		if recent.seen != seen || recent.wins != wins {
			recent.seen, recent.wins = seen, wins
			recent.offers = W(p.offers(p.level, p.evaluate(p.level, uint64(seen), uint64(wins))))
			work += len(p.terms)
		}
		if recent.offers != old&moving {
			offered[state], changed = old&^moving|recent.offers, true
		}
	}
	p.patience -= work
	return changed
}

func (s *sweeper[W]) rootWinner() parity.Player {
	var seen W
	wins := s.frontierWins
	if initial := s.rows.Initial; int(initial) < len(s.wins) {
		wins = uint64(s.wins[initial])
		for _, e := range s.rows.Out(initial) {
			seen |= s.offered[e.To] & s.allowed[e.Label]
		}
	}
	if s.evaluate(s.terms[s.root].level, uint64(seen), wins)>>s.root&1 == 1 {
		return parity.Prover
	}
	return parity.Refuter
}
