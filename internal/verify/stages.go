package verify

// A shallow fault in a huge or infinite model is found by trying the question on
// ever larger parts, in three values. Solving costs more than exploring, so a part
// is tried only once the model is known to be four times as large. All the tries
// together then cost under a third of the last.

import (
	"context"
	"errors"
	"math"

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
	for stage := firstStage; ; stage = min(stage, math.MaxInt/(stageGrowth*stageLead)) * stageGrowth {
		var stop error
		final := true
		for i, s := range subjects {
			l, err := r.explore(ctx, s, stage*stageLead, &o.Sizes[i])
			if l != nil {
				latest[i] = l
			}
			// When memory has run out, the exploration has freed its own, and the last part can still be tried whole.
			if err != nil && (latest[i] == nil || !errors.Is(err, lts.ErrMaxStates) && !errors.Is(err, lts.ErrMaxMemory)) {
				return err
			} else if err != nil {
				stop = err
			} else if !l.Complete() {
				final = false
			}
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
		} else if final || err != nil {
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
	return lts.FromRows(rows)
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
	}
	return l, err
}

func sizeOf(l *lts.LTS) lts.Size { return lts.Size{States: l.States(), Transitions: l.Transitions()} }
