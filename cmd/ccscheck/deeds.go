package main

// Evidence about a program of threads, as text.

import (
	"fmt"
	"strconv"
	"strings"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
)

// shownDeeds is the longest run that is shown whole.
const shownDeeds = 1000

func deedLine(number string, d *ccs.Deed, story *ccs.Story) string {
	width := 0
	for _, name := range story.Components {
		width = max(width, len(name))
	}
	return fmt.Sprintf("%5s  %-*s  %-22s  %s", number, width, d.Thread, d.Text, d.Position)
}

// deedLines lists some deeds without the internal ones. It numbers the steps among them, on from those before.
func deedLines(story *ccs.Story, steps []ccs.Step, before int) (lines []string, counted int) {
	for _, step := range steps {
		if d := step.Deed; d.IsStep() {
			counted++
			lines = append(lines, deedLine(strconv.Itoa(before+counted), d, story))
		} else if d.Kind != "internal" {
			lines = append(lines, deedLine("", d, story))
		}
	}
	if len(lines) > shownDeeds {
		lines = append(append(lines[:shownDeeds/2:shownDeeds/2], "       … and more; --json has all"), lines[len(lines)-shownDeeds/2:]...)
	}
	return lines, counted
}

func runLines(p *verify.Path) (lines []string) {
	story := p.LoopStory
	if len(story.Running) == 0 {
		return nil
	}
	trace, steps := deedLines(story, story.Steps[:len(p.Trace)], 0)
	if len(trace) > 0 {
		lines = append(append([]string{"after " + count(steps, "step") + ":"}, trace...), stateLines("there", p.Story)...)
	} else {
		lines = stateLines("at the start", p.Story)
	}
	switch loop, more := deedLines(story, story.Steps[len(p.Trace):], steps); {
	case len(loop) > 0:
		lines = append(append(lines, "then "+count(more, "step")+" can repeat for ever:"), loop...)
	case len(p.Loop) > 0:
		lines = append(lines, "then nothing more need happen")
	case len(p.Strategy) > 0:
		lines = append(lines, "no single run decides it from there on")
	}
	return lines
}

// phrasedLines gives the trace that only one fragment has, as its context sees it.
func phrasedLines(agent *ccs.Agent, e *bisim.Evidence) []string {
	phrases := make([]string, len(e.Trace))
	for i, label := range e.Trace {
		phrases[i] = agent.Phrase(label)
	}
	side := map[bool]string{false: "first", true: "second"}[e.Reversed]
	return []string{"only the " + side + " has the trace:", "  " + diag.Shorten(strings.Join(phrases, ", "), 10*shownWidth)}
}
