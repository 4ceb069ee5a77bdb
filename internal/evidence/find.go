package evidence

// The path behind a trace of labels, by breadth-first search of the product of the agent and the trace.
// A tau of the agent may always be taken without using up a label, so the path found is a shortest
// one, and has no taus added if it needs none. For a loop, a node also holds the state where it began.
// The cost is linear in the nodes met, which are bounded.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A Trace is a path of which only labels are known. Taus may be missing.
type Trace struct {
	Labels []string
	// Loop counts the last labels, which must lead back to the state where they began.
	Loop int
	// Refusal, if not nil, has the path end in a state that offers neither tau nor any of these labels.
	Refusal []string
}

// A GaveUpError says that a search reached its bound, so the trace may yet fit.
type GaveUpError struct{ Nodes, Labels int }

func (e *GaveUpError) Error() string {
	return fmt.Sprintf("the search for the trace gave up after %s, at step %d", diag.Count(e.Nodes, "state"), e.Labels+1)
}

// An arc is a transition, or the fault that taking it runs into.
type arc struct {
	label string
	to    lts.State
	fault error
}

// A hop is a state, and the place of one of its arcs.
type hop struct {
	from lts.State
	arc  int
}

type node struct {
	state, anchor lts.State
	used          int // labels
	looping       bool
}

// An arrival is a node, and the move of an earlier one that first led to it.
type arrival struct {
	node
	from, move int
}

// noMove marks the arrival that begins a loop.
const noMove = -1

// find gives a shortest path with the trace, and the length of its loop. Out appends the arcs of a state.
func (t Trace) find(ctx context.Context, initial lts.State, out func(lts.State, []arc) ([]arc, error), bound int) (path []hop, loop int, err error) {
	start := node{state: initial}
	queue, met := []arrival{{node: start}}, map[node]bool{start: true}
	var moves []arc
	reach := func(n node, from, move int) {
		if !met[n] {
			met[n], queue = true, append(queue, arrival{n, from, move})
		}
	}
	stem, furthest := len(t.Labels)-t.Loop, node{}
	var fault error // the last one met at the furthest label
	for i := 0; i < len(queue); i++ {
		n := queue[i].node
		if n.used > furthest.used {
			furthest, fault = n, nil
		}
		if err := limit.Check(ctx); err != nil {
			return nil, 0, err
		} else if i > bound+len(t.Labels) {
			return nil, 0, &GaveUpError{bound, min(furthest.used, len(t.Labels)-1)}
		}
		moves, err = out(n.state, moves[:0])
		if limit.Reached(err) {
			return nil, 0, err
		}
		if n.used == len(t.Labels) && (t.Loop == 0 || n.state == n.anchor) && (t.Refusal == nil || err == nil && refuses(moves, t.Refusal)) {
			path, loop = pathTo(queue, i)
			return path, loop, nil
		}
		if err != nil && n.used == furthest.used {
			fault = err
		}
		beforeLoop := t.Loop > 0 && n.used == stem && !n.looping
		if beforeLoop {
			reach(node{n.state, n.state, n.used, true}, i, noMove)
		}
		for j, m := range moves {
			wanted := n.used < len(t.Labels) && m.label == t.Labels[n.used]
			if m.fault != nil {
				if wanted && n.used == furthest.used {
					fault = m.fault
				}
				continue
			}
			if wanted && !beforeLoop {
				reach(node{m.to, n.anchor, n.used + 1, n.looping}, i, j)
			}
			if m.label == tau {
				reach(node{m.to, n.anchor, n.used, n.looping}, i, j)
			}
		}
	}
	return nil, 0, t.misfit(furthest.used, fault)
}

func (t Trace) misfit(used int, fault error) error {
	switch {
	case used < len(t.Labels) && fault != nil:
		return fmt.Errorf("step %d, %s, runs into an error:\n%w", used+1, diag.Shorten(t.Labels[used], 80), fault)
	case used < len(t.Labels):
		return fmt.Errorf("step %d, %s, cannot be taken, even after taus", used+1, diag.Shorten(t.Labels[used], 80))
	case t.Loop > 0:
		return fmt.Errorf("step %d does not lead back to the start of the loop", used)
	}
	return fmt.Errorf("no state after step %d has the refusal", used)
}

func refuses(moves []arc, labels []string) bool {
	return !slices.ContainsFunc(moves, func(m arc) bool { return m.label == tau || slices.Contains(labels, m.label) })
}

func pathTo(queue []arrival, last int) (path []hop, loop int) {
	for i := last; i > 0; i = queue[i].from {
		at := queue[i]
		if at.move == noMove {
			loop = len(path)
		} else {
			path = append(path, hop{queue[at.from].state, at.move})
		}
	}
	slices.Reverse(path)
	return path, loop
}
