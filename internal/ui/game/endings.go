package game

// Why the user has lost the game of a formula.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// lose ends the game, and says which part of the author's text it was in.
func (t *turn) lose(why string, args ...any) {
	t.prompt = "You lose. " + fmt.Sprintf(why, args...)
	if t.part.within != nil {
		t.giveReason(t.part.within())
	}
}

func (t *turn) giveReason(note mucalc.Note) {
	text := noteText(note, maxText)
	if !slices.ContainsFunc(t.reasons, func(r Reason) bool { return r.Text == text }) {
		t.reasons = append(t.reasons, Reason{text, note.Position})
	}
}

// endAtCondition takes the notes that say why the condition has its value, if there are any.
func (g *formulaGame) endAtCondition(t *turn, where string, notes []mucalc.Note) {
	if t.part.via.Reason == nil {
		t.lose("%s%s is %s.", where, conditionText(t.part, false), g.either("false", "true"))
	} else {
		note := t.part.via.Reason()
		t.lose("%s%s is %s%s.", where, diag.Shorten(note.Text, maxText), g.either("false", "true"), valuesText(note))
		if len(notes) == 0 {
			t.giveReason(note)
		}
	}
	for _, note := range notes {
		t.giveReason(note)
	}
}

func (g *formulaGame) endAtProbe(ctx context.Context, t *turn) error {
	process := &g.processes[0]
	probe := slices.Index(process.Labels(), t.part.via.Actions.Patterns[0].Action.String())
	notes, err := process.space.Explain(ctx, t.states[0], lts.Label(probe))
	g.endAtCondition(t, "In this state, ", notes)
	return err
}

func (g *formulaGame) endAtConstant(t *turn) {
	switch via := t.part.via; {
	case via.Reason != nil:
		g.endAtCondition(t, "The condition ", nil)
	case via.Actions != nil: // the step was the checker's, or the modality would have been dropped
		step := g.label(0, g.log[len(g.log)-1].edge.Label)
		modality := diag.Shorten(g.modality(via, !g.userProves()), maxName)
		t.lose("The checker took %s, and %s%s.", step, modality, g.either("ff forbids that step", "tt asks only for such a step"))
	default:
		t.lose("The formula comes down to %s.", g.either("ff, which no state satisfies", "tt, which every state satisfies"))
	}
}

func (g *formulaGame) endOnCycle(t *turn, cycle []position) error {
	outermost := t.part.equation
	for _, at := range cycle {
		if g.equations[at[1]].Priority < g.equations[outermost].Priority {
			outermost = int(at[1])
		}
	}
	if g.greatest(outermost) == g.userProves() {
		return errors.New("game: internal error: the checker has lost on a cycle")
	}
	t.prompt = fmt.Sprintf("You lose. The game was at %s in this state before. The outermost fixpoint on that cycle is %s. It is a %s",
		g.names[t.part.equation], g.names[outermost], g.either("mu, which must not go round for ever.", "nu, which may go round for ever."))
	return nil
}
