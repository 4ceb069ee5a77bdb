package bisim

// In the bisimulation game (Stirling, "Bisimulation, modal logic and model checking
// games", 1999) the defender wins by staying within a class. The attacker wins by a
// move that has no answer one level down, which takes the fewest moves; beside a
// frontier it follows the cautious game instead. Both are known on the quotient, and
// a breadth-first search finds the transitions that make such a move.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A Strategy is how the winner plays the bisimulation game. It belongs to one goroutine at a time.
type Strategy struct {
	sides            [2]*lts.LTS
	class, weakClass []uint32
	verdict          lts.Verdict
	// A false verdict has the quotient, the numbers of its labels, and the levels or the game.
	system *system
	labels map[string]lts.Label
	levels *levels
	game   *game
}

// Solve is like [Compare] by Strong or Weak, and keeps the winner's strategy.
func Solve(ctx context.Context, left, right *lts.LTS, by Relation) (*Strategy, error) {
	if by != Strong && by != Weak {
		return nil, fmt.Errorf("there is no game for %s; the choices are %s and %s", by, Strong, Weak)
	}
	right = right.SpeltLike(left)
	c, err := newComparison(ctx, left, right, Options{By: by})
	if err != nil {
		return nil, err
	}
	s := &Strategy{sides: [2]*lts.LTS{left, right}, class: c.classes.Class}
	if s.verdict, err = c.decide(); err != nil {
		return nil, err
	}
	if s.weakClass = c.proof.WeakClass; s.verdict != lts.False {
		return s, nil
	}
	if err := c.reduce(); err != nil {
		return nil, err
	}
	if s.system, s.game = c.system, c.game; s.game == nil {
		if s.levels, err = newLevels(c.system, c.failed); err != nil {
			return nil, err
		}
	}
	s.system.poll, s.labels = nil, map[string]lts.Label{}
	for label, text := range c.both.Labels {
		s.labels[text] = lts.Label(label)
	}
	return s, nil
}

// Verdict says who wins: the defender if it is true, and the attacker if it is false.
func (s *Strategy) Verdict() lts.Verdict { return s.verdict }

func (s *Strategy) classOf(side int, state lts.State) lts.State {
	return lts.State(s.class[side*s.sides[0].States()+int(state)])
}

// Related reports, after a true verdict, whether two states are in the bisimulation that shows it.
func (s *Strategy) Related(left, right lts.State) bool {
	l, r := s.classOf(0, left), s.classOf(1, right)
	return l == r || s.weakClass != nil && s.weakClass[l] == s.weakClass[r]
}

// Attack gives, after a false verdict, the steps to take on the left side (0) or the right (1):
// one, with taus around it if the relation is weak. It takes the initial states, and each
// pair that answering all the steps of an attack leads to. Every such play ends with a step
// that has no answer, and no answer on the way depends on a frontier.
func (s *Strategy) Attack(ctx context.Context, left, right lts.State) (side int, steps []lts.Edge, err error) {
	p := pair{s.classOf(0, left), s.classOf(1, right)}
	var aims [2]aim
	switch {
	case s.levels != nil && s.levels.rank(p) != related:
		aims = s.unanswered(p)
	case s.verdict == lts.False && s.game != nil && s.game.rank(p) != related:
		a := s.game.attack(p, false)
		if a.byRight {
			side = 1
		}
		aims[side] = aim{a.label: func(end lts.State) bool { return end == a.end }}
	}
	return s.shortest(limit.NewPoller(ctx), [2]lts.State{left, right}, aims)
}

// An aim says, for some labels, in which classes a move with that label should end.
type aim map[lts.Label]func(end lts.State) bool

// unanswered gives the moves of each side that have no answer one level down.
func (s *Strategy) unanswered(p pair) (aims [2]aim) {
	defer s.system.forget()
	level := s.levels.rank(p) - 1
	for side, sides := range []pair{p, p.flipped()} {
		aims[side] = aim{}
		for _, g := range s.levels.gaps(sides, level) {
			aims[side][g.label] = func(end lts.State) bool { return !g.answered[s.levels.blocksAt(landing{end, end}, level)] }
		}
	}
	return aims
}

// shortest gives the fewest steps that make one of the moves aimed at.
func (s *Strategy) shortest(poll *limit.Poller, from [2]lts.State, aims [2]aim) (int, []lts.Edge, error) {
	type place struct {
		side  int
		state lts.State
		label lts.Label // of the move so far
	}
	type visit struct {
		place
		before int
		edge   lts.Edge
	}
	var queue []visit
	for side, state := range from {
		if len(aims[side]) > 0 {
			queue = append(queue, visit{place: place{side, state, lts.Tau}, before: -1})
		}
	}
	seen := map[place]bool{}
	for i := 0; i < len(queue); i++ {
		at := queue[i].place
		l := s.sides[at.side]
		for _, e := range l.Out(at.state) {
			next := place{at.side, e.To, at.label}
			if e.Label != lts.Tau {
				if next.label = s.labels[l.Labels()[e.Label]]; at.label != lts.Tau || aims[at.side][next.label] == nil {
					continue
				}
			}
			if wins := aims[at.side][next.label]; wins != nil && wins(s.classOf(at.side, e.To)) {
				steps := []lts.Edge{e}
				for ; queue[i].before >= 0; i = queue[i].before {
					steps = append(steps, queue[i].edge)
				}
				slices.Reverse(steps)
				return at.side, steps, nil
			}
			if !s.system.strong() && !seen[next] {
				seen[next], queue = true, append(queue, visit{next, i, e})
			}
		}
		if err := poll.Spend(1 + len(l.Out(at.state))); err != nil {
			return 0, nil, err
		}
	}
	return 0, nil, errors.New("bisim: the strategy has no attack on this pair")
}
