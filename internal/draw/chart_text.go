package draw

// This file writes a chart for a terminal.

import (
	"fmt"
	"strconv"
	"strings"
)

// Text gives the chart in lines of plain characters. A visible step is drawn
// with dashes or a star, and a silent one with dots or a ring.
func (c Chart) Text() string {
	g := c.grid()
	var out strings.Builder
	digits := len(strconv.Itoa(len(g.steps)))
	write := func(number, frame, body string) {
		line := fmt.Sprintf("%*s %1s %s", digits, number, frame, body)
		if frame != "" {
			line += strings.Repeat(" ", g.width-cells(body)) + " " + frame
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	rule := func(caption string) {
		fmt.Fprintf(&out, "%*s +%s%s+\n", digits, "", caption, strings.Repeat("=", g.width+2-len(caption)))
	}
	if c.Title != "" {
		out.WriteString(plain(c.Title) + "\n\n")
	}
	if len(g.lanes) == 0 {
		return out.String()
	}
	write("", "", g.names())
	write("", "", g.row(step{from: -1, to: -1}))
	frame := ""
	for i, s := range g.steps {
		if i == g.loopFrom {
			rule("== " + loopCaption + " ")
			frame = "#"
		}
		write(s.number, frame, g.row(s))
	}
	if frame != "" {
		rule("")
	}
	return out.String()
}

func (g grid) names() string {
	var line strings.Builder
	at := 0
	for _, l := range g.lanes {
		start := l.column - cells(l.name)/2
		line.WriteString(strings.Repeat(" ", start-at) + l.name)
		at = start + cells(l.name)
	}
	return line.String()
}

// row draws the lines of the lanes, with s across them.
func (g grid) row(s step) string {
	left, right := min(s.from, s.to), max(s.from, s.to)
	shaft, mark := "-", "*"
	if s.silent {
		shaft, mark = ".", "o"
	}
	var line strings.Builder
	line.WriteString(strings.Repeat(" ", g.lanes[0].column))
	for i, l := range g.lanes {
		room := 0
		if i+1 < len(g.lanes) {
			room = g.lanes[i+1].column - l.column - 1
		}
		switch {
		case i == left && i == right:
			line.WriteString(mark + " " + s.label + strings.Repeat(" ", max(0, room-1-cells(s.label))))
		case i == left:
			line.WriteString("|" + s.shaftIn(i, room, shaft))
		case left < i && i < right:
			line.WriteString(shaft + s.shaftIn(i, room, shaft))
		default:
			line.WriteString("|" + strings.Repeat(" ", room))
		}
	}
	return line.String()
}

// shaftIn draws the part of an arrow that lies to the right of a lane.
func (s step) shaftIn(gap, room int, shaft string) string {
	var before, label, after string
	if gap == s.to {
		before = "<"
	} else if gap+1 == s.to {
		after = ">"
	}
	if gap == s.gap() && s.label != "" {
		label = " " + s.label + " "
	}
	rest := room - len(before) - cells(label) - len(after)
	return before + strings.Repeat(shaft, rest/2) + label + strings.Repeat(shaft, rest-rest/2) + after
}
