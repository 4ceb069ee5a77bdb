package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
	"ccscheck/linda"
	"ccscheck/linda/deadlock"
	"ccscheck/lts"
)

type lindaVerifyFlags struct {
	bounds        deadlock.Bounds
	ints, history string
	print         bool
}

func (a *app) lindaVerifyCommand() *cobra.Command {
	flags := lindaVerifyFlags{bounds: deadlock.DefaultBounds()}
	command := &cobra.Command{
		Use:   "verify DIR MAIN",
		Short: "Look for a way for all instances to wait for ever, in the specifications alone",
		Long: `Translate the first view of each DIR/*.spec to CCS, start one instance of MAIN, and try every run.

Exit status: 0 no deadlock, 1 a deadlock, 2 bad input or usage, 3 none found but a bound was met.`,
		Example: `  ccscheck linda verify specs master
  ccscheck linda verify specs master --ints 0..4 --instances 5 --history deadlock.jsonl
  ccscheck linda verify specs master --print > model.ccs`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.lindaVerify(ctx, args, flags) }),
	}
	b := &flags.bounds
	command.Flags().StringVar(&flags.ints, "ints", fmt.Sprintf("%d..%d", b.MinInt, b.MaxInt), "the values of an anonymous int, as `LO..HI`")
	command.Flags().IntVar(&b.Instances, "instances", b.Instances, "follow a run for at most `N` evals")
	command.Flags().IntVar(&b.Tuples, "tuples", b.Tuples, "follow a run while the space holds at most `N` tuples")
	command.Flags().Int64Var(&b.Largest, "largest", 0, "follow a run while computed values are at most `N` (default: 1000 more than the largest constant)")
	command.Flags().BoolVar(&flags.print, "print", false, "print the CCS model, and do not check it")
	command.Flags().StringVar(&flags.history, "history", "", "write the trace of a deadlock to a `FILE`, as a history")
	return command
}

func (f *lindaVerifyFlags) parse(args []string, json bool) error {
	var loErr, hiErr error
	lo, hi, _ := strings.Cut(f.ints, "..")
	f.bounds.MinInt, loErr = strconv.ParseInt(strings.TrimSpace(lo), 10, 64)
	f.bounds.MaxInt, hiErr = strconv.ParseInt(strings.TrimSpace(hi), 10, 64)
	switch {
	case len(args) != 2:
		return errors.New("linda verify needs a folder of specifications and the name of the main process")
	case loErr != nil || hiErr != nil || f.bounds.MinInt > f.bounds.MaxInt:
		return fmt.Errorf("--ints %s: wanted LO..HI with LO at most HI, as in 0..4", diag.Printable(f.ints))
	case f.bounds.Instances < 0 || f.bounds.Tuples < 0 || f.bounds.Largest < 0:
		return errors.New("--instances, --tuples and --largest cannot be negative")
	case f.print && (json || f.history != ""):
		return errors.New("--print checks nothing, so it cannot go with --json or --history")
	}
	return nil
}

func (a *app) lindaVerify(ctx context.Context, args []string, flags lindaVerifyFlags) error {
	if err := flags.parse(args, a.flags.json); err != nil {
		return usageError{err}
	}
	if err := checkHistoryName(flags.history, args[0], nil); err != nil {
		return err
	}
	started := time.Now()
	model, err := await(ctx, &a.patience, func() (*deadlock.Model, error) {
		return deadlock.Translate(ctx, os.DirFS(args[0]), args[1], deadlock.Options{Bounds: flags.bounds, Dir: args[0]})
	})
	if err != nil {
		return err
	}
	a.ShowWarnings(model.Warnings())
	if flags.print {
		a.Out.Printf("%s", model)
		return nil
	}
	result, stop := await(ctx, &a.patience, func() (deadlock.Result, error) { return model.Check(ctx, a.exploreOptions()) })
	if stop != nil && !limit.Reached(stop) {
		return stop
	}
	a.ShowWarnings(result.Warnings)
	a.note(map[lts.Verdict]status{lts.True: passed, lts.False: failed, lts.Undecided: undecided}[result.Verdict])
	if a.flags.json {
		err = console.PrintJSON(a.Console, newDeadlockReport(model, result, stop, time.Since(started)))
	} else {
		a.showDeadlockResult(model, result)
	}
	switch {
	case flags.history == "":
	case result.Verdict == lts.False:
		err = errors.Join(err, a.writeFile(ctx, flags.history, func(w io.Writer) error { return writeEvents(w, result.History()) }))
	default:
		a.ShowWarningf("there is no trace, so %s was not written", flags.history)
	}
	return errors.Join(err, stop)
}

func writeEvents(w io.Writer, events []linda.Event) error {
	history := linda.NewHistoryWriter(w)
	for _, e := range events {
		if err := history.Write(e); err != nil {
			return err
		}
	}
	return nil
}

const traceCaveat = "A specification allows more than its program does, so this trace may not be one of the program's."

