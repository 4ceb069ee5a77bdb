package verify

// Deciding claims on agents that have been minimised part by part.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// Preserving gives the coarsest bisimilarity that can be used part by part and keeps the answers of a relation.
func Preserving(r bisim.Relation) bisim.Relation {
	switch r {
	case bisim.Branching, bisim.Weak, bisim.WeakSimulation, bisim.WeakTrace, "":
		return bisim.Branching
	case bisim.DivBranching, bisim.Failures, bisim.FailuresDivergences:
		return bisim.DivBranching
	default:
		return bisim.Strong
	}
}

// ByParts minimises an agent part by part. If the agent does not fit, it gives
// no LTS and no error. Either way it says how the agent is explored.
func ByParts(ctx context.Context, s Subject, opts ccs.MinimiseOptions) (l *lts.LTS, method string, err error) {
	if s.Agent == nil {
		return nil, "read directly: a stored LTS has no parts", nil
	}
	l, err = s.Agent.Minimise(ctx, opts)
	if unfit, ok := errors.AsType[*ccs.UnfitError](err); ok {
		return nil, "explored directly: " + unfit.Reason, nil
	}
	if errors.Is(err, lts.ErrMaxStates) || errors.Is(err, lts.ErrMaxMemory) {
		return nil, "explored directly: minimising part by part reached a bound", nil
	} else if err != nil {
		return nil, "", err
	}
	return l, fmt.Sprintf("minimised part by part, by %s bisimilarity", opts.By), nil
}

func (r *runner) checkByParts(ctx context.Context, c Claim, f *mucalc.Formula, o *Outcome) (done bool, err error) {
	if f.Observer() != nil {
		o.Method = "explored directly: the claim speaks of states, which minimising would merge"
		return false, nil
	}
	// Only the whole of a formula shows what it cannot see. One that is too large is taken to see everything.
	const mostOperators = 200_000
	if whole, err := f.Expanded(ctx, mostOperators); err == nil {
		f = whole
	}
	var l *lts.LTS
	hide := func(label string, action lts.Action) bool {
		return f.IgnoresAction(label, action) && c.Left.Agent.CaveatOf(action) == ""
	}
	l, o.Method, err = ByParts(ctx, c.Left, ccs.MinimiseOptions{ExploreOptions: r.opts.Explore, By: bisim.Relation(f.PreservedBy()), HideAction: hide})
	if l == nil {
		return err != nil, err
	}
	o.Sizes[0] = sizeOf(l)
	o.addCaveats(c.Left, l)
	r.warn(o, ccs.AlphabetWarnings(f, l.Alphabet(), false, c.Left.Agent))
	result, err := mucalc.Check(ctx, l, f, mucalc.Options{Certify: r.opts.Certify})
	if o.Verdict, o.Certified = result.Verdict, result.Certified; err != nil || !slices.Contains(r.explained(c), o.Verdict) {
		return true, err
	}
	// A path of the quotient is not one of the agent, so look for one directly, for a while.
	const evidenceStates = 200_000
	direct := runner{opts: r.opts, spaces: map[*ccs.Agent]*ccs.Space{}, warned: map[string]bool{}}
	if most := &direct.opts.Explore.MaxStates; *most == 0 || *most > evidenceStates {
		*most = evidenceStates
	}
	var found Outcome
	if direct.checkStored(ctx, c, f, &found) == nil {
		o.Evidence = found.Evidence
	}
	direct.close(c.Left.Agent)
	return true, nil
}

func (r *runner) compareByParts(ctx context.Context, c Claim, o *Outcome, try func([]*lts.LTS) (bool, error)) (err error) {
	sides, methods := []Subject{c.Left, c.Right}, make([]string, 2)
	for i, s := range sides {
		var l *lts.LTS
		l, methods[i], err = ByParts(ctx, s, ccs.MinimiseOptions{ExploreOptions: r.opts.Explore, By: Preserving(c.Comparison.By)})
		if err != nil {
			return err
		} else if l != nil {
			sides[i] = Subject{Stored: l}
		}
	}
	if o.Method = methods[0]; methods[0] != methods[1] {
		o.Method = "left side " + methods[0] + "; right side " + methods[1]
	}
	return r.inStages(ctx, sides, o, try)
}
