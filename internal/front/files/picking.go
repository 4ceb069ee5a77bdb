package files

// What a user who opens some files needs to know before any is loaded.

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front"
	"ccscheck/internal/front/caal"
	"ccscheck/internal/lang/program"
)

// Imports gives the names of the files that one imports, directly or not, as far as they can be read.
func Imports(ctx context.Context, files fs.FS, name string) ([]string, error) {
	r := NewReader(ctx, files)
	if file, err := r.Read(name); err == nil {
		if _, main, loading, err := r.Main(file, front.Options{}); err == nil {
			_, _ = program.Parsing(ctx, main, loading.Import) // loading reports the faults
		}
	}
	delete(r.Sources, name)
	return slices.Sorted(maps.Keys(r.Sources)), ctx.Err()
}

// IsProject reports whether a file is a project of CAAL.
func IsProject(file *diag.Source) bool {
	kind := Extension(file.Name)
	return kind == ".caal" || !slices.Contains([]string{".ccs", ".svl", ".cwb"}, kind) && strings.HasPrefix(strings.TrimSpace(file.Text), "{")
}

// TextName gives the name for the text of a project.
func TextName(project string) string { return strings.TrimSuffix(project, path.Ext(project)) + ".ccs" }

// ProjectText gives a project of CAAL as a text in the modelling language that has the same verdicts. Imports are read from files.
func ProjectText(ctx context.Context, files fs.FS, project *diag.Source) (string, error) {
	faults, err := NewReader(ctx, files).faultsOfProperties(project)
	if limit.Reached(err) {
		return "", err
	}
	return caal.Text(ctx, project, faults) // the text of a project that does not load has its faults
}

func (r *Reader) faultsOfProperties(project *diag.Source) (faults []error, err error) {
	_, main, loading, err := r.Main(program.File{Source: project, Identity: r.identity(project.Name)}, front.Options{})
	if err != nil {
		return nil, err
	}
	loaded, err := program.Load(r.ctx, main, loading)
	if err != nil {
		return nil, err
	}
	for _, claim := range loaded.Claims[len(loaded.Claims)-len(main.Separate):] {
		faults = append(faults, claim.Fault)
	}
	return faults, nil
}
