package evidence

// Evidence as lines of text. They may hold a user's control characters.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw/scene"
)

// ShownWidth is the most characters of a part of a claim, or of a message, that are shown as text.
const ShownWidth = 160

// Data wraps at lineWidth. A label or a variable's value is shortened only past longestValue characters.
const lineWidth, longestValue = 120, 2000

// How many lines of each sort are shown. JSON has them all.
const shownSteps, shownDeeds, shownStrategy = 100, 1000, 20

// StaysLine follows a run that stays where it ends.
const StaysLine = "then no step is possible, and the run stays there for ever"

// Lines gives the evidence as the command prints it.
func (e *Evidence) Lines() (lines []string) {
	lines = e.ReasonLines()
	if e.Difference != nil {
		lines = append(lines, e.Difference.lines()...)
	}
	if e.Run == nil {
		return lines
	}
	lines = append(lines, e.Run.lines()...)
	switch {
	case len(e.Strategy) > 0 && e.Run.End != nil && e.Run.End.Facts != nil: // its labels would mean nothing
		lines = append(lines, "no single run decides it from there on")
	case len(e.Strategy) > 0:
		lines = append(lines, strategyLines(e.Strategy)...)
	case e.Run.End == nil && len(e.Run.Steps) == 0 && !e.Run.Stays:
		lines = append(lines, "the initial state decides it")
	}
	return append(lines, e.FairnessLines()...)
}

// ReasonLines gives a line for each reason.
func (e *Evidence) ReasonLines() (lines []string) {
	for _, reason := range e.Reasons {
		text, joint := diag.Shorten(reason.Text, ShownWidth), ", for "
		for _, v := range reason.Values {
			text += joint + v.Name + " = " + diag.Shorten(v.Value, longestValue)
			joint = ", "
		}
		lines = append(lines, fmt.Sprintf("%s: %s  (%s)", e.Verdict, text, reason.Position))
	}
	return lines
}

func (d *Difference) lines() []string {
	if d.Phrases != nil {
		return []string{d.phrasedHeading(), "  " + d.phrased()}
	}
	lines := []string{"true of the left side and not of the right:", "  " + d.Formula}
	if d.Trace == nil {
		return lines
	}
	return append(lines, d.Summary())
}

func (d *Difference) phrasedHeading() string {
	if d.Reversed {
		return "only the second has the trace:"
	}
	return "only the first has the trace:"
}

func (d *Difference) phrased() string {
	return keepEnds(strings.Join(d.Phrases, ", "))
}

// keepEnds leaves out the middle of a long trace, since its last step is the one that tells two systems apart.
func keepEnds(trace string) string {
	const half = 5 * ShownWidth
	characters := []rune(trace)
	if len(characters) <= 2*half {
		return trace
	}
	return string(characters[:half]) + "…" + string(characters[len(characters)-half+1:])
}

// Summary says in one sentence what the trace shows. Without a trace it gives "".
func (d *Difference) Summary() string {
	side := "left"
	if d.Reversed {
		side = "right"
	}
	trace := keepEnds(strings.Join(d.Trace, " . "))
	when := "after " + trace
	if len(d.Trace) == 0 {
		when = "at the start"
	}
	switch {
	case d.Trace == nil:
		return ""
	case d.Phrases != nil:
		return d.phrasedHeading() + " " + d.phrased()
	case d.Diverges:
		return fmt.Sprintf("%s, only the %s side can diverge", when, side)
	case len(d.Refusal) > 0:
		return fmt.Sprintf("%s, only the %s side can refuse {%s}", when, side, strings.Join(d.Refusal, ", "))
	case d.Refusal != nil:
		return fmt.Sprintf("%s, only the %s side can be stable", when, side)
	}
	return fmt.Sprintf("only the %s side has the trace %s", side, trace)
}

func (r *Run) lines() (lines []string) {
	stem, where := StepLines(Shown(r.Stem()), r.Components), "at the start"
	if len(stem) > 0 {
		lines = append([]string{"after " + words.Count(Length(r.Stem()), "step") + ":"}, stem...)
		where = "there"
	}
	if r.End != nil {
		lines = append(lines, r.End.Lines(where)...)
	}
	round := StepLines(Shown(r.Round()), r.Components)
	switch {
	case len(round) > 0:
		lines = append(lines, "then "+words.Count(Length(r.Round()), "step")+" can repeat for ever:")
		lines = append(lines, round...)
	case r.Loop > 0:
		lines = append(lines, "then nothing more need happen")
	case r.Stays:
		lines = append(lines, StaysLine)
	}
	return lines
}

