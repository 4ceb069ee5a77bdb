package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
	"ccscheck/verify"
)

type bisimFlags struct {
	by                    string
	refines, all, certify bool
}

func (a *app) bisimCommand() *cobra.Command {
	var flags bisimFlags
	command := &cobra.Command{
		Use:   "bisim [FILE] P Q",
		Short: "Decide whether two agents or stored systems are equivalent",
		Long: `Decide whether P and Q are equivalent, or whether P refines Q. Each is a process
expression over the model FILE, or an .aut file.

Equivalences: strong, weak, congruence, branching, div-branching.
Preorders: simulation, ready-simulation, weak-simulation, trace, weak-trace, failures,
failures-divergences. Without --refines, a preorder must hold in both directions.`,
		Example: `  ccscheck bisim example:linda/lindad Linda LindaDQuiet
  ccscheck bisim model.ccs Impl Spec --by branching
  ccscheck bisim model.ccs Impl Spec --refines --by failures
  ccscheck bisim model.ccs Impl stored.aut --all
  ccscheck bisim left.aut right.aut --by strong`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.bisim(ctx, args, flags) }),
	}
	command.Flags().StringVar(&flags.by, "by", string(bisim.Weak), "the `RELATION`")
	command.Flags().BoolVar(&flags.refines, "refines", false, "ask only whether P refines Q, by a preorder")
	command.Flags().BoolVar(&flags.all, "all", false, "decide every relation, in each direction")
	command.Flags().BoolVar(&flags.certify, "certify", false, certifyHelp)
	command.MarkFlagsMutuallyExclusive("all", "by")
	command.MarkFlagsMutuallyExclusive("all", "refines")
	a.flags.registerMethod(command, true)
	return command
}

func (a *app) bisim(ctx context.Context, args []string, flags bisimFlags) error {
	by := bisim.Options{By: bisim.Relation(flags.by), Refines: flags.refines}
	if err := by.Validate(); err != nil {
		return usageError{err}
	}
	withModel := len(args) == 3 && !isStored(args[0])
	if !withModel && (len(args) != 2 || !isStored(args[0]) || !isStored(args[1])) {
		return usageError{errors.New("bisim needs a model and two agents, or two .aut files")}
	}
	sides, opts := args[len(args)-2:], a.verifyOptions(flags.certify)
	subjects, err := await(ctx, &a.patience, func() ([2]verify.Subject, error) { return a.readSides(ctx, args) })
	left, right := subjects[0], subjects[1]
	switch {
	case limit.Reached(err) && !flags.all:
		return a.showComparison(sides, by, verify.Result{Stop: err})
	case err != nil:
		return err
	case flags.all:
		return a.compareAll(ctx, sides, left, right, opts)
	}
	for result := range a.runClaims(ctx, []verify.Claim{verify.Related("", left, right, by)}, opts) {
		err = a.showComparison(sides, by, result)
	}
	return err
}

func (a *app) readSides(ctx context.Context, args []string) (subjects [2]verify.Subject, err error) {
	var model *ccs.Model
	if len(args) == 3 {
		model, err = a.loadModel(ctx, args[0], false)
	}
	if err == nil {
		subjects[0], err = a.subject(ctx, model, args[len(args)-2])
	}
	if err == nil {
		subjects[1], err = a.subject(ctx, model, args[len(args)-1])
	}
	return subjects, err
}

func (a *app) showComparison(sides []string, by bisim.Options, r verify.Result) error {
	s := statuses[r.Status()]
	a.note(s)
	defer a.showDetails("  ", r, false)
	if a.flags.json {
		if r.Stop != nil {
			a.fail(r.Stop)
		}
		return errors.Join(r.Fault, console.PrintJSON(a.Console, bisimReport{by.By, by.Refines, r.Record()}))
	}
	if r.Fault != nil {
		return r.Fault
	}
	sign := "~"
	if by.Refines {
		sign = "<="
	}
	left, right := diag.Printable(sides[0]), diag.Printable(sides[1])
	a.Printf("%s %s %s by %s: %s", left, sign, right, by.By, a.Paint(results[s].colour, r.Verdict.String()))
	if r.Verdict == lts.Undecided {
		a.Printf("  %s", a.flags.explain(r.Stop))
		return nil
	}
	a.Printf("  %s: %s\n  %s: %s", left, console.Size(r.Left), right, console.Size(r.Right))
	if r.Certified {
		a.Printf("  certified")
	}
	return nil
}
