package verify

// The methods, and what each makes of a claim. Direct exploration shares its work between claims.
// Any other is an attempt: it has a runner of its own, and leaves nothing behind.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/lang/ground"
	"ccscheck/lts"
)

// A Method is a way to decide claims. The zero Method is Auto.
type Method string

// The methods.
const (
	Auto          Method = "auto"
	Direct        Method = "direct"
	Symmetry      Method = "symmetry"
	PartialOrder  Method = "partial-order"
	Compositional Method = "compositional"
	Random        Method = "random"
	// BothReductions is Symmetry and PartialOrder together.
	BothReductions Method = "symmetry+partial-order"
)

// Methods lists them.
var Methods = []Method{Auto, Direct, Symmetry, PartialOrder, BothReductions, Compositional, Random}

// Validate gives an error unless m is a method.
func (m Method) Validate() error {
	if m == "" || slices.Contains(Methods, m) {
		return nil
	}
	names := make([]string, len(Methods))
	for i, known := range Methods {
		names[i] = string(known)
	}
	return fmt.Errorf("unknown method %q: wanted one of %s", string(m), strings.Join(names, ", "))
}

func (m Method) isReduction() bool { return m == Symmetry || m == PartialOrder || m == BothReductions }

func (m Method) phrase() string {
	if m == BothReductions {
		return "symmetry and partial order"
	}
	return strings.ReplaceAll(string(m), "-", " ")
}

func unfit(reason string) error { return &ccs.UnfitError{Reason: reason} }

// reduce gives the agent whose state space is smaller by a method, and keeps the answer to a question. The error may be a [ccs.UnfitError].
func reduce(ctx context.Context, s Subject, by Method, q ccs.Question) (_ Subject, err error) {
	if s.Agent == nil {
		return s, unfit("a stored LTS has no processes")
	}
	reduced := s.Agent
	if by != PartialOrder {
		reduced, err = reduced.BySymmetry(ctx, q)
	}
	if by != Symmetry && err == nil {
		reduced, err = reduced.ByPartialOrder(ctx, q)
	}
	if err != nil {
		return s, err
	}
	return Subject{Agent: reduced}, nil
}

// reducedBy says how a state space was reduced.
func reducedBy(m Method) string { return "reduced by " + m.phrase() }

// attempt gives a function that tries claim i by a method other than Direct and Auto. Its error may be a [ccs.UnfitError].
func (r *runner) attempt(ctx context.Context, i int, m Method) func(context.Context, *Outcome) error {
	c := r.written[i]
	var e expansion
	if c.Formula != nil {
		e.formula, e.err = r.formula(ctx, i)
	}
	return func(ctx context.Context, o *Outcome) error {
		own := newRunner([]Claim{c}, r.opts)
		defer own.closeAll()
		own.formulas[0], own.reduced = e, true
		written, isAboutRuns := errors.AsType[*ground.RunsError](e.err)
		o.Runs = isAboutRuns
		switch {
		case e.err != nil && !isAboutRuns:
			return e.err
		case m == Compositional && isAboutRuns:
			return unfit("the claim speaks of runs, which minimising would change")
		case m == Random && e.formula == nil:
			return unfit("random search decides only formulas of the mu-calculus that one finite run can settle")
		case m == Random:
			return own.checkByWalks(ctx, c, e.formula, o)
		case m == Compositional && c.Formula == nil:
			return own.compareByParts(ctx, c, o)
		case m == Compositional:
			return own.checkByParts(ctx, c, e.formula, o)
		}
		err := own.reduceAndDecide(ctx, m, written, o)
		if o.Method = cmp.Or(o.Method, reducedBy(m)); m != Symmetry {
			o.warnOfLength()
		}
		return err
	}
}

