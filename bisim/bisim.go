// Package bisim compares labelled transition systems, and reduces them to their quotients.
package bisim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccscheck/bisim/internal/refine"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Options adjusts [Compare] and [Reduce].
type Options struct {
	// By is the relation. The default is Weak.
	By Relation
	// Refines asks whether the left side refines the right one by a preorder:
	// the right can do what the left does. Otherwise both directions must hold.
	Refines bool
	// Explain asks for evidence of a false verdict. Certify has a separate checker validate
	// the relation behind a true one; if it rejects it, Compare returns an error, and has a bug.
	// Neither changes a verdict.
	Explain, Certify bool
}

func (o Options) relation() Relation { return cmp.Or(o.By, Weak) }

// A Result is the answer of [Compare].
type Result struct {
	Verdict lts.Verdict
	// Evidence is nil unless it was asked for, the verdict is false, and it was made before any bound was reached.
	Evidence *Evidence
	// Certified is false unless that was asked for, the verdict is true, and it was done before any bound was reached.
	Certified bool
}

// Evidence tells two systems apart.
type Evidence struct {
	// Formula holds of the left side and not of the right, and sees only what the
	// relation sees. For a bisimilarity it has the least depth of modalities.
	Formula string
	// Reversed says that it is the right side that can do what the other cannot. That is so if the left side
	// refines the right by a preorder and only the other direction fails, and Formula is then the negation
	// of that direction's. It is also so if Formula says only that Trace cannot happen.
	Reversed bool
	// Trace is not nil for the relations on traces, and for any other if Formula is about one trace alone.
	// It is a trace of the left side, or of the right if Reversed, that the other lacks; or after which it can
	// refuse all of Refusal, if that is not nil, or diverge, and the other cannot. For the relations on traces it is a shortest one.
	Trace    []string
	Refusal  []string
	Diverges bool
}

// Compare decides whether the initial states of two systems are related.
// Labels with the same [lts.LabelKey] are the same action, which evidence spells as the left side does.
//
// If a system is not complete, the verdict is Undecided unless it holds whatever the frontier does.
func Compare(ctx context.Context, left, right *lts.LTS, opts Options) (Result, error) {
	if err := opts.Validate(); err != nil {
		return Result{}, err
	}
	right = right.SpeltLike(left)
	if suitsProduct(left, right, opts) {
		follows, err := followsTraces(ctx, left, right, opts.By)
		switch {
		case err != nil:
			return Result{}, err
		case follows && left.Complete():
			return Result{Verdict: lts.True}, nil
		case follows:
			return Result{Verdict: lts.Undecided}, nil
		}
	}
	c, err := newComparison(ctx, left, right, opts)
	if err != nil {
		return Result{}, err
	}
	defer limit.Free(c.both.Edges)
	var result Result
	if result.Verdict, err = c.decide(); err != nil {
		return Result{}, err
	}
	if result.Verdict == lts.False && opts.Explain {
		result.Evidence, err = c.explain()
	} else if result.Verdict == lts.True && opts.Certify {
		err = c.proof.Check(ctx)
		result.Certified = err == nil
	}
	if err != nil && !limit.Reached(err) {
		return Result{}, err
	}
	return result, nil
}

// Reduce gives the quotient of a complete system: it is equivalent, and has one
// state for each class. The relation must be one that has a quotient.
// A weak quotient has no transition that its others imply.
func Reduce(ctx context.Context, l *lts.LTS, opts Options) (*lts.LTS, error) {
	p, err := partitionWhole(ctx, l, opts)
	if err != nil {
		return nil, err
	}
	quotient, err := quotientBy(ctx, p, opts.relation())
	if err != nil {
		return nil, err
	}
	return l.Alphabet().FromRows(*quotient)
}

// Classes is like [Reduce], and also gives the state of the quotient that each state of l becomes.
func Classes(ctx context.Context, l *lts.LTS, opts Options) (quotient *lts.LTS, classOf []lts.State, err error) {
	p, err := partitionWhole(ctx, l, opts)
	if err != nil {
		return nil, nil, err
	}
	if classOf, err = limit.Make[lts.State](ctx, len(p.Class)); err != nil {
		return nil, nil, err
	}
	for s, class := range p.Class {
		classOf[s] = lts.State(class)
	}
	rows, err := quotientBy(ctx, p, opts.relation())
	if err != nil {
		return nil, nil, err
	}
	quotient, err = l.Alphabet().FromRows(*rows)
	return quotient, classOf, err
}

func quotientBy(ctx context.Context, p *refine.Partition, by Relation) (*lts.Rows, error) {
	rows, err := p.Quotient(ctx)
	if err != nil || by != Weak {
		return rows, err
	}
	return refine.WithoutImplied(ctx, rows)
}

func partitionWhole(ctx context.Context, l *lts.LTS, opts Options) (*refine.Partition, error) {
	if !opts.relation().HasQuotient() {
		return nil, fmt.Errorf("cannot reduce by %s; the choices are %s", opts.relation(), strings.Join(names(Relation.HasQuotient), ", "))
	}
	if !l.Complete() {
		return nil, errors.New("an incomplete LTS cannot be reduced")
	}
	return partition(ctx, new(l.Rows()), opts.relation())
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
