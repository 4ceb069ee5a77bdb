package mucalc

// The model-checking game (Stirling, "Local model checking games", 1995) has a
// vertex for each pair of a state and an equation. The Prover picks disjuncts and
// the steps of diamonds, the Refuter conjuncts and the steps of boxes, and the
// formula holds when the Prover wins. Only the pairs that can be reached are built,
// so the size is at most the formula's times the LTS's, and often far less.

import (
	"context"
	"math"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// The vertices of True and False have the numbers of their equations. A step from
// a frontier state leads to the unknown vertex, which is given to each player in turn.
const unknown = constants

type game struct {
	parity.Game
	formula *Formula
	lts     *lts.LTS
	root    uint32
	stateOf []lts.State
	members []bitset.BitSet // by action set
	indices []vertexIndex   // by equation
	// metFrontier says that some edge leads to the unknown vertex.
	metFrontier bool
	arena       *limit.Arena
}

// A vertexIndex maps states to the vertices of one equation. It is a map until it is dense.
type vertexIndex struct {
	dense  []uint32
	sparse map[lts.State]uint32
}

func (x *vertexIndex) get(s lts.State) uint32 {
	if x.dense != nil {
		return x.dense[s]
	}
	return x.sparse[s]
}

func newGame(ctx context.Context, l *lts.LTS, f *Formula) (*game, error) {
	g := &game{
		formula: f, lts: l, arena: limit.NewArena(ctx),
		members: make([]bitset.BitSet, len(f.actions)), indices: make([]vertexIndex, len(f.equations)),
		stateOf: make([]lts.State, unknown+1),
	}
	poll := limit.NewPoller(ctx)
	matcher := newMatcher(func(set int32, label lts.Label) { g.members[set].Set(uint(label)) })
	for i, set := range f.actions {
		matcher.addPatterns(int32(i), set.Patterns)
	}
	matcher.addLabels(l.Alphabet())
	for i, set := range f.actions {
		if set.Except {
			g.members[i].FlipRange(0, uint(len(l.Labels())))
		}
		if err := poll.Spend(len(l.Labels())); err != nil {
			return nil, err
		}
	}
	for _, e := range f.equations {
		g.Classes = append(g.Classes, e.Class)
	}
	g.Classes = append(g.Classes, f.equations[False].Class)
	g.ClassOf = []uint32{uint32(True), uint32(False), uint32(len(f.equations))}
	g.First = make([]uint32, unknown+2)
	g.root = g.vertex(f.root.equation, l.Initial())
	for v := unknown + 1; v < len(g.ClassOf); v++ {
		e, s := &f.equations[g.ClassOf[v]], g.stateOf[v]
		if err := poll.Spend(1 + len(e.operands)*len(l.Out(s))/8); err != nil {
			return nil, err
		}
		for _, o := range e.operands {
			if err := g.reserve(ctx, len(l.Out(s))+1); err != nil {
				return nil, err
			}
			g.addEdges(e.Owner, o, s)
		}
		g.First = append(g.First, uint32(len(g.Targets)))
	}
	return g, g.arena.Err()
}

// reserve makes room for some more edges and vertices.
func (g *game) reserve(ctx context.Context, more int) (err error) {
	if len(g.Targets)+more <= cap(g.Targets) && len(g.ClassOf)+more <= cap(g.ClassOf) {
		return nil
	}
	if uint64(max(len(g.Targets), len(g.ClassOf))+more) >= math.MaxUint32/2 {
		return limit.ErrCapacity
	}
	if g.Targets, err = limit.Grow(ctx, g.Targets, more); err != nil {
		return err
	}
	if g.ClassOf, err = limit.Grow(ctx, g.ClassOf, more); err != nil {
		return err
	}
	if g.stateOf, err = limit.Grow(ctx, g.stateOf, cap(g.ClassOf)-len(g.stateOf)); err != nil {
		return err
	}
	g.First, err = limit.Grow(ctx, g.First, cap(g.ClassOf)+1-len(g.First))
	return err
}

func (g *game) addEdges(owner parity.Player, o operand, s lts.State) {
	switch {
	case o.actions == sameState:
		// A local equation that the owner would lose at once is no choice at all.
		if e := &g.formula.equations[o.equation]; !e.local || g.localWinner(e, s) != owner.Opponent() {
			g.Targets = append(g.Targets, g.vertex(o.equation, s))
		}
	case int(s) >= g.lts.Explored():
		g.Targets, g.metFrontier = append(g.Targets, unknown), true
	default:
		members, dense := &g.members[o.actions], g.indices[o.equation].dense
		for _, e := range g.lts.Out(s) {
			if !members.Test(uint(e.Label)) {
				continue
			}
			if dense != nil && dense[e.To] != 0 {
				g.Targets = append(g.Targets, dense[e.To])
			} else {
				g.Targets = append(g.Targets, g.vertex(o.equation, e.To))
			}
		}
	}
}

// localWinner decides a local equation at a state. At the frontier it gives nobody.
func (g *game) localWinner(e *equation, s lts.State) parity.Player {
	if int(s) >= g.lts.Explored() && len(e.operands) > 0 {
		return parity.Nobody
	}
	if operand, _ := g.localWin(e, s); operand >= 0 {
		return e.Owner
	}
	return e.Owner.Opponent()
}

// localWin gives the operand and the step by which the owner wins a local equation, or -1.
func (g *game) localWin(e *equation, s lts.State) (int, lts.Edge) {
	for i, o := range e.operands {
		for _, edge := range g.lts.Out(s) {
			if g.members[o.actions].Test(uint(edge.Label)) {
				return i, edge
			}
		}
	}
	return -1, lts.Edge{}
}

// sparseShare is the share of the states, as one in this many, at which an index becomes dense.
const sparseShare = 128

// vertex gives the vertex of a pair, which is added if it is new.
func (g *game) vertex(equation int32, s lts.State) uint32 {
	if equation < constants {
		return uint32(equation)
	}
	x := &g.indices[equation]
	if v := x.get(s); v != 0 {
		return v
	}
	v := uint32(len(g.ClassOf))
	g.ClassOf, g.stateOf = append(g.ClassOf, uint32(equation)), append(g.stateOf, s)
	if x.dense == nil && len(x.sparse) >= g.lts.States()/sparseShare {
		if x.dense = limit.Array[uint32](g.arena, g.lts.States()); x.dense != nil {
			for s, v := range x.sparse {
				x.dense[s] = v
			}
			x.sparse = nil
		}
	}
	switch {
	case x.dense != nil:
		x.dense[s] = v
	case x.sparse == nil:
		x.sparse = map[lts.State]uint32{s: v}
	default:
		x.sparse[s] = v
	}
	return v
}

// solve solves the game, whole or as far as the root needs, with the unknown vertex given to a player.
func (g *game) solve(ctx context.Context, unknownWinner parity.Player, whole bool) (parity.Solution, error) {
	g.Classes[g.ClassOf[unknown]].Owner = unknownWinner.Opponent()
	if whole {
		return parity.Solve(ctx, g.Game, parity.Everything)
	}
	return parity.Solve(ctx, g.Game, g.root)
}

func (g *game) free() {
	g.arena.Free()
	g.Free()
	limit.Free(g.ClassOf)
	limit.Free(g.stateOf)
}
