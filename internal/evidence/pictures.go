package evidence

// Evidence as a message sequence chart, and as a graph.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/draw"
)

// Outside is the lane of the world outside the system.
const Outside = draw.Environment

// Lanes gives the components, as indices of [Run.Components], between which a step is an arrow.
// A visible step has one end [Outside]. A silent step of one component has that one twice.
func (s Step) Lanes() (from, to int) {
	sender, receiver := s.Sender, s.Receiver
	if sender == nil && receiver == nil { // only its label is known
		sender = &Party{}
	}
	if s.Label == tau {
		sender, receiver = cmp.Or(sender, receiver), cmp.Or(receiver, sender)
	}
	lane := func(p *Party) int {
		if p == nil {
			return Outside
		}
		return p.Lane
	}
	return lane(sender), lane(receiver)
}

// Chart gives a chart of the run, with a lane for each component that takes part. It has no events if there is nothing to show.
func (e *Evidence) Chart(title string) draw.Chart {
	chart := draw.Chart{Title: title, LoopFrom: -1}
	if e.Run == nil {
		return chart
	}
	if e.Run.Loop > 0 {
		chart.LoopFrom = len(Shown(e.Run.Stem()))
	}
	steps := Shown(e.Run.Steps)
	var active []int
	for _, step := range steps {
		from, to := step.Lanes()
		active = append(active, from, to)
	}
	slices.Sort(active)
	active = slices.DeleteFunc(slices.Compact(active), func(lane int) bool { return lane == Outside })
	for _, component := range active {
		chart.Lanes = append(chart.Lanes, e.Run.Components[component])
	}
	column := func(lane int) int {
		at, inside := slices.BinarySearch(active, lane)
		if !inside {
			return draw.Environment
		}
		return at
	}
	for _, step := range steps {
		from, to := step.Lanes()
		event := draw.Event{From: column(from), To: column(to), Label: step.Text(), Silent: step.Label == tau, Unnumbered: step.Number == 0}
		chart.Events = append(chart.Events, event)
	}
	return chart
}

// Dot gives the run and the strategy as a graph for Graphviz. The winner's steps are bold, those that
// the loser may try are dashed, and internal ones are dotted. The evidence must have a run.
func (e *Evidence) Dot(title string) string {
	state := func(steps int) int {
		switch {
		case e.Run.States != nil:
			return int(e.Run.States[steps])
		case e.Run.Loop > 0 && steps == len(e.Run.Steps):
			return len(e.Run.Stem())
		}
		return steps
	}
	var text strings.Builder
	fmt.Fprintf(&text, "digraph evidence {\n  label=%s;\n  node [shape=circle];\n  %d [shape=doublecircle];\n", diag.DotString(title), state(0))
	edge := func(from, to int, label, style string) {
		fmt.Fprintf(&text, "  %d -> %d [label=%s, style=%s];\n", from, to, diag.DotString(label), style)
	}
	for i, step := range e.Run.Steps {
		if step.Internal() {
			edge(state(i), state(i+1), "", "dotted")
		} else {
			edge(state(i), state(i+1), step.edgeLabel(), "bold")
		}
	}
	for _, branch := range e.Strategy {
		style := "dashed"
		if branch.Chosen {
			style = "bold"
		}
		edge(int(branch.From), int(branch.To), branch.Label, style)
	}
	return text.String() + "}\n"
}

func (s Step) edgeLabel() string {
	label := s.Label
	switch {
	case s.Deed != nil:
		label = s.Deed.Thread + " " + s.Deed.Text
	case s.Hidden != "":
		label += " (" + s.Hidden + ")"
	}
	if s.Number == 0 {
		return label
	}
	return fmt.Sprintf("%d: %s", s.Number, label)
}
