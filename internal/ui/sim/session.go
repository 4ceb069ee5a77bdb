package sim

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/console"
)

// Options adjusts a session.
type Options struct {
	// JSON prints each state as a line of JSON.
	JSON bool
	// MaxStates, if not 0, bounds the search behind a trace of labels.
	MaxStates int
	// Explain says which bound an error is about, and how to raise it.
	Explain func(error) string
	// Only picks among the traces of a report, by their claims' titles.
	Only *regexp.Regexp
	// AnyAgent says that the user named no agent, so a claim's trace brings its own.
	AnyAgent bool
	// Seed is that of random walks, if Seeded is set.
	Seed   uint64
	Seeded bool
}

// A Session is one user's walk through one agent.
type Session struct {
	*console.Console
	opts    Options
	agent   *ccs.Agent
	claims  map[string][]ccs.Claim // by title
	walker  *ccs.Walker
	run     *Run
	actions map[string]action
	dice    *rand.Rand // nil until the first random walk
	// interactive is true if a person types the commands, and so a bad one ends nothing.
	interactive bool
}

// Open gives a session at the initial state of a process expression.
func Open(ctx context.Context, c *console.Console, model *ccs.Model, process string, opts Options) (*Session, error) {
	agent, err := model.Agent(ctx, process)
	if err != nil {
		return nil, err
	}
	c.ShowWarnings(agent.Warnings())
	s := &Session{Console: c, opts: opts, actions: actions(), claims: map[string][]ccs.Claim{}}
	for _, claim := range model.Claims() {
		s.claims[claim.Title] = append(s.claims[claim.Title], claim)
	}
	return s, s.walk(ctx, agent)
}

// Play shows each state of the trace that was loaded, and reads no command.
func (s *Session) Play(ctx context.Context) error {
	err := s.show(ctx)
	for err == nil && s.run.Ahead() > 0 && s.Out.Failure == nil {
		err = s.forward(ctx, 1)
	}
	return err
}

func (s *Session) walk(ctx context.Context, agent *ccs.Agent) error {
	walker, err := agent.Walker(ctx)
	if err == nil {
		s.agent, s.walker, s.run = agent, walker, New(walker)
	}
	return err
}

// Converse obeys commands until they end.
func (s *Session) Converse(ctx context.Context, from *os.File) error {
	in := newCommandReader(from, s.Err)
	if s.interactive = in.terminal; s.interactive {
		signal.Reset(os.Interrupt) // Ctrl-C now stops one command, and not the whole
		s.say("Type a move's number, or help.")
	}
	if err := s.attempt(ctx, s.show); err != nil {
		return err
	}
	for number := 1; s.Out.Failure == nil; number++ {
		line, err := in.read(ctx)
		if err == nil {
			err = s.attempt(ctx, func(ctx context.Context) error { return s.obey(ctx, line) })
		}
		switch {
		case errors.Is(err, errQuit):
			return nil
		case limit.Reached(err) || GaveUp(err):
			return err
		case err != nil:
			return commandError(number, line, err)
		}
	}
	return nil
}

// attempt does one command. On a terminal it gives only the errors that end the whole.
func (s *Session) attempt(ctx context.Context, do func(context.Context) error) error {
	if !s.interactive {
		return do(ctx)
	}
	interruptible := func(do func(context.Context) error) error {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		return do(ctx)
	}
	before := s.run.At()
	err := interruptible(do)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		s.Warnf("\ninterrupted at step %d", s.run.Length(s.run.At()))
		if err = nil; s.run.At() != before {
			err = interruptible(s.show)
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errQuit):
		return err
	case limit.Reached(err):
		s.Warnf("%s", s.opts.Explain(err))
	case err != nil:
		s.Warnf("%v", err)
	}
	return nil
}

// commandError places an error on a line of the commands.
func commandError(number int, line string, err error) error {
	placed := &diag.Error{Place: diag.Place{File: "(commands)", Line: number, Column: 1, Text: line}, Message: err.Error()}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		placed.Message, placed.Related = "this runs into an error", []*diag.Error{fault}
	}
	return placed
}

// ErrorText is [diag.Line] with the model's fault, if a command ran into one.
func ErrorText(err error) string {
	if placed, ok := errors.AsType[*diag.Error](err); ok && len(placed.Related) > 0 {
		return placed.Summary() + ": " + placed.Related[0].Summary()
	}
	return diag.Line(err)
}
