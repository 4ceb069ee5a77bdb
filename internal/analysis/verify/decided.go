package verify

// A verdict is noted as soon as it is known. It then outlasts whatever stops the rest of the work:
// its own evidence, a rival method, or an earlier claim that shares its search.

import (
	"context"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// note keeps the verdict of claim i, if the outcome has one.
func (r *runner) note(i int, o Outcome) {
	if o.Verdict == lts.Undecided {
		return
	}
	bare := Outcome{Verdict: o.Verdict, Sizes: o.Sizes, Caveats: append([]string(nil), o.Caveats...), Certified: o.Certified, Method: o.Method, Runs: o.Runs}
	r.decided[i] = bare
	if r.opts.Decided != nil {
		r.opts.Decided(i, bare)
	}
}

// noteFindings notes what a scan has found out about its claims after the one with some index.
func (r *runner) noteFindings(s *scan, index int) {
	for later := index + 1; later < len(s.claims); later++ {
		i, found := s.claims[later], s.Found(later)
		if _, known := r.decided[i]; !known && found.Verdict != lts.Undecided {
			r.note(i, outcomeOf(r.claims[i], found))
		}
	}
}

func outcomeOf(c Claim, found ccs.Finding) Outcome {
	o := Outcome{Verdict: found.Verdict, Sizes: [2]lts.Size{found.Seen}}
	o.addCaveatsOf(c.Left, found.Alphabet)
	return o
}

type noterKey struct{}

// noting has the verdicts that are announced under the result, by any method, noted for claim i.
func (r *runner) noting(ctx context.Context, i int) context.Context {
	return context.WithValue(ctx, noterKey{}, func(o Outcome) { r.note(i, o) })
}

// announce comes between a verdict and the work on its evidence.
func announce(ctx context.Context, o Outcome) {
	if note, ok := ctx.Value(noterKey{}).(func(Outcome)); ok {
		note(o)
	}
}
