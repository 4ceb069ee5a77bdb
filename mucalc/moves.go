package mucalc

// The edges of the game, told again in terms of operands and transitions.

import (
	"context"
	"iter"

	"ccscheck/internal/solve/certify"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A move is an edge of the game with its cause. The edge counts only if the operand has a modality.
type move struct {
	to      uint32
	operand *operand
	index   int // of the operand
	edge    lts.Edge
}

func (m move) isStep() bool { return m.operand.actions != sameState }

// equationOf gives the equation of a vertex. The unknown vertex has none.
func (g *game) equationOf(v uint32) *equation { return &g.formula.equations[g.ClassOf[v]] }

// moves yields the edges of a vertex, except those to the unknown vertex. Loops over it must not be nested.
func (g *game) moves(v uint32) iter.Seq[move] {
	return func(yield func(move) bool) {
		e, s := g.equationOf(v), g.stateOf[v]
		for _, i := range g.inPlay(int32(g.ClassOf[v]), s) {
			o := &e.operands[i]
			if o.actions == sameState {
				if to, ok := g.find(o.equation, s); ok && !yield(move{to, o, int(i), lts.Edge{To: s}}) {
					return
				}
				continue
			}
			for _, edge := range g.stepsIn(o.actions, s) {
				if to, _ := g.find(o.equation, edge.To); !yield(move{to, o, int(i), edge}) {
					return
				}
			}
		}
	}
}

// find gives the vertex of a pair. A local equation that its parent decided has none.
func (g *game) find(equation int32, s lts.State) (uint32, bool) {
	if equation < constants {
		return uint32(equation), true
	}
	v := g.indices[equation].get(s)
	return v, v != 0
}

// chosen gives the move that the winner's strategy makes at a vertex of theirs.
func (g *game) chosen(solution parity.Solution, v uint32) (move, bool) {
	for m := range g.moves(v) {
		if m.to == solution.Strategy[v] {
			return m, true
		}
	}
	return move{}, false
}

// choose gives the operand that the winner picks at a position of theirs, or -1, and the step if it has one.
func (g *game) choose(solution parity.Solution, index int32, s lts.State) (int, lts.Edge) {
	e := &g.formula.equations[index]
	// The loser may go to an operand that the game has left out. The solver's strategy
	// does not reckon with that, so the win that was seen at a glance must be played out.
	if int(s) < g.lts.Explored() && (e.local || e.glanceable() && g.formula.hasWide) {
		for _, i := range g.inPlay(index, s) {
			o := &e.operands[i]
			if g.lookAt(s).operandWinner(e, o) != e.Owner {
				continue
			}
			if o.actions == sameState {
				return int(i), lts.Edge{To: s}
			}
			return int(i), g.stepsIn(o.actions, s)[0]
		}
	}
	if v, ok := g.find(index, s); ok {
		if m, ok := g.chosen(solution, v); ok {
			return m.index, m.edge
		}
	}
	return -1, lts.Edge{}
}

// certify hands the equations and the winner's strategy to the separate checker.
func (g *game) certify(ctx context.Context, solution parity.Solution) error {
	claim := certify.Game{System: g.lts, Root: int(g.formula.root.equation), Holds: solution.Winner[g.root] == parity.Prover}
	for _, e := range g.formula.equations {
		plain := certify.Equation{Disjunction: e.Owner == parity.Prover, Priority: e.Priority}
		if e.pending {
			plain.Disjunction = claim.Holds // the winner would be stuck there
		}
		for _, o := range e.operands {
			operand := certify.Operand{Equation: int(o.equation)}
			if o.actions != sameState {
				operand.Allows = func(label lts.Label) bool { return g.members.has(o.actions, label) }
			}
			plain.Operands = append(plain.Operands, operand)
		}
		claim.Equations = append(claim.Equations, plain)
	}
	claim.Strategy = func(at certify.Position) (int, lts.Edge) {
		return g.choose(solution, int32(at.Equation), at.State)
	}
	return claim.Check(ctx)
}
