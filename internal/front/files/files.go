// Package files reads the files of a model, and hands each to its front end.
package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/source"
	"ccscheck/internal/front"
	"ccscheck/internal/lang/program"
	"ccscheck/models"
)

// A Reader reads the files of one model.
type Reader struct {
	// Sources holds the texts so far, by name.
	Sources map[string]string

	ctx      context.Context
	files    fs.FS // nil for the computer's own
	size     int
	imported map[string]program.File // translated, by identity
}

// NewReader reads from files or, if that is nil, from the computer's own.
func NewReader(ctx context.Context, files fs.FS) *Reader {
	return &Reader{ctx: ctx, files: files, Sources: map[string]string{}, imported: map[string]program.File{}}
}

// Read reads a file, or the built-in model that example:NAME stands for.
func (r *Reader) Read(name string) (program.File, error) {
	text, err := source.Read(r.ctx, r.files, name)
	if err != nil {
		return program.File{}, err
	}
	return r.Add(text)
}

// Add counts a text among the model's files.
func (r *Reader) Add(text *diag.Source) (program.File, error) {
	if r.size += len(text.Text); r.size > source.MaxSize {
		return program.File{}, source.TooLarge(text.Name, "the model, with this file,")
	}
	r.Sources[text.Name] = text.Text
	return program.File{Source: text, Identity: r.identity(text.Name)}, nil
}

// identity is the same however a file is named. A name that cannot be resolved, such as a pipe's, is its own.
func (r *Reader) identity(name string) string {
	if strings.HasPrefix(name, models.Prefix) {
		return name
	}
	if !source.OnDisk(r.files) {
		return path.Clean(filepath.ToSlash(name))
	}
	// Joining would clean the path, and that is wrong for ".." after a linked folder.
	if folder, err := os.Getwd(); err == nil && !filepath.IsAbs(name) {
		name = folder + string(filepath.Separator) + name
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	return name
}

// near gives the path of the file that another one names.
func near(from program.File, name string) (string, error) {
	own, fromExample := strings.CutPrefix(from.Source.Name, models.Prefix)
	folder, _ := filepath.Split(own)
	switch {
	case name == "":
		return "", errors.New("the file name is empty")
	case strings.HasPrefix(name, models.Prefix) || filepath.IsAbs(name):
		return name, nil
	case fromExample:
		return models.Prefix + path.Join(path.Dir(own), name), nil
	case own == "/dev/stdin" || folder == "/dev/fd/" || folder == "/proc/self/fd/":
		folder = "" // a stream has no folder, so the working one serves
	}
	return folder + filepath.FromSlash(name), nil // not cleaned, as in identity
}

// readNear reads the file that another one names, relative to it.
func (r *Reader) readNear(from program.File, name string) (program.File, error) {
	name, err := near(from, name)
	if err != nil {
		return program.File{}, err
	}
	return r.Read(name)
}

// importFile reads and translates the file that an import names, the first time that one does.
func (r *Reader) importFile(from program.File, name string) (program.File, error) {
	name, err := near(from, name)
	if err := cmp.Or(err, RefuseNonModel(name)); err != nil {
		return program.File{}, err
	}
	id := r.identity(name)
	file, known := r.imported[id]
	if known {
		return file, nil
	}
	file, err = r.readImport(name)
	if err != nil {
		return file, err
	}
	file.Identity = id
	r.imported[id] = file
	return file, nil
}

func (r *Reader) readImport(name string) (program.File, error) {
	file, err := r.Read(name)
	if err != nil {
		return program.File{}, err
	}
	refusal := formatOf(file.Source).unimportable
	if refusal != "" {
		return program.File{}, errors.New(refusal)
	}
	translated, err := r.translate(file, front.Options{})
	if err != nil {
		return program.File{}, err
	}
	return translated.Translation().File, nil
}
