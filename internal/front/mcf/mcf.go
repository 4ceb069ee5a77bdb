// Package mcf reads mCRL2's modal formulas, with data over booleans, numbers, lists and constructors.
//
// A formula whose quantifiers range over sorts that can be listed is expanded once, like any other.
// One such as `forall k: Nat. [true*.lend(k)]<back(k)>true` is expanded for each system, from its labels:
// with lend(1) and lend(2), k takes the points 1 and 2, and the class of all other numbers.
//
// Some things may stay unknown, such as whether an undeclared sort has a value that no label shows. To settle
// them is to guess. The lower expansion makes every guess against the formula, and the upper one for it. So the
// formula is true if the lower is, and false if the upper is. Otherwise it is refused, with the cause of a guess.
package mcf

import (
	"cmp"
	"context"
	"errors"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/foreign"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A file is a resolved formula. It does not change, so checks may share it.
type file struct {
	*resolver
	root   *formula
	stored bool
}

// An attempt is what the expansions for one system share.
type attempt struct {
	// labels is nil if the formula is expanded once, for all systems. The rest then stays as it is.
	labels  *labelIndex
	lessons map[*variable]*lesson
	uses    map[*sort]*use
	members int // in all the uses
	upper   bool
	// stale says that something was learned too late for the latest expansion.
	stale bool
	// guessed is the cause of some guess, and doubt that of the first in a part that was kept.
	guessed, doubt *diag.Error
}

// Read gives the formula in a source. Stored says that it is for labels that came as text.
func Read(ctx context.Context, source *diag.Source, stored bool) (*mucalc.Formula, error) {
	text, err := dialect.Scan(ctx, source, 0)
	if err != nil {
		return nil, err
	}
	spec, err := foreign.Parse(ctx, text, "one formula", parseSpecification)
	if err != nil {
		return nil, err
	}
	f := &file{resolve(limit.NewPoller(ctx), text, spec), spec.formula, stored}
	switch {
	case f.err != nil:
		return nil, f.err
	case f.needsLabels:
		return f.newBuilder(true).ForWholeSystems(f.check), nil
	}
	expanded, err := f.expand(ctx, &attempt{})
	return expanded, placed(err)
}

// placed gives the refusal inside a [mucalc.TooLargeError], and any other error as it is.
func placed(err error) error {
	if tooLarge, ok := errors.AsType[*mucalc.TooLargeError](err); ok {
		return tooLarge.Err
	}
	return err
}

// maxRounds bounds the expansions for one system, since a fixpoint may put new questions to a class for ever.
const maxRounds = 40

func (f *file) check(ctx context.Context, l *lts.LTS, opts mucalc.Options) (mucalc.Result, error) {
	a := &attempt{labels: indexLabels(l.Alphabet()), lessons: map[*variable]*lesson{}, uses: map[*sort]*use{}}
	members := 0
	for range maxRounds {
		var result mucalc.Result
		a.stale, a.guessed = false, nil
		expanded, err := f.expand(ctx, a)
		if err == nil && !a.stale {
			result, err = mucalc.Check(ctx, l, expanded, opts)
		}
		switch {
		case limit.Reached(err):
			return mucalc.Result{}, err
		case a.stale:
			a.doubt = nil
		case err != nil || a.guessed == nil || (result.Verdict == lts.True) != a.upper:
			return result, placed(err)
		case !a.upper:
			a.upper = true
		case a.members > members: // a class may now be known to have a member
			a.upper, a.doubt, members = false, nil, a.members
		default:
			refusal := *cmp.Or(a.doubt, a.guessed)
			refusal.Message = "the verdict is not known: " + refusal.Message
			return mucalc.Result{}, &refusal
		}
	}
	return mucalc.Result{}, diag.Errorf(f.Pos(f.root.from), "the verdict is not known: a fixpoint compares a quantifier's variable with ever more values; bound the variable with val")
}
