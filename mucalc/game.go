package mucalc

// The model-checking game (Stirling, "Local model checking games", 1995) has a
// vertex for each pair of a state and an equation. The Prover picks disjuncts and
// the steps of diamonds, the Refuter conjuncts and the steps of boxes, and the
// formula holds when the Prover wins. Only the pairs that can be reached are built,
// so the size is at most the formula's times the LTS's, and often far less.

import (
	"cmp"
	"context"
	"math"
	"slices"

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
	members *membership
	indices []vertexIndex // by equation
	// metFrontier says that some edge leads to the unknown vertex.
	metFrontier bool
	arena       *limit.Arena

	// looks holds the latest state with a short row, and the latest with a long one, which is dear to read again.
	looks [2]look
	open  []int32
	steps []lts.Edge

	// For a formula that is expanded on demand, growing builds the equations of formula, and
	// cut says why some vertices lead only to the unknown one.
	growing      *merger
	mostVertices int
	cut          error
}

type look struct {
	glance
	at    lts.State
	valid bool
}

// longRow is the number of steps past which a row is long.
const longRow = 64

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

// newGame builds the game. Only one that is expanded on demand heeds mostVertices.
func newGame(ctx context.Context, l *lts.LTS, f *Formula, mostVertices int) (*game, error) {
	g := &game{formula: f, lts: l, arena: limit.NewArena(ctx), stateOf: make([]lts.State, unknown+1), mostVertices: mostVertices}
	if f.start != nil {
		b, root, err := f.start(ctx)
		if err != nil {
			return nil, err
		}
		if g.growing, err = newMerger(b, root); err != nil {
			return nil, err
		}
		g.formula = g.growing.formula
	}
	var err error
	if g.members, err = membershipIn(limit.NewPoller(ctx), g.formula.actions, l.Alphabet()); err != nil {
		return nil, err
	}
	for i := range g.looks {
		g.looks[i].glance = newGlance(g.formula, g.members)
	}
	g.indices = make([]vertexIndex, len(g.formula.equations))
	g.ClassOf = []uint32{uint32(True), uint32(False), unknown: 0}
	g.First = make([]uint32, unknown+2)
	g.root = g.vertex(g.formula.root.equation, l.Initial())
	err = g.addVertices(ctx)
	if err == nil && g.growing != nil {
		err = g.formula.findBlocks(ctx)
	}
	if err != nil {
		g.free()
		return nil, err
	}
	for _, e := range g.formula.equations {
		g.Classes = append(g.Classes, e.Class)
	}
	g.ClassOf[unknown] = uint32(len(g.Classes))
	g.Classes = append(g.Classes, g.Classes[False])
	return g, nil
}

// addVertices gives each vertex its edges, breadth-first.
func (g *game) addVertices(ctx context.Context) (err error) {
	poll := limit.NewPoller(ctx)
	for v := unknown + 1; v < len(g.ClassOf); v++ {
		index, s := int32(g.ClassOf[v]), g.stateOf[v]
		admitted := true
		if g.growing != nil {
			if admitted, err = g.admit(ctx, v, index); err != nil {
				return err
			}
		}
		e, steps := &g.formula.equations[index], len(g.lts.Out(s))
		var operands []int32
		if admitted {
			operands = g.inPlay(index, s)
		}
		if err := g.reserve(ctx, 1); err != nil {
			return err
		}
		// On the frontier, one edge stands for all the quiet operands.
		if !admitted || e.watch != nil && len(operands) < len(e.operands) && int(s) >= g.lts.Explored() {
			g.Targets, g.metFrontier = append(g.Targets, unknown), true
		}
		for _, i := range operands {
			if err := g.reserve(ctx, steps+1); err != nil {
				return err
			}
			g.addEdges(e.Owner, &e.operands[i], s)
			if err := poll.Spend(1 + steps/8); err != nil {
				return err
			}
		}
		g.First = append(g.First, uint32(len(g.Targets)))
		if err := cmp.Or(g.arena.Err(), poll.Spend(1+g.looks[0].spent()+g.looks[1].spent())); err != nil {
			return err
		}
	}
	return nil
}

