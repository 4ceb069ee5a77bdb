package main

// Fitting the traces of a file to sim's agent.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/sim"
)

// searchedStates bounds the search behind a trace of labels, unless --max-states does.
const searchedStates = 200_000

// A fit is the path behind some evidence.
type fit struct {
	sim.Path
	name  string
	notes []string
	// doubt is set if the path has the steps of the evidence, but does not end as that says.
	doubt string
}

func gaveUp(err error) bool {
	_, ok := errors.AsType[*sim.GaveUpError](err)
	return ok
}

// load replaces the run's path. After an error the run is as it was.
func (s *simulator) load(ctx context.Context, name string) (err error) {
	shown := name
	if name == "-" {
		shown = "standard input"
	}
	traces, err := readTraces(ctx, name, shown)
	if err != nil {
		return err
	}
	picked := slices.DeleteFunc(slices.Clone(traces), func(t namedEvidence) bool { return t.Name != "" && !s.titles.MatchString(t.Name) })
	if len(picked) == 0 {
		return fmt.Errorf("--only %s matches no claim with a trace; %s has %s", s.only, shown, titlesOf(traces))
	}
	if s.anyAgent {
		agent, walker, run := s.agent, s.walker, s.run
		defer func() {
			if err != nil {
				s.agent, s.walker, s.run = agent, walker, run
			}
		}()
		if err := s.adopt(ctx, picked); err != nil {
			return err
		}
	}
	if own := slices.DeleteFunc(slices.Clone(picked), func(t namedEvidence) bool { return !s.isAbout(t) }); len(own) > 0 {
		picked = own
	}
	f, err := s.choose(ctx, picked)
	if err != nil {
		return fmt.Errorf("%s: %w", shown, err)
	}
	s.run.Load(f.Path)
	note := "loaded " + count(len(f.Moves), "step")
	if f.name != "" {
		note += " of " + quoted(f.name)
	}
	if f.Loop > 0 {
		note += fmt.Sprintf("; the loop starts with step %d", len(f.Moves)-f.Loop+1)
	}
	s.say(append([]string{note}, f.notes...)...)
	if f.doubt != "" {
		s.warnf("ccscheck: warning: %s", diag.Printable(f.doubt))
	}
	return nil
}

// adopt takes up the agent that a trace is one of. A program of threads has an agent for each kind of claim.
func (s *simulator) adopt(ctx context.Context, traces []namedEvidence) error {
	if len(traces) > 1 {
		return fmt.Errorf("pick a trace with --only: %s", titlesOf(traces))
	}
	switch claims := s.claims[traces[0].Name]; {
	case len(claims) == 0:
		return nil
	case traces[0].Evidence.Reversed && claims[0].Right != nil:
		return s.walk(ctx, claims[0].Right)
	default:
		return s.walk(ctx, claims[0].Left)
	}
}

// isAbout reports whether a trace belongs to a claim of the model, and is one of the agent.
func (s *simulator) isAbout(t namedEvidence) bool {
	return slices.ContainsFunc(s.claims[t.Name], func(c ccs.Claim) bool {
		side := c.Left
		if t.Evidence.Reversed && c.Right != nil {
			side = c.Right
		}
		return side.String() == s.agent.String()
	})
}

func titlesOf(traces []namedEvidence) string {
	var titles []string
	for _, t := range traces {
		titles = append(titles, quoted(t.Name))
	}
	return diag.Shorten(strings.Join(titles, ", "), 10*shownWidth)
}

