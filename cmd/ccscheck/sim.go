package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"ccscheck/internal/ui/console"
	"ccscheck/internal/ui/sim"
)

type simFlags struct {
	trace, only string
	seed        uint64
	seeded      bool
}

func (a *app) simCommand() *cobra.Command {
	var flags simFlags
	command := &cobra.Command{
		Use:   "sim FILE P",
		Short: "Step through an agent, or through a counterexample",
		Long:  "Show the state of P and its moves, and read commands from standard input, one a line.\n\n" + sim.Help,
		Example: `  ccscheck sim example:bench/philosophers Sys -D Fixed=false
  echo 'random 100' | ccscheck sim model.ccs Sys --seed 1
  ccscheck verify model.ccs --json | ccscheck sim model.ccs Sys --trace -`,
	}
	command.RunE = a.command(func(ctx context.Context, args []string) error {
		flags.seeded = command.Flags().Changed("seed")
		err := a.sim(ctx, args, flags)
		if err != nil && a.flags.json {
			console.PrintJSONLine(a.Console, errorReport{sim.ErrorText(err)})
		}
		if sim.GaveUp(err) {
			a.note(undecided)
			a.Warnf("ccscheck: undecided: %v", err)
			return nil
		}
		return err
	})
	command.Flags().StringVar(&flags.trace, "trace", "", "load a saved trace, or the JSON of verify or bisim, from a `FILE`; - is standard input")
	command.Flags().StringVar(&flags.only, "only", "", "load the trace of the claim whose title matches `REGEXP`")
	command.Flags().Uint64Var(&flags.seed, "seed", 0, "make random walks repeat, from the seed `N`")
	return command
}

func (a *app) sim(ctx context.Context, given []string, flags simFlags) error {
	args := withAgent(given)
	if len(args) != 2 || isStored(args[0]) || isStored(args[1]) {
		return usageError{errors.New("sim needs a model and an agent, as in: sim example:bench/philosophers Sys")}
	}
	only, err := regexp.Compile(flags.only)
	if err != nil {
		return usageError{fmt.Errorf("--only: %w", err)}
	}
	modelPiped, tracePiped := sim.IsStdin(args[0]), flags.trace == "-" || sim.IsStdin(flags.trace)
	if modelPiped && tracePiped {
		return usageError{errors.New("the model and the trace cannot both come from standard input")}
	}
	model, err := a.loadModel(ctx, args[0], false)
	if err != nil {
		return err
	}
	session, err := sim.Open(ctx, a.Console, model, args[1], sim.Options{
		JSON: a.flags.json, MaxStates: a.flags.maxStates, Explain: a.flags.explain,
		Only: only, AnyAgent: len(given) == 1, Seed: flags.seed, Seeded: flags.seeded,
	})
	if err == nil && flags.trace != "" {
		err = session.Load(ctx, flags.trace)
	}
	if err != nil {
		return err
	}
	if !modelPiped && !tracePiped {
		return session.Converse(ctx, os.Stdin)
	}
	if a.Out.Terminal {
		if tty, err := os.Open("/dev/tty"); err == nil {
			return session.Converse(ctx, tty) // it stays open, since a read may still wait on it
		}
	}
	return session.Play(ctx)
}
