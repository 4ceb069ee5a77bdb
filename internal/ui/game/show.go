package game

// Turns as text.

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// The most characters of a side's state, of a move's target or formula, and of a name in a sentence.
const (
	maxState = 600
	maxText  = 300
	maxName  = 80
)

func (p *play) show(t *turn) Turn {
	shown := Turn{
		Rules: p.referee.rules(), Prompt: t.prompt, Over: len(t.choices) == 0, More: t.more,
		Legend: []string{}, Log: []Entry{}, Choices: []Choice{}, Earlier: max(0, len(p.log)-maxLog),
	}
	texts := [2]map[lts.State]string{{}, {}}
	text := func(side int, s lts.State) string {
		if _, ok := texts[side][s]; !ok {
			texts[side][s] = p.processes[side].space.Text(s)
		}
		return texts[side][s]
	}
	choice := func(m move) Choice {
		c := Choice{Side: m.side, Formula: p.referee.show(m.part)}
		if m.isStep {
			c.Label = diag.Shorten(p.processes[m.side].Labels()[m.edge.Label], maxText)
			c.State = shortenAfter(text(m.side, m.from), text(m.side, m.edge.To))
		}
		return c
	}
	for i, side := range p.processes {
		shown.Sides = append(shown.Sides, Side{diag.Shorten(side.agent, maxText), diag.Shorten(text(i, t.states[i]), maxState)})
	}
	for _, m := range p.log[shown.Earlier:] {
		shown.Log = append(shown.Log, Entry{choice(m), m.byUser})
	}
	for _, m := range t.choices {
		shown.Choices = append(shown.Choices, choice(m))
	}
	p.referee.explain(t, &shown)
	return shown
}

// shortenAfter shortens the target of a step. It first leaves out the components
// that are as they were, so that the targets of different steps still differ.
func shortenAfter(source, target string) string {
	const bar = " | "
	if utf8.RuneCountInString(target) <= maxText || source == target {
		return diag.Shorten(target, maxText)
	}
	before, after := strings.Split(source, bar), strings.Split(target, bar)
	same := func(i, j int) bool { return j >= 0 && j < len(before) && after[i] == before[j] }
	var parts []string
	for i := 0; i < len(after); {
		start := i
		for i < len(after) && (same(i, i) || same(i, i+len(before)-len(after))) {
			i++
		}
		if i > start {
			parts = append(parts, fmt.Sprintf("…%d as before…", i-start))
		} else {
			parts, i = append(parts, after[i]), i+1
		}
	}
	return diag.Shorten(strings.Join(parts, bar), maxText)
}

// label gives an action as a sentence names it.
func (p *play) label(side int, label lts.Label) string {
	return diag.Shorten(p.processes[side].Labels()[label], maxName)
}
