package verify

import (
	"context"
	"errors"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// compareSides compares the sides of a claim, or what a method has made of them.
func (r *runner) compareSides(ctx context.Context, c Claim, subjects []Subject, o *Outcome) error {
	opts, explain := c.Comparison, slices.Contains(r.explained(c), lts.False)
	opts.Explain, opts.Certify = explain || r.opts.Certify, r.opts.Certify
	try := func(marked []*lts.LTS) (bool, error) {
		marked = speltAlike(c, marked)
		o.noteSilentI(marked)
		sides := slices.Clone(marked)
		for i, s := range []Subject{c.Left, c.Right} {
			var err error
			o.addCaveats(s, sides[i])
			if sides[i], err = withoutMarks(s, sides[i]); err != nil {
				return false, err
			}
		}
		result, err := bisim.Compare(ctx, sides[0], sides[1], opts)
		o.Verdict, o.Certified = result.Verdict, result.Certified
		announce(ctx, *o)
		if r.opts.Certify && result.Evidence != nil {
			o.Certified, err = certifyFormula(ctx, result.Evidence.Formula, sides)
		}
		if explain && result.Evidence != nil {
			o.Evidence = r.difference(ctx, c, result.Evidence, subjects, marked)
		}
		return o.Verdict != lts.Undecided, err
	}
	return r.inStages(ctx, subjects, o, try)
}

// certifyFormula reads a distinguishing formula back, and certifies that it holds on the left and not on the right.
func certifyFormula(ctx context.Context, text string, sides []*lts.LTS) (bool, error) {
	f, err := ccs.ParseFormula(ctx, text)
	if err != nil {
		return false, err
	}
	for i, want := range []lts.Verdict{lts.True, lts.False} {
		result, err := mucalc.Check(ctx, sides[i], f, mucalc.Options{Certify: true})
		if err == nil && result.Verdict != want {
			err = errors.New("the formula " + text + " does not tell the two sides apart, which is a bug in ccscheck")
		}
		if err != nil || !result.Certified {
			return false, err
		}
	}
	return true, nil
}
