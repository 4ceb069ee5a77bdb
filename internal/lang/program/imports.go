package program

// Finds the files of a model, and the fields that they declare. Those must be known before any file is parsed.

import (
	"errors"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/syntax"
)

// maxImports bounds a chain of imports.
const maxImports = 1000

type importKey struct{ from, name string }

type imported struct {
	file File
	err  error
}

// open asks for each import once, however often the model is read.
func (l *loader) open(from File, name string) (File, error) {
	key := importKey{from.Identity, name}
	result, known := l.imports[key]
	if !known {
		result.file, result.err = l.opts.Import(from, name)
		l.imports[key] = result
	}
	return result.file, result.err
}

// skim notes the fields of a file and of those that it imports. It leaves faults to be found when they are parsed.
func (l *loader) skim(file File, depth int, seen map[string]bool) error {
	seen[file.Identity] = true
	outline, err := syntax.Skim(l.ctx, file.Source)
	if err != nil {
		return err
	}
	for _, name := range outline.Fields {
		l.skimmed[name] = true
	}
	for i := 0; i < len(outline.Imports) && depth < maxImports; i++ {
		next, err := l.open(file, outline.Imports[i])
		switch {
		case limit.Reached(err):
			return err
		case err != nil:
			return nil //nolint:nilerr // the import reports it, with its position
		case !seen[next.Identity]:
			if err := l.skim(next, depth+1, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// parsing gives the options for a text of p.
func (p *Program) parsing() syntax.Options {
	return syntax.Options{Fields: p.skimmed}
}

func (l *loader) declareImport(from File, name string, at diag.Pos, depth int) error {
	if depth >= maxImports {
		return diag.Errorf(at, "imports are nested deeper than the limit of 1,000")
	}
	file, err := l.open(from, name)
	if _, placed := errors.AsType[*diag.Error](err); placed || limit.Reached(err) {
		return err
	}
	if err != nil {
		return diag.Errorf(at, "cannot import: %v", err)
	}
	if l.read[file.Identity] {
		return nil
	}
	return l.declareFile(file, depth+1)
}
