package game

// A game is solved on ever larger parts of its agents, until one part settles it. A
// strategy that wins whatever the frontier does never lets a play depend on the frontier.
// Solving costs more than exploring, so each part but the first and the last is tried
// only once the next has been explored.

import (
	"cmp"
	"context"
	"errors"
	"math"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

const (
	firstStage  = 2048 // states
	stageGrowth = 4
)

// Playable reports whether a claim has a game: it is a formula of the mu-calculus, or an equivalence by strong or weak.
func Playable(claim ccs.Claim) bool {
	by := relation(claim)
	if claim.Decide != nil || claim.Runs {
		return false
	}
	return claim.Right == nil || by == bisim.Strong || by == bisim.Weak
}

func relation(claim ccs.Claim) bisim.Relation { return cmp.Or(claim.Comparison.By, bisim.Weak) }

// New decides a claim and gives its game, which does not depend on ctx afterwards.
// Progress is told the sum of both sides.
func New(ctx context.Context, claim ccs.Claim, opts ccs.ExploreOptions) (Game, error) {
	if !Playable(claim) {
		return nil, errors.New("only formulas of the mu-calculus and the strong and weak equivalences have a game")
	}
	formula, err := claim.Annotated(ctx)
	if err != nil {
		return nil, err
	}
	if formula != nil {
		claim.Left = claim.Left.For(formula)
	}
	p := &play{processes: open(claim, opts), visited: map[position]int{}}
	err = inStages(ctx, p.processes, func() (bool, error) {
		if claim.Right == nil {
			strategy, err := mucalc.Solve(ctx, p.processes[0].LTS, formula)
			if err == nil && strategy.Verdict() != lts.Undecided {
				p.referee = newFormulaGame(p, strategy)
			}
			return p.referee != nil, err
		}
		strategy, err := bisim.Solve(ctx, p.processes[0].LTS, p.processes[1].LTS, relation(claim))
		if err == nil && strategy.Verdict() != lts.Undecided {
			p.referee = newBisimGame(p, relation(claim), strategy)
		}
		return p.referee != nil, err
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// A process is one side of a game, with what is known of its states.
type process struct {
	*lts.LTS
	agent *ccs.Agent
	space *ccs.Space
	// path holds the steps that the side has taken in the latest play.
	path []lts.Edge
}

func open(claim ccs.Claim, opts ccs.ExploreOptions) (processes []process) {
	var sizes [2]lts.Size
	for i, agent := range []*ccs.Agent{claim.Left, claim.Right} {
		own := opts
		if opts.Progress != nil {
			own.Progress = func(size lts.Size) {
				sizes[i] = size
				other := sizes[1-i]
				opts.Progress(lts.Size{
					States: size.States + other.States, Transitions: size.Transitions + other.Transitions,
					Deadlocks: size.Deadlocks + other.Deadlocks,
				})
			}
		}
		if agent != nil {
			processes = append(processes, process{agent: agent, space: agent.Space(own)})
		}
	}
	return processes
}

// inStages explores more of the processes until try returns true, or no more can be had.
func inStages(ctx context.Context, processes []process, try func() (bool, error)) error {
	latest := make([]*lts.LTS, len(processes))
	for stage := firstStage; ; stage = min(stage, math.MaxInt/(2*stageGrowth)) * stageGrowth {
		var stop error
		final := true
		for i := range processes {
			p := &processes[i]
			l, err := p.space.Explore(ctx, stage)
			// A space that has given up its memory can no longer show its states.
			if err != nil && (l == nil || p.space.Text(l.Initial()) == "") {
				return err
			}
			if p.LTS, latest[i] = latest[i], l; stage == firstStage || err != nil || l.Complete() {
				p.LTS = l
			}
			if err != nil && (stop == nil || limit.Reached(stop)) {
				stop = err
			}
			final = final && (err != nil || l.Complete())
		}
		switch done, err := try(); {
		case done:
			return nil
		case err != nil || final || stop != nil && !limit.Reached(stop):
			return cmp.Or(stop, err, errors.New("game: internal error: a whole system has no verdict"))
		}
	}
}
