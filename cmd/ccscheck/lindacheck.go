package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/ui/console"
	"ccscheck/linda"
	"ccscheck/linda/spec"
)

func (a *app) lindaCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check DIR HISTORY",
		Short:   "Check a recorded history against DIR/*.spec",
		Example: `  ccscheck linda check specs run.jsonl`,
		RunE:    a.reportingCommand(a.lindaCheck),
	}
}

func (a *app) lindaCheck(ctx context.Context, args []string) error {
	if len(args) != 2 {
		return usageError{errors.New("linda check needs a folder of specifications and a history")}
	}
	specs, err := await(ctx, &a.patience, func() (*spec.Set, error) { return a.loadSpecs(ctx, args[0]) })
	if err != nil {
		return err
	}
	specs.Warn = a.ShowWarning
	mismatches, err := await(ctx, &a.patience, func() (found []linda.Mismatch, err error) {
		err = a.withHistory(ctx, args[1], func(history *linda.HistoryReader) (err error) {
			found, err = linda.Check(ctx, history, specs)
			return err
		})
		return found, err
	})
	if err != nil && !limit.Reached(err) {
		return err
	}
	a.noteFindings(len(mismatches) > 0, specs)
	if a.flags.json {
		return errors.Join(err, console.PrintJSON(a.Console, historyReport{mismatchReports(mismatches), limit.Name(err)}))
	}
	for _, m := range mismatches {
		a.Printf("%s", m)
	}
	if len(mismatches) == 0 && err == nil && !specs.Undecided() {
		a.Printf("no mismatch")
	}
	return err
}

func (a *app) loadSpecs(ctx context.Context, dir string) (*spec.Set, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no such folder as %s", dir)
	}
	specs, err := spec.Load(ctx, os.DirFS(dir), dir)
	if err == nil {
		a.ShowWarnings(specs.Warnings())
	}
	return specs, err
}

// checkHistoryName refuses a --history that would overwrite a specification in dir, or the program that a command runs.
func checkHistoryName(history, dir string, command []string) error {
	inputs := slices.DeleteFunc(slices.Clone(command), func(word string) bool { return extension(word) == ".jsonl" })
	specs, _ := fs.Glob(os.DirFS(dir), "*.spec") // the pattern is well formed
	for _, name := range specs {
		inputs = append(inputs, filepath.Join(dir, name))
	}
	for _, input := range inputs {
		if outfile.Replaces(history, input) {
			return usageError{fmt.Errorf("--history would overwrite %s, which this command needs", input)}
		}
	}
	return nil
}

func (a *app) withHistory(ctx context.Context, name string, use func(*linda.HistoryReader) error) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // it was only read
	history := linda.NewHistoryReader(name, limit.Reader(ctx, f))
	err = use(history)
	if line := history.Torn(); line > 0 {
		a.ShowWarning(&diag.Error{Place: diag.Place{File: name, Line: line, Column: 1}, Message: "the last line is cut short, and is left out"})
	}
	return err
}

// noteFindings sets the status of a checked run. A view that was given up leaves it undecided.
func (a *app) noteFindings(found bool, specs *spec.Set) {
	if found {
		a.note(failed)
	}
	if specs.Undecided() {
		a.note(undecided)
		a.Warnf("ccscheck: undecided: a view was not checked to the end")
	}
}
