package game

// Turns as text. A state is shown as this play reached it, which the story of the side's path tells.

import (
	"cmp"
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw/scene"
	"ccscheck/lts"
)

// The most characters of a side's state, of a move's label, target or formula, and of a name in a sentence.
const (
	maxState = 600
	maxText  = 300
	maxName  = 80
)

func (p *play) show(ctx context.Context, t *turn) (Turn, error) {
	shown := Turn{
		Rules: p.referee.rules(), Prompt: t.prompt, Over: len(t.choices) == 0, More: t.more,
		Legend: []string{}, Log: []Entry{}, Choices: []Choice{}, Earlier: max(0, len(p.log)-maxLog),
	}
	for i := shown.Earlier; i < len(p.log); i++ {
		m := &p.log[i]
		if m.shown == nil {
			choices, err := p.showMoves(ctx, m.side, m.taken, []move{m.move})
			if err != nil {
				return Turn{}, err
			}
			m.shown = &choices[0]
		}
		shown.Log = append(shown.Log, Entry{*m.shown, m.byUser})
	}
	for side := range p.processes {
		state, err := p.showSide(ctx, side)
		if err != nil {
			return Turn{}, err
		}
		// The choices of a turn come side by side.
		moves := slices.DeleteFunc(slices.Clone(t.choices), func(m move) bool { return m.side != side })
		choices, err := p.showMoves(ctx, side, len(p.processes[side].path), moves)
		if err != nil {
			return Turn{}, err
		}
		shown.Sides, shown.Choices = append(shown.Sides, state), append(shown.Choices, choices...)
	}
	p.referee.explain(t, &shown)
	return shown, nil
}

func (p *play) showSide(ctx context.Context, side int) (Side, error) {
	process, taken := &p.processes[side], 0
	for _, m := range p.log {
		if m.side == side && m.isStep {
			taken = m.taken
		}
	}
	before, err := process.space.Tell(ctx, process.path[:taken])
	if err != nil {
		return Side{}, err
	}
	after, err := process.space.Tell(ctx, process.path)
	if err != nil {
		return Side{}, err
	}
	return Side{diag.Shorten(process.agent.String(), maxText), diag.Shorten(after.End, maxState), new(scene.Show(before.Scene, after.Scene))}, nil
}

// showMoves shows some moves that a side can make after the first so many steps of its path.
func (p *play) showMoves(ctx context.Context, side, taken int, moves []move) ([]Choice, error) {
	process := &p.processes[side]
	before, err := process.space.Tell(ctx, process.path[:taken])
	if err != nil {
		return nil, err
	}
	choices, path := make([]Choice, len(moves)), slices.Clone(process.path[:taken])
	for i, m := range moves {
		c := &choices[i]
		c.Side, c.Formula = side, p.referee.show(m.part)
		if !m.isStep {
			continue
		}
		path = append(path[:taken], m.steps()...)
		after, err := process.space.Tell(ctx, path)
		if err != nil {
			return nil, err
		}
		c.Label, c.State = process.Labels()[m.edge.Label], after.End
		c.Text, c.View = stepText(c.Label, after.Steps[taken:]), new(scene.ShowChanges(before.Scene, after.Scene))
	}
	shortenApart(choices, func(c *Choice) *string { return &c.Label })
	shortenApart(choices, func(c *Choice) *string { return &c.Text })
	shortenApart(choices, func(c *Choice) *string { return &c.State })
	return choices, nil
}

// shortenApart shortens one field of all the choices, and keeps the places where they differ.
func shortenApart(choices []Choice, field func(*Choice) *string) {
	texts := make([]string, len(choices))
	for i := range choices {
		texts[i] = *field(&choices[i])
	}
	for i, text := range words.Apart(texts, maxText) {
		*field(&choices[i]) = text
	}
}

// stepText tells a move by the first of its steps that has its label.
func stepText(label string, steps []ccs.Step) string {
	step := steps[slices.IndexFunc(steps, func(s ccs.Step) bool { return s.Label == label })]
	switch {
	case step.Deed != nil:
		return step.Deed.Thread + " " + step.Deed.Text
	case step.Hidden != "" && len(steps) == 1:
		return label + " (" + step.Hidden + ")"
	}
	return label
}

// label gives an action as a sentence names it.
func (p *play) label(side int, label lts.Label) string {
	process := &p.processes[side]
	text := process.Labels()[label]
	if label != lts.Tau {
		text = cmp.Or(process.agent.PhraseOf(process.Action(label)), text)
	}
	return diag.Shorten(text, maxName)
}
