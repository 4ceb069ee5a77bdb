package draw

// This file draws a transition system.

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// The size of the largest system that [LTS] draws.
const (
	MaxStates      = 1000
	MaxTransitions = 5000
)

const advice = "make it smaller with --reduce, or write a .dot file"

// entryLength is that of the arrow into the initial state.
const entryLength = 22.0

// LTS writes an SVG picture of l, which reads from the top down. The initial
// state is a double circle, frontier states are dashed, and silent steps are
// grey. The self-loops of a state share one line, with their labels beside it.
//
// It refuses, before writing anything, a system beyond [MaxStates] or
// [MaxTransitions], and a deep one with so many long ways back that their
// lines would need more than 100,000 bends.
func LTS(ctx context.Context, w io.Writer, l *lts.LTS) error {
	if l.States() > MaxStates {
		return fmt.Errorf("the system has %d states, and a picture can have at most %d; %s", l.States(), MaxStates, advice)
	}
	if l.Transitions() > MaxTransitions {
		return fmt.Errorf("the system has %d transitions, and a picture can have at most %d; %s", l.Transitions(), MaxTransitions, advice)
	}
	g, err := newLayered(l)
	if err != nil {
		return err
	}
	if err := g.order(ctx); err != nil {
		return err
	}
	width, err := g.placeAcross(ctx)
	if err != nil {
		return err
	}
	s := newSheet(g, margin+entryLength)
	c := newCanvas(w, width, s.bands[len(s.bands)-1].bottom+margin)
	for _, r := range s.routes {
		if err := limit.Check(ctx); err != nil {
			return err
		}
		at, a := s.centre(r.nodes[1]), atMiddle
		if !r.dips() {
			at.x, a = at.x+labelInset+math.Abs(s.lean(r.nodes[1]))/2, atStart
		}
		drawTransition(c, l, r, s.path(r), at, a)
	}
	for state := range lts.State(l.States()) {
		s.drawLoops(c, l, state)
		s.drawState(c, l, state)
	}
	return c.close()
}

func drawTransition(c canvas, l *lts.LTS, r route, path string, label point, a anchor) {
	i := inkOf(r.edge.Label == lts.Tau)
	c.begin("transition", fmt.Sprintf("%d → %d: %s", r.from, r.edge.To, l.Labels()[r.edge.Label]))
	c.arrow(path, i)
	c.text(label, a, i, r.label)
	c.end()
}

func (s sheet) drawLoops(c canvas, l *lts.LTS, state lts.State) {
	n, loops := s.states[state], s.loops[state]
	// Tau comes first, so that the shared line is grey only if no loop is visible.
	slices.SortFunc(loops, func(a, b route) int { return int(a.edge.Label) - int(b.edge.Label) })
	at := point{n.x + s.radius + loopReach + labelInset, s.centre(n).y - lineHeight*float64(len(loops)-1)/2}
	for _, r := range loops {
		drawTransition(c, l, r, s.loopPath(n), at, atStart)
		at.y += lineHeight
	}
}

func (s sheet) drawState(c canvas, l *lts.LTS, state lts.State) {
	centre, name := s.centre(s.states[state]), strconv.Itoa(int(state))
	tip, frontier := "state "+name, int(state) >= l.Explored()
	if frontier {
		tip += ", not explored"
	}
	if state == l.Initial() {
		c.begin("state", "initial "+tip)
		top := centre.y - s.radius
		c.arrow("M"+point{centre.x, top - entryLength}.String()+" V"+number(top-headLength), accent)
		c.circle(centre, s.radius, tint, accent, frontier)
		c.circle(centre, s.radius-3, "none", accent, frontier)
	} else {
		c.begin("state", tip)
		c.circle(centre, s.radius, "white", dark, frontier)
	}
	c.text(centre, atMiddle, dark, name)
	c.end()
}
