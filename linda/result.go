package linda

import (
	"fmt"
	"strings"

	"ccscheck/internal/base/diag"
)

// A Result says how a run went.
type Result struct {
	// Instances and Events count those of the whole run, and Tuples those left in the space.
	Instances, Events, Tuples int

	Mismatches []Mismatch
	Crashes    []Failure
	// Waiting holds each live instance's request, if the run ended because all of them wait.
	Waiting []Event

	// Departure is where a replay left its history.
	Departure *Departure
	// Unfinished says that a replay reached the end of its history while instances could go on.
	Unfinished bool
}

// A Failure is the crash of an instance.
type Failure struct {
	Instance Instance
	Err      error
}

// A Departure is the first line of a history that a replay could not follow.
type Departure struct {
	Recorded Event
	// Actual is what the instance did instead. Its Kind is 0 if Recorded gives a tuple that the space does not hold.
	Actual Event
}

// OK reports whether the run had no mismatch, crash, endless wait or departure.
func (r *Result) OK() bool {
	return len(r.Mismatches)+len(r.Crashes)+len(r.Waiting) == 0 && r.Departure == nil
}

// String reports the mismatches and then the [Result.Ending].
func (r *Result) String() string {
	var text strings.Builder
	for _, m := range r.Mismatches {
		fmt.Fprintf(&text, "%s\n", m)
	}
	return text.String() + r.Ending()
}

// Ending reports the crashes, who waits for what, the departure, and a line of totals.
func (r *Result) Ending() string {
	var text strings.Builder
	for _, c := range r.Crashes {
		fmt.Fprintf(&text, "crash: %s:", c.Instance)
		for line := range strings.Lines(c.Err.Error() + "\n") {
			fmt.Fprintf(&text, " %s\n", diag.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	if len(r.Waiting) > 0 {
		text.WriteString("stuck: every live instance waits\n")
	}
	for _, e := range r.Waiting {
		fmt.Fprintf(&text, "  %s waits for %s since line %d\n", e.Instance, brief(e), e.Line)
	}
	if r.Departure != nil {
		fmt.Fprintf(&text, "%s\n", r.Departure)
	}
	if r.Unfinished {
		text.WriteString("the history ends before the run does\n")
	}
	fmt.Fprintf(&text, "%s, %s, %s left: %s", diag.Count(r.Instances, "instance"), diag.Count(r.Events, "event"),
		diag.Count(r.Tuples, "tuple"), mismatchCount(len(r.Mismatches)))
	return text.String()
}

func mismatchCount(n int) string {
	switch n {
	case 0:
		return "no mismatch"
	case 1:
		return "1 mismatch"
	}
	return fmt.Sprintf("%d mismatches", n)
}

func brief(e Event) string { return diag.Shorten(e.Action(), 200) }

// String says where the replay departs, and how.
func (d *Departure) String() string {
	actual := "the space does not hold that tuple"
	if d.Actual.Kind != 0 {
		actual = brief(d.Actual)
	}
	return fmt.Sprintf("departure: %s leaves the history at line %d\n  recorded  %s\n  found     %s",
		d.Recorded.Instance, d.Recorded.Line, brief(d.Recorded), actual)
}

// String names the instance, the view, the event and what was expected, with positions.
func (m Mismatch) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "mismatch: %s breaks view %s (%s) at line %d of the history\n  found     %s",
		m.Event.Instance, diag.Printable(m.View), m.Place, m.Event.Line, brief(m.Event))
	if m.Event.Refused {
		text.WriteString("; the instance is stopped")
	}
	width := 0
	for _, x := range m.Expected {
		width = max(width, min(len([]rune(x.Text)), 60))
	}
	lead := "expected"
	for _, x := range m.Expected {
		fmt.Fprintf(&text, "\n  %8s  %-*s  at %s", lead, width, diag.Printable(diag.Shorten(x.Text, 200)), x.Place)
		lead = "or"
	}
	if len(m.Expected) == 0 {
		text.WriteString("\n  expected  nothing: the view allows no request here, and no end")
	}
	return text.String()
}

// String gives file:line:column.
func (p Place) String() string { return diag.Printable(diag.Place(p).String()) }
