package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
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
		RunE: a.command(func(ctx context.Context, args []string) error { return a.bisim(ctx, args, flags) }),
	}
	command.Flags().StringVar(&flags.by, "by", string(bisim.Weak), "the `RELATION`")
	command.Flags().BoolVar(&flags.refines, "refines", false, "ask only whether P refines Q, by a preorder")
	command.Flags().BoolVar(&flags.all, "all", false, "decide every relation, in each direction")
	command.Flags().BoolVar(&flags.certify, "certify", false, certifyHelp)
	command.MarkFlagsMutuallyExclusive("all", "by")
	command.MarkFlagsMutuallyExclusive("all", "refines")
	return command
}

func (a *app) bisim(ctx context.Context, args []string, flags bisimFlags) error {
	claim := verify.Claim{Expected: true, Comparison: bisim.Options{By: bisim.Relation(flags.by), Refines: flags.refines}}
	if err := claim.Comparison.Validate(); err != nil {
		return usageError{err}
	}
	withModel := len(args) == 3 && !isStored(args[0])
	if !withModel && (len(args) != 2 || !isStored(args[0]) || !isStored(args[1])) {
		return usageError{errors.New("bisim needs a model and two agents, or two .aut files")}
	}
	sides, opts := args[len(args)-2:], a.verifyOptions(flags.certify)
	var err error
	if claim.Left, claim.Right, err = a.readSides(ctx, args); limit.Reached(err) && !flags.all {
		return a.showComparison(sides, claim, verify.Outcome{Stop: err}, opts)
	} else if err != nil {
		return err
	}
	if flags.all {
		return a.compareAll(ctx, sides, claim, opts)
	}
	for claim, outcome := range verify.Run(ctx, []verify.Claim{claim}, opts) {
		err = a.showComparison(sides, claim, outcome, opts)
	}
	return err
}

func (a *app) readSides(ctx context.Context, args []string) (left, right verify.Subject, err error) {
	var model *ccs.Model
	if len(args) == 3 {
		model, err = a.loadModel(ctx, args[0], false)
	}
	if err == nil {
		left, err = a.subject(ctx, model, args[len(args)-2])
	}
	if err == nil {
		right, err = a.subject(ctx, model, args[len(args)-1])
	}
	return left, right, err
}

func (a *app) showComparison(sides []string, c verify.Claim, o verify.Outcome, opts verify.Options) error {
	s := statusOf(c, o)
	a.note(s)
	defer a.showDetails("  ", c, o, opts, false)
	if a.flags.json {
		if o.Stop != nil {
			a.fail(o.Stop)
		}
		return errors.Join(o.Fault, printJSON(a.console, bisimReport{c.Comparison.By, c.Comparison.Refines, newOutcomeReport(o)}))
	}
	if o.Fault != nil {
		return o.Fault
	}
	sign := "~"
	if c.Comparison.Refines {
		sign = "<="
	}
	left, right := diag.Printable(sides[0]), diag.Printable(sides[1])
	a.printf("%s %s %s by %s: %s", left, sign, right, c.Comparison.By, a.paint(results[s].colour, o.Verdict.String()))
	if o.Verdict == lts.Undecided {
		a.printf("  %s", a.flags.explain(o.Stop))
		return nil
	}
	a.printf("  %s: %s\n  %s: %s", left, sizeText(o.Sizes[0]), right, sizeText(o.Sizes[1]))
	if o.Certified {
		a.printf("  certified")
	}
	return nil
}
