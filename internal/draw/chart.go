package draw

// This file defines message sequence charts, and lays out their columns.

import (
	"slices"
	"strconv"
)

// Environment stands for the world outside the system, in place of a lane.
const Environment = -1

// A Chart is a message sequence chart: a trace, with a lane for each component.
type Chart struct {
	Title  string
	Lanes  []string
	Events []Event
	// LoopFrom is the index of the first event of the part that repeats for ever, or -1.
	LoopFrom int
}

// An Event is a step of a trace: an arrow between two lanes, or an internal
// step if From and To are the same.
type Event struct {
	// From and To index the lanes. Any other value is taken for [Environment].
	From, To int
	Label    string
	Silent   bool
	// Unnumbered events are passed over when the others are numbered.
	Unnumbered bool
}

const (
	environmentName = "environment"
	loopCaption     = "repeats for ever"
)

// A grid is a chart laid out in character cells. The environment, if it takes
// part, is its first lane.
type grid struct {
	lanes    []lane
	steps    []step
	loopFrom int // -1 or an index into steps
	width    int
}

type lane struct {
	name, whole string
	column      int // of its line
	environment bool
}

// A step is an event between the lanes of a grid.
type step struct {
	from, to     int
	label, whole string
	silent       bool
	number       string
}

// gap gives the lane to whose right the label lies: beside the sender.
func (s step) gap() int {
	if s.to < s.from {
		return s.from - 1
	}
	return s.from
}

func (c Chart) grid() grid {
	g := grid{loopFrom: -1}
	if 0 <= c.LoopFrom && c.LoopFrom < len(c.Events) {
		g.loopFrom = c.LoopFrom
	}
	outside := func(i int) bool { return i < 0 || i >= len(c.Lanes) }
	if slices.ContainsFunc(c.Events, func(e Event) bool { return outside(e.From) || outside(e.To) }) {
		g.lanes = append(g.lanes, lane{name: environmentName, whole: environmentName, environment: true})
	}
	first := len(g.lanes)
	laneOf := func(i int) int {
		if outside(i) {
			return 0
		}
		return first + i
	}
	for i, name := range shownApart(c.Lanes, longestName) {
		g.lanes = append(g.lanes, lane{name: name, whole: c.Lanes[i]})
	}
	labels := make([]string, len(c.Events))
	for i, e := range c.Events {
		labels[i] = e.Label
	}
	labels = shownApart(labels, longestLabel)
	numbered := 0
	for i, e := range c.Events {
		number := ""
		if !e.Unnumbered {
			numbered++
			number = strconv.Itoa(numbered)
		}
		g.steps = append(g.steps, step{laneOf(e.From), laneOf(e.To), labels[i], e.Label, e.Silent, number})
	}
	g.spread()
	return g
}

// spread sets the columns, so that no label or name reaches the next lane's.
func (g *grid) spread() {
	const aroundArrow, aroundInternal, betweenNames = 8, 4, 4
	gaps := make([]int, len(g.lanes))
	for _, s := range g.steps {
		room := aroundArrow
		if s.from == s.to {
			room = aroundInternal
		}
		gaps[s.gap()] = max(gaps[s.gap()], cells(s.label)+room)
	}
	lineFree, nameFree := 0, 0
	for i := range g.lanes {
		l := &g.lanes[i]
		half := cells(l.name) / 2
		l.column = max(lineFree, nameFree+half)
		nameEnd := l.column - half + max(1, cells(l.name))
		lineFree, nameFree = l.column+gaps[i], nameEnd+betweenNames
		g.width = max(nameEnd, lineFree-2)
	}
	if g.loopFrom >= 0 {
		g.width = max(g.width, len(loopCaption)+3)
	}
}