func strategyLines(strategy []Branch) []string {
	const heading = "no single path decides it from state %d on; these steps do (* is a choice, the others are all that can be tried):"
	lines := []string{fmt.Sprintf(heading, strategy[0].From)}
	for _, branch := range strategy[:min(len(strategy), shownStrategy)] {
		mark := " "
		if branch.Chosen {
			mark = "*"
		}
		lines = append(lines, fmt.Sprintf("  %s %d -%s-> %d", mark, branch.From, branch.Label, branch.To))
	}
	if len(strategy) > shownStrategy {
		lines = append(lines, "    … and more; --draw FILE.dot draws up to 1,000")
	}
	return lines
}

// Shown gives the steps that are not internal.
func Shown(steps []Step) []Step { return slices.DeleteFunc(slices.Clone(steps), Step.Internal) }

// StepLines lists some steps, with who takes each. It leaves out the middle of a long list.
func StepLines(steps []Step, components []string) []string {
	most := shownSteps
	if slices.ContainsFunc(steps, func(step Step) bool { return step.Deed != nil }) {
		most = shownDeeds
	}
	if len(steps) <= most {
		return slices.Concat(LinesOfEach(steps, components)...)
	}
	lines := LinesOfEach(slices.Concat(steps[:most/2], steps[len(steps)-most/2:]), components)
	gap := "       … " + words.Count(Length(steps[most/2:len(steps)-most/2]), "step") + " more; --json has all"
	return slices.Concat(slices.Insert(lines, most/2, []string{gap})...)
}

// LinesOfEach gives the lines of each step, in columns. A step has several only if its action is long.
func LinesOfEach(steps []Step, components []string) [][]string {
	labelWidth, nameWidth := 0, 0
	actions := make([]string, len(steps))
	for i, step := range steps {
		labelWidth = max(labelWidth, min(len(step.Label), ShownWidth/4))
		actions[i] = cmp.Or(step.Hidden, step.Label)
	}
	for _, name := range components {
		nameWidth = max(nameWidth, len(name))
	}
	lines := make([][]string, len(steps))
	for i, action := range words.Apart(actions, longestValue) {
		lines[i] = steps[i].lines(action, labelWidth, nameWidth)
	}
	return lines
}

// lines shows a step, given the text of its label or of the action behind its tau.
func (s Step) lines(action string, labelWidth, nameWidth int) []string {
	number := ""
	if s.Number > 0 {
		number = strconv.Itoa(s.Number)
	}
	if s.Deed != nil {
		return []string{fmt.Sprintf("%5s  %-*s  %-22s  %s", number, nameWidth, s.Deed.Thread, s.Deed.Text, s.Deed.Position)}
	}
	var parties []string
	for _, party := range []*Party{s.Sender, s.Receiver} {
		if party != nil {
			parties = append(parties, fmt.Sprintf("%s (%s)", party.Component, party.Position))
		}
	}
	who := strings.Join(parties, " -> ")
	heading, beforeWho := fmt.Sprintf("%5s  ", number), fmt.Sprintf("%-*s  ", labelWidth, action)
	if s.Hidden != "" {
		heading += fmt.Sprintf("%-*s  ", labelWidth, s.Label)
		action, beforeWho = action+":", action+": "
	}
	if utf8.RuneCountInString(action) <= ShownWidth/2 {
		return []string{strings.TrimRight(heading+beforeWho+who, " ")}
	}
	lines := scene.Wrap(heading, action, lineWidth)
	if who != "" {
		lines = append(lines, strings.Repeat(" ", len(fmt.Sprintf("%5s  ", number))+labelWidth+2)+who)
	}
	return lines
}

// Lines gives a state by its facts, as one expression if it is short, or else by its components.
// Where starts the first line, as "there" does.
func (s *State) Lines(where string) (lines []string) {
	for _, line := range StateLines(where, nil, s.scene) {
		lines = append(lines, line.String())
	}
	return lines
}

// StateLines is [State.Lines], with marks where the state differs from an earlier one of its run, unless that is nil.
func StateLines(where string, before, after *ccs.Scene) []scene.Text {
	view := scene.Show(before, after)
	if view.Whole {
		lines := view.Rows[0].Lines(where+" the state is ", lineWidth)
		if len(lines) == 1 {
			return lines
		}
		return append([]scene.Text{scene.Plain(where + " the state is:")}, view.Rows[0].Lines("  ", lineWidth)...)
	}
	lines, width := []scene.Text{scene.Plain(where + " the components are:")}, 0
	if after.Facts != nil {
		lines[0] = scene.Plain(where + ":")
	}
	for _, row := range view.Rows {
		width = max(width, utf8.RuneCountInString(row.Name))
	}
	for _, row := range view.Rows {
		heading := "  "
		if row.Name != "" {
			heading = fmt.Sprintf("  %-*s  now ", width, row.Name)
		}
		lines = append(lines, row.Lines(heading, lineWidth)...)
	}
	if view.More > 0 {
		lines = append(lines, scene.Plain("  … and more; --json has all"))
	}
	return lines
}
