package mucalc

// Evidence is read off the winner's region of the game. While the winner picks the
// steps, the play is one path, so a breadth-first search finds a shortest one. It
// ends where the loser is stuck, or has steps or operands to choose between; from
// there on the evidence is the winner's strategy. If no path ends, one is a lasso.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// Evidence says why a verdict holds.
type Evidence struct {
	// Trace is a path from the initial state: to a fault if the verdict is false,
	// to a goal if it is true. No path that shows the verdict is shorter.
	Trace []lts.Edge
	// Loop, if not empty, leads from the end of Trace back to it, and is repeated for ever.
	Loop []lts.Edge
	// Strategy, if not empty, holds the transitions that settle the rest from the end of
	// Trace, where no single path will do. They are in breadth-first order.
	Strategy []StrategyStep
	// Truncated says that the strategy has more than the 1,000 steps that are listed.
	Truncated bool
	// Notes names the parts of the formula that the path goes through, outermost first.
	Notes []Note
}

// A StrategyStep is a transition of a strategy.
type StrategyStep struct {
	From lts.State
	lts.Edge
	// Chosen says that the winner picks this step. Otherwise it is one of all that the loser may try.
	Chosen bool
}

const (
	maxStrategySteps = 1000
	// noteEnds is how many notes are kept at each end of a long list.
	noteEnds = 3
)

type explainer struct {
	*game
	parity.Solution
	winner parity.Player
	poll   *limit.Poller
	// parent holds, for each vertex that the latest search reached, one more than the vertex before it.
	parent []uint32
}

func (g *game) explain(ctx context.Context, solution parity.Solution) (*Evidence, error) {
	parent, err := limit.Make[uint32](ctx, g.Vertices())
	if err != nil {
		return nil, err
	}
	defer limit.Free(parent)
	x := explainer{g, solution, solution.Winner[g.root], limit.NewPoller(ctx), parent}
	stem, reached, err := x.search(g.root, func(uint32) bool { return true }, x.ends)
	if err != nil {
		return nil, err
	}
	var cycle []uint32
	if stem == nil {
		if stem, cycle, err = x.lasso(reached); err != nil {
			return nil, err
		}
	}
	evidence := &Evidence{Trace: x.steps(stem), Loop: x.steps(cycle), Notes: x.notes(stem)}
	if cycle == nil {
		return evidence, x.addStrategy(evidence, stem[len(stem)-1])
	}
	evidence.tighten(g.lts.Initial())
	return evidence, nil
}

// ends reports whether a single path can go no further than v.
func (x *explainer) ends(v uint32) bool {
	_, follows := x.onlyMove(v)
	return v < constants || x.equationOf(v).Owner != x.winner && !follows
}

// onlyMove gives the move that the path takes at a vertex of the loser. The loser's
// other choices must be conditions on the state: local, or outside this recursion.
func (x *explainer) onlyMove(v uint32) (move, bool) {
	var best move
	bestRank, ties := 0, 0
	for m := range x.moves(v) {
		if m.isStep() {
			return move{}, false
		}
		rank, to := 1, x.equationOf(m.to)
		if to.Block == x.equationOf(v).Block {
			rank = 3
		} else if !to.local {
			rank = 2
		}
		if rank > bestRank {
			best, bestRank, ties = m, rank, 0
		}
		if rank == bestRank {
			ties++
		}
	}
	return best, ties == 1
}

// pathMoves appends the moves that a path may take from v.
func (x *explainer) pathMoves(moves []move, v uint32) []move {
	if x.equationOf(v).Owner != x.winner {
		if m, ok := x.onlyMove(v); ok {
			moves = append(moves, m)
		}
		return moves
	}
	for m := range x.moves(v) {
		if x.Winner[m.to] == x.winner {
			moves = append(moves, m)
		}
	}
	return moves
}

