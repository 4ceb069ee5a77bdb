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

// byParts minimises an agent part by part, and says so. The error may be a [ccs.UnfitError].
func byParts(ctx context.Context, s Subject, opts ccs.MinimiseOptions) (l *lts.LTS, method string, err error) {
	if s.Agent == nil {
		return nil, "", unfit("a stored LTS has no parts")
	}
	l, err = s.Agent.Minimise(ctx, opts)
	if errors.Is(err, lts.ErrMaxStates) || errors.Is(err, lts.ErrMaxMemory) {
		return nil, "", unfit("minimising part by part reached a bound")
	} else if err != nil {
		return nil, "", err
	}
	return l, fmt.Sprintf("minimised part by part, by %s bisimilarity", opts.By), nil
}

func (r *runner) checkByParts(ctx context.Context, c Claim, f *mucalc.Formula, o *Outcome) (err error) {
	if f.Observer() != nil {
		return unfit("the claim speaks of states, which minimising would merge")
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
	l, o.Method, err = byParts(ctx, c.Left, ccs.MinimiseOptions{ExploreOptions: r.opts.Explore, By: bisim.Relation(f.PreservedBy()), HideAction: hide})
	if l == nil {
		o.failedAlone = true
		return err
	}
	o.Sizes[0] = sizeOf(l)
	o.addCaveats(c.Left, l)
	r.warn(o, ccs.AlphabetWarnings(f, l.Alphabet(), false, c.Left.Agent))
	result, err := mucalc.Check(ctx, l, f, mucalc.Options{Certify: r.opts.Certify})
	o.Verdict, o.Certified = result.Verdict, result.Certified
	announce(ctx, *o)
	if err != nil || !slices.Contains(r.explained(c), o.Verdict) {
		return err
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
	return nil
}

func (r *runner) compareByParts(ctx context.Context, c Claim, o *Outcome) error {
	sides, err := eachSide(c, o, func(s Subject) (Subject, string, error) {
		l, method, err := byParts(ctx, s, ccs.MinimiseOptions{ExploreOptions: r.opts.Explore, By: Preserving(c.Comparison.By)})
		return Subject{Stored: l}, method, err
	})
	if err != nil {
		return err
	}
	return r.compareSides(ctx, c, sides, o)
}
