package sim

// The path behind a trace of labels, by breadth-first search of the product of the agent and the trace.
// A tau of the agent may always be taken without using up a label, so the path found is a shortest
// one, and has no taus added if it needs none. For a loop, a node also holds the state where it began.
// The cost is linear in the nodes met, which are bounded.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

const tau = "tau"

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

// Follow gives the path of some exact steps, of which the last few are a loop.
func (r *Run) Follow(ctx context.Context, steps []ccs.Step, loop int) (Path, error) {
	moves, err := r.walker.Follow(ctx, steps)
	if err == nil && end(moves) != end(moves[:len(moves)-loop]) {
		err = fmt.Errorf("step %d does not lead back to the start of the loop", len(moves))
	}
	return Path{moves, loop}, err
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

// Find gives a shortest path with a trace. It meets at most bound nodes, beside one for each label.
func (r *Run) Find(ctx context.Context, t Trace, bound int) (Path, error) {
	queue, met := []arrival{{}}, map[node]bool{{}: true}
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
			return Path{}, err
		} else if i > bound+len(t.Labels) {
			return Path{}, &GaveUpError{bound, min(furthest.used, len(t.Labels)-1)}
		}
		moves, err := r.movesOf(ctx, n.state)
		if limit.Reached(err) {
			return Path{}, err
		}
		if n.used == len(t.Labels) && (t.Loop == 0 || n.state == n.anchor) && (t.Refusal == nil || err == nil && refuses(moves, t.Refusal)) {
			return r.pathTo(ctx, queue, i)
		}
		if err != nil && n.used == furthest.used {
			fault = err
		}
		beforeLoop := t.Loop > 0 && n.used == stem && !n.looping
		if beforeLoop {
			reach(node{n.state, n.state, n.used, true}, i, noMove)
		}
		for j, m := range moves {
			wanted := n.used < len(t.Labels) && m.Label == t.Labels[n.used]
			if m.Fault != nil {
				if wanted && n.used == furthest.used {
					fault = m.Fault
				}
				continue
			}
			if wanted && !beforeLoop {
				reach(node{m.To, n.anchor, n.used + 1, n.looping}, i, j)
			}
			if m.Label == tau {
				reach(node{m.To, n.anchor, n.used, n.looping}, i, j)
			}
		}
	}
	return Path{}, t.misfit(furthest.used, fault)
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

func refuses(moves []ccs.Move, labels []string) bool {
	return !slices.ContainsFunc(moves, func(m ccs.Move) bool { return m.Label == tau || slices.Contains(labels, m.Label) })
}

func (r *Run) pathTo(ctx context.Context, queue []arrival, last int) (p Path, err error) {
	for at := queue[last]; at.node != (node{}); at = queue[at.from] {
		if at.move == noMove {
			p.Loop = len(p.Moves)
			continue
		}
		moves, err := r.movesOf(ctx, queue[at.from].state)
		if err != nil {
			return Path{}, err
		}
		p.Moves = append(p.Moves, moves[at.move])
	}
	slices.Reverse(p.Moves)
	return p, nil
}
