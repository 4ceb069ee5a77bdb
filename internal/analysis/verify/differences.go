package verify

// The evidence for a comparison that fails.

import (
	"context"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

// The search for the run behind a trace meets at most so many states of an LTS, or of an agent that was not explored.
const searchedStates, walkedStates = 1 << 20, 20_000

// difference adds a run to what tells two sides apart, if that is a trace and a run is found within the bounds.
// The sides are as they were compared, but still have their marks.
func (r *runner) difference(ctx context.Context, c Claim, found *bisim.Evidence, compared []Subject, sides []*lts.LTS) *evidence.Evidence {
	e := &evidence.Evidence{Verdict: lts.False, Difference: &evidence.Difference{Evidence: *found}}
	if found.Trace == nil {
		return e
	}
	subject, explored, l := c.Left, compared[0], sides[0]
	if found.Reversed {
		subject, explored, l = c.Right, compared[1], sides[1]
	}
	if !subject.hasOwnLabels() {
		e.Difference.Phrases = phrases(subject.Agent, l, found.Trace)
	}
	trace := evidence.Ending(found.Trace, found.Refusal, found.Diverges)
	if subject.Agent != nil && explored.Agent == nil { // a path of a quotient is not one of the agent
		e.Run = walk(ctx, subject.Agent, trace)
		return e
	}
	labels := slices.Clone(l.Labels())
	for i, caveat := range caveats(subject, l.Alphabet()) {
		if caveat != "" {
			labels[i] = labels[lts.Tau]
		}
	}
	path, loop, err := trace.Search(ctx, l, labels, searchedStates)
	if err == nil {
		e.Run = runOf(ctx, r.spaces[explored.Agent], l, path, loop)
	}
	return e
}

func phrases(agent *ccs.Agent, l *lts.LTS, trace []string) []string {
	numbers := map[string]lts.Label{}
	for i, label := range l.Labels() {
		numbers[label] = lts.Label(i)
	}
	texts := make([]string, len(trace))
	for i, label := range trace {
		texts[i] = agent.PhraseOf(l.Action(numbers[label]))
	}
	return texts
}

// walk gives a run with a trace, or nil.
func walk(ctx context.Context, agent *ccs.Agent, trace evidence.Trace) *evidence.Run {
	walker, err := agent.Walker(ctx)
	if err != nil {
		return nil
	}
	path, err := trace.Walk(ctx, walker.Moves, walkedStates)
	if err != nil {
		return nil
	}
	run, _ := path.Run(ctx, walker) // without its run, a difference is still evidence
	return run
}

// teller tells the paths of a space, and is nil if that is.
func teller(ctx context.Context, space *ccs.Space) evidence.Teller {
	if space == nil {
		return nil
	}
	return func(path []lts.Edge) (*ccs.Story, error) { return space.Tell(ctx, path) }
}
