package verify

// Claims about runs. They are tried on growing parts of a space whose labels say who takes each step, and what is behind it.

import (
	"context"
	"errors"
	"slices"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/meaning"
	"ccscheck/internal/evidence"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A runsCheck is the work on one such claim.
type runsCheck struct {
	*runner
	*ground.Runs
	// subject is that of the claim, or the agent that observes it.
	subject Subject
}

func (r *runner) checkRuns(ctx context.Context, i int, written *ground.RunsError, o *Outcome) error {
	c := r.claims[i]
	o.Runs = true
	agent := r.forRuns[i]
	delete(r.forRuns, i)
	runs, err := written.Expand(ctx)
	if err != nil {
		r.close(agent)
		return err
	}
	if c.Left.Agent == nil {
		if c.Left, err = seenBy(ctx, c.Left, written.Names, o); err != nil {
			return err
		}
		return runsCheck{r, runs, c.Left}.decide(ctx, c, o)
	}
	if agent == nil {
		agent = c.Left.Agent.ForRuns(runs.Observation)
	}
	err = runsCheck{r, runs, Subject{Agent: agent}}.decide(ctx, c, o)
	if later := r.claimsFrom(i)[1:]; err == nil && len(later) > 0 && r.observesAlike(ctx, i, later[0], written) {
		r.forRuns[later[0]] = agent
	} else {
		r.close(agent)
	}
	return err
}

// observesAlike reports whether a later claim about the same agent is about runs, and needs the same space.
func (r *runner) observesAlike(ctx context.Context, turn, later int, written *ground.RunsError) bool {
	if r.claims[later].Formula == nil {
		return false
	}
	defer r.chargeSince(time.Now(), turn, later)
	_, err := r.formula(ctx, later)
	other, ok := errors.AsType[*ground.RunsError](err)
	return ok && other.Observed() == written.Observed()
}

func (c runsCheck) decide(ctx context.Context, claim Claim, o *Outcome) error {
	opts := ltl.Options{Explain: slices.Contains(c.explained(claim), lts.False), Certify: c.opts.Certify, Workers: c.opts.Explore.Workers}
	var last *meaning.Labelled
	var result ltl.Result
	err := c.inStages(ctx, []Subject{c.subject}, o, func(parts []*lts.LTS) (done bool, err error) {
		last = c.label(parts[0])
		result, err = ltl.Check(ctx, last.System(c.Processes), c.Formula, opts)
		o.Verdict, o.Certified = result.Verdict, result.Certified
		return o.Verdict != lts.Undecided, err
	})
	if errors.Is(err, ltl.ErrTooLarge) {
		return diag.Errorf(c.Pos, "%v; if part of the formula is about fairness, say that after assuming", err)
	}
	if last == nil {
		return err
	}
	o.addCaveats(claim.Left, last.LTS)
	announce(ctx, *o)
	c.warn(o, ccs.RunsWarnings(slices.Concat(last.Sets()...), last.Names, last.Complete() && !c.reduced, claim.Left.Agent))
	if c.Processes.Assumed && len(last.Processes) == 1 && !c.Generated {
		const problem = "%s, so fair processes rules out no run; name the actions that must get their turn, as in assuming fair {a}"
		c.warn(o, []*ccs.Error{diag.Errorf(c.Processes.Pos, problem, oneProcess(claim.Left))})
	}
	if result.Run != nil {
		o.Evidence = c.explain(ctx, claim, last, result)
	}
	return err
}

// explain gives the evidence of a result that has a run, with any hint.
func (c runsCheck) explain(ctx context.Context, claim Claim, l *meaning.Labelled, result ltl.Result) *evidence.Evidence {
	if c.spaces[c.subject.Agent].Merges() {
		return c.explainReplayed(ctx, claim, result.Run)
	}
	e := c.evidence(ctx, l, result)
	if claim.Expected && !c.Generated {
		e.Hint = c.hint(ctx, claim, l, result.Run)
	}
	return e
}

func (c runsCheck) label(l *lts.LTS) *meaning.Labelled {
	if c.subject.Agent == nil {
		return meaning.OfStored(l, c.Runs)
	}
	space := c.spaces[c.subject.Agent]
	return meaning.Of(l, c.Runs, space.Details(), space.Processes())
}

func oneProcess(s Subject) string {
	if s.Agent == nil {
		return "a stored system is one process"
	}
	return "the agent starts as one process"
}

// notes names the parts of the formula that fail and, for an invariant, the values that break it.
func (c runsCheck) notes(ctx context.Context, result ltl.Result) []mucalc.Note {
	notes := c.Notes(result.Blame)
	for _, part := range result.Blame {
		if probe, ok := c.Breach(part); ok {
			values, _ := c.spaces[c.subject.Agent].Explain(ctx, result.At, lts.Label(probe+1)) // a bound may take them, but not the verdict
			notes = append(notes, values...)
		}
	}
	return notes
}

func (c runsCheck) evidence(ctx context.Context, l *meaning.Labelled, result ltl.Result) *evidence.Evidence {
	run, e := result.Run, &evidence.Evidence{Verdict: lts.False}
	e.Run = evidence.OfEdges(l.LTS, slices.Concat(run.Stem, run.Loop), len(run.Loop), teller(ctx, c.spaces[c.subject.Agent]))
	e.Run.Stays = run.Stays
	for _, note := range c.notes(ctx, result) {
		e.Reasons = append(e.Reasons, evidence.Reason(note))
	}
	if len(run.Loop) == 0 || !c.Processes.Assumed && len(c.Groups) == 0 {
		return e
	}
	for _, rest := range l.System(ground.Processes{Assumed: true}).Rests(run.Loop) {
		if !c.isAuthors(rest.Group) {
			continue
		}
		shown := evidence.Rest{Enabled: evidence.Never}
		if rest.Group < len(c.Groups) {
			shown.Actions = c.Groups[rest.Group].Text
		} else {
			shown.Process = l.Processes[rest.Group-len(c.Groups)]
		}
		if rest.Enabled == len(run.Loop) {
			shown.Enabled = evidence.Always
		} else if rest.Enabled > 0 {
			shown.Enabled, shown.Before = evidence.Sometimes, e.Run.NumberInLoop(rest.Disabled)
		}
		e.Rests = append(e.Rests, shown)
	}
	return e
}

// isAuthors reports whether the claim's author knows a group. A front end may make up assumptions, and processes for variables.
func (c runsCheck) isAuthors(group int) bool {
	if group < len(c.Groups) {
		return !c.Generated
	}
	return c.subject.Agent == nil || !c.spaces[c.subject.Agent].IsPassive(group-len(c.Groups))
}
