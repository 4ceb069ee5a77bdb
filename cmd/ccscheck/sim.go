package main

// The command line of sim, and its loop.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/sim"
)

type simFlags struct {
	trace, only string
	seed        uint64
	seeded      bool
}

// A simulator is one user's walk through one agent.
type simulator struct {
	*app
	simFlags
	agent   *ccs.Agent
	claims  map[string][]ccs.Claim // by title
	walker  *ccs.Walker
	run     *sim.Run
	actions map[string]simAction
	titles  *regexp.Regexp
	dice    *rand.Rand // nil until the first random walk
	// interactive is true if a person types the commands, and so a bad one ends nothing.
	interactive bool
	// anyAgent says that no agent was named, so a claim's trace brings its own.
	anyAgent bool
}

func (a *app) simCommand() *cobra.Command {
	s := &simulator{app: a, actions: simActions()}
	command := &cobra.Command{
		Use:   "sim FILE P",
		Short: "Step through an agent, or through a counterexample",
		Long:  "Show the state of P and its moves, and read commands from standard input, one a line.\n\n" + simHelp,
		Example: `  ccscheck sim example:bench/philosophers Sys -D Fixed=false
  echo 'random 100' | ccscheck sim model.ccs Sys --seed 1
  ccscheck verify model.ccs --json | ccscheck sim model.ccs Sys --trace -`,
	}
	command.RunE = a.command(func(ctx context.Context, args []string) error {
		s.seeded = command.Flags().Changed("seed")
		s.anyAgent = len(args) == 1
		err := s.start(ctx, withAgent(args))
		if err != nil && a.flags.json {
			printJSONLine(a.console, errorReport{simErrorText(err)})
		}
		if gaveUp(err) {
			a.note(undecided)
			a.warnf("ccscheck: undecided: %v", err)
			return nil
		}
		return err
	})
	command.Flags().StringVar(&s.trace, "trace", "", "load a saved trace, or the JSON of verify or bisim, from a `FILE`; - is standard input")
	command.Flags().StringVar(&s.only, "only", "", "load the trace of the claim whose title matches `REGEXP`")
	command.Flags().Uint64Var(&s.seed, "seed", 0, "make random walks repeat, from the seed `N`")
	return command
}

func (s *simulator) start(ctx context.Context, args []string) (err error) {
	if len(args) != 2 || isStored(args[0]) || isStored(args[1]) {
		return usageError{errors.New("sim needs a model and an agent, as in: sim example:bench/philosophers Sys")}
	}
	if s.titles, err = regexp.Compile(s.only); err != nil {
		return usageError{fmt.Errorf("--only: %w", err)}
	}
	modelPiped, tracePiped := isStdin(args[0]), s.trace == "-" || isStdin(s.trace)
	if modelPiped && tracePiped {
		return usageError{errors.New("the model and the trace cannot both come from standard input")}
	}
	if err := s.open(ctx, args[0], args[1]); err != nil {
		return err
	}
	if s.trace != "" {
		if err := s.load(ctx, s.trace); err != nil {
			return err
		}
	}
	if !modelPiped && !tracePiped {
		return s.converse(ctx, os.Stdin)
	}
	if s.out.terminal {
		if tty, err := os.Open("/dev/tty"); err == nil {
			return s.converse(ctx, tty) // it stays open, since a read may still wait on it
		}
	}
	err = s.show(ctx)
	for err == nil && s.run.Ahead() > 0 && s.out.err == nil {
		err = s.forward(ctx, 1)
	}
	return err
}

func (s *simulator) open(ctx context.Context, file, agent string) error {
	model, err := s.loadModel(ctx, file, false)
	if err != nil {
		return err
	}
	if s.agent, err = model.Agent(ctx, agent); err != nil {
		return err
	}
	s.showWarnings(s.agent.Warnings())
	s.claims = map[string][]ccs.Claim{}
	for _, c := range model.Claims() {
		s.claims[c.Title] = append(s.claims[c.Title], c)
	}
	return s.walk(ctx, s.agent)
}

func (s *simulator) walk(ctx context.Context, agent *ccs.Agent) error {
	walker, err := agent.Walker(ctx)
	if err == nil {
		s.agent, s.walker, s.run = agent, walker, sim.New(walker)
	}
	return err
}

// converse obeys commands until they end.
func (s *simulator) converse(ctx context.Context, from *os.File) error {
	in := newCommandReader(from, s.err)
	if s.interactive = in.terminal; s.interactive {
		signal.Reset(os.Interrupt) // Ctrl-C now stops one command, and not the whole
		s.say("Type a move's number, or help.")
	}
	if err := s.attempt(ctx, s.show); err != nil {
		return err
	}
	for number := 1; s.out.err == nil; number++ {
		line, err := in.read(ctx)
		if err == nil {
			err = s.attempt(ctx, func(ctx context.Context) error { return s.obey(ctx, line) })
		}
		switch {
		case errors.Is(err, errQuit):
			return nil
		case limit.Reached(err) || gaveUp(err):
			return err
		case err != nil:
			return commandError(number, line, err)
		}
	}
	return nil
}

// attempt does one command. On a terminal it gives only the errors that end the whole.
func (s *simulator) attempt(ctx context.Context, do func(context.Context) error) error {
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
		s.warnf("\ninterrupted at step %d", s.run.At())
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
		s.warnf("%s", s.flags.explain(err))
	case err != nil:
		s.warnf("%v", err)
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

// simErrorText is errorText with the model's fault, if a command ran into one.
func simErrorText(err error) string {
	if placed, ok := errors.AsType[*diag.Error](err); ok && len(placed.Related) > 0 {
		return placed.Summary() + ": " + placed.Related[0].Summary()
	}
	return errorText(err)
}
