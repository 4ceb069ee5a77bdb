package files

// Chooses the reader for a file. Each reader translates into the one language.

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ccscheck/bisim"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/caal"
	"ccscheck/internal/front/cwb"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/front/svl/translate"
	"ccscheck/internal/lang/program"
)

// Extension gives that of a file's name, in lower case.
func Extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// RefuseNonModel gives an error for a name that belongs to another kind of file.
func RefuseNonModel(name string) error {
	switch Extension(name) {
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
	// foreign says what such a file is, unless it is in the modelling language.
	foreign string
}

func formatOf(source *diag.Source) format {
	kind := Extension(source.Name)
	switch {
	case kind == ".svl":
		return format{translate.Read, "a program of threads cannot be imported", translate.Main, "a program of threads"}
	case kind == ".cwb":
		return format{translate: readScript, foreign: "a script of the Edinburgh Concurrency Workbench"}
	case IsProject(source):
		return format{translate: plainly(caal.Read), foreign: "a project of CAAL"}
	case cwb.IsNewCentury(source.Text):
		return format{translate: plainly(cwb.ReadNewCentury), foreign: "a file of the Workbench of the New Century"}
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
func (r *Reader) translate(file program.File, opts front.Options) (front.Model, error) {
	opts.ReadNear = r.readNear
	return formatOf(file.Source).translate(r.ctx, file, opts)
}

// Main translates the model's own file. It also gives what [program.Load] needs.
func (r *Reader) Main(file program.File, opts front.Options) (front.Model, program.File, program.Options, error) {
	translated, err := r.translate(file, opts)
	if err != nil {
		return nil, program.File{}, program.Options{}, err
	}
	translation := translated.Translation()
	translation.Identity = file.Identity
	r.imported[file.Identity] = translation.File
	relation := func(name string, refines bool) error {
		return bisim.Options{By: bisim.Relation(name), Refines: refines}.Validate()
	}
	loading := program.Options{Import: r.importFile, Constants: translation.Constants, SpareConstants: opts.Spare, Relation: relation}
	return translated, translation.File, loading, nil
}
