package draw

// This file draws a graph of named nodes with captions, such as a partial order.

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// A Graph reads from the top down: each arrow points down, unless it closes a cycle.
type Graph struct {
	Nodes []Node
	Links []Link
}

// A Node is a circle with a caption beside it. A marked one is red.
type Node struct {
	Name, Caption string
	Marked        bool
}

// A Link joins two nodes, given by their places in the graph.
type Link struct {
	From, To int
	Label    string
	Style    Style
}

// A Style is a kind of link.
type Style uint8

// The styles. All but Clash are arrows.
const (
	Plain Style = iota
	Added       // blue
	Faint       // grey
	Clash       // red and dashed
)

var (
	alarm     = ink{"alarm", "#cf222e"}
	styleInks = [...]ink{Plain: dark, Added: accent, Faint: grey, Clash: alarm}
)

func (n Node) ink() ink {
	if n.Marked {
		return alarm
	}
	return dark
}

// WriteDot writes g for Graphviz.
func (g *Graph) WriteDot(w io.Writer) error {
	var text strings.Builder
	text.WriteString("digraph order {\n  node [shape=box, style=rounded];\n")
	for i, n := range g.Nodes {
		fmt.Fprintf(&text, "  %d [label=%s, color=%q];\n", i, diag.DotString(n.Name, n.Caption), n.ink().colour)
	}
	for _, l := range g.Links {
		more := ""
		if l.Style == Clash {
			more = ", style=dashed, dir=none, constraint=false"
		}
		fmt.Fprintf(&text, "  %d -> %d [label=%s, color=%[4]q, fontcolor=%[4]q%s];\n", l.From, l.To, diag.DotString(l.Label), styleInks[l.Style].colour, more)
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}

// depths gives the length of the longest chain of arrows into each node.
func (g *Graph) depths() []int {
	into := make([][]int, len(g.Nodes))
	for _, l := range g.Links {
		if l.Style != Clash {
			into[l.To] = append(into[l.To], l.From)
		}
	}
	depths, seen := make([]int, len(g.Nodes)), make([]bool, len(g.Nodes))
	var visit func(n int) int
	visit = func(n int) int {
		if !seen[n] {
			seen[n], depths[n] = true, -1 // which is what an arrow that closes a cycle finds
			deepest := -1
			for _, from := range into[n] {
				deepest = max(deepest, visit(from))
			}
			depths[n] = deepest + 1
		}
		return depths[n]
	}
	for n := range g.Nodes {
		visit(n)
	}
	return depths
}

func (g *Graph) layered() (*layered, error) {
	l := &layered{radius: 16, loops: make([][]route, len(g.Nodes))}
	for _, n := range g.Nodes {
		l.radius = max(l.radius, textWidth(shown(n.Name, longestLabel))/2+6)
	}
	for i, depth := range g.depths() {
		l.states = append(l.states, l.add(&node{kind: stateNode, row: 2 * depth, left: l.radius, right: l.radius + 2*labelInset + textWidth(g.Nodes[i].Caption)}))
	}
	for i, link := range g.Links {
		if link.From != link.To {
			l.addRoute(route{from: lts.State(link.From), edge: lts.Edge{Label: lts.Label(i), To: lts.State(link.To)}, label: shown(link.Label, longestLabel)})
		}
		if i == MaxTransitions || l.nodes > maxNodes {
			return nil, fmt.Errorf("the graph, with %d links, is too tangled to draw; write a .dot file", len(g.Links))
		}
	}
	return l, nil
}

// WriteSVG writes g as a picture.
func (g *Graph) WriteSVG(ctx context.Context, w io.Writer) error {
	if len(g.Nodes) == 0 {
		return newCanvas(w, 2*margin, 2*margin).close()
	}
	l, err := g.layered()
	if err != nil {
		return err
	}
	if err := l.order(ctx); err != nil {
		return err
	}
	width, err := l.placeAcross(ctx)
	if err != nil {
		return err
	}
	s := newSheet(l, margin)
	c := newCanvas(w, width, s.bands[len(s.bands)-1].bottom+margin)
	for _, r := range s.routes {
		link := g.Links[r.edge.Label]
		c.begin("link", g.Nodes[link.From].Name+", "+g.Nodes[link.To].Name+" "+link.Label)
		if link.Style == Clash {
			last := len(r.nodes) - 1
			end, _, _ := s.port(r.nodes[last], r.nodes[last-1], 0) // no head fills the gap
			c.put(`<path d="`, s.path(r), " L ", end.at.String(), `" fill="none"`, stroke(alarm.colour, true), `/>`)
		} else {
			c.arrow(s.path(r), styleInks[link.Style])
		}
		at, a := s.centre(r.nodes[1]), atMiddle
		if !r.dips() {
			at.x, a = at.x+labelInset+math.Abs(s.lean(r.nodes[1]))/2, atStart
		}
		c.text(at, a, styleInks[link.Style], r.label)
		c.end()
	}
	for i, n := range g.Nodes {
		centre := s.centre(s.states[i])
		c.begin("node", n.Name+": "+n.Caption)
		c.circle(centre, s.radius, "white", n.ink(), false)
		c.text(centre, atMiddle, n.ink(), shown(n.Name, longestLabel))
		c.text(point{centre.x + s.radius + 2*labelInset, centre.y}, atStart, n.ink(), n.Caption)
		c.end()
	}
	return c.close()
}
