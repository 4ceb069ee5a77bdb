package ccs

// Chooses the reader for a file. Each reader translates into the one language.

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/caal"
	"ccscheck/internal/front/cwb"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/front/mcf"
	"ccscheck/internal/front/svl/translate"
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

// A format is a kind of model, with the front end that reads it.
type format struct {
	translate front.Translator
	// unimportable, if set, says why no other model can import such a file.
	unimportable string
	// agent, if set, is the one that stands for a whole file.
	agent string
}

func formatOf(source *diag.Source) format {
	kind := extension(source.Name)
	switch {
	case kind == ".svl":
		return format{translate.Read, "a program of threads cannot be imported", translate.Main}
	case kind == ".cwb":
		return format{translate: readScript}
	case kind == ".caal" || kind != ".ccs" && strings.HasPrefix(strings.TrimSpace(source.Text), "{"):
		return format{translate: plainly(caal.Read)}
	case cwb.IsNewCentury(source.Text):
		return format{translate: plainly(cwb.ReadNewCentury)}
	}
	return format{translate: readNative}
}

func readNative(ctx context.Context, file program.File, opts front.Options) (front.Model, error) {
	if err := foreign.RefusePseuCo(file.Source); err != nil {
		return nil, err
	}
	return front.Native(ctx, file, opts)
}

// DefaultAgent gives the agent that stands for the whole of a file with this name, or "" if its format has none.
func DefaultAgent(name string) string { return formatOf(&diag.Source{Name: name}).agent }

// plainly makes a front end of a reader that keeps the names of its file.
func plainly(read func(context.Context, *diag.Source) (program.File, error)) front.Translator {
	return func(ctx context.Context, file program.File, opts front.Options) (front.Model, error) {
		translated, err := read(ctx, file.Source)
		return front.Plain(translated, opts), err
	}
}

func readScript(ctx context.Context, file program.File, opts front.Options) (front.Model, error) {
	translated, err := cwb.ReadScript(ctx, file, opts.ReadNear)
	return front.Plain(translated, opts), err
}

// translate hands a file to its front end.
func (r *fileReader) translate(file program.File, opts Options) (front.Model, error) {
	given := front.Options{Constants: opts.Constants, Spare: opts.SpareConstants, ReadNear: r.readNear}
	return formatOf(file.Source).translate(r.ctx, file, given)
}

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
	file, err := newFileReader(ctx, nil).read(name)
	if err != nil {
		return nil, err
	}
	if extension(name) == ".mcf" {
		return mcf.Read(ctx, file.Source, stored)
	}
	if extension(name) == ".mu" && cwb.HasPropositions(file.Source.Text) {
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
