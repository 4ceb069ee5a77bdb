package verify

import (
	"context"
	"errors"

	"ccscheck/bisim"
	"ccscheck/ccs"
)

// Shrink gives what to explore in the place of a subject under a method that was named, and says how it got that.
// The result has the same quotient by the relation or, if there is none, the same deadlocks.
func Shrink(ctx context.Context, s Subject, m Method, by bisim.Relation, opts ccs.ExploreOptions) (shrunk Subject, how string, err error) {
	switch {
	case m.isReduction():
		shrunk, err = reduce(ctx, s, m, ccs.Question{Relation: by})
		how = reducedBy(m)
	case m == Random:
		err = unfit("random search lists no states")
	case m != Compositional:
		return s, "", nil
	case by == "":
		return s, "explored directly: minimising parts would change the counts; add --reduce", nil
	default:
		shrunk.Stored, how, err = byParts(ctx, s, ccs.MinimiseOptions{ExploreOptions: opts, By: Preserving(by)})
	}
	if refusal, ok := errors.AsType[*ccs.UnfitError](err); ok {
		return s, whyDirectly(s, refusal), nil
	}
	return shrunk, how, err
}
