package game

// In each round of the bisimulation game the attacker takes one step on either side,
// and the defender answers on the other with the same action. In the weak game an
// answer may have taus around it, and a tau may be answered by staying put.

import (
	"context"
	"errors"
	"fmt"

	"ccscheck/bisim"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

var sideNames = [2]string{"left", "right"}

type bisimGame struct {
	*play
	strategy *bisim.Strategy
	weak     bool
	// answerers holds the means to answer on each side.
	answerers [2]*answerer
	// effort bounds each look ahead.
	effort int
}

// An attack is what the checker has in mind: the steps that it has yet to take on one
// side or, once it has looked ahead to the end, its step at each pair on the way.
type attack struct {
	side   int
	steps  []lts.Edge
	ending ending
}

func newBisimGame(p *play, by bisim.Relation, strategy *bisim.Strategy) *bisimGame {
	left, right, weak := p.processes[0].LTS, p.processes[1].LTS, by == bisim.Weak
	return &bisimGame{p, strategy, weak, [2]*answerer{newAnswerer(left, right, weak), newAnswerer(right, left, weak)}, lookAheadEffort}
}

func (g *bisimGame) userAttacks() bool { return g.strategy.Verdict() == lts.True }

func (g *bisimGame) rules() string {
	kind, taus := "strongly", ""
	if g.weak {
		kind, taus = "weakly", " An answer may have taus before and after it, and staying put answers a tau."
	}
	if g.userAttacks() {
		return "The agents are " + kind + " bisimilar, so you attack. In each round you take a step on either side, " +
			"and the checker answers with the same action on the other." + taus +
			" You win if it has no answer. You lose if you have no step, or if a pair of states comes again."
	}
	return "The agents are not " + kind + " bisimilar, so you defend. In each round the checker takes a step on either side, " +
		"and you answer with the same action on the other." + taus + " You win if you can answer for ever."
}

func (g *bisimGame) show(part) string     { return "" }
func (g *bisimGame) explain(*turn, *Turn) {}

func (g *bisimGame) start(ctx context.Context, t *turn) error {
	if !g.userAttacks() {
		return g.attack(ctx, t)
	}
	if cycle := g.visit(position{uint32(t.states[0]), uint32(t.states[1])}); cycle != nil {
		when := "at the start"
		if round := len(g.trail) - len(cycle); round > 0 {
			when = fmt.Sprintf("after round %d", round)
		}
		t.prompt = "You lose. Both sides are as they were " + when + ", so the checker can answer like this for ever."
		return nil
	}
	for side, s := range t.states {
		for _, e := range g.processes[side].Out(s) {
			t.offer(move{side: side, edge: e, isStep: true})
		}
	}
	if t.prompt = "Take a step on either side."; len(t.choices) == 0 {
		t.prompt = "You lose. Neither side has a step to attack with."
	}
	return nil
}

func (g *bisimGame) advance(ctx context.Context, t *turn, m move) error {
	if g.userAttacks() {
		if err := g.defend(ctx, t, m); err != nil {
			return err
		}
	}
	return g.start(ctx, t)
}

// answer gives the move that answers an attack by going to the state that the answerer is visiting.
func (g *bisimGame) answer(t *turn, attack move, to lts.State) move {
	side := 1 - attack.side
	edge := lts.Edge{Label: g.answerers[side].labels[attack.edge.Label], To: to}
	stays := g.weak && edge == lts.Edge{Label: lts.Tau, To: t.states[side]}
	return move{side: side, edge: edge, isStep: !stays, route: g.answerers[side].route()}
}

// defend makes the shortest answer that stays within the bisimulation.
func (g *bisimGame) defend(ctx context.Context, t *turn, attack move) error {
	side, next, found := 1-attack.side, t.states, false
	_, err := g.answerers[side].each(limit.NewPoller(ctx).Spend, t.states[side], attack.edge.Label, func(to lts.State) bool {
		next[side] = to
		found = g.strategy.Related(next[0], next[1])
		if found {
			g.record(t, g.answer(t, attack, to))
		}
		return !found
	})
	if err != nil {
		return err
	} else if !found {
		return errors.New("game: internal error: the checker has no answer")
	}
	return nil
}

// attack takes the checker's next step, and offers the answers to it.
func (g *bisimGame) attack(ctx context.Context, t *turn) (err error) {
	a := &t.attack
	if found := g.lookAhead(t.states); found != nil {
		a.ending = found
	}
	if a.ending != nil {
		best := a.ending[t.states]
		a.side, a.steps = best.side, []lts.Edge{best.edge}
	} else if len(a.steps) == 0 {
		if a.side, a.steps, err = g.strategy.Attack(ctx, t.states[0], t.states[1]); err != nil {
			return err
		}
	}
	m, other := move{side: a.side, edge: a.steps[0], isStep: true}, 1-a.side
	a.steps = a.steps[1:]
	g.record(t, m)
	_, err = g.answerers[other].each(limit.NewPoller(ctx).Spend, t.states[other], m.edge.Label, func(to lts.State) bool {
		if len(t.choices) < maxOffered {
			t.offer(g.answer(t, m, to))
		} else {
			t.more++
		}
		return true
	})
	label := g.label(m.side, m.edge.Label)
	t.prompt = fmt.Sprintf("The checker took %s on the %s", label, sideNames[m.side])
	switch {
	case len(t.choices) == 0 && g.weak:
		t.prompt = fmt.Sprintf("You lose. %s, and the %s side cannot do %s, even after taus.", t.prompt, sideNames[other], label)
	case len(t.choices) == 0:
		t.prompt = fmt.Sprintf("You lose. %s, and the %s side cannot do %s.", t.prompt, sideNames[other], label)
	case g.weak && m.edge.Label == lts.Tau:
		t.prompt += fmt.Sprintf(". Answer on the %s with any number of taus, or stay put.", sideNames[other])
	case g.weak:
		t.prompt += fmt.Sprintf(". Answer on the %s with %s, and any taus around it.", sideNames[other], label)
	default:
		t.prompt += fmt.Sprintf(". Answer on the %s with %s.", sideNames[other], label)
	}
	return err
}
