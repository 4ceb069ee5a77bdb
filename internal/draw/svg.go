// Package draw makes pictures of transition systems and of traces, without
// the help of another program.
package draw

// This file writes the parts of SVG that all pictures share.

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Sizes are in pixels. The font is monospaced, so that the width of a text is
// known without the font at hand.
const (
	fontSize   = 12
	cellWidth  = 7.3
	lineHeight = 16.0
	headLength = 8.0 // of an arrow
	margin     = 16.0
)

// An ink is a colour, with the name of the arrowhead in that colour.
type ink struct{ name, colour string }

var (
	dark   = ink{"dark", "#1f2328"}
	grey   = ink{"grey", "#7b828a"}
	accent = ink{"accent", "#0b5cad"}
)

// tint fills the shapes that stand out.
const tint = "#e6f0fb"

func inkOf(silent bool) ink {
	if silent {
		return grey
	}
	return dark
}

// An anchor tells which part of a text lies at its point.
type anchor string

const (
	atStart  anchor = "start"
	atMiddle anchor = "middle"
	atEnd    anchor = "end"
)

type point struct{ x, y float64 }

func (p point) String() string { return number(p.x) + "," + number(p.y) }

func number(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func textWidth(text string) float64 { return cellWidth * float64(cells(text)) }

// escape makes a user's text safe as the content of an element.
func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(plain(text))) // a Builder cannot fail
	return out.String()
}

// A canvas is an SVG document being written. The first error in writing is
// kept for close.
type canvas struct{ out *bufio.Writer }

func newCanvas(w io.Writer, width, height float64) canvas {
	c := canvas{bufio.NewWriterSize(w, 1<<16)}
	across, down := number(math.Ceil(width)), number(math.Ceil(height))
	c.put(xml.Header)
	c.put(fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s"`+
		` font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="%[3]d" xml:space="preserve">`+"\n<defs>\n",
		across, down, fontSize))
	for _, i := range []ink{dark, grey, accent} {
		c.put(fmt.Sprintf(`<marker id="%[1]s" markerUnits="userSpaceOnUse" markerWidth="%[2]g" markerHeight="7" refY="3.5" orient="auto">`+
			`<path d="M0,0 L%[2]g,3.5 L0,7 Z" fill="%[3]s"/></marker>`+"\n", i.name, headLength, i.colour))
	}
	c.put("</defs>\n", `<rect width="`, across, `" height="`, down, `" fill="white"/>`, "\n")
	return c
}

func (c canvas) put(pieces ...string) {
	for _, piece := range pieces {
		_, _ = c.out.WriteString(piece) // Flush repeats the error
	}
}

func (c canvas) close() error {
	c.put("</svg>\n")
	return c.out.Flush()
}

// begin opens a group, whose tip a viewer shows under the pointer.
func (c canvas) begin(class, tip string) {
	c.put(`<g class="`, class, `"><title>`, escape(tip), `</title>`)
}

func (c canvas) end() { c.put("</g>\n") }

// text writes one line, centred vertically on a point.
func (c canvas) text(at point, a anchor, i ink, text string) {
	const toBaseline = fontSize / 3
	c.put(`<text x="`, number(at.x), `" y="`, number(at.y+toBaseline), `" text-anchor="`, string(a),
		`" fill="`, i.colour, `">`, escape(text), `</text>`)
}

// arrow draws a path, and a head that reaches headLength beyond its end.
func (c canvas) arrow(path string, i ink) {
	c.put(`<path d="`, path, `" fill="none" stroke="`, i.colour, `" marker-end="url(#`, i.name, `)"/>`)
}

func (c canvas) line(from, to point, colour string, dashed bool) {
	c.put(`<path d="M`, from.String(), ` L`, to.String(), `"`, stroke(colour, dashed), `/>`)
}

func (c canvas) circle(centre point, radius float64, fill string, i ink, dashed bool) {
	c.put(`<circle cx="`, number(centre.x), `" cy="`, number(centre.y), `" r="`, number(radius),
		`" fill="`, fill, `"`, stroke(i.colour, dashed), `/>`)
}

func (c canvas) box(corner point, width, height float64, fill string, i ink, dashed bool) {
	c.put(`<rect x="`, number(corner.x), `" y="`, number(corner.y), `" width="`, number(width), `" height="`, number(height),
		`" rx="4" fill="`, fill, `"`, stroke(i.colour, dashed), `/>`)
}

func stroke(colour string, dashed bool) string {
	attributes := ` stroke="` + colour + `"`
	if dashed {
		attributes += ` stroke-dasharray="4 3"`
	}
	return attributes
}
