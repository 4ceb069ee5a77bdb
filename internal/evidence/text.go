package evidence

// Evidence as lines of text. They may hold a user's control characters.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
)

// ShownWidth is the most characters of a label, a value or a component that are shown as text.
const ShownWidth = 160

// How many lines of each sort are shown. JSON has them all.
const shownSteps, shownDeeds, shownStrategy, shownComponents = 100, 1000, 20, 40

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
	case e.Run.End == nil && len(e.Run.Steps) == 0:
		lines = append(lines, "the initial state decides it")
	}
	return lines
}

// ReasonLines gives a line for each reason.
func (e *Evidence) ReasonLines() (lines []string) {
	for _, reason := range e.Reasons {
		text, joint := diag.Shorten(reason.Text, ShownWidth), ", for "
		for _, v := range reason.Values {
			text += joint + v.Name + " = " + diag.Shorten(v.Value, ShownWidth)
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
	return diag.Shorten(strings.Join(d.Phrases, ", "), 10*ShownWidth)
}

// Summary says in one sentence what the trace shows. Without a trace it gives "".
func (d *Difference) Summary() string {
	side := "left"
	if d.Reversed {
		side = "right"
	}
	trace := diag.Shorten(strings.Join(d.Trace, " . "), 10*ShownWidth)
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

// StepLines gives a line for each step, with who takes it. It leaves out the middle of a long list.
func StepLines(steps []Step, components []string) (lines []string) {
	most, labelWidth, nameWidth := shownSteps, 0, 0
	for _, step := range steps {
		labelWidth = max(labelWidth, min(len(step.Label), ShownWidth/4))
		if step.Deed != nil {
			most = shownDeeds
		}
	}
	for _, name := range components {
		nameWidth = max(nameWidth, len(name))
	}
	list := func(steps []Step) {
		for _, step := range steps {
			lines = append(lines, step.line(labelWidth, nameWidth))
		}
	}
	if len(steps) <= most {
		list(steps)
		return lines
	}
	list(steps[:most/2])
	lines = append(lines, "       … "+words.Count(Length(steps[most/2:len(steps)-most/2]), "step")+" more; --json has all")
	list(steps[len(steps)-most/2:])
	return lines
}

func (s Step) line(labelWidth, nameWidth int) string {
	number := ""
	if s.Number > 0 {
		number = strconv.Itoa(s.Number)
	}
	if s.Deed != nil {
		return fmt.Sprintf("%5s  %-*s  %-22s  %s", number, nameWidth, s.Deed.Thread, s.Deed.Text, s.Deed.Position)
	}
	var parties []string
	for _, party := range []*Party{s.Sender, s.Receiver} {
		if party != nil {
			parties = append(parties, fmt.Sprintf("%s (%s)", party.Component, party.Position))
		}
	}
	who := strings.Join(parties, " -> ")
	if s.Hidden != "" {
		who = diag.Shorten(s.Hidden, ShownWidth) + ": " + who
	}
	return strings.TrimRight(fmt.Sprintf("%5s  %-*s  %s", number, labelWidth, diag.Shorten(s.Label, ShownWidth), who), " ")
}

// Lines gives a state by its facts, as one expression if it is short, or else by its components.
// Where starts the first line, as "there" does.
func (s *State) Lines(where string) []string {
	if s.Facts != nil {
		lines := []string{where + ":"}
		for i, fact := range s.Facts {
			if i == shownDeeds {
				return append(lines, "  … and more; --json has all")
			}
			lines = append(lines, "  "+diag.Shorten(fact, 40*ShownWidth))
		}
		return lines
	}
	if len(s.Components) < 2 || len(s.Text) <= ShownWidth/2 {
		return []string{where + " the state is " + diag.Shorten(s.Text, 4*ShownWidth)}
	}
	lines, width := []string{where + " the components are:"}, 0
	for _, c := range s.Components {
		width = max(width, len(c.Name))
	}
	for i, c := range s.Components {
		if i == shownComponents {
			return append(lines, "  … and more; --json has all")
		}
		lines = append(lines, fmt.Sprintf("  %-*s  now %s", width, c.Name, diag.Shorten(c.State, ShownWidth)))
	}
	return lines
}
