package mucalc

// A strategy for a person to play against should end soon. Where the winner can force
// an end, it does so in the fewest moves, found by a breadth-first search backwards
// from the vertices where the loser is stuck. Where the evidence is a lasso it follows
// that, and elsewhere the solver. The mixture wins: no play leaves the first region, and
// one that leaves the lasso goes down to another block. It adds linear time to Check's.

import (
	"context"
	"sync"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// An Equation is a part of a formula: a conjunction or a disjunction, which may be
// the body of a fixpoint. Without operands it is tt or ff.
type Equation struct {
	Disjunction bool
	// Fixpoint says that it has a Priority: even for a greatest fixpoint, odd for a least
	// one, and lower for the outer of two that depend on each other.
	Fixpoint bool
	Priority uint32
	Operands []Operand
	// Pending marks a fixpoint whose body has not been expanded. It has no operands, and is neither tt nor ff.
	Pending bool
	// Name is from [Builder.Name], or is empty. Several equations may have the same.
	Name string
}

// An Operand indexes an equation.
type Operand struct {
	Equation int
	// Actions, unless nil, puts a box before it in a conjunction, and a diamond in a
	// disjunction. The caller must not change it.
	Actions *Actions
	// Note, unless nil, gives the last note on the way to it.
	Note func() Note
	// Reason, unless nil, names the condition that a constant stands for. See [Builder.Because].
	Reason func() Note
}

// Equations gives the parts of f, and the one that is all of it. If f is expanded
// on demand, that one is pending: see [Strategy.Formula].
func (f *Formula) Equations() (equations []Equation, root Operand) {
	export := func(o operand) Operand {
		exported := Operand{Equation: int(o.equation)}
		if o.actions != sameState {
			exported.Actions = &f.actions[o.actions]
		}
		for list := o.notes; list != nil; list = list.before {
			if list.isReason && exported.Reason == nil {
				exported.Reason = list.note
			} else if !list.isReason && exported.Note == nil {
				exported.Note = list.note
			}
		}
		return exported
	}
	equations = make([]Equation, len(f.equations))
	for i, e := range f.equations {
		equations[i] = Equation{
			Disjunction: e.Owner == parity.Prover, Fixpoint: e.Priority != parity.Neutral, Priority: e.Priority,
			Pending: e.pending, Name: f.names[int32(i)],
		}
		for _, o := range e.operands {
			equations[i].Operands = append(equations[i].Operands, export(o))
		}
	}
	return equations, export(f.root)
}

// A Strategy is how the winner plays the game of a formula, on pairs of a state and one of the
// equations of [Strategy.Formula]. The prover moves in disjunctions, and the refuter in conjunctions.
type Strategy struct {
	game     *game
	solution parity.Solution
	verdict  lts.Verdict
	// scratch guards the scratch space of the game.
	scratch sync.Mutex
}

// Solve is like [Check], and keeps the winner's strategy.
func Solve(ctx context.Context, l *lts.LTS, f *Formula) (*Strategy, error) {
	if err := f.checkObserved(l); err != nil {
		return nil, err
	}
	strategy := &Strategy{}
	err := eachGame(ctx, l, f, func(g *game) (bool, error) {
		verdict, solution, err := g.decide(ctx, true)
		if verdict == lts.Undecided {
			g.free()
			return false, err
		}
		strategy = &Strategy{game: g, solution: solution, verdict: verdict}
		return true, g.hasten(ctx, solution)
	})
	if err != nil {
		return nil, err
	}
	if g := strategy.game; g != nil {
		// Both hold ctx.
		g.arena = nil
		if g.growing != nil {
			g.growing.Builder = nil
		}
	}
	return strategy, nil
}

// Formula gives the formula that was solved or, if that is expanded on demand, as
// much of it as the system reaches. No play that follows the strategy needs more.
func (s *Strategy) Formula() *Formula { return s.game.formula }

// Verdict says who wins: the prover if it is true, and the refuter if it is false.
// If it is undecided, the other methods must not be called.
func (s *Strategy) Verdict() lts.Verdict { return s.verdict }

// Steps gives the transitions of a state that the modality of an operand allows.
func (s *Strategy) Steps(state lts.State, equation, operand int) (steps []lts.Edge) {
	set := s.game.formula.equations[equation].operands[operand].actions
	for _, e := range s.game.lts.Out(state) {
		if s.game.members.has(set, e.Label) {
			steps = append(steps, e)
		}
	}
	return steps
}

// Choose gives the winner's operand, and its step if it has a modality. It takes each position
// where the winner must move in a play that has followed it from the start. The loser of such a
// play never has to move beyond a frontier, and loses on each cycle.
func (s *Strategy) Choose(state lts.State, equation int) (operand int, step lts.Edge) {
	s.scratch.Lock()
	defer s.scratch.Unlock()
	return s.game.choose(s.solution, int32(equation), state)
}

// hasten changes the strategy of a whole solution so that plays end sooner.
func (g *game) hasten(ctx context.Context, solution parity.Solution) error {
	scratch, err := limit.Make[uint32](ctx, g.Vertices())
	if err != nil {
		return err
	}
	defer limit.Free(scratch)
	x := explainer{g, solution, solution.Winner[g.root], limit.NewPoller(ctx), scratch}
	if err := x.followLasso(); err != nil {
		return err
	}
	return x.forceAnEnd(scratch)
}

func (x *explainer) followLasso() error {
	stem, reached, err := x.search(x.root, func(uint32) bool { return true }, x.ends)
	if err != nil || stem != nil {
		return err
	}
	stem, cycle, err := x.lasso(reached)
	for _, path := range [][]uint32{stem, cycle} {
		for i := 1; i < len(path); i++ {
			x.Strategy[path[i-1]] = path[i]
		}
	}
	return err
}

// forceAnEnd counts in open, for each vertex, the successors that must still be known to end.
func (x *explainer) forceAnEnd(open []uint32) error {
	sources, err := x.Reverse(x.poll.Context())
	if err != nil {
		return err
	}
	defer sources.Free()
	var ending []uint32
	for v := range uint32(x.Vertices()) {
		if open[v] = 1; x.Classes[x.ClassOf[v]].Owner != x.winner {
			if open[v] = uint32(len(x.Out(v))); open[v] == 0 {
				ending = append(ending, v)
			}
		}
	}
	for i := 0; i < len(ending); i++ {
		for _, v := range sources.Out(ending[i]) {
			if open[v] == 1 {
				x.Strategy[v], ending = ending[i], limit.Append(ending, v)
			}
			open[v] -= min(open[v], 1)
		}
		if err := x.poll.Spend(1 + len(sources.Out(ending[i]))); err != nil {
			return err
		}
	}
	return nil
}
