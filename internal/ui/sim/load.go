package sim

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
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
)

// searchedStates bounds the search behind a trace of labels, unless --max-states does.
const searchedStates = 200_000

// A fit is the path behind some evidence.
type fit struct {
	evidence.Path
	name  string
	notes []string
	// doubt is set if the path has the steps of the evidence, but does not end as that says.
	doubt string
}

// GaveUp reports whether the search behind a trace reached its bound.
func GaveUp(err error) bool {
	_, ok := errors.AsType[*evidence.GaveUpError](err)
	return ok
}

// Load replaces the run's path. After an error the run is as it was.
func (s *Session) Load(ctx context.Context, name string) (err error) {
	shown := name
	if name == "-" {
		shown = "standard input"
	}
	traces, err := evidence.ReadTraces(ctx, name, shown)
	if err != nil {
		return err
	}
	picked := slices.DeleteFunc(slices.Clone(traces), func(t evidence.Named) bool { return t.Name != "" && !s.opts.Only.MatchString(t.Name) })
	if len(picked) == 0 {
		return fmt.Errorf("--only %s matches no claim with a trace; %s has %s", s.opts.Only, shown, titlesOf(traces))
	}
	if own := slices.DeleteFunc(slices.Clone(picked), func(t evidence.Named) bool { return !s.isAbout(t) }); len(own) > 0 && !s.opts.AnyAgent {
		picked = own
	}
	if s.opts.AnyAgent || slices.ContainsFunc(picked, s.hasSettings) {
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
	f, err := s.choose(ctx, picked)
	if err != nil {
		return fmt.Errorf("%s: %w", shown, err)
	}
	s.run.Load(f.Path)
	note := "loaded " + words.Count(s.run.Length(len(f.Moves)), "step")
	if f.name != "" {
		note += " of " + words.Quoted(f.name)
	}
	if f.Loop > 0 {
		note += fmt.Sprintf("; the loop starts with step %d", s.run.Length(len(f.Moves)-f.Loop)+1)
	}
	s.say(append([]string{note}, f.notes...)...)
	if f.doubt != "" {
		s.ShowWarningf("%s", diag.Printable(f.doubt))
	}
	return nil
}

// adopt takes up the agent that a trace is one of. A program of threads has an agent for each kind of claim.
func (s *Session) adopt(ctx context.Context, traces []evidence.Named) error {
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
func (s *Session) isAbout(t evidence.Named) bool {
	return slices.ContainsFunc(s.claims[t.Name], func(c ccs.Claim) bool {
		side := c.Left
		if t.Evidence.Reversed && c.Right != nil {
			side = c.Right
		}
		return side.String() == s.agent.String()
	})
}

// hasSettings reports whether a trace is one of the agent under the other constants that its claim sets.
func (s *Session) hasSettings(t evidence.Named) bool {
	return s.isAbout(t) && len(s.claims[t.Name][0].Constants) > 0
}

func titlesOf(traces []evidence.Named) string {
	var titles []string
	for _, t := range traces {
		titles = append(titles, words.Quoted(t.Name))
	}
	return diag.Shorten(strings.Join(titles, ", "), 10*evidence.ShownWidth)
}

// choose gives the one trace that fits the agent. One that ends as its evidence says beats those that do not.
func (s *Session) choose(ctx context.Context, traces []evidence.Named) (fit, error) {
	var best fit
	var fitting []evidence.Named
	var misfits []string
	for _, t := range traces {
		f, err := s.fit(ctx, t.Evidence)
		if f.name = t.Name; err == nil && len(traces) > 1 && len(f.Moves) == 0 && f.doubt != "" {
			err = errors.New("it has no step, and is about another state")
		}
		switch {
		case limit.Reached(err):
			return f, err
		case GaveUp(err) && len(traces) > 1:
			return f, fmt.Errorf("%s: %w; raise --max-states, or pick one with --only: %s", words.Quoted(t.Name), err, titlesOf(traces))
		case GaveUp(err):
			return f, fmt.Errorf("%w; raise --max-states", err)
		case err != nil:
			why, _, _ := strings.Cut(err.Error(), "\n  ") // a fault's first line will do
			why = diag.Printable(strings.ReplaceAll(why, "\n", " "))
			if len(traces) > 1 {
				why = words.Quoted(t.Name) + ": " + why
			}
			misfits = append(misfits, why)
		case fitting == nil || best.doubt != "" && f.doubt == "":
			best, fitting = f, []evidence.Named{t}
		case (best.doubt == "") == (f.doubt == ""):
			fitting = append(fitting, t)
		}
	}
	switch agent := diag.Shorten(s.agent.String(), 60); {
	case len(fitting) > 1:
		return best, fmt.Errorf("%s fit %s; pick one with --only: %s", words.Count(len(fitting), "trace"), agent, titlesOf(fitting))
	case len(fitting) == 0 && len(traces) == 1:
		return best, fmt.Errorf("the trace does not fit %s: %s", agent, misfits[0])
	case len(fitting) == 0:
		return best, fmt.Errorf("none of the %s fits %s: %s", words.Count(len(traces), "trace"), agent, diag.Shorten(strings.Join(misfits, "; "), 10*evidence.ShownWidth))
	}
	return best, nil
}

func (s *Session) fit(ctx context.Context, e *evidence.Record) (f fit, err error) {
	if e.Run != nil { // if this is another agent, the labels may still fit
		f, err = s.fit(ctx, e.Run)
		if limit.Reached(err) {
			return f, err
		}
		if err == nil && f.doubt == "" && e.Run.State != "" {
			if e.Refusal != nil || e.Diverges {
				f.notes = append(f.notes, "the state at its end "+endingOf(e))
			}
			return f, nil
		}
		f = fit{}
	}
	labels := slices.Concat(e.Trace, e.Loop)
	if len(e.Steps) == 0 && (len(labels) > 0 || e.Refusal != nil || e.Diverges) {
		return s.search(ctx, e, labels)
	}
	if e.Trace != nil && len(labels) != len(e.Steps) || len(e.Loop) > len(e.Steps) {
		return f, fmt.Errorf(`it has %s, but %s in "steps"`, words.Count(len(labels), "label"), words.Count(len(e.Steps), "step"))
	}
	steps := make([]ccs.Step, len(e.Steps))
	for i, step := range e.Steps {
		if e.Trace != nil && step.Label != labels[i] {
			return f, fmt.Errorf(`step %d has the label %s, but is %s in "steps"`, i+1, words.Quoted(labels[i]), words.Quoted(step.Label))
		}
		steps[i] = step.ToFollow()
	}
	if f.Path, err = s.run.Follow(ctx, steps, len(e.Loop)); err != nil {
		return f, err
	}
	ends, err := s.endsIn(ctx, f.Path, e.State)
	if err != nil {
		return f, err
	}
	if !ends {
		f.doubt = "the steps fit, but the trace was made with another end: " + diag.Shorten(e.State, evidence.ShownWidth)
	}
	if len(e.Strategy) > 0 {
		f.notes = append(f.notes, "the evidence branches where this trace ends; verify shows how")
	}
	if e.Stays {
		f.notes = append(f.notes, evidence.StaysLine)
	}
	f.notes = append(f.notes, evidence.RestLines(e.Rests)...)
	return f, nil
}

// endsIn reports whether a text, if there is one, is that of the state where a path ends. A report has it as it was
// before the loop, a saved trace as it was after, and an older file may have it as the state was first met.
func (s *Session) endsIn(ctx context.Context, p evidence.Path, text string) (bool, error) {
	if text == "" || text == s.walker.Text(end(p.Moves)) {
		return true, nil
	}
	for _, moves := range []int{len(p.Moves) - p.Loop, len(p.Moves)} {
		story, err := s.walker.Tell(ctx, p.Moves[:moves])
		if err != nil || story.End == text {
			return err == nil, err
		}
	}
	return false, nil
}

func endingOf(e *evidence.Record) string {
	if e.Diverges {
		return "diverges"
	}
	return "is stable and refuses {" + diag.Shorten(strings.Join(e.Refusal, ", "), evidence.ShownWidth) + "}"
}

// search finds a path for evidence that has only labels. If it can, it ends in the refusal or the divergence.
func (s *Session) search(ctx context.Context, e *evidence.Record, labels []string) (f fit, err error) {
	bound := cmp.Or(s.opts.MaxStates, searchedStates)
	plain := evidence.Trace{Labels: labels, Loop: len(e.Loop)}
	if f.Path, err = s.run.Find(ctx, plain, bound); err != nil {
		return f, err
	}
	if e.Refusal != nil || e.Diverges {
		whole, ending := evidence.Ending(labels, e.Refusal, e.Diverges), endingOf(e)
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
		f.notes = append(f.notes, "the file gives only labels; this path adds "+words.Count(added, "tau"))
	}
	return f, nil
}
