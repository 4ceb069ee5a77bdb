// Package bisim compares labelled transition systems, and reduces them to their quotients.
package bisim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"ccscheck/bisim/internal/refine"
	"ccscheck/internal/limit"
	"ccscheck/lts"
)

// Options adjusts [Compare] and [Reduce].
type Options struct {
	// By is the relation. The default is Weak.
	By Relation
	// Refines asks whether the left side refines the right one by a preorder:
	// the right can do what the left does. Otherwise both directions must hold.
	Refines bool
}

func (o Options) relation() Relation { return cmp.Or(o.By, Weak) }

// A Result is the answer of [Compare].
type Result struct {
	Verdict lts.Verdict
}

// Compare decides whether the initial states of two systems are related.
// Labels with the same text are the same action.
func Compare(ctx context.Context, left, right *lts.LTS, opts Options) (Result, error) {
	if err := opts.Validate(); err != nil {
		return Result{}, err
	}
	if !left.Complete() || !right.Complete() {
		return Result{Verdict: lts.Undecided}, nil
	}
	both, err := union(ctx, left, right)
	if err != nil {
		return Result{}, err
	}
	defer limit.Free(both.Edges)
	p, err := partition(ctx, both, opts.relation())
	if err != nil {
		return Result{}, err
	}
	if p.Class[left.Initial()] == p.Class[left.States()+int(right.Initial())] {
		return Result{Verdict: lts.True}, nil
	}
	return Result{Verdict: lts.False}, nil
}

// Reduce gives the quotient of a complete system: it is equivalent, and has one
// state for each class. The relation must be one that has a quotient.
func Reduce(ctx context.Context, l *lts.LTS, opts Options) (*lts.LTS, error) {
	if !opts.relation().HasQuotient() {
		return nil, fmt.Errorf("cannot reduce by %s; the choices are %s", opts.relation(), strings.Join(names(Relation.HasQuotient), ", "))
	}
	if !l.Complete() {
		return nil, errors.New("an incomplete LTS cannot be reduced")
	}
	p, err := partition(ctx, new(l.Rows()), opts.relation())
	if err != nil {
		return nil, err
	}
	quotient, err := p.Quotient(ctx)
	if err != nil {
		return nil, err
	}
	return lts.FromRows(*quotient)
}

func partition(ctx context.Context, system *lts.Rows, by Relation) (*refine.Partition, error) {
	switch by {
	case Branching, DivBranching:
		return refine.Branching(ctx, system, by == DivBranching)
	case Weak:
		return refine.Weak(ctx, system)
	default:
		return refine.Strong(ctx, system)
	}
}

// union puts two systems side by side. The states of the right one come after those of the left.
func union(ctx context.Context, left, right *lts.LTS) (*lts.Rows, error) {
	states, transitions := left.States()+right.States(), left.Transitions()+right.Transitions()
	if uint64(max(states, transitions)) >= math.MaxUint32-2 {
		return nil, lts.ErrCapacity
	}
	arena := limit.NewArena(ctx)
	first, edges := limit.Array[uint32](arena, states+1), limit.Array[lts.Edge](arena, transitions)
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	both := &lts.Rows{Initial: left.Initial(), States: states, First: first[:1], Edges: edges[:0]}
	numbers := map[string]lts.Label{}
	for _, side := range []*lts.LTS{left, right} {
		labels := make([]lts.Label, len(side.Labels()))
		for i, text := range side.Labels() {
			if _, ok := numbers[text]; !ok {
				numbers[text], both.Labels = lts.Label(len(both.Labels)), append(both.Labels, text)
			}
			labels[i] = numbers[text]
		}
		offset := lts.State(len(both.First) - 1)
		for s := range lts.State(side.States()) {
			for _, e := range side.Out(s) {
				both.Edges = append(both.Edges, lts.Edge{Label: labels[e.Label], To: offset + e.To})
			}
			both.First = append(both.First, uint32(len(both.Edges)))
		}
	}
	return both, nil
}
