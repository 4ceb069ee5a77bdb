package main

// What comes with a verdict.

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/verify"
)

// showDetails prints the method, the evidence and the warnings.
func (a *app) showDetails(indent string, r verify.Result, withChart bool) {
	defer a.ShowWarnings(r.Warnings)
	if r.Uncertified != "" {
		a.ShowWarningf("%s", r.Uncertified)
	}
	if a.flags.json {
		return
	}
	lines := r.Details()
	if withChart && r.Evidence != nil {
		for line := range strings.Lines(r.Evidence.Chart("").Text()) {
			lines = append(lines, diag.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	for _, line := range lines {
		a.Printf("%s%s", indent, line)
	}
}

// drawRun writes a chart or a graph of some evidence that has a run.
func (a *app) drawRun(ctx context.Context, file, title string, e *verify.Evidence) error {
	if extension(file) == ".dot" {
		return a.writeFile(ctx, file, func(w io.Writer) error {
			_, err := io.WriteString(w, e.Dot(title))
			return err
		})
	}
	chart := e.Chart(title)
	if len(chart.Events) == 0 {
		return fmt.Errorf("--draw %s: the evidence has no trace to chart; a .dot file shows its strategy", file)
	}
	return a.writeFile(ctx, file, chart.WriteSVG)
}
