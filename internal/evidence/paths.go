package evidence

// The search for a trace, in an agent and in an LTS.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// A Path is some moves from the initial state. The last Loop of them lead back to where they began.
type Path struct {
	Moves []ccs.Move
	Loop  int
}

// Run tells a path of a walker.
func (p Path) Run(ctx context.Context, w *ccs.Walker) (*Run, error) {
	return withLoop(len(p.Moves), p.Loop, func(steps int) (*ccs.Story, error) { return w.Tell(ctx, p.Moves[:steps]) })
}

// Ending gives the trace of a comparison that also ends as its evidence says: in a refusal, or in a divergence.
func Ending(labels, refusal []string, diverges bool) Trace {
	if diverges {
		return Trace{Labels: slices.Concat(labels, []string{tau}), Loop: 1}
	}
	return Trace{Labels: labels, Refusal: refusal}
}

// Walk gives a shortest path with the trace, given the moves of a walker. It meets at most bound nodes, beside one for each label.
func (t Trace) Walk(ctx context.Context, movesOf func(context.Context, lts.State) ([]ccs.Move, error), bound int) (Path, error) {
	out := func(s lts.State, arcs []arc) ([]arc, error) {
		moves, err := movesOf(ctx, s)
		for _, m := range moves {
			arcs = append(arcs, arc{m.Label, m.To, m.Fault})
		}
		return arcs, err
	}
	hops, loop, err := t.find(ctx, 0, out, bound)
	if err != nil {
		return Path{}, err
	}
	path := Path{Loop: loop}
	for _, h := range hops {
		moves, err := movesOf(ctx, h.from)
		if err != nil {
			return Path{}, err
		}
		path.Moves = append(path.Moves, moves[h.arc])
	}
	return path, nil
}

var errFrontier = errors.New("the state has not been explored")

// Search is [Trace.Walk] for an LTS, each of whose labels stands for the one that has its place in labels.
// It also says how many of the last edges are the loop.
func (t Trace) Search(ctx context.Context, l *lts.LTS, labels []string, bound int) (path []lts.Edge, loop int, err error) {
	out := func(s lts.State, arcs []arc) ([]arc, error) {
		if int(s) >= l.Explored() {
			return arcs, errFrontier
		}
		for _, e := range l.Out(s) {
			arcs = append(arcs, arc{label: labels[e.Label], to: e.To})
		}
		return arcs, nil
	}
	hops, loop, err := t.find(ctx, l.Initial(), out, bound)
	for _, h := range hops {
		path = append(path, l.Out(h.from)[h.arc])
	}
	return path, loop, err
}
