package draw

// This file writes a chart as SVG.

import (
	"io"
	"math"
	"strconv"
)

const (
	nameHeight    = 26.0
	stepHeight    = 28.0
	captionHeight = 28.0 // of the frame around the part that repeats
	namePadding   = 8.0
	laneColour    = "#c4cad1"
)

// WriteSVG writes the chart as a picture, in which silent steps are grey.
func (c Chart) WriteSVG(w io.Writer) error {
	p := chartPage{grid: c.grid(), top: margin}
	title := plain(c.Title)
	if title != "" {
		p.top += 2 * lineHeight
	}
	p.left = margin + textWidth(strconv.Itoa(len(p.steps))) + 3*namePadding
	right, bottom := p.left+cellWidth*float64(p.width)+2*namePadding, p.y(len(p.steps))

	out := newCanvas(w, max(right, margin+textWidth(title))+margin, bottom+margin)
	if title != "" {
		out.put(`<g font-weight="bold">`)
		out.text(point{margin, margin + lineHeight/2}, atStart, dark, title)
		out.end()
	}
	if p.loopFrom >= 0 {
		corner := point{p.left - 2*namePadding, p.y(p.loopFrom) - captionHeight - lineHeight}
		out.begin("loop", loopCaption)
		out.box(corner, right-corner.x, bottom-stepHeight/2-corner.y, "#f5f9fe", accent, false)
		out.end()
	}
	for i := range p.lanes {
		p.drawLane(out, i, bottom)
	}
	if p.loopFrom >= 0 { // over the lines of the lanes
		corner := point{p.left - 2*namePadding, p.y(p.loopFrom) - captionHeight - lineHeight}
		out.box(corner, textWidth(loopCaption)+2*namePadding, lineHeight+4, tint, accent, false)
		out.text(point{corner.x + namePadding, corner.y + lineHeight/2 + 2}, atStart, accent, loopCaption)
	}
	for i := range p.steps {
		p.drawStep(out, i)
	}
	return out.close()
}

// A chartPage is a grid with the corner that it is drawn from.
type chartPage struct {
	grid
	left, top float64
}

func (p chartPage) x(lane int) float64 {
	return p.left + cellWidth*(float64(p.lanes[lane].column)+0.5)
}

func (p chartPage) y(step int) float64 {
	y := p.top + nameHeight + stepHeight*float64(step+1)
	if p.loopFrom >= 0 && step >= p.loopFrom {
		y += captionHeight
	}
	return y
}

func (p chartPage) drawLane(out canvas, i int, bottom float64) {
	l, x, fill := p.lanes[i], p.x(i), tint
	if l.environment {
		fill = "white"
	}
	width := textWidth(l.name) + 2*namePadding
	out.begin("lane", l.whole)
	out.line(point{x, p.top + nameHeight}, point{x, bottom}, laneColour, l.environment)
	out.box(point{x - width/2, p.top}, width, nameHeight, fill, dark, l.environment)
	out.text(point{x, p.top + nameHeight/2}, atMiddle, dark, l.name)
	out.end()
}

func (p chartPage) drawStep(out canvas, i int) {
	s, y := p.steps[i], p.y(i)
	from, to, colour := p.x(s.from), p.x(s.to), inkOf(s.silent)
	out.begin("step", s.whole)
	out.text(point{p.left - 3*namePadding, y}, atEnd, colour, s.number)
	out.circle(point{from, y}, 2.5, colour.colour, colour, false)
	if s.from == s.to {
		out.circle(point{from, y}, 5.5, "none", colour, false)
		out.text(point{from + 1.5*cellWidth, y}, atStart, colour, s.label)
	} else {
		out.arrow("M"+point{from, y}.String()+" H"+number(to-math.Copysign(headLength, to-from)), colour)
		out.text(point{(p.x(s.gap()) + p.x(s.gap()+1)) / 2, y - lineHeight/2 - 1}, atMiddle, colour, s.label)
	}
	out.end()
}
