package evidence

// What the evidence for a claim about runs says beside its run.

import (
	"fmt"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
)

// A Rest is a process, or a set of actions that is assumed fair, that takes no step in a loop.
type Rest struct {
	// One of Process and Actions is its name.
	Process string `json:"process,omitempty"`
	Actions string `json:"actions,omitempty"`
	// Enabled says in which states of the loop it has a step.
	Enabled Frequency `json:"enabled"`
	// Before, if that is Sometimes, is the number of a step before which it has none.
	Before int `json:"before,omitempty"`
}

// A Frequency says how often something is so.
type Frequency string

// The frequencies.
const (
	Never     Frequency = "never"
	Sometimes Frequency = "sometimes"
	Always    Frequency = "always"
)

// NumberInLoop gives the number of a step of the loop, by its index there. For a step without one, it gives the next number.
func (r *Run) NumberInLoop(index int) int {
	round := r.Round()
	for i := range round {
		if number := round[(index+i)%len(round)].Number; number > 0 {
			return number
		}
	}
	return 0
}

// shownRests bounds the lines about rests. JSON has them all.
const shownRests = 20

// RestLines says why each process and each set of actions may rest.
func RestLines(rests []Rest) (lines []string) {
	var blocked, impossible []string
	for _, r := range rests {
		switch {
		case r.Enabled != Never:
			lines = append(lines, r.line())
		case r.Process != "":
			blocked = append(blocked, r.Process)
		default:
			impossible = append(impossible, r.Actions)
		}
	}
	if more := len(lines) - shownRests; more > 0 {
		lines = append(lines[:shownRests], "… and "+words.Count(more, "other")+"; --json has all")
	}
	if len(blocked) > 0 {
		lines = append(lines, listOf(blocked)+" may rest, having no step anywhere in the loop")
	}
	if len(impossible) > 0 {
		lines = append(lines, listOf(impossible)+" need not happen, being possible nowhere in the loop")
	}
	return lines
}

func (r Rest) line() string {
	switch {
	case r.Enabled == Always:
		return r.Process + " may rest, though it always has a step, since processes are not assumed to be fair"
	case r.Process != "":
		return fmt.Sprintf("%s may rest, since it does not always have a step: it has none just before step %d", r.Process, r.Before)
	}
	return fmt.Sprintf("%s need not happen, since it is not always possible: it is not just before step %d", diag.Shorten(r.Actions, ShownWidth), r.Before)
}

func listOf(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return diag.Shorten(names[0], ShownWidth)
	}
	return diag.Shorten(strings.Join(names[:last], ", ")+" and "+names[last], 2*ShownWidth)
}

// FairnessLines gives the rests and the hint.
func (e *Evidence) FairnessLines() []string {
	lines := RestLines(e.Rests)
	if e.Hint != "" {
		lines = append(lines, "hint: "+e.Hint)
	}
	return lines
}