// inPlay gives the indices of the operands that the game has at a position. They last until the next call.
func (g *game) inPlay(index int32, s lts.State) []int32 {
	e := &g.formula.equations[index]
	explored := int(s) < g.lts.Explored()
	var operands []int32
	switch {
	case e.watch == nil:
		operands = firstIndices[:len(e.operands)]
	case !explored:
		return e.watch.always
	default:
		g.open = g.lookAt(s).appendOpen(g.open[:0], e)
		operands = g.open
	}
	if g.growing == nil || !explored {
		return operands
	}
	// An owner who wins at once does not reach the instances behind the other operands.
	look := g.lookAt(s)
	if look.winner(index) != e.Owner {
		return operands
	}
	g.open = append(g.open[:0], operands...)
	return slices.DeleteFunc(g.open, func(i int32) bool { return look.operandWinner(e, &e.operands[i]) != e.Owner })
}

// lookAt gives a glance at an explored state.
func (g *game) lookAt(s lts.State) *glance {
	row := g.lts.Out(s)
	l := &g.looks[0]
	if len(row) > longRow {
		l = &g.looks[1]
	}
	if !l.valid || l.at != s {
		l.turnTo(l.read(row))
		l.at, l.valid = s, true
	}
	return &l.glance
}

// forgetLooks is for when the formula has grown.
func (g *game) forgetLooks() {
	for i := range g.looks {
		g.looks[i].valid = false
	}
}

// stepsIn gives the transitions of a state in an action set. They last until the next call.
func (g *game) stepsIn(set int32, s lts.State) []lts.Edge {
	row := g.lts.Out(s)
	if len(row) > longRow && !hasBit(g.lookAt(s).enabled, set) {
		return nil
	}
	if set >= lowSets && len(row) > 0 {
		g.steps = g.lookAt(s).appendSteps(g.steps[:0], row, set)
		return g.steps
	}
	steps := slices.Grow(g.steps[:0], len(row))[:len(row)]
	kept, low := 0, g.members.low
	for _, e := range row {
		steps[kept] = e
		kept += int(low[e.Label] >> (set & 63) & 1)
	}
	g.steps = steps
	return steps[:kept]
}

// reserve makes room for some more edges and vertices.
func (g *game) reserve(ctx context.Context, more int) error {
	if len(g.Targets)+more <= cap(g.Targets) && len(g.ClassOf)+more <= cap(g.ClassOf) {
		return nil
	}
	return g.grow(ctx, more)
}

func (g *game) grow(ctx context.Context, more int) (err error) {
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

func (g *game) addEdges(owner parity.Player, o *operand, s lts.State) {
	explored := int(s) < g.lts.Explored()
	switch {
	case o.actions == sameState:
		// A local equation that the owner would lose at once is no choice at all.
		// The owner always loses a constant.
		lost := o.equation < constants ||
			explored && g.formula.equations[o.equation].local && g.lookAt(s).winner(o.equation) != owner
		if !lost {
			g.Targets = append(g.Targets, g.vertex(o.equation, s))
		}
	case !explored:
		g.Targets, g.metFrontier = append(g.Targets, unknown), true
	default:
		dense := g.indices[o.equation].dense
		for _, e := range g.stepsIn(o.actions, s) {
			if dense != nil && dense[e.To] != 0 {
				g.Targets = append(g.Targets, dense[e.To])
			} else {
				g.Targets = append(g.Targets, g.vertex(o.equation, e.To))
			}
		}
	}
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

// decide solves the game with the unknown vertex given to each player in turn, until
// one of them wins against it. Otherwise the verdict is undecided.
func (g *game) decide(ctx context.Context, whole bool) (lts.Verdict, parity.Solution, error) {
	for _, favoured := range []parity.Player{parity.Refuter, parity.Prover} {
		solution, err := g.solve(ctx, favoured, whole)
		if err != nil {
			return lts.Undecided, parity.Solution{}, err
		}
		if winner := solution.Winner[g.root]; winner != favoured || !g.metFrontier {
			return verdictFor(winner), solution, nil
		}
		solution.Free()
	}
	return lts.Undecided, parity.Solution{}, nil
}

func (g *game) free() {
	g.arena.Free()
	g.Free()
	limit.Free(g.ClassOf)
	limit.Free(g.stateOf)
}
