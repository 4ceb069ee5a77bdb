package verify

// Evidence under symmetry. A path of representatives is replayed as a run of the model, and the claim is checked again
// on just the states of that run. What that finds owes nothing to the reduction.

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// oneOfEach gives a question that has the same answer, and suits a method.
func oneOfEach(ctx context.Context, s Subject, m Method, q ccs.Question) (ccs.Question, error) {
	if m == PartialOrder {
		return q, nil
	}
	return s.Agent.OneOfEach(ctx, q)
}

// runOf gives the run behind a path of a space, which may be nil. It gives nil if none is found within the bounds.
func runOf(ctx context.Context, space *ccs.Space, l *lts.LTS, path []lts.Edge, loop int) *evidence.Run {
	if !space.Merges() {
		return evidence.OfEdges(l, path, loop, teller(ctx, space))
	}
	replay, err := space.Replay(ctx, path, loop)
	if err != nil {
		return nil
	}
	return runOf(ctx, replay.Space, replay.LTS, replay.Path, replay.Loop)
}

// replayed gives the evidence for a formula's verdict in a space that merges states, or nil.
func replayed(ctx context.Context, s Subject, f *mucalc.Formula, found mucalc.Result, space *ccs.Space) *evidence.Evidence {
	e := found.Evidence
	replay, err := space.Replay(ctx, slices.Concat(e.Trace, e.Loop), len(e.Loop))
	if err != nil {
		return nil
	}
	again, _ := mucalc.Check(ctx, replay.LTS, f, mucalc.Options{Explain: []lts.Verdict{found.Verdict}}) // a bound takes only the notes
	if again.Verdict == found.Verdict && again.Evidence != nil {
		withoutProbes(ctx, again.Evidence, s, replay.Space)
		return evidence.OfFormula(found.Verdict, again.Evidence, replay.LTS, teller(ctx, replay.Space))
	}
	// The rest is a strategy, whose states are not the model's.
	stem := len(replay.Path) - replay.Loop
	own := &mucalc.Evidence{Trace: replay.Path[:stem], Loop: replay.Path[stem:], Truncated: len(e.Strategy) > 0}
	for _, note := range e.Notes {
		note.Values = slices.DeleteFunc(slices.Clone(note.Values), func(b mucalc.Binding) bool { return space.Renames(b.Value) })
		own.Notes = append(own.Notes, note)
	}
	return evidence.OfFormula(found.Verdict, own, replay.LTS, teller(ctx, replay.Space))
}

// explainReplayed is [runsCheck.explain] in a space that merges states.
func (c runsCheck) explainReplayed(ctx context.Context, claim Claim, run *ltl.Run) *evidence.Evidence {
	replay, err := c.spaces[c.subject.Agent].Replay(ctx, slices.Concat(run.Stem, run.Loop), len(run.Loop))
	if err != nil {
		return nil
	}
	c.subject = Subject{Agent: replay.Agent}
	c.spaces[replay.Agent] = replay.Space
	defer c.close(replay.Agent)
	l := c.label(replay.LTS)
	result, _ := ltl.Check(ctx, l.System(c.Processes), c.Formula, ltl.Options{Explain: true}) // a bound takes only the evidence
	if result.Run == nil {
		return nil
	}
	return c.explain(ctx, claim, l, result)
}
