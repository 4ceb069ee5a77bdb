package game

// Turns as text. A state is shown as this play reached it, which the story of the side's path tells.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/draw/scene"
	"ccscheck/lts"
)

// The most characters of a side's state, of a move's label, target or formula, and of a name in a sentence.
const (
	maxState = 600
	maxText  = 300
	maxName  = 80
)

func (p *play) show(ctx context.Context, t *turn, first int) (Turn, error) {
	end := min(first+maxListed, len(t.choices))
	listed := t.choices[first:end]
	shown := Turn{
		Rules: p.referee.rules(), Prompt: t.prompt, Over: len(t.choices) == 0, First: first, More: len(t.choices) - end + t.more, Reasons: t.reasons,
		Legend: []string{}, Log: []Entry{}, Choices: []Choice{}, Earlier: max(0, len(p.log)-maxLog),
	}
	if end < len(t.choices) {
		shown.Next = end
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
		moves := slices.DeleteFunc(slices.Clone(listed), func(m move) bool { return m.side != side })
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
	return Side{diag.Shorten(process.agent.String(), maxText), diag.Shorten(after.End, maxState), new(scene.List(before.Scene, after.Scene, false))}, nil
}

// showMoves shows some moves that a side can make after the first so many steps of its path.
func (p *play) showMoves(ctx context.Context, side, taken int, moves []move) ([]Choice, error) {
	process := &p.processes[side]
	before, err := process.space.Tell(ctx, process.path[:taken])
	if err != nil {
		return nil, err
	}
	choices, path := make([]Choice, len(moves)), slices.Clone(process.path[:taken])
	positions := make([]string, len(moves))
	for i, m := range moves {
		c := &choices[i]
		c.Side, c.Formula = side, p.referee.show(m.part)
		if !m.isStep {
			c.Source, positions[i] = m.part.source(c.Formula)
			continue
		}
		path = append(path[:taken], m.steps()...)
		after, err := process.space.Tell(ctx, path)
		if err != nil {
			return nil, err
		}
		c.Label, c.State = process.Labels()[m.edge.Label], after.End
		c.Text, c.View = stepText(c.Label, after.Steps[taken:]), new(scene.ShowChanges(before.Scene, after.Scene))
		positions[i] = positionsOf(after.Steps[taken:])
	}
	tellApart(choices, positions)
	return choices, nil
}

// positionsOf lists where the prefixes of some steps are written.
func positionsOf(steps []ccs.Step) string {
	var positions []string
	for _, step := range steps {
		for _, party := range []*ccs.Party{step.Sender, step.Receiver} {
			if party != nil && party.Position != "" {
				positions = append(positions, party.Position)
			}
		}
	}
	return strings.Join(positions, ", ")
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
