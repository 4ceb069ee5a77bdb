package verify

// A shallow fault in a huge or infinite model is found by trying the question on
// ever larger parts, in three values. Solving costs more than exploring, so a part
// is tried only once the model is known to be four times as large. All the tries
// together then cost under a third of the last.

import (
	"cmp"
	"context"
	"errors"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

const (
	firstStage  = 512 // states
	stageGrowth = 8
	stageLead   = 4
)

// inStages calls try with growing parts of the subjects, until it returns true or has had all that there is.
func (r *runner) inStages(ctx context.Context, subjects []Subject, o *Outcome, try func([]*lts.LTS) (bool, error)) error {
	latest := make([]*lts.LTS, len(subjects))
	for stage := firstStage; ; stage = min(stage, math.MaxInt/(2*stageGrowth*stageLead)) * stageGrowth {
		var stop error
		final := true
		for i, s := range subjects {
			states := stage * stageLead
			if stage == firstStage && r.spaces[s.Agent] != nil {
				states = 1 // what an earlier claim has explored
			}
			l, err := r.explore(ctx, s, states, &o.Sizes[i])
			// After a bound or a deep fault, the largest part is still tried whole.
			if latest[i] = l; l == nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			if err != nil && (stop == nil || limit.Reached(stop)) {
				stop = err
			}
			final = final && (err != nil || l.Complete())
		}
		parts := make([]*lts.LTS, len(latest))
		for i, l := range latest {
			var err error
			if parts[i] = l; !final && !l.Complete() {
				if parts[i], err = prefix(l, stage); err != nil {
					return err
				}
			}
		}
		if done, err := try(parts); done || err != nil && stop == nil {
			return err
		} else if final || err != nil || stop != nil && !limit.Reached(stop) {
			return stop
		}
	}
}

// prefix gives the part of a breadth-first LTS in which at most some states are explored.
func prefix(l *lts.LTS, explored int) (*lts.LTS, error) {
	rows := l.Rows()
	rows.First = rows.First[:min(explored, l.Explored())+1]
	rows.Edges, rows.States = rows.Edges[:rows.First[len(rows.First)-1]], len(rows.First)
	for _, e := range rows.Edges {
		rows.States = max(rows.States, int(e.To)+1)
	}
	return l.Alphabet().FromRows(rows)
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
		*size = sizeOf(l)
		size.Transitions -= s.probesIn(l)
	}
	return l, err
}

func sizeOf(l *lts.LTS) lts.Size { return lts.Size{States: l.States(), Transitions: l.Transitions()} }