// reduceAndDecide takes the one claim of an attempt's runner. Written is nil unless that is about runs.
func (r *runner) reduceAndDecide(ctx context.Context, m Method, written *ground.RunsError, o *Outcome) error {
	c, f := r.claims[0], r.formulas[0].formula
	switch {
	case c.Formula == nil:
		return r.compareReduced(ctx, c, m, o)
	case c.Left.Agent == nil:
		return unfit("a stored LTS has no processes")
	case written != nil:
		runs, err := written.Expand(ctx)
		if err != nil {
			return err
		}
		q, err := oneOfEach(ctx, c.Left, m, ccs.Question{Runs: runs})
		if err != nil {
			return err
		}
		reduced, err := reduce(ctx, Subject{Agent: c.Left.Agent.ForRuns(runs.Observation)}, m, q)
		if err != nil {
			return err
		}
		return runsCheck{r, q.Runs, reduced}.decide(ctx, c, o)
	}
	q, err := oneOfEach(ctx, c.Left, m, ccs.Question{Formula: f})
	if err != nil {
		return err
	}
	f, r.formulas[0] = q.Formula, expansion{formula: q.Formula}
	reduced, err := reduce(ctx, c.Left.observing(f), m, q)
	if err != nil {
		return err
	}
	r.claims[0].Left, r.about[reduced.Agent] = reduced, []int{0}
	return r.checkWhole(ctx, 0, f, o)
}

func (r *runner) compareReduced(ctx context.Context, c Claim, m Method, o *Outcome) error {
	sides, err := eachSide(c, o, func(s Subject) (Subject, string, error) {
		reduced, err := reduce(ctx, s, m, ccs.Question{Relation: cmp.Or(c.Comparison.By, bisim.Weak)})
		return reduced, reducedBy(m), err
	})
	if err != nil {
		return err
	}
	return r.compareSides(ctx, c, sides, o)
}

// eachSide gives the sides of a comparison after a method, and says what became of each. It is unfit only if both are.
func eachSide(c Claim, o *Outcome, shrink func(Subject) (Subject, string, error)) ([]Subject, error) {
	sides := []Subject{c.Left, c.Right}
	var methods, reasons [2]string
	for i, s := range sides {
		shrunk, method, err := shrink(s)
		if refusal, ok := errors.AsType[*ccs.UnfitError](err); ok {
			shrunk, method, reasons[i] = s, whyDirectly(s, refusal), refusal.Reason
		} else if err != nil {
			return nil, err
		}
		sides[i], methods[i] = shrunk, method
	}
	if o.Method = methods[0]; methods[0] != methods[1] {
		o.Method = "left side " + methods[0] + "; right side " + methods[1]
	}
	if reasons[0] != "" && reasons[1] != "" {
		return nil, unfit(reasons[0])
	}
	return sides, nil
}

// whyDirectly says why a method was not used on a subject.
func whyDirectly(s Subject, refusal *ccs.UnfitError) string {
	if s.Agent == nil {
		return "read directly: " + refusal.Reason
	}
	return "explored directly: " + refusal.Reason
}

// byNamedMethod decides claim i by the method that was asked for, or else directly.
func (r *runner) byNamedMethod(ctx context.Context, i int, m Method, o *Outcome) error {
	c, memory := r.written[i], r.memoryOf(i)
	var tried Outcome
	err := memory.refusal
	if err == nil || c.Formula == nil {
		err = r.attempt(ctx, i, m)(ctx, &tried)
	}
	refusal, isUnfit := errors.AsType[*ccs.UnfitError](err)
	if !isUnfit {
		r.adopt(o, tried)
		return err
	}
	if m == Compositional && tried.failedAlone {
		memory.refusal = refusal
	}
	if o.Method = whyDirectly(c.Left, refusal); c.Formula == nil && tried.Method != "" {
		o.Method = tried.Method
	}
	return r.directly(ctx, i, o)
}

// adopt makes the outcome of an attempt that of its claim.
func (r *runner) adopt(o *Outcome, tried Outcome) {
	before, warnings := o.Warnings, tried.Warnings
	*o = tried
	o.Warnings = before
	r.warn(o, warnings)
}

func (o *Outcome) warnOfLength() {
	if o.Verdict != lts.Undecided && o.Evidence != nil && o.Evidence.Run != nil && len(o.Evidence.Run.Steps) > 0 {
		o.Method += "; the trace may not be a shortest one"
	}
}
