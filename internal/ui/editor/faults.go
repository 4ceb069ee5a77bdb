package editor

// For an editor that loads the model itself, and shows each fault in the file that has it.

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
)

// Survey is [Analyse] without the loading, so its result has no problems and no claims.
func Survey(ctx context.Context, name, text string, opts Options) (*Analysis, error) {
	return newSurvey(ctx, name, text, overlay(opts.Files, nil), noProbe)
}

// Faults gives the errors of syntax and of names, in all of [Analysis.Files].
func (a *Analysis) Faults() []*diag.Error {
	faults := a.surveyedFaults()
	return slices.Clone(faults[:min(len(faults), maxProblems)])
}

// Extent gives what to underline for a fault. It gives false if that is in none of [Analysis.Files].
func (a *Analysis) Extent(fault *diag.Error) (Range, bool) {
	if _, known := a.texts[fault.File]; !known || fault.Line == 0 {
		return Range{}, false
	}
	return a.rangeOf(fault.File, diag.OffsetOf(fault)), true
}

// A Constant is one that a command may replace. Value is its expression as it is written, on one short line.
type Constant struct{ Name, Value string }

// Constants gives those of all of [Analysis.Files], in the order of their definitions.
func (a *Analysis) Constants() (constants []Constant) {
	for _, n := range a.names().all {
		if !n.Defines || n.Kind != survey.Constant {
			continue
		}
		f := a.model.FileOf(n.Pos.Source)
		at, end := headOf(f, f.TokenFrom(n.Pos.Offset), n.Kind)
		constants = append(constants, Constant{n.Name, joined(f, at+2, end)})
	}
	return constants
}
