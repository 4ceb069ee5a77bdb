package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ccscheck/conform"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
)

func (a *app) testsCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "tests FILE P -o DIR",
		Short: "Write logs of events that cover an agent's behaviour",
		Long: `tests writes a small set of logs that between them take every transition of P's minimal observable behaviour
or, if the model is too large for that, every prefix that can fire. An .aut file needs no P.`,
		Example: `  ccscheck tests example:protocols/window Sys -D W=2 -o logs`,
		RunE:    a.reportingCommand(func(ctx context.Context, args []string) error { return a.tests(ctx, args, folder) }),
	}
	command.Flags().StringVarP(&folder, "output", "o", "", "write the logs to `DIR`, in place of those that were generated there")
	return command
}

type testsReport struct {
	Logs     []string       `json:"logs"`
	Events   int            `json:"events"`
	Goal     conform.Goal   `json:"goal"`
	Covered  int            `json:"covered"`
	Total    int            `json:"total"`
	States   int            `json:"states"`
	Complete bool           `json:"complete"`
	Unfired  []prefixReport `json:"unfired,omitempty"`
}

type prefixReport struct {
	Position string `json:"position"`
	Text     string `json:"text"`
	Agent    string `json:"agent,omitempty"`
}

func (a *app) tests(ctx context.Context, args []string, folder string) error {
	subject, rest := cutSubject(args)
	if subject == nil || len(rest) > 0 || folder == "" {
		return usageError{errors.New("tests needs a model and an agent, or one .aut file, and -o DIR")}
	}
	suite, err := await(ctx, &a.patience, func() (*conform.Suite, error) {
		spec, err := a.spec(ctx, subject)
		if err != nil {
			return nil, err
		}
		return spec.Tests(ctx)
	})
	if limit.Reached(err) {
		a.Warnf("ccscheck: %s was not changed", diag.Printable(folder))
	}
	if err != nil {
		return err
	}
	paths, err := suite.Write(folder)
	if err != nil {
		return err
	}
	if !suite.Complete {
		a.note(undecided)
	}
	if suite.Events() == 0 {
		a.ShowWarningf("no visible action was found, so the log is empty and tests nothing")
	}
	if !a.flags.json {
		a.printSuite(suite, folder)
		return nil
	}
	report := testsReport{paths, suite.Events(), suite.Goal, suite.Covered, suite.Total, suite.States, suite.Complete, nil}
	for _, p := range suite.Unfired {
		report.Unfired = append(report.Unfired, prefixReport(p))
	}
	return console.PrintJSON(a.Console, report)
}

func (a *app) printSuite(suite *conform.Suite, folder string) {
	a.Printf("wrote %s with %s to %s", words.Count(len(suite.Logs), "log"), words.Count(suite.Events(), "event"), diag.Printable(folder))
	a.Printf("covered: %s", suite.Summary())
	switch {
	case !suite.Complete:
		a.Printf("%s: more prefixes may fire beyond the %s explored; a larger --max-states explores more",
			a.Paint(console.Yellow, "undecided"), words.Count(suite.States, "state"))
	case suite.Unfired != nil:
		a.Printf("these can never fire:")
	}
	for _, p := range suite.Unfired {
		a.Printf("  %s", diag.Printable(strings.TrimSuffix(p.Position+"  "+p.Text+" in "+p.Agent, " in ")))
	}
}