func (a *app) showDeadlockResult(model *deadlock.Model, r deadlock.Result) {
	switch r.Verdict {
	case lts.True:
		a.Printf("%s in %s", a.Paint(console.Green, "no deadlock"), console.Size(r.Size))
	case lts.Undecided:
		a.Printf("%s: no deadlock in %s, but not every run was followed to its end", a.Paint(console.Yellow, "undecided"), console.Size(r.Size))
		for _, c := range r.Cutoffs {
			a.Printf("  %s: %s", specPosition(c.Place), cutoffText(c.Cause, model.Bounds()))
		}
	default:
		a.Printf("%s: every live instance can wait for ever (found within %s)", a.Paint(console.Red, "deadlock"), words.Count(r.Size.States, "state"))
		a.showSteps("Trace:", r.Trace)
		a.showSteps("Waiting:", r.Waiting)
		a.Printf("%s", traceCaveat)
	}
	b := model.Bounds()
	met := ""
	if r.Verdict == lts.True {
		met = " (none was met)"
	}
	a.Printf("Bounds: --instances %d --tuples %d --largest %d%s", b.Instances, b.Tuples, b.Largest, met)
	a.Printf("Abstractions:\n  %s", strings.Join(model.Abstractions(), "\n  "))
}

func cutoffText(cause deadlock.Cause, b deadlock.Bounds) string {
	switch cause {
	case deadlock.Instances:
		return fmt.Sprintf("this eval meets the bound on instances; raise --instances (now %d)", b.Instances)
	case deadlock.Tuples:
		return fmt.Sprintf("this out meets the bound on tuples; raise --tuples (now %d)", b.Tuples)
	case deadlock.Largest:
		return fmt.Sprintf("a value here meets the bound on size; raise --largest (now %d)", b.Largest)
	default:
		return "this eval starts a process that has no file, and so might do anything; write its specification"
	}
}

func (a *app) showSteps(heading string, steps []deadlock.Step) {
	if len(steps) == 0 {
		return
	}
	a.Printf("%s", heading)
	table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', tabwriter.StripEscape)
	for _, s := range steps {
		// Between a pair of \xff, a tab in a user's string is text.
		_, _ = fmt.Fprintf(table, "  \xff%s\xff\t\xff%s\xff\t%s\n", diag.Printable(s.Event.Instance.String()), stepText(s), specPosition(s.Place))
	}
	_ = table.Flush() // the stream keeps its error
}

func stepText(s deadlock.Step) string {
	switch text := s.Event.Action(); {
	case s.Got != nil:
		return text + " got " + s.Got.String()
	case s.Event.Kind == linda.Inp || s.Event.Kind == linda.Readp:
		return text + " got none"
	case s.Event.Kind == linda.Eval:
		return text + " starts " + diag.Printable(s.Started.String())
	default:
		return text
	}
}

func specPosition(p linda.Place) string { return diag.Printable(diag.Place(p).String()) }

// The JSON of linda verify. These field names are a contract: add, but never change.
type deadlockReport struct {
	Holds       *bool   `json:"holds"`
	States      int     `json:"states"`
	Transitions int     `json:"transitions"`
	Seconds     float64 `json:"seconds"`
	// Limit is the shared bound that stopped the search, or else the cause of the first cutoff.
	Limit        string            `json:"limit,omitempty"`
	Bounds       deadlockBounds    `json:"bounds"`
	Cutoffs      []cutoffReport    `json:"cutoffs,omitempty"`
	Abstractions []string          `json:"abstractions"`
	Warnings     []string          `json:"warnings,omitempty"`
	Evidence     *deadlockEvidence `json:"evidence,omitempty"`
}

type deadlockBounds struct {
	Ints      [2]int64 `json:"ints"`
	Instances int      `json:"instances"`
	Tuples    int      `json:"tuples"`
	Largest   int64    `json:"largest"`
}

type cutoffReport struct {
	Cause    deadlock.Cause `json:"cause"`
	Position string         `json:"position"`
}

type deadlockEvidence struct {
	Trace   []deadlockStep `json:"trace"`
	Waiting []deadlockStep `json:"waiting"`
	Note    string         `json:"note"`
}

type deadlockStep struct {
	Process  string `json:"process"`
	Action   string `json:"action"`
	Got      string `json:"got,omitempty"`
	Started  string `json:"started,omitempty"`
	Position string `json:"position"`
}

func newDeadlockReport(model *deadlock.Model, r deadlock.Result, stop error, took time.Duration) deadlockReport {
	b := model.Bounds()
	report := deadlockReport{
		Holds: holds(r.Verdict), States: r.Size.States, Transitions: r.Size.Transitions, Seconds: took.Seconds(), Limit: limit.Name(stop),
		Bounds: deadlockBounds{[2]int64{b.MinInt, b.MaxInt}, b.Instances, b.Tuples, b.Largest}, Abstractions: model.Abstractions(),
	}
	for _, c := range r.Cutoffs {
		report.Cutoffs = append(report.Cutoffs, cutoffReport{c.Cause, specPosition(c.Place)})
		if report.Limit == "" && r.Verdict == lts.Undecided {
			report.Limit = string(c.Cause)
		}
	}
	for _, w := range append(model.Warnings(), r.Warnings...) {
		report.Warnings = append(report.Warnings, w.Summary())
	}
	if r.Verdict == lts.False {
		report.Evidence = &deadlockEvidence{newDeadlockSteps(r.Trace), newDeadlockSteps(r.Waiting), traceCaveat}
	}
	return report
}

func newDeadlockSteps(steps []deadlock.Step) []deadlockStep {
	reports := make([]deadlockStep, len(steps))
	for i, s := range steps {
		reports[i] = deadlockStep{Process: s.Event.Instance.String(), Action: s.Event.Action(), Position: specPosition(s.Place)}
		if s.Got != nil {
			reports[i].Got = s.Got.String()
		}
		if s.Event.Kind == linda.Eval {
			reports[i].Started = s.Started.String()
		}
	}
	return reports
}
