package main

// Evidence as text.

import (
	"fmt"
	"strconv"
	"strings"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type evidenceFlags struct {
	always, chart bool
	draw          string
}

// How much is shown as text. JSON has it all.
const (
	shownSteps, shownStrategy, shownComponents = 100, 20, 40
	shownWidth                                 = 160
)

// showDetails prints what comes with a verdict: warnings, the method and the evidence.
func (a *app) showDetails(indent string, c verify.Claim, o verify.Outcome, opts verify.Options, withChart bool) {
	defer a.showWarnings(o.Warnings)
	decided := o.Verdict != lts.Undecided
	if decided && opts.Certify && !o.Certified && c.Decide == nil {
		a.warnf("ccscheck: warning: a bound was reached before the verdict could be certified")
	}
	if a.flags.json {
		return
	}
	var lines []string
	if o.Method != "" {
		lines = append(lines, o.Method)
	}
	lines = append(lines, o.Caveats...)
	switch {
	case o.Decision != nil:
		lines = append(lines, fmt.Sprintf("%s: %s  (%s)", o.Verdict, o.Decision.Reason, o.Decision.Position))
	case o.Path != nil:
		if lines = append(lines, pathLines(o.Path, o.Verdict)...); withChart && len(o.Path.Trace)+len(o.Path.Loop) > 0 {
			lines = append(lines, strings.Split(strings.TrimRight(chartOf("", o.Path).Text(), "\n"), "\n")...)
		}
	case o.Difference != nil && o.Difference.Trace != nil && c.Left.Agent != nil && c.Left.Agent.Phrase("tau") != "":
		lines = append(lines, phrasedLines(c.Left.Agent, o.Difference)...)
	case o.Difference != nil:
		lines = append(lines, differenceLines(o.Difference)...)
	case decided && !o.Passed(c) && (c.Formula != nil || o.Verdict == lts.False):
		lines = append(lines, "no evidence was found within the bounds")
	}
	for _, line := range lines {
		a.printf("%s%s", indent, diag.Printable(line))
	}
}

func differenceLines(e *bisim.Evidence) []string {
	lines := []string{"true of the left side and not of the right:", "  " + e.Formula}
	if e.Trace == nil {
		return lines
	}
	side, trace := "left", "after "+diag.Shorten(strings.Join(e.Trace, " . "), 10*shownWidth)
	if e.Reversed {
		side = "right"
	}
	if len(e.Trace) == 0 {
		trace = "at the start"
	}
	switch {
	case e.Diverges:
		return append(lines, fmt.Sprintf("%s, only the %s side can diverge", trace, side))
	case len(e.Refusal) > 0:
		return append(lines, fmt.Sprintf("%s, only the %s side can refuse {%s}", trace, side, strings.Join(e.Refusal, ", ")))
	case e.Refusal != nil:
		return append(lines, fmt.Sprintf("%s, only the %s side can be stable", trace, side))
	default:
		return append(lines, fmt.Sprintf("only the %s side has the trace %s", side, strings.TrimPrefix(trace, "after ")))
	}
}

func pathLines(p *verify.Path, verdict lts.Verdict) (lines []string) {
	for _, note := range p.Notes {
		lines = append(lines, fmt.Sprintf("%s: %s%s  (%s)", verdict, diag.Shorten(note.Text, shownWidth), valuesText(note.Values), note.Position))
	}
	if p.LoopStory != nil && p.LoopStory.Facts != nil {
		return append(lines, runLines(p)...)
	}
	if len(p.Trace) > 0 {
		lines = append(append(lines, "after "+count(len(p.Trace), "step")+":"), stepLines(p, p.Trace, 0)...)
	}
	here := "there"
	if len(p.Trace) == 0 {
		here = "at the start"
	}
	if p.Story != nil {
		lines = append(lines, stateLines(here, p.Story)...)
	} else if len(p.Trace)+len(p.Loop)+len(p.Strategy) == 0 {
		lines = append(lines, "the initial state decides it")
	}
	if len(p.Loop) > 0 {
		lines = append(append(lines, "then "+count(len(p.Loop), "step")+" can repeat for ever:"), stepLines(p, p.Loop, len(p.Trace))...)
	}
	if len(p.Strategy) > 0 {
		lines = append(lines, fmt.Sprintf("no single path decides it from state %d on; these steps do (* is a choice, the others are all that can be tried):", p.Strategy[0].From))
	}
	for _, step := range p.Strategy[:min(len(p.Strategy), shownStrategy)] {
		lines = append(lines, fmt.Sprintf("  %s %d -%s-> %d", map[bool]string{true: "*", false: " "}[step.Chosen], step.From, p.Labels[step.Label], step.To))
	}
	if len(p.Strategy) > shownStrategy {
		lines = append(lines, "    … and more; --draw FILE.dot draws up to 1,000")
	}
	return lines
}

// pathOf gives some steps of a story as evidence, in which each has a label of its own.
func pathOf(story *ccs.Story, steps []ccs.Step) *verify.Path {
	p := &verify.Path{Evidence: &mucalc.Evidence{}, Story: story, LoopStory: story}
	for i, step := range steps {
		p.Labels, p.Trace = append(p.Labels, step.Label), append(p.Trace, lts.Edge{Label: lts.Label(i)})
	}
	return p
}

func valuesText(values []mucalc.Binding) string {
	var parts []string
	for _, v := range values {
		parts = append(parts, v.Name+" = "+diag.Shorten(v.Value, shownWidth))
	}
	if parts == nil {
		return ""
	}
	return ", for " + strings.Join(parts, ", ")
}

// stepLines numbers some steps, which come after others, and says who takes each.
func stepLines(p *verify.Path, steps []lts.Edge, before int) (lines []string) {
	width := 0
	for _, e := range steps {
		width = max(width, min(len(p.Labels[e.Label]), shownWidth/4))
	}
	for i, e := range steps {
		if skipped := len(steps) - shownSteps; skipped > 0 && i >= shownSteps/2 && i < shownSteps/2+skipped {
			if i == shownSteps/2 {
				lines = append(lines, "       … "+count(skipped, "step")+" more; --json has all")
			}
			continue
		}
		who := ""
		if p.LoopStory != nil && p.LoopStory.Steps[before+i].Deed != nil {
			lines = append(lines, deedLine(strconv.Itoa(before+i+1), p.LoopStory.Steps[before+i].Deed, p.LoopStory))
			continue
		} else if p.LoopStory != nil {
			who = partiesText(p.LoopStory, p.LoopStory.Steps[before+i])
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%5d  %-*s  %s", before+i+1, width, diag.Shorten(p.Labels[e.Label], shownWidth), who), " "))
	}
	return lines
}

func partiesText(story *ccs.Story, step ccs.Step) string {
	var parties []string
	for _, party := range []*ccs.Party{step.Sender, step.Receiver} {
		if party != nil {
			parties = append(parties, fmt.Sprintf("%s (%s)", story.Components[party.Component], party.Position))
		}
	}
	text := strings.Join(parties, " -> ")
	if step.Hidden != "" {
		text = diag.Shorten(step.Hidden, shownWidth) + ": " + text
	}
	return text
}

// stateLines gives a short state as one expression, and a long one by its components.
func stateLines(where string, story *ccs.Story) []string {
	if story.Facts != nil {
		return append([]string{where + ":"}, strings.Split("  "+strings.ReplaceAll(diag.Shorten(story.End, 40*shownWidth), "; ", "\n  "), "\n")...)
	}
	if len(story.Running) < 2 || len(story.End) <= shownWidth/2 {
		return []string{where + " the state is " + diag.Shorten(story.End, 4*shownWidth)}
	}
	lines, width := []string{where + " the components are:"}, 0
	for _, r := range story.Running {
		width = max(width, len(story.Components[r.Component]))
	}
	for i, r := range story.Running {
		if i == shownComponents {
			return append(lines, "  … and more; --json has all")
		}
		lines = append(lines, fmt.Sprintf("  %-*s  now %s", width, story.Components[r.Component], diag.Shorten(r.State, shownWidth)))
	}
	return lines
}
