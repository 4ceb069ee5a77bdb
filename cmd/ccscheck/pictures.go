package main

// Evidence as pictures.

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/draw"
	"ccscheck/lts"
)

func drawPath(file, title string, p *verify.Path) error {
	if extension(file) == ".svg" && len(p.Trace)+len(p.Loop) == 0 {
		return fmt.Errorf("--draw %s: the evidence has no trace to chart; a .dot file shows its strategy", file)
	}
	return outfile.Write(file, func(w io.Writer) error {
		if extension(file) == ".svg" {
			return chartOf(title, p).WriteSVG(w)
		}
		_, err := io.WriteString(w, graphOf(title, p))
		return err
	})
}

// chartOf gives a lane to each component that takes part. A stored LTS is one lane.
func chartOf(title string, p *verify.Path) draw.Chart {
	chart := draw.Chart{Title: title, LoopFrom: -1}
	if len(p.Loop) > 0 {
		chart.LoopFrom = len(p.Trace)
	}
	story := p.LoopStory
	if story == nil {
		story = &ccs.Story{Components: []string{"system"}}
		for _, e := range slices.Concat(p.Trace, p.Loop) {
			story.Steps = append(story.Steps, ccs.Step{Label: p.Labels[e.Label], Sender: &ccs.Party{}})
		}
	}
	var active []int
	for _, step := range story.Steps {
		active = append(active, cmp.Or(step.Sender, step.Receiver).Component, cmp.Or(step.Receiver, step.Sender).Component)
	}
	slices.Sort(active)
	active = slices.Compact(active)
	for _, component := range active {
		chart.Lanes = append(chart.Lanes, story.Components[component])
	}
	lane := func(party *ccs.Party) int {
		if party == nil {
			return draw.Environment
		}
		at, _ := slices.BinarySearch(active, party.Component)
		return at
	}
	for _, step := range story.Steps {
		event := draw.Event{From: lane(step.Sender), To: lane(step.Receiver), Label: cmp.Or(step.Hidden, step.Label), Silent: step.Label == "tau"}
		if event.Silent {
			event.From, event.To = lane(cmp.Or(step.Sender, step.Receiver)), lane(cmp.Or(step.Receiver, step.Sender))
		}
		chart.Events = append(chart.Events, event)
	}
	return chart
}

// graphOf draws the winner's steps bold, and those that the loser may try dashed.
func graphOf(title string, p *verify.Path) string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph evidence {\n  label=%s;\n  node [shape=circle];\n  %d [shape=doublecircle];\n", diag.DotString(title), p.Initial)
	edge := func(from lts.State, e lts.Edge, label, style string) {
		fmt.Fprintf(&text, "  %d -> %d [label=%s, style=%s];\n", from, e.To, diag.DotString(label), style)
	}
	from := p.Initial
	for i, e := range slices.Concat(p.Trace, p.Loop) {
		label := fmt.Sprintf("%d: %s", i+1, p.Labels[e.Label])
		if p.LoopStory != nil && p.LoopStory.Steps[i].Hidden != "" {
			label += " (" + p.LoopStory.Steps[i].Hidden + ")"
		}
		edge(from, e, label, "bold")
		from = e.To
	}
	for _, step := range p.Strategy {
		edge(step.From, step.Edge, p.Labels[step.Label], map[bool]string{true: "bold", false: "dashed"}[step.Chosen])
	}
	return text.String() + "}\n"
}
