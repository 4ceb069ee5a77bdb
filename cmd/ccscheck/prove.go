package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
)

type proveFlags struct {
	ccs.ProveOptions
	lp string
}

// These field names are a contract: add, but never change.
type proveReport struct {
	Holds       *bool            `json:"holds"`
	Components  int              `json:"automata"`
	LocalStates int              `json:"localStates"`
	Variables   int              `json:"variables"`
	Constraints int              `json:"constraints"`
	Cases       int              `json:"cases"`
	Seconds     float64          `json:"seconds"`
	Limit       string           `json:"limit,omitempty"`
	Reason      string           `json:"reason,omitempty"`
	Evidence    *evidence.Record `json:"evidence,omitempty"`
}

func (a *app) proveCommand() *cobra.Command {
	var flags proveFlags
	command := &cobra.Command{
		Use:   "prove FILE P",
		Short: "Prove an agent free of deadlock by counting events, without its state space",
		Example: `  ccscheck prove example:bench/philosophers Sys -D N=100
  ccscheck prove example:stations/queue Faulty --component 'Held(1)' --action "'start"
  ccscheck prove model.ccs Sys --allow-termination --lp constraints.lp`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.prove(ctx, withAgent(args), flags) }),
	}
	command.Flags().BoolVar(&flags.AllowTermination, "allow-termination", false, "a state in which every component has become 0 is no deadlock")
	command.Flags().StringVar(&flags.Component, "component", "", "ask only whether the component `NAME` can be left waiting on --action")
	command.Flags().StringVar(&flags.Action, "action", "", "the `ACTION` that --component waits on")
	command.Flags().IntVar(&flags.MaxCases, "max-cases", 100_000, "answer unknown after `N` cases; 0 is no bound")
	command.Flags().StringVar(&flags.lp, "lp", "", "write the constraints to a `FILE`, in LP format")
	return command
}

func (f proveFlags) check(args []string) error {
	switch {
	case len(args) != 2 || isStored(args[0]) || isStored(args[1]):
		return errors.New("prove needs a model and an agent, as in: prove example:bench/philosophers Sys")
	case (f.Component == "") != (f.Action == ""):
		return errors.New("--component and --action go together")
	case f.MaxCases < 0:
		return errors.New("--max-cases cannot be negative")
	case f.lp != "" && extension(f.lp) != ".lp":
		return fmt.Errorf("--lp %s: the name must end in .lp", f.lp)
	}
	return nil
}

func (a *app) prove(ctx context.Context, args []string, flags proveFlags) error {
	if err := flags.check(args); err != nil {
		return usageError{err}
	}
	started := time.Now()
	proof, err := await(ctx, &a.patience, func() (*ccs.Proof, error) { return a.findProof(ctx, args, flags) })
	var report proveReport
	switch unfit, isUnfit := errors.AsType[*ccs.UnfitError](err); {
	case isUnfit:
		report.Reason = "the model does not fit: " + unfit.Reason
	case errors.Is(err, ccs.ErrMaxCases):
		report.Limit, report.Reason = "max-cases", fmt.Sprintf("out of cases; raise --max-cases (now %d)", flags.MaxCases)
	case limit.Reached(err):
		report.Limit, report.Reason = limit.Name(err), a.flags.explain(err)
	case err != nil:
		return err
	case proof.Verdict == lts.Undecided:
		report.Reason = "the constraints have solutions, but no run was found for them; verify can decide it by exploring"
	}
	var found *evidence.Evidence
	if proof != nil {
		report.Holds, report.Components, report.LocalStates = holds(proof.Verdict), proof.Components, proof.States
		report.Variables, report.Constraints, report.Cases = proof.Variables, proof.Constraints, proof.Cases
	}
	if proof != nil && proof.Verdict == lts.False {
		found = &evidence.Evidence{Verdict: lts.False, Run: evidence.OfStory(proof.Story)}
	}
	report.Seconds, report.Evidence = time.Since(started).Seconds(), found.Record()
	if report.Holds == nil {
		a.note(undecided)
	} else if !*report.Holds {
		a.note(failed)
	}
	if err = nil; flags.lp != "" && proof != nil {
		err = a.writeFile(ctx, flags.lp, func(w io.Writer) error { return proof.WriteLP(limit.Writer(ctx, w)) })
	} else if flags.lp != "" {
		a.Warnf("ccscheck: %s was not written", flags.lp)
	}
	if a.flags.json {
		return errors.Join(err, console.PrintJSON(a.Console, report))
	}
	a.showProof(report, found, flags)
	return err
}

func (a *app) findProof(ctx context.Context, args []string, flags proveFlags) (*ccs.Proof, error) {
	model, err := a.loadModel(ctx, args[0], false)
	if err != nil {
		return nil, err
	}
	agent, err := model.Agent(ctx, args[1])
	if err != nil {
		return nil, err
	}
	a.ShowWarnings(agent.Warnings())
	defer func() { a.ShowWarnings(agent.DataWarnings()) }()
	flags.MaxStates = a.flags.maxStates
	return agent.Prove(ctx, flags.ProveOptions)
}

func (a *app) showProof(r proveReport, found *evidence.Evidence, flags proveFlags) {
	which := ""
	if flags.Component != "" {
		which = diag.Printable(fmt.Sprintf(" in which %s waits on %s", flags.Component, flags.Action))
	}
	switch {
	case r.Holds == nil:
		a.Printf("%s: %s", a.Paint(console.Yellow, "unknown"), diag.Printable(r.Reason))
	case *r.Holds:
		a.Printf("%s: there is no deadlock%s", a.Paint(console.Green, "proved"), which)
	default:
		a.Printf("%s: there is a deadlock%s", a.Paint(console.Red, "refuted"), which)
		for _, line := range found.Lines() {
			a.Printf("  %s", diag.Printable(line))
		}
	}
	if r.Cases > 0 {
		a.Printf("%s, %s, %s, %s in %s", words.Count(r.Components, "component"), words.Count(r.Variables, "variable"),
			words.Count(r.Constraints, "constraint"), words.Count(r.Cases, "case"), words.Duration(time.Duration(r.Seconds*float64(time.Second))))
	}
}