// choose gives the one trace that fits the agent. One that ends as its evidence says beats those that do not.
func (s *simulator) choose(ctx context.Context, traces []namedEvidence) (fit, error) {
	var best fit
	var fitting []namedEvidence
	var misfits []string
	for _, t := range traces {
		f, err := s.fit(ctx, t.Evidence)
		if f.name = t.Name; err == nil && len(traces) > 1 && len(f.Moves) == 0 && f.doubt != "" {
			err = errors.New("it has no step, and is about another state")
		}
		switch {
		case limit.Reached(err):
			return f, err
		case gaveUp(err) && len(traces) > 1:
			return f, fmt.Errorf("%s: %w; raise --max-states, or pick one with --only: %s", quoted(t.Name), err, titlesOf(traces))
		case gaveUp(err):
			return f, fmt.Errorf("%w; raise --max-states", err)
		case err != nil:
			why, _, _ := strings.Cut(err.Error(), "\n  ") // a fault's first line will do
			why = diag.Printable(strings.ReplaceAll(why, "\n", " "))
			if len(traces) > 1 {
				why = quoted(t.Name) + ": " + why
			}
			misfits = append(misfits, why)
		case fitting == nil || best.doubt != "" && f.doubt == "":
			best, fitting = f, []namedEvidence{t}
		case (best.doubt == "") == (f.doubt == ""):
			fitting = append(fitting, t)
		}
	}
	switch agent := diag.Shorten(s.agent.String(), 60); {
	case len(fitting) > 1:
		return best, fmt.Errorf("%s fit %s; pick one with --only: %s", count(len(fitting), "trace"), agent, titlesOf(fitting))
	case len(fitting) == 0 && len(traces) == 1:
		return best, fmt.Errorf("the trace does not fit %s: %s", agent, misfits[0])
	case len(fitting) == 0:
		return best, fmt.Errorf("none of the %s fits %s: %s", count(len(traces), "trace"), agent, diag.Shorten(strings.Join(misfits, "; "), 10*shownWidth))
	}
	return best, nil
}

func (s *simulator) fit(ctx context.Context, e *evidenceReport) (f fit, err error) {
	labels := slices.Concat(e.Trace, e.Loop)
	if len(e.Steps) == 0 && (len(labels) > 0 || e.Refusal != nil || e.Diverges) {
		return s.search(ctx, e, labels)
	}
	if e.Trace != nil && len(labels) != len(e.Steps) || len(e.Loop) > len(e.Steps) {
		return f, fmt.Errorf(`it has %s, but %s in "steps"`, count(len(labels), "label"), count(len(e.Steps), "step"))
	}
	party := func(p *partyReport) *ccs.Party {
		if p == nil {
			return nil
		}
		return &ccs.Party{Action: p.Action, Position: p.Position}
	}
	steps := make([]ccs.Step, len(e.Steps))
	for i, step := range e.Steps {
		if e.Trace != nil && step.Label != labels[i] {
			return f, fmt.Errorf(`step %d has the label %s, but is %s in "steps"`, i+1, quoted(labels[i]), quoted(step.Label))
		}
		steps[i] = ccs.Step{Label: step.Label, Choice: step.Choice, Hidden: step.Hidden, Sender: party(step.Sender), Receiver: party(step.Receiver)}
	}
	if f.Path, err = s.run.Follow(ctx, steps, len(e.Loop)); err != nil {
		return f, err
	}
	if e.State != "" && e.State != s.walker.Text(f.End()) {
		f.doubt = "the steps fit, but the trace was made with another end: " + diag.Shorten(e.State, shownWidth)
	}
	if len(e.Strategy) > 0 {
		f.notes = append(f.notes, "the evidence branches where this trace ends; verify shows how")
	}
	return f, nil
}

// search finds a path for evidence that has only labels. If it can, it ends in the refusal or the divergence.
func (s *simulator) search(ctx context.Context, e *evidenceReport, labels []string) (f fit, err error) {
	bound := cmp.Or(s.flags.maxStates, searchedStates)
	plain := sim.Trace{Labels: labels, Loop: len(e.Loop)}
	if f.Path, err = s.run.Find(ctx, plain, bound); err != nil {
		return f, err
	}
	if e.Refusal != nil || e.Diverges {
		whole, ending := sim.Trace{Labels: labels, Refusal: e.Refusal}, "is stable and refuses {"+diag.Shorten(strings.Join(e.Refusal, ", "), shownWidth)+"}"
		if e.Diverges {
			whole, ending = sim.Trace{Labels: slices.Concat(labels, []string{"tau"}), Loop: 1}, "diverges"
		}
		switch path, err := s.run.Find(ctx, whole, bound); {
		case limit.Reached(err):
			return f, err
		case err != nil:
			f.doubt = "no state was found after this trace that " + ending
		default:
			f.Path, f.notes = path, []string{"the state at its end " + ending}
		}
	}
	if added := len(f.Moves) - len(labels); added > 0 {
		f.notes = append(f.notes, "the file gives only labels; this path adds "+count(added, "tau"))
	}
	return f, nil
}
