package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/internal/lang/ground"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

func (r *runner) formula(ctx context.Context, i int) (*mucalc.Formula, error) {
	e, ok := r.formulas[i]
	if !ok {
		e.formula, e.err = r.claims[i].Formula(ctx)
		if ctx.Err() == nil { // that may be the time of another claim
			r.formulas[i] = e
		}
	}
	return e.formula, e.err
}

func (r *runner) check(ctx context.Context, i int, o *Outcome) error {
	c := r.claims[i]
	f, err := r.formula(ctx, i)
	if runs, ok := errors.AsType[*ground.RunsError](err); ok {
		return r.checkRuns(ctx, i, runs, o)
	}
	if err != nil {
		return err
	}
	if c.Left.Agent != nil && f.Observer() != nil {
		return r.checkStates(ctx, i, f, o)
	}
	return r.checkWhole(ctx, i, f, o)
}

func (r *runner) checkWhole(ctx context.Context, i int, f *mucalc.Formula, o *Outcome) error {
	c := r.claims[i]
	if !r.isScanned(i) {
		if !r.mayScan(c, f) {
			return r.checkStored(ctx, c, f, o)
		}
		if r.willStore(ctx, i) {
			err := r.checkStored(ctx, c, f, o)
			if o.Verdict != lts.Undecided || !errors.Is(err, lts.ErrMaxMemory) {
				return err
			}
			r.close(c.Left.Agent)
		}
		r.startScan(ctx, i)
	}
	finding, err := r.find(ctx, i)
	return cmp.Or(err, r.useFinding(ctx, c, f, finding, o))
}

func (r *runner) checkStored(ctx context.Context, c Claim, f *mucalc.Formula, o *Outcome) error {
	var err error
	if c.Left, err = seenBy(ctx, c.Left, f.Names, o); err != nil {
		return err
	}
	var last *lts.LTS
	err = r.inStages(ctx, []Subject{c.Left}, o, func(parts []*lts.LTS) (bool, error) {
		last = parts[0]
		o.addCaveats(c.Left, last)
		err := r.solve(ctx, c, f, last, r.spaces[c.Left.Agent], o)
		return o.Verdict != lts.Undecided, err
	})
	if last != nil {
		r.warn(o, ccs.AlphabetWarnings(f, last.Alphabet(), last.Complete() && !r.reduced, c.Left.Agent))
	}
	return err
}

// solve checks a formula on one LTS. The space, if there is one, is where it came from.
func (r *runner) solve(ctx context.Context, c Claim, f *mucalc.Formula, l *lts.LTS, space *ccs.Space, o *Outcome) error {
	result, err := mucalc.Check(ctx, l, f, mucalc.Options{Explain: r.explained(c), Certify: r.opts.Certify})
	o.Verdict, o.Certified = result.Verdict, result.Certified
	announce(ctx, *o)
	if result.Evidence != nil && space.Merges() {
		o.Evidence = replayed(ctx, c.Left, f, result, space)
	} else if result.Evidence != nil {
		withoutProbes(ctx, result.Evidence, c.Left, space)
		o.Evidence = evidence.OfFormula(o.Verdict, result.Evidence, l, teller(ctx, space))
		if r.reduced {
			o.Evidence.DropStrategy()
		}
	}
	return err
}

// It is cheap to explore again for the best evidence up to storedForEvidence states, unless over longWitness of them are on the path.
const storedForEvidence, longWitness = 100_000, 10_000

func (r *runner) useFinding(ctx context.Context, c Claim, f *mucalc.Formula, found ccs.Finding, o *Outcome) (err error) {
	if found.Alphabet != nil {
		o.addCaveatsOf(c.Left, found.Alphabet)
		announce(ctx, outcomeOf(c, found))
		r.warn(o, ccs.AlphabetWarnings(f, found.Alphabet, found.Complete && !r.reduced, c.Left.Agent))
	}
	if slices.Contains(r.explained(c), found.Verdict) {
		if found.Witness != nil {
			l, _ := found.Witness.Explore(ctx, 0) // it has that much
			if found.Seen.States > storedForEvidence || l.Explored() > longWitness {
				err = r.solve(ctx, c, f, l, found.Witness, o)
			}
		}
		// The witness is one path. A trace that has to go round in it may not be the shortest.
		if err == nil && (o.Evidence == nil || !straight(o.Evidence.Run)) {
			err = r.checkStored(ctx, c, f, o)
		}
	}
	o.Verdict, o.Sizes[0] = found.Verdict, found.Seen
	return err
}

// straight reports whether a trace goes through the states 0, 1, 2 and so on, up to its last step.
func straight(run *evidence.Run) bool {
	for i, state := range run.States[:len(run.Stem())] {
		if int(state) != i {
			return false
		}
	}
	return true
}
