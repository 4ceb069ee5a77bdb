package draw

// This file turns the routes of a placed graph into smooth paths.

import (
	"math"
	"slices"
	"strings"
)

// A link is a state's node and one of its neighbours.
type link struct{ state, other *node }

// A sheet is a graph with all its coordinates.
type sheet struct {
	*layered
	bands []band
	// ports holds where each link meets its state, as an angle to the right of upright.
	ports map[link]float64
}

func newSheet(g *layered, top float64) sheet {
	s := sheet{g, g.placeDown(top), map[link]float64{}}
	for state, n := range g.states {
		const widest, besideLoop = 1.15, 0.6 // radians
		right := widest
		if len(g.loops[state]) > 0 {
			right = besideLoop
		}
		s.fanOut(n, n.up, -widest, right)
		s.fanOut(n, n.down, -widest, right)
	}
	return s
}

func (s sheet) centre(n *node) point { return point{n.x, s.bands[n.row].middle()} }

// fanOut aims the links on one side of a state at their other ends, as far as
// arrowheads stay apart and the angles stay between least and most.
func (s sheet) fanOut(state *node, others []*node, least, most float64) {
	others = slices.SortedFunc(slices.Values(others), func(a, b *node) int { return a.index - b.index })
	apart := min(0.5, (most-least)/float64(max(1, len(others)-1)))
	wishes := make([]wish, len(others))
	for i, other := range others {
		from, to := s.centre(state), s.centre(other)
		wishes[i] = wish{at: 0.8 * math.Atan2(to.x-from.x, math.Abs(to.y-from.y)), weight: 1, apart: apart}
	}
	for i, angle := range settle(wishes) {
		before, after := float64(i), float64(len(others)-1-i)
		s.ports[link{state, others[i]}] = min(max(angle, least+before*apart), most-after*apart)
	}
}

// A pose is a point where a curve ends, with its control point.
type pose struct{ at, control point }

// lean gives how far the line through a label or a bend lies to the right of
// x at the bottom of its band, and to the left at the top. A line that goes
// the same way above and below leans with it, and so does not look like stairs.
func (s sheet) lean(n *node) float64 {
	const most = 6
	if len(n.down) == 0 {
		return 0
	}
	slope := func(a, b *node) float64 { return (b.x - a.x) / (s.centre(b).y - s.centre(a).y) }
	above, below := slope(n.up[0], n), slope(n, n.down[0])
	if above*below <= 0 {
		return 0
	}
	band := s.bands[n.row]
	return max(-most, min(most, above*below/(above+below)*(band.bottom-band.top)))
}

// facing gives the edges of the bands of n and other that face each other,
// and 1 or -1 as other lies below or above.
func (s sheet) facing(n, other *node) (near, far, down float64) {
	if other.row < n.row {
		return s.bands[n.row].top, s.bands[other.row].bottom, -1
	}
	return s.bands[n.row].bottom, s.bands[other.row].top, 1
}

// through gives the end at a label or a bend of the curve to other.
func (s sheet) through(n, other *node) pose {
	near, far, down := s.facing(n, other)
	lean := s.lean(n) * down
	slope, reach := lean/math.Abs(near-s.centre(n).y), math.Abs(far-near)*0.4
	if sideways := math.Abs(other.x-n.x) / 3; reach*math.Abs(slope) > sideways {
		reach = sideways / math.Abs(slope)
	}
	return pose{point{n.x + lean, near}, point{n.x + lean + slope*reach, near + down*reach}}
}

// port gives the end of the curve from a state to other, at some distance
// outside the circle. Where a pile of self-loops makes the band tall, the
// curve ends at the band's edge, and stem is the way on from there.
func (s sheet) port(n, other *node, outside float64) (end, stem pose, tall bool) {
	near, far, down := s.facing(n, other)
	centre, halfway, start := s.centre(n), (near+far)/2, s.radius+outside
	sin, cos := math.Sincos(s.ports[link{n, other}])
	ray := func(length float64) point { return point{centre.x + length*sin, centre.y + down*length*cos} }
	if math.Abs(near-centre.y) > s.radius+2*headLength {
		stem = pose{ray(start), ray(s.radius + 2*headLength)}
		return pose{point{stem.control.x, near}, point{stem.control.x, halfway}}, stem, true
	}
	// Follow the ray to halfway, but not sideways past the other end.
	reach := math.Abs(halfway-centre.y) / cos
	if sideways := max(math.Abs(other.x-n.x)*0.7, s.radius); reach*math.Abs(sin) > sideways {
		reach = sideways / math.Abs(sin)
	}
	return pose{ray(start), ray(max(reach, start+6))}, pose{}, false
}

// path gives the line of a transition between two states, up to its arrowhead.
func (s sheet) path(r route) string {
	var d strings.Builder
	add := func(command string, points ...point) {
		d.WriteString(command)
		for _, p := range points {
			d.WriteString(" " + p.String())
		}
	}
	last := len(r.nodes) - 1
	from, stem, tall := s.port(r.nodes[0], r.nodes[1], 0)
	if tall {
		add("M", stem.at)
		add(" Q", stem.control, from.at)
	} else {
		add("M", from.at)
	}
	if r.dips() {
		turn := s.turn(r)
		add(" C", from.control, point{turn.x - s.sweepOf(r, r.nodes[0]), turn.y}, turn)
		from = pose{turn, point{turn.x + s.sweepOf(r, r.nodes[last]), turn.y}}
	} else {
		for i := 1; i < last; i++ {
			to := s.through(r.nodes[i], r.nodes[i-1])
			add(" C", from.control, to.control, to.at)
			from = s.through(r.nodes[i], r.nodes[i+1])
			add(" L", from.at)
		}
	}
	to, stem, tall := s.port(r.nodes[last], r.nodes[last-1], headLength)
	add(" C", from.control, to.control, to.at)
	if tall {
		add(" Q", stem.control, stem.at)
	}
	return d.String()
}

// turn gives the lowest point of a dip, just above its label.
func (s sheet) turn(r route) point {
	return point{r.nodes[1].x, s.bands[r.nodes[1].row].top - 1}
}

// sweepOf gives how far, and which way, a dip runs level between its turn and one of its states.
func (s sheet) sweepOf(r route, state *node) float64 {
	way := r.nodes[2].x - r.nodes[0].x
	return math.Copysign(max(8, min(math.Abs(state.x-r.nodes[1].x), math.Abs(way))/2), way)
}

// loopPath gives the line of a self-loop, to the right of its state.
func (s sheet) loopPath(state *node) string {
	centre := s.centre(state)
	sin, cos := math.Sincos(0.45)
	ray := func(length, down float64) string {
		return point{centre.x + length*cos, centre.y + down*length*sin}.String()
	}
	far := (s.radius + loopReach + 6) / cos
	return "M" + ray(s.radius, -1) + " C" + ray(far, -1) + " " + ray(far, 1) + " " + ray(s.radius+headLength, 1)
}
