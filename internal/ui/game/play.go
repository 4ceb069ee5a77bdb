package game

// The latest play is kept turn by turn, so a request costs only the turns in which it
// differs from the last one. A turn depends on nothing but the choices before it.

import (
	"context"
	"errors"
	"fmt"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

const (
	// A turn lists so many of the choices that it offers.
	maxListed  = 200
	maxOffered = 5000
	maxChoices = 10_000
	maxLog     = 500
)

// A referee knows the rules of one game, and makes the checker's moves.
type referee interface {
	// start fills in the first turn, and advance turns a copy of one into the turn after a move of the user.
	start(ctx context.Context, t *turn) error
	advance(ctx context.Context, t *turn, m move) error
	rules() string
	// show gives the text of a part of the formula, and explain fills in Formula and Legend.
	show(at part) string
	explain(t *turn, shown *Turn)
}

// A move takes a step on one side, or goes on with a part of the formula, or both.
type move struct {
	side           int
	edge           lts.Edge
	isStep, byUser bool
	part           part
	// route holds the steps of an answer, which edge sums up. It is nil for any other move.
	route []lts.Edge
}

// steps gives the transitions that a move takes.
func (m move) steps() []lts.Edge {
	if m.route == nil && m.isStep {
		return []lts.Edge{m.edge}
	}
	return m.route
}

// A logged move has been made after its side had taken so many steps. It keeps how it is shown, once that is known.
type logged struct {
	move
	taken int
	shown *Choice
}

// A turn is a point where the user must choose, or has lost.
type turn struct {
	states  [2]lts.State
	part    part
	attack  attack
	prompt  string
	reasons []Reason
	choices []move // none if the game is over
	more    int
	// chosen is the choice that led here. The rest are the lengths of the log and the trail.
	chosen, logged, trailed int
}

// offer adds a choice, or counts it if there are too many.
func (t *turn) offer(m move) {
	if m.byUser = true; len(t.choices) < maxOffered {
		t.choices = append(t.choices, m)
	} else {
		t.more++
	}
}

// A position is two states, or a state and an equation.
type position [2]uint32

type play struct {
	referee   referee
	processes []process
	turns     []turn
	log       []logged
	// trail lists the positions that may not come again, and visited indexes it.
	trail   []position
	visited map[position]int
}

// record makes a move.
func (p *play) record(t *turn, m move) {
	side := &p.processes[m.side]
	p.log = append(p.log, logged{move: m, taken: len(side.path)})
	side.path = append(side.path, m.steps()...)
	t.part = m.part
	if m.isStep {
		t.states[m.side] = m.edge.To
	}
}

// visit adds a position to the trail. If it is there already, it gives the trail from there on.
func (p *play) visit(at position) (cycle []position) {
	if i, ok := p.visited[at]; ok {
		return p.trail[i:]
	}
	p.visited[at], p.trail = len(p.trail), append(p.trail, at)
	return nil
}

// rewind keeps the first turns only.
func (p *play) rewind(turns int) {
	var last turn
	if p.turns = p.turns[:turns]; turns > 0 {
		last = p.turns[turns-1]
	}
	for _, at := range p.trail[last.trailed:] {
		delete(p.visited, at)
	}
	for _, undone := range p.log[last.logged:] {
		side := &p.processes[undone.side]
		side.path = side.path[:min(len(side.path), undone.taken)]
	}
	p.log, p.trail = p.log[:last.logged], p.trail[:last.trailed]
}

func (p *play) Play(ctx context.Context, choices []int) (Turn, error) {
	return p.PlayFrom(ctx, choices, 0)
}

func (p *play) PlayFrom(ctx context.Context, choices []int, first int) (Turn, error) {
	switch {
	case p.referee == nil:
		return Turn{}, errors.New("the game is closed")
	case len(choices) > maxChoices:
		return Turn{}, errors.New("a game may have at most 10,000 choices")
	}
	kept := min(1, len(p.turns))
	for kept < len(p.turns) && kept <= len(choices) && p.turns[kept].chosen == choices[kept-1] {
		kept++
	}
	for p.rewind(kept); len(p.turns) <= len(choices); {
		t, err := p.next(ctx, choices)
		if err != nil {
			return Turn{}, err
		}
		t.logged, t.trailed = len(p.log), len(p.trail)
		p.turns = append(p.turns, t)
	}
	t := &p.turns[len(choices)]
	if first < 0 || first >= max(1, len(t.choices)) {
		return Turn{}, fmt.Errorf("the turn has no choice number %d", first)
	}
	return p.show(ctx, t, first)
}

// next gives the first turn that has not been played.
func (p *play) next(ctx context.Context, choices []int) (t turn, err error) {
	n := len(p.turns)
	if err := ctx.Err(); err != nil {
		return t, err
	}
	if n == 0 {
		for i, side := range p.processes {
			t.states[i] = side.Initial()
		}
		err = p.referee.start(ctx, &t)
		return t, err
	}
	last, choice := &p.turns[n-1], choices[n-1]
	switch {
	case len(last.choices) == 0:
		return t, fmt.Errorf("the game is over after %s", diag.Count(n-1, "choice"))
	case choice < 0 || choice >= len(last.choices):
		return t, fmt.Errorf("choice number %d is %d, but must be from 0 to %d", n, choice, len(last.choices)-1)
	}
	t = turn{states: last.states, attack: last.attack, chosen: choice}
	p.record(&t, last.choices[choice])
	err = p.referee.advance(ctx, &t, last.choices[choice])
	return t, err
}

func (p *play) Close() {
	for _, side := range p.processes {
		side.space.Close()
	}
	*p = play{}
}
