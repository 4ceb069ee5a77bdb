package bisim

// Every comparison first reduces both sides together by a bisimilarity that
// implies its relation. That often decides it, and the rest works on the quotient.

import (
	"context"
	"errors"

	"ccscheck/bisim/internal/refine"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/solve/certify"
	"ccscheck/lts"
)

// A pair is two states of the quotient.
type pair struct{ left, right lts.State }

func (p pair) flipped() pair { return pair{p.right, p.left} }

type comparison struct {
	ctx     context.Context
	by      Relation
	refines bool
	both    *lts.Rows
	classes *refine.Partition
	// complete says, for the left side and the right, that it has no frontier.
	complete [2]bool
	// The classes of the initial states, and of their rooted copies.
	initial, roots pair
	system         *system
	proof          certify.Relation

	// What a false verdict rests on: a pair that is not related, and the game or the trace that shows it.
	failed   pair
	reversed bool
	game     *game
	trace    *badTrace
}

func newComparison(ctx context.Context, left, right *lts.LTS, opts Options) (c *comparison, err error) {
	c = &comparison{ctx: ctx, by: opts.relation(), refines: opts.Refines, complete: [2]bool{left.Complete(), right.Complete()}}
	if c.both, err = union(ctx, left, right); err != nil {
		return nil, err
	}
	if c.classes, err = partition(ctx, c.both, c.by.base()); err != nil {
		return nil, err
	}
	class := func(s int) lts.State { return lts.State(c.classes.Class[s]) }
	c.initial = pair{class(int(left.Initial())), class(left.States() + int(right.Initial()))}
	c.roots = pair{class(c.both.States - 2), class(c.both.States - 1)}
	c.proof = certify.Relation{Left: left, Right: right, Name: string(c.by), Refines: c.refines, Class: c.classes.Class}
	return c, nil
}

// reduce builds the quotient, if it has not been built.
func (c *comparison) reduce() error {
	if c.system != nil {
		return nil
	}
	rows, err := c.classes.Quotient(c.ctx)
	if err == nil {
		c.system = newSystem(rows, c.by, limit.NewPoller(c.ctx))
	}
	return err
}

// goals gives the pairs that must all be related.
func (c *comparison) goals() []pair {
	switch {
	case c.by == Congruence:
		return []pair{c.initial, c.roots}
	case c.by.IsPreorder() && !c.refines:
		return []pair{c.initial, c.initial.flipped()}
	default:
		return []pair{c.initial}
	}
}

func (c *comparison) decide() (lts.Verdict, error) {
	whole := c.complete[0] && c.complete[1]
	verdict := lts.True
	for i, goal := range c.goals() {
		related, err := goal.left == goal.right, error(nil)
		if !whole && !related {
			if apart, err := c.certainlyApart(goal); apart || err != nil {
				c.failed, c.reversed = goal, i == 1 && c.by.IsPreorder()
				return lts.False, err
			}
		}
		// A finite system that refines the explored part of another refines all of it.
		if !whole && (!c.refines || !c.complete[0]) {
			verdict = lts.Undecided
			continue
		}
		if !related {
			related, err = c.related(goal)
		}
		switch {
		case err != nil:
			return lts.Undecided, err
		case !related && !whole:
			verdict = lts.Undecided
		case !related:
			c.failed, c.reversed = goal, i == 1 && c.by.IsPreorder()
			return lts.False, nil
		}
	}
	return verdict, nil
}

// related decides a pair of distinct classes, with the frontier's label as one more action.
func (c *comparison) related(goal pair) (bool, error) {
	if c.by == c.by.base() {
		return false, nil
	}
	if err := c.reduce(); err != nil {
		return false, err
	}
	if c.by.IsPreorder() {
		apart, err := c.search(goal, false)
		return !apart, err
	}
	if c.proof.WeakClass == nil {
		weak, err := refine.Weak(c.ctx, c.system.Rows)
		if err != nil {
			return false, err
		}
		c.proof.WeakClass = weak.Class
	}
	return c.proof.WeakClass[goal.left] == c.proof.WeakClass[goal.right], nil
}

// certainlyApart looks for a difference that no frontier state could mend, with bounded effort.
func (c *comparison) certainlyApart(goal pair) (bool, error) {
	if err := c.reduce(); err != nil {
		return false, err
	}
	const leastEffort, effortPerEdge = 1 << 18, 8
	c.system.effort = leastEffort + effortPerEdge*len(c.both.Edges)
	defer func() { c.system.effort = 0 }()
	apart, err := c.search(goal, true)
	if errors.Is(err, errEffort) {
		return false, nil
	}
	return apart, err
}

// search looks for a difference by a game or among traces. If it is cautious, it gives
// the frontier the benefit of the doubt. If not, finding none leaves a proof.
func (c *comparison) search(goal pair, cautious bool) (apart bool, err error) {
	if c.by.comparesTraces() {
		s := newTraceSearch(c.system, cautious)
		if c.trace, err = s.run(goal); !cautious {
			c.proof.Covers = s.appendProof(c.proof.Covers)
		}
		return c.trace != nil, err
	}
	c.game = newGame(c.system, cautious)
	if apart, err = c.game.run(goal); !cautious {
		c.proof.Pairs = c.game.appendProof(c.proof.Pairs)
	}
	return apart, err
}

// explain gives the evidence for a false verdict.
func (c *comparison) explain() (*Evidence, error) {
	if err := c.reduce(); err != nil {
		return nil, err
	}
	evidence, w := &Evidence{Reversed: c.reversed}, newWriter(c.both.Labels, c.proof.Left, c.proof.Right)
	if c.trace != nil {
		evidence.Formula = w.print(c.trace.describe(c.system, w, evidence))
	} else {
		d, f, err := c.distinguish()
		if err != nil {
			return nil, err
		}
		evidence.Formula = w.print(d.write(w, f))
		evidence.Trace = d.traceOf(f)
		if evidence.Trace != nil {
			evidence.Reversed = c.reversed != f.negated
		}
	}
	if c.reversed {
		evidence.Formula = "not " + evidence.Formula
	}
	return evidence, nil
}

// distinguish gives a formula for the failed pair: of least depth for a
// bisimilarity, unless that one would rest on the frontier.
func (c *comparison) distinguish() (*distinguisher, literal, error) {
	if !c.by.IsPreorder() {
		levels, err := newLevels(c.system, c.failed)
		if err != nil {
			return nil, literal{}, err
		}
		d := newDistinguisher(c.system, levels)
		f := d.formula(c.failed, false)
		if c.game == nil || d.err != nil || d.holds(f, c.failed.left) == lts.True && d.holds(f, c.failed.right) == lts.False {
			return d, f, d.err
		}
	}
	d := newDistinguisher(c.system, c.game)
	f := d.formula(c.failed, false)
	return d, f, d.err
}
