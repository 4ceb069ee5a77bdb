package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/diag"
	"ccscheck/internal/limit"
	"ccscheck/internal/verify"
	"ccscheck/lts"
)

type bisimFlags struct {
	by      string
	refines bool
}

func (a *app) bisimCommand() *cobra.Command {
	var flags bisimFlags
	command := &cobra.Command{
		Use:   "bisim [FILE] P Q",
		Short: "Decide whether two agents or stored systems are equivalent",
		Long:  "Decide whether P and Q are equivalent. Each is a process expression over the model FILE, or an .aut file.",
		Example: `  ccscheck bisim example:linda/lindad Linda LindaDQuiet
  ccscheck bisim model.ccs Impl Spec --by branching
  ccscheck bisim model.ccs Impl stored.aut
  ccscheck bisim left.aut right.aut --by strong`,
		RunE: a.command(func(ctx context.Context, args []string) error { return a.bisim(ctx, args, flags) }),
	}
	command.Flags().StringVar(&flags.by, "by", string(bisim.Weak), "the `RELATION`")
	command.Flags().BoolVar(&flags.refines, "refines", false, "ask only whether P refines Q, by a preorder")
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
	sides := args[len(args)-2:]
	var err error
	if claim.Left, claim.Right, err = a.readSides(ctx, args); limit.Reached(err) {
		return a.showComparison(sides, claim, verify.Outcome{Stop: err})
	} else if err != nil {
		return err
	}
	for claim, outcome := range verify.Run(ctx, []verify.Claim{claim}, verify.Options{Explore: a.exploreOptions()}) {
		err = a.showComparison(sides, claim, outcome)
	}
	return err
}

func (a *app) readSides(ctx context.Context, args []string) (left, right verify.Subject, err error) {
	var model *ccs.Model
	if len(args) == 3 {
		model, err = a.loadModel(ctx, args[0])
	}
	if err == nil {
		left, err = a.subject(ctx, model, args[len(args)-2])
	}
	if err == nil {
		right, err = a.subject(ctx, model, args[len(args)-1])
	}
	return left, right, err
}

func (a *app) showComparison(sides []string, c verify.Claim, o verify.Outcome) error {
	s := statusOf(c, o)
	a.note(s)
	if a.flags.json {
		if o.Stop != nil {
			a.fail(o.Stop)
		}
		return errors.Join(o.Fault, printJSON(a.console, bisimReport{c.Comparison.By, c.Comparison.Refines, a.outcomeReport(o)}))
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
	return nil
}
