package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
)

type exploreFlags struct {
	reduce, output string
}

var writers = map[string]func(*lts.LTS, context.Context, io.Writer) error{
	".aut": (*lts.LTS).WriteAut,
	".dot": (*lts.LTS).WriteDot,
	".svg": func(l *lts.LTS, ctx context.Context, w io.Writer) error { return draw.LTS(ctx, w, l) },
}

func (a *app) exploreCommand() *cobra.Command {
	var flags exploreFlags
	command := &cobra.Command{
		Use:   "explore FILE [P]",
		Short: "Count, reduce or write the state space of an agent or a stored system",
		Example: `  ccscheck explore example:bench/philosophers Sys -D N=8
  ccscheck explore model.ccs Sys --reduce weak -o small.svg
  ccscheck explore large.aut --reduce branching -o small.aut`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.explore(ctx, withAgent(args), flags) }),
	}
	command.Flags().StringVar(&flags.reduce, "reduce", "", "reduce by a `RELATION`: strong, branching, div-branching or weak")
	command.Flags().StringVarP(&flags.output, "output", "o", "", "write the LTS to a `FILE`: .aut, .dot or .svg")
	a.flags.registerMethod(command, false)
	return command
}

func (f exploreFlags) check(args []string) error {
	switch {
	case len(args) == 1 && extension(fullName(args[0])) == ".ioa":
		return fmt.Errorf("%s is not a model; use `ccscheck diagnose`", args[0])
	case (len(args) != 1 || !isStored(args[0])) && (len(args) != 2 || isStored(args[0])):
		return errors.New("explore needs a model and an agent, or one .aut file")
	case f.reduce != "" && !bisim.Relation(f.reduce).HasQuotient():
		return fmt.Errorf("--reduce %s: wanted strong, branching, div-branching or weak", f.reduce)
	case f.output != "" && writers[extension(f.output)] == nil:
		return fmt.Errorf("-o %s: the name must end in .aut, .dot or .svg", f.output)
	}
	return nil
}

func (a *app) explore(ctx context.Context, args []string, flags exploreFlags) error {
	if err := flags.check(args); err != nil {
		return usageError{err}
	}
	space, err := await(ctx, &a.patience, func() (explored, error) { return a.stateSpace(ctx, args, flags) })
	if err == nil && flags.output != "" {
		err = a.writeSpace(ctx, space.system, flags.output)
	} else if limit.Reached(err) && flags.output != "" && !a.flags.json {
		defer a.Warnf("ccscheck: %s was not written", flags.output)
	}
	size, method := space.size, space.method
	if err != nil && !limit.Reached(err) {
		return err
	}
	if stopped, ok := errors.AsType[*lts.StoppedError](err); ok {
		size = stopped.Seen
	}
	if a.flags.json {
		return errors.Join(err, console.PrintJSON(a.Console, exploreReport{size.States, size.Transitions, size.Deadlocks, err == nil, limit.Name(err), method}))
	}
	counts := fmt.Sprintf("%s, %s, %s", words.Count(size.States, "state"), words.Count(size.Transitions, "transition"), words.Count(size.Deadlocks, "deadlock"))
	switch {
	case err != nil:
		a.Printf("%s: %s so far", a.Paint(console.Yellow, "undecided"), counts)
	case flags.reduce != "":
		a.Printf("%s, reduced by %s", counts, flags.reduce)
	default:
		a.Printf("%s", counts)
	}
	if method != "" {
		a.Printf("%s", diag.Printable(method))
	}
	return err
}

// explored is a state space, with the size of the last LTS that there was. The system is nil if it was only counted.
type explored struct {
	system *lts.LTS
	size   lts.Size
	method string
}

// stateSpace explores and reduces as the flags ask.
func (a *app) stateSpace(ctx context.Context, args []string, flags exploreFlags) (space explored, err error) {
	var model *ccs.Model
	if len(args) == 2 {
		if model, err = a.loadModel(ctx, args[0], false); err != nil {
			return space, err
		}
	}
	subject, err := a.subject(ctx, model, args[len(args)-1])
	if err != nil {
		return space, err
	}
	if subject.Agent != nil {
		a.ShowWarnings(subject.Agent.Warnings())
		defer func() { a.ShowWarnings(subject.Agent.DataWarnings()) }()
	}
	shrunk, how, err := verify.Shrink(ctx, verify.Subject(subject), verify.Method(a.flags.method), bisim.Relation(flags.reduce), a.exploreOptions())
	if space.method = how; err != nil {
		return space, err
	}
	l := shrunk.Stored
	if l == nil && flags == (exploreFlags{}) {
		space.size, err = shrunk.Agent.Count(ctx, a.exploreOptions())
		return space, err
	} else if l == nil {
		l, err = shrunk.Agent.Explore(ctx, a.exploreOptions())
		if refusal, givesUp := errors.AsType[*ccs.UnfitError](err); givesUp {
			space.method = "explored directly: " + refusal.Reason
			l, err = subject.Agent.Explore(ctx, a.exploreOptions())
		}
		if err != nil {
			return space, err
		}
	}
	if flags.reduce != "" {
		reduced, err := bisim.Reduce(ctx, l, bisim.Options{By: bisim.Relation(flags.reduce)})
		if err != nil {
			space.size = l.Size()
			return space, err
		}
		l = reduced
	}
	space.system, space.size = l, l.Size()
	return space, nil
}

func (a *app) writeSpace(ctx context.Context, l *lts.LTS, path string) error {
	if isStored(path) && slices.Contains(l.Labels(), "i") {
		a.ShowWarningf("the label i is silent in .aut files by default; read %s with --tau tau to keep it visible", path)
	}
	return a.writeFile(ctx, path, func(w io.Writer) error { return writers[extension(path)](l, ctx, w) })
}
