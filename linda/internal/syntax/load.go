package syntax

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/source"
)

// The limits on a file, beside those of package parsing.
const (
	maxVariables = 1000 // in a view: each place in it has a set of them
	maxReps      = 100  // one inside another: each place has a count for each
	maxFaults    = 50   // errors, or warnings
)

// Load reads each NAME.spec at the root of files, in order of name. It leaves out folders and hidden files.
// Messages put dir before the files' names. The error joins those of all the files.
func Load(ctx context.Context, files fs.FS, dir string) ([]*File, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fileError(filepath.Clean(dir), err)
	}
	var loaded []*File
	var faults []error
	for _, entry := range entries {
		process, ok := strings.CutSuffix(entry.Name(), ".spec")
		if !ok || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		text, err := read(files, entry.Name(), filepath.Join(dir, entry.Name()))
		if err != nil {
			faults = append(faults, err)
			continue
		}
		file, err := Parse(ctx, text, process)
		if limit.Reached(err) {
			return nil, err
		}
		loaded, faults = append(loaded, file), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return loaded, nil
}

// fileError names a file as the user did, and not as its file system does.
func fileError(name string, err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	return &fs.PathError{Op: "read", Path: name, Err: err}
}

func read(files fs.FS, name, shown string) (*diag.Source, error) {
	if info, err := fs.Stat(files, name); err == nil && !info.Mode().IsRegular() {
		return nil, fileError(shown, errors.New("not a regular file")) // opening a pipe can block for ever
	}
	f, err := files.Open(name)
	if err != nil {
		return nil, fileError(shown, err)
	}
	defer func() { _ = f.Close() }() // it was only read
	return source.Decode(shown, f)
}

// Parse reads and checks the specification of one process. It stops at a fault of grammar, and
// otherwise joins all that it finds. Each is a [diag.Error], unless a bound of ctx was reached.
func Parse(ctx context.Context, text *diag.Source, process string) (*File, error) {
	if err := limit.Check(ctx); err != nil {
		return nil, err
	}
	p := &parser{Stream: parsing.NewStream(ctx, text, scan)}
	file := &File{Process: process, Views: p.file()}
	if p.Err != nil {
		return nil, p.Err
	}
	if err := check(limit.NewPoller(ctx), file); err != nil {
		return nil, err
	}
	return file, nil
}
