// Package verify decides claims. Claims about the same agent share its state space.
package verify

import (
	"context"
	"errors"
	"iter"
	"math"
	"time"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/limit"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Subject is an agent or a stored LTS. The zero Subject is none.
type Subject struct {
	Agent  *ccs.Agent
	Stored *lts.LTS
}

// A Claim says that Left satisfies a formula or, if Formula is nil, that it is related to Right.
type Claim struct {
	Title       string
	Expected    bool
	Left, Right Subject
	Formula     func(context.Context) (*mucalc.Formula, error)
	Comparison  bisim.Options
}

// Claims gives the claims of a model.
func Claims(model *ccs.Model) []Claim {
	var claims []Claim
	for _, c := range model.Claims() {
		claim := Claim{Title: c.Title, Expected: c.Expected, Left: Subject{Agent: c.Left}, Right: Subject{Agent: c.Right}, Comparison: c.Comparison}
		if c.Right == nil {
			claim.Formula = c.Formula
		}
		claims = append(claims, claim)
	}
	return claims
}

// An Outcome is what became of a claim.
type Outcome struct {
	Verdict lts.Verdict
	// Sizes holds what was explored of the left side and of the right.
	Sizes [2]lts.Size
	Time  time.Duration
	// Stop is the bound that left the claim undecided. Fault is an error in the model.
	Stop, Fault error
}

// Passed reports whether the verdict is the expected one.
func (o Outcome) Passed(c Claim) bool {
	return o.Verdict != lts.Undecided && (o.Verdict == lts.True) == c.Expected
}

// Size adds up both sides.
func (o Outcome) Size() lts.Size {
	return lts.Size{States: o.Sizes[0].States + o.Sizes[1].States, Transitions: o.Sizes[0].Transitions + o.Sizes[1].Transitions}
}

// Options adjusts [Run].
type Options struct {
	Explore ccs.ExploreOptions
}

type runner struct {
	opts   Options
	spaces map[*ccs.Agent]*ccs.Space
}

// Run decides the claims in order, and yields each with its outcome.
func Run(ctx context.Context, claims []Claim, opts Options) iter.Seq2[Claim, Outcome] {
	return func(yield func(Claim, Outcome) bool) {
		r := runner{opts: opts, spaces: map[*ccs.Agent]*ccs.Space{}}
		lastUse := map[*ccs.Agent]int{}
		for i, c := range claims {
			lastUse[c.Left.Agent], lastUse[c.Right.Agent] = i, i
		}
		for i, c := range claims {
			outcome := r.run(ctx, c)
			for _, agent := range []*ccs.Agent{c.Left.Agent, c.Right.Agent} {
				if space := r.spaces[agent]; space != nil && lastUse[agent] == i {
					space.Close()
					delete(r.spaces, agent)
				}
			}
			if !yield(c, outcome) {
				return
			}
		}
	}
}

func (r *runner) run(ctx context.Context, c Claim) (o Outcome) {
	started := time.Now()
	err := ctx.Err()
	if err == nil {
		err = r.decide(ctx, c, &o)
	}
	if limit.Reached(err) {
		o.Stop = err
	} else {
		o.Fault = err
	}
	o.Time = time.Since(started)
	return o
}

func (r *runner) decide(ctx context.Context, c Claim, o *Outcome) error {
	if c.Formula == nil {
		return r.compare(ctx, c, o)
	}
	formula, err := c.Formula(ctx)
	if err != nil {
		return err
	}
	l, err := r.explore(ctx, c.Left, math.MaxInt, &o.Sizes[0])
	if err != nil {
		return err
	}
	result, err := mucalc.Check(ctx, l, formula, mucalc.Options{})
	o.Verdict = result.Verdict
	return err
}

func (r *runner) compare(ctx context.Context, c Claim, o *Outcome) error {
	left, err := r.explore(ctx, c.Left, math.MaxInt, &o.Sizes[0])
	if err != nil {
		return err
	}
	right, err := r.explore(ctx, c.Right, math.MaxInt, &o.Sizes[1])
	if err != nil {
		return err
	}
	result, err := bisim.Compare(ctx, left, right, c.Comparison)
	o.Verdict = result.Verdict
	return err
}

// explore gives the subject's LTS with at least the given states explored, and notes its size.
func (r *runner) explore(ctx context.Context, s Subject, states int, size *lts.Size) (l *lts.LTS, err error) {
	if l = s.Stored; l == nil {
		if r.spaces[s.Agent] == nil {
			r.spaces[s.Agent] = s.Agent.Space(r.opts.Explore)
		}
		l, err = r.spaces[s.Agent].Explore(ctx, states)
	}
	if stopped, ok := errors.AsType[*lts.StoppedError](err); ok {
		*size = stopped.Seen
	} else if l != nil {
		*size = lts.Size{States: l.States(), Transitions: l.Transitions()}
	}
	return l, err
}
