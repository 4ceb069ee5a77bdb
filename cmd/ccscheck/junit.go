package main

import (
	"cmp"
	"fmt"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/source"
	"ccscheck/internal/ui/junit"
)

// wholeCommand names the suite for what belongs to no file.
const wholeCommand = "ccscheck"

// inputExtensions are those of files that users write. `--junit *.ccs` would otherwise overwrite the first model.
var inputExtensions = []string{".ccs", ".svl", ".aut", ".cwb", ".caal", ".mcf", ".mu", ".ioa", ".spec"}

// withJUnit runs verify, and then writes its report however it ended, so that no earlier one is taken for it.
func (a *app) withJUnit(path string, inputs []string, run func() error) error {
	a.junit = &junit.Report{Explain: a.flags.explain}
	if path == "" {
		return run()
	}
	if slices.Contains(inputExtensions, extension(path)) || slices.ContainsFunc(inputs, func(input string) bool { return outfile.Replaces(path, input) }) {
		return usageError{fmt.Errorf("--junit %s: that is the name of an input; give one such as report.xml", path)}
	}
	err := cmp.Or(run(), a.Out.Failure)
	a.junit.Defines = a.flags.constants // run has parsed them
	if err != nil {
		a.junit.AddError(wholeCommand, "the command runs", a.errorText(err))
	}
	if a.flags.strict {
		for _, w := range a.Warnings() {
			a.junit.AddWarning(wholeCommand, w.String())
		}
	}
	if err := outfile.Write(path, a.junit.Write); err != nil {
		a.fail(err)
	}
	return err
}

func (a *app) errorText(err error) string {
	if limit.Reached(err) {
		return "undecided: " + a.flags.explain(err)
	}
	return source.Reword(err).Error()
}
