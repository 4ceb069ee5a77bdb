package program

// Finds the files of a model, and the fields that they declare. Those must be known before any file is parsed.

import (
	"errors"
	"maps"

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

// A skimming gathers the outlines of a model's files.
type skimming struct {
	seen     map[string]bool // by identity
	observed map[string]bool
	// params is nil until it is known that some agent is observed.
	params map[string][]string
}

// skimAll notes the fields of a model. It leaves faults to be found when its files are parsed.
func (l *loader) skimAll(main File) error {
	s := &skimming{seen: map[string]bool{}, observed: map[string]bool{}}
	if err := l.skim(main, 0, s); err != nil || len(s.observed) == 0 {
		return err
	}
	s.seen, s.params = map[string]bool{}, map[string][]string{}
	err := l.skim(main, 0, s)
	for agent := range s.observed {
		for _, name := range s.params[agent] {
			l.parameters[name] = true
		}
	}
	return err
}

// skim outlines a file and those that it imports.
func (l *loader) skim(file File, depth int, s *skimming) error {
	s.seen[file.Identity] = true
	outline, err := syntax.Skim(l.ctx, file.Source, s.params != nil)
	if err != nil {
		return err
	}
	for _, name := range outline.Fields {
		l.skimmed[name] = true
	}
	for _, agent := range outline.Observed {
		s.observed[agent] = true
	}
	if s.params != nil {
		maps.Copy(s.params, outline.Params)
	}
	for i := 0; i < len(outline.Imports) && depth < maxImports; i++ {
		next, err := l.open(file, outline.Imports[i])
		switch {
		case limit.Reached(err):
			return err
		case err != nil:
			return nil //nolint:nilerr // the import reports it, with its position
		case !s.seen[next.Identity]:
			if err := l.skim(next, depth+1, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// parsing gives the options for a text of p.
func (p *Program) parsing() syntax.Options {
	return syntax.Options{Fields: p.skimmed, Parameters: p.parameters}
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
