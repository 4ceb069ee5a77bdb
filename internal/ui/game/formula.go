package game

// In the game of a formula (Stirling, "Local model checking games", 1995) the prover picks
// disjuncts and the steps of diamonds, and the refuter conjuncts and the steps of boxes.
// The solver picks an operand and its step at once. Here they are two moves, as in the books.

import (
	"context"
	"errors"
	"fmt"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A part of a formula is an equation, or one of its operands that has a modality.
type part struct {
	equation, operand int
	// via is the operand that it is, or that leads to it. It is nil if no play has come to the part.
	via *mucalc.Operand
	// within, unless nil, gives the last note that the play has passed.
	within func() mucalc.Note
}

// whole is the operand of a part that is all of its equation.
const whole = -1

// all gives the part that is all of an equation.
func all(equation int) part { return part{equation: equation, operand: whole} }

// through gives the part that an operand leads to.
func (at part) through(o *mucalc.Operand) part {
	if o.Note != nil {
		at.within = o.Note
	}
	return part{o.Equation, whole, o, at.within}
}

type formulaGame struct {
	*play
	*printer
	strategy *mucalc.Strategy
}

func newFormulaGame(p *play, strategy *mucalc.Strategy) *formulaGame {
	return &formulaGame{p, newPrinter(strategy.Formula(), p.processes[0].agent.PhraseOf), strategy}
}

func (g *formulaGame) userProves() bool { return g.strategy.Verdict() == lts.False }

func (g *formulaGame) rules() string {
	if g.userProves() {
		return "The formula is false, and you try to prove it. You choose at each “or” and take the step of each <…>. " +
			"The checker chooses at each “and” and takes the step of each […]. " +
			"You win at tt, if the checker has no step, or on a cycle whose outermost fixpoint is a nu."
	}
	return "The formula is true, and you try to refute it. You choose at each “and” and take the step of each […]. " +
		"The checker chooses at each “or” and takes the step of each <…>. " +
		"You win at ff, if the checker has no step, or on a cycle whose outermost fixpoint is a mu."
}

func (g *formulaGame) show(at part) string { return g.print(at, false, nil) }

func (g *formulaGame) explain(t *turn, shown *Turn) {
	var named []int
	if e := t.part.equation; g.equations[e].Fixpoint {
		named = append(named, e)
	}
	// A play that ends on a cycle ends at the name that came again.
	shown.Formula = g.print(t.part, len(t.choices) > 0, &named)
	for _, m := range t.choices[shown.First:][:len(shown.Choices)] {
		g.print(m.part, false, &named)
	}
	shown.Legend = g.legend(named)
}

func (g *formulaGame) start(ctx context.Context, t *turn) error {
	t.part = part{}.through(&g.root)
	return g.advance(ctx, t, move{})
}

// advance plays on until the user has a step to take or operands to choose from, or has lost.
func (g *formulaGame) advance(ctx context.Context, t *turn, _ move) error {
	for poll := limit.NewPoller(ctx); ; {
		at, state := t.part, t.states[0]
		if g.isProbe(at) {
			return g.endAtProbe(ctx, t)
		}
		if at.operand != whole {
			g.offerSteps(t)
			return nil
		}
		e := &g.equations[at.equation]
		if e.Fixpoint {
			if cycle := g.visit(position{uint32(state), uint32(at.equation)}); cycle != nil {
				return g.endOnCycle(t, cycle)
			}
		}
		usersMove := e.Disjunction == g.userProves()
		switch {
		case len(e.Operands) == 0 && !usersMove:
			return errors.New("game: internal error: the checker has lost")
		case len(e.Operands) == 0:
			g.endAtConstant(t)
			return nil
		case !usersMove:
			g.choose(t)
		case len(e.Operands) == 1:
			t.part = g.operand(at, 0)
		default:
			for i := range e.Operands {
				t.offer(move{part: g.operand(at, i)})
			}
			t.prompt = g.either("Choose a part of the “or” that you say is true here.", "Choose a part of the “and” that you say is false here.")
			return nil
		}
		if err := poll.Spend(1 + len(e.Operands)); err != nil {
			return err
		}
	}
}

// either gives the words for a user who proves, or for one who refutes.
func (g *formulaGame) either(proving, refuting string) string {
	if g.userProves() {
		return proving
	}
	return refuting
}

// step gives the move that takes a step of the modality at stake.
func (g *formulaGame) step(t *turn, e lts.Edge) move {
	return move{edge: e, isStep: true, part: t.part.through(t.part.via)}
}

// choose makes the checker's moves in one equation.
func (g *formulaGame) choose(t *turn) {
	equation := t.part.equation
	operand, edge := g.strategy.Choose(t.states[0], equation)
	if t.part = g.operand(t.part, operand); len(g.equations[equation].Operands) > 1 {
		g.record(t, move{part: t.part})
	}
	if t.part.operand != whole && !g.isProbe(t.part) {
		g.record(t, g.step(t, edge))
	}
}

func (g *formulaGame) offerSteps(t *turn) {
	for _, e := range g.strategy.Steps(t.states[0], t.part.equation, t.part.operand) {
		t.offer(g.step(t, e))
	}
	modality := diag.Shorten(g.modality(t.part.via, g.userProves()), maxName)
	if len(t.choices) == 0 {
		t.lose("No step of this state matches %s, so the %s.", modality, g.either("diamond is false", "box is true"))
		return
	}
	then := diag.Shorten(g.show(t.part.through(t.part.via)), maxName)
	t.prompt = fmt.Sprintf("Take a step that matches %s, to a state where you say %s is %s.", modality, then, g.either("true", "false"))
}
