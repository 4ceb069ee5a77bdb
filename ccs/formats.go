package ccs

// What depends on the format of a file.

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/cwb"
	"ccscheck/internal/front/files"
	"ccscheck/internal/front/mcf"
	"ccscheck/internal/lang/ground"
	"ccscheck/mucalc"
)

// DefaultAgent gives the agent that stands for the whole of a file with this name, or "" if its format has none.
func DefaultAgent(name string) string { return files.DefaultAgent(name) }

// Warnings tells what was skipped in another tool's file, or read in a way that
// its author may not expect. The messages have no "warning:" in front.
func (m *Model) Warnings() []*Error {
	return slices.Concat(m.program.Warnings, m.doubts(m.program.Doubts))
}

// FormulaFile is like [Model.Formula] for the formula in a file. A file named
// *.mcf is in mCRL2's syntax. If it quantifies over the data in labels, it is decided only on a complete LTS.
// One named *.mu that starts with `prop` must have just one; [LoadPropositions] reads any number.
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
	file, err := files.NewReader(ctx, nil).Read(name)
	if err != nil {
		return nil, err
	}
	if files.Extension(name) == ".mcf" {
		return mcf.Read(ctx, file.Source, stored)
	}
	if files.Extension(name) == ".mu" && cwb.HasPropositions(file.Source.Text) {
		return onlyProposition(ctx, file.Source)
	}
	return m.formula(ctx, file.Source)
}

func (m *Model) formula(ctx context.Context, source *diag.Source) (*mucalc.Formula, error) {
	property, err := m.program.Formula(ctx, source)
	if err != nil {
		return nil, err
	}
	return ground.Formula(ctx, property)
}
