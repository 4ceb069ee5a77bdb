package interference

// The order of the units, as a picture.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/draw"
	"ccscheck/internal/front/svl"
)

const maxDrawn = 200

// Picture gives the units with their order and their interfering pairs. The result must not be undecided.
func (r *Result) Picture() (*draw.Graph, error) {
	a, g, places := r.analysis, &draw.Graph{}, map[*unit]int{}
	for _, l := range a.levels {
		for _, n := range l.nodes {
			if u := n.unit; u != nil && u.stmt.Kind != svl.Declare {
				if len(places) == maxDrawn {
					return nil, fmt.Errorf("a picture can have at most %d units", maxDrawn)
				}
				d := a.describe(u)
				places[u] = len(g.Nodes)
				g.Nodes = append(g.Nodes, draw.Node{Name: d.Name, Caption: d.Text, Marked: r.Failure != nil && r.Failure.Unit == d})
			}
		}
	}
	follows := map[*unit]bool{}
	for _, l := range a.levels {
		for _, u := range l.units {
			if to, drawn := places[u]; drawn {
				l.eachPrevious(u, places, func(from int, delay string) {
					link := draw.Link{From: from, To: to, Label: delay}
					if follows[u] = true; delay != "" {
						link.Style = draw.Added
					}
					g.Links = append(g.Links, link)
				})
			}
		}
		// The levels inside these units came earlier.
		for _, u := range l.units {
			for i, body := range u.bodies {
				word := map[svl.Kind][]string{svl.If: {"then", "else"}, svl.While: {"do"}, svl.Atomic: {"inside"}}[u.stmt.Kind][i]
				for _, inner := range body.units {
					if to, drawn := places[inner]; drawn && !follows[inner] {
						g.Links = append(g.Links, draw.Link{From: places[u], To: to, Label: word, Style: draw.Faint})
					}
				}
			}
		}
	}
	for i, p := range a.pairs {
		g.Links = append(g.Links, draw.Link{From: places[p[0]], To: places[p[1]], Label: strings.Join(r.Pairs[i].Variables, ", "), Style: draw.Clash})
	}
	return g, nil
}

// eachPrevious visits the drawn units that precede u with none between, each with a delay on the way if there is one.
func (l *level) eachPrevious(u *unit, places map[*unit]int, visit func(place int, delay string)) {
	seen := map[edge]bool{}
	for queue := slices.Clone(l.nodes[u.node].before); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if seen[e] {
			continue
		}
		seen[e] = true
		if place, drawn := places[l.nodes[e.from].unit]; drawn {
			visit(place, e.delay)
			continue
		}
		for _, next := range l.nodes[e.from].before {
			queue = append(queue, edge{next.from, cmp.Or(e.delay, next.delay)})
		}
	}
}
