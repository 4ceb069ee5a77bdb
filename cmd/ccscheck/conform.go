package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/conform"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
)

func (a *app) conformCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "conform FILE P LOG...",
		Short: "Decide whether logs of events are runs of an agent",
		Long: `conform decides whether each log is a weak trace of P: whether some run of P has just those visible labels.
A log has one label a line, and - is standard input. Blank lines and # comments are skipped. An .aut file needs no P.`,
		Example: `  ccscheck conform queue.ccs 'Queue([])' monday.log tuesday.log
  ./server | ccscheck conform example:protocols/window Sys -`,
		RunE: a.reportingCommand(a.conform),
	}
}

type conformReport struct {
	Logs []logReport `json:"logs"`
}

type logReport struct {
	Log      string `json:"log"`
	Conforms *bool  `json:"conforms"`
	// Events counts those that conformed. Line is where the check stopped, if it did.
	Events  int      `json:"events"`
	Line    int      `json:"line,omitempty"`
	Label   string   `json:"label,omitempty"`
	Offered []string `json:"offered,omitzero"`
	Note    string   `json:"note,omitempty"`
	Limit   string   `json:"limit,omitempty"`
	Error   string   `json:"error,omitempty"`
}

// cutSubject splits off the arguments that name an .aut file, or a model and its agent. A program of threads may leave out Main.
func cutSubject(args []string) (subject, rest []string) {
	switch {
	case len(args) == 0:
		return nil, nil
	case isStored(args[0]):
		return args[:1], args[1:]
	}
	if whole := withAgent(args[:1]); len(whole) == 2 && (len(args) == 1 || args[1] != whole[1]) {
		return whole, args[1:]
	}
	if len(args) == 1 {
		return nil, nil
	}
	return args[:2], args[2:]
}

// spec reads what cutSubject gave.
func (a *app) spec(ctx context.Context, args []string) (spec *conform.Spec, err error) {
	var model *ccs.Model
	if len(args) == 2 {
		if model, err = a.loadModel(ctx, args[0], false); err != nil {
			return nil, err
		}
	}
	subject, err := a.subject(ctx, model, args[len(args)-1])
	if err != nil {
		return nil, err
	}
	opts := conform.Options{Explore: a.exploreOptions()}
	if subject.Agent == nil {
		return conform.Stored(subject.Stored, opts)
	}
	a.ShowWarnings(subject.Agent.Warnings())
	return conform.Agent(subject.Agent, opts), nil
}

func (a *app) conform(ctx context.Context, args []string) error {
	subject, logs := cutSubject(args)
	if len(logs) == 0 {
		return usageError{errors.New("conform needs a model and an agent, or an .aut file, and then at least one log; - is standard input")}
	}
	if at := slices.Index(logs, "-"); at >= 0 && slices.Contains(logs[at+1:], "-") {
		return usageError{errors.New("standard input can be read only once")}
	}
	spec, err := await(ctx, &a.patience, func() (*conform.Spec, error) { return a.spec(ctx, subject) })
	if err != nil {
		return err
	}
	var report conformReport
	for _, name := range logs {
		checker, err := await(ctx, &a.patience, func() (*conform.Checker, error) { return spec.Checker(ctx) })
		if err != nil && !limit.Reached(err) {
			return err // it is the model's, and so that of every log
		}
		r := logReport{Log: name}
		if err == nil {
			err = a.patience.do(ctx, func() error { return feedFile(ctx, checker, name) })
			r.Events = checker.Events()
		}
		report.Logs = append(report.Logs, a.judgeLog(r, err))
	}
	if a.flags.json {
		return console.PrintJSON(a.Console, report)
	}
	return nil
}

func feedFile(ctx context.Context, checker *conform.Checker, name string) error {
	f := os.Stdin
	if name != "-" {
		var err error
		if f, err = os.Open(name); err != nil {
			return err
		}
		defer func() { _ = f.Close() }() // it was only read
	}
	return checker.FeedLog(ctx, logName(name), limit.Reader(ctx, f))
}

func logName(name string) string {
	if name == "-" {
		return "(standard input)"
	}
	return name
}

// judgeLog notes and prints how the check of a log ended, and completes its report.
func (a *app) judgeLog(r logReport, err error) logReport {
	place := diag.Printable(logName(r.Log))
	at, hasLine := errors.AsType[*conform.LineError](err)
	if hasLine {
		r.Line = at.Line
		place += fmt.Sprintf(":%d", at.Line)
	}
	var verdict string
	departure, departs := errors.AsType[*conform.Departure](err)
	fault, isFault := errors.AsType[*diag.Error](err)
	switch {
	case err == nil:
		r.Conforms = new(true)
		if r.Events == 0 {
			a.ShowWarningf("%s has no events", place)
		}
		verdict = fmt.Sprintf("%s: %s", a.Paint(console.Green, "conforms"), words.Count(r.Events, "event"))
	case departs:
		a.note(failed)
		r.Conforms, r.Label, r.Offered, r.Note = new(false), departure.Label, append([]string{}, departure.Offered...), departure.Note
		verdict = fmt.Sprintf("%s: %v", a.Paint(console.Red, "departs"), departure)
	case limit.Reached(err):
		a.note(undecided)
		r.Limit = limit.Name(err)
		verdict = fmt.Sprintf("%s after %s: %s", a.Paint(console.Yellow, "undecided"), words.Count(r.Events, "event"), a.explainLog(err))
	case isFault:
		r.Error = diag.Line(err)
		a.fail(fault)
		a.Warnf("  while following %s", place)
	case hasLine && at.Text != "":
		r.Error = diag.Line(err)
		a.fail(&diag.Error{Place: diag.Place{File: at.Log, Line: at.Line, Column: 1, Text: at.Text}, Message: at.Err.Error()})
	default:
		err = source.Reword(err)
		r.Error = diag.Line(err)
		a.fail(err)
	}
	if verdict != "" && !a.flags.json {
		a.Printf("%s: %s", place, verdict)
	}
	return r
}

func (a *app) explainLog(err error) string {
	const open = "no run with the next one was found, but silent steps reach more states than were followed"
	switch {
	case !errors.Is(err, conform.ErrSilentSteps):
		return a.flags.explain(err)
	case a.flags.maxStates == 0:
		return open + "; a large --max-states follows more"
	}
	return fmt.Sprintf("%s; raise --max-states (now %d)", open, a.flags.maxStates)
}