// search gives a path with the fewest steps from start to a goal, through allowed
// vertices. If there is none, it gives the vertices that it reached.
func (x *explainer) search(start uint32, allowed, goal func(uint32) bool) (path, reached []uint32, err error) {
	clear(x.parent)
	x.parent[start], reached = start+1, []uint32{start}
	var moves []move
	visit := func(v uint32, steps bool) {
		moves = x.pathMoves(moves[:0], v)
		for _, m := range moves {
			if m.isStep() == steps && x.parent[m.to] == 0 && allowed(m.to) {
				x.parent[m.to], reached = v+1, append(reached, m.to)
			}
		}
	}
	for level := 0; level < len(reached); {
		for i := level; i < len(reached); i++ {
			if v := reached[i]; goal(v) {
				for path = []uint32{v}; v != start; path = append(path, v) {
					v = x.parent[v] - 1
				}
				slices.Reverse(path)
				return path, nil, nil
			}
			visit(reached[i], false)
			if err := x.poll.Spend(1 + len(moves)); err != nil {
				return nil, nil, err
			}
		}
		next := len(reached)
		for _, v := range reached[level:next] {
			visit(v, true)
		}
		level = next
	}
	return nil, reached, nil
}

// between gives the move of a path from one vertex to the next, without a step if it can.
func (x *explainer) between(from, to uint32) (best move) {
	for m := range x.moves(from) {
		if m.to == to && (best.operand == nil || best.isStep() && !m.isStep()) {
			best = m
		}
	}
	return best
}

func (x *explainer) steps(path []uint32) (edges []lts.Edge) {
	for i := 1; i < len(path); i++ {
		if m := x.between(path[i-1], path[i]); m.isStep() {
			edges = append(edges, m.edge)
		}
	}
	return edges
}

// notes gives the notes along a path, without those of its rounds through a fixpoint.
func (x *explainer) notes(path []uint32) (notes []Note) {
	lists, depthOf := []*noteList{x.formula.root.notes}, map[uint32]int{}
	var equations []uint32
	for i, v := range path {
		if depth, seen := depthOf[x.ClassOf[v]]; seen {
			for _, e := range equations[depth+1:] {
				delete(depthOf, e)
			}
			lists, equations = lists[:depth+1], equations[:depth]
		}
		depthOf[x.ClassOf[v]], equations = len(equations), append(equations, x.ClassOf[v])
		if i+1 < len(path) {
			lists = append(lists, x.between(v, path[i+1]).operand.notes)
		}
	}
	var all []func() Note
	for _, list := range slices.Backward(lists) {
		for ; list != nil; list = list.before {
			all = append(all, list.note)
		}
	}
	if len(all) > 2*noteEnds {
		all = slices.Delete(all, noteEnds, len(all)-noteEnds)
	}
	for _, note := range slices.Backward(all) {
		notes = append(notes, note())
	}
	return notes
}

// addStrategy lists the transitions that can be played from a vertex when the winner follows the strategy.
func (x *explainer) addStrategy(evidence *Evidence, start uint32) error {
	seen, listed := map[uint32]bool{start: true}, map[StrategyStep]bool{}
	for queue := []uint32{start}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		moves, chosen := slices.Collect(x.moves(v)), x.equationOf(v).Owner == x.winner
		if m, ok := x.chosen(x.Solution, v); chosen && ok {
			moves = []move{m}
		}
		for _, m := range moves {
			if step := (StrategyStep{From: x.stateOf[v], Edge: m.edge}); m.isStep() && !listed[step] {
				if evidence.Truncated = len(listed) == maxStrategySteps; evidence.Truncated {
					return nil
				}
				listed[step], step.Chosen = true, chosen
				evidence.Strategy = append(evidence.Strategy, step)
			}
			if !seen[m.to] {
				seen[m.to], queue = true, append(queue, m.to)
			}
		}
		if err := x.poll.Spend(1 + len(moves)); err != nil {
			return err
		}
	}
	return nil
}
