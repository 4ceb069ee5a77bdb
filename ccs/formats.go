package ccs

// Chooses the reader for a file. Each reader translates into the one language.

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/caal"
	"ccscheck/internal/front/cwb"
	"ccscheck/internal/front/mcf"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/mucalc"
)

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// refuseNonModel gives an error for a name that belongs to another kind of file.
func refuseNonModel(name string) error {
	switch extension(name) {
	case ".aut":
		return fmt.Errorf("%s is a stored LTS, not a model", name)
	case ".mcf":
		return fmt.Errorf("%s is a formula, not a model", name)
	case ".ioa":
		return fmt.Errorf("%s holds I/O automata or Mealy machines, not a model; use `ccscheck diagnose`", name)
	}
	return nil
}

// translate gives a file in the modelling language.
func (r *fileReader) translate(file program.File) (translated program.File, err error) {
	source := file.Source
	switch kind := extension(source.Name); {
	case isThreads(source.Name):
		return file, nil
	case kind == ".cwb":
		translated, err = cwb.ReadScript(r.ctx, file, r.readNear)
	case kind == ".caal" || kind != ".ccs" && strings.HasPrefix(strings.TrimSpace(source.Text), "{"):
		translated, err = caal.Read(r.ctx, source)
	case cwb.IsNewCentury(source.Text):
		translated, err = cwb.ReadNewCentury(r.ctx, source)
	default:
		return file, nil
	}
	translated.Identity = file.Identity
	return translated, err
}

// Warnings tells what was skipped in another tool's file, or read in a way that
// its author may not expect. The messages have no "warning:" in front.
func (m *Model) Warnings() []*Error { return m.program.Warnings }

// FormulaFile is like [Model.Formula] for the formula in a file. A file named
// *.mcf is read as the data-free part of mCRL2's formulas.
func (m *Model) FormulaFile(ctx context.Context, name string) (*mucalc.Formula, error) {
	return m.formulaFile(ctx, name, false)
}

// LoadFormula is like [ParseFormula] for the formula in a file, which is read as by [Model.FormulaFile].
func LoadFormula(ctx context.Context, name string) (*mucalc.Formula, error) {
	m, err := emptyModel(ctx)
	if err != nil {
		return nil, err
	}
	return m.formulaFile(ctx, name, true)
}

func (m *Model) formulaFile(ctx context.Context, name string, stored bool) (*mucalc.Formula, error) {
	file, err := newFileReader(ctx, nil).read(name)
	if err != nil {
		return nil, err
	}
	if extension(name) != ".mcf" {
		return m.formula(ctx, file.Source, nil)
	}
	source, err := mcf.Read(ctx, file.Source)
	if err != nil {
		return nil, err
	}
	return m.formula(ctx, source, mcf.Label(stored))
}

func (m *Model) formula(ctx context.Context, source *diag.Source, label func(string) []program.Pattern) (*mucalc.Formula, error) {
	property, err := m.program.FormulaWithLabels(ctx, source, label)
	if err != nil {
		return nil, err
	}
	return ground.Formula(ctx, property)
}
