package ccs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ccscheck/ccs/internal/program"
	"ccscheck/internal/diag"
	"ccscheck/models"
)

// maxFileSize bounds the bytes of a file, or of a model with its imports.
const maxFileSize = 8 << 20

// A fileReader reads the files of one model.
type fileReader struct {
	ctx      context.Context
	files    fs.FS // nil for the computer's own
	size     int
	sources  map[string]string
	imported map[string]program.File // translated, by identity
}

func newFileReader(ctx context.Context, files fs.FS) *fileReader {
	return &fileReader{ctx: ctx, files: files, sources: map[string]string{}, imported: map[string]program.File{}}
}

// read reads a file, or the built-in model that example:NAME stands for.
func (r *fileReader) read(name string) (program.File, error) {
	if strings.HasPrefix(name, models.Prefix) {
		example, err := models.Find(name)
		if err != nil {
			return program.File{}, err
		}
		return r.newFile(example.Name, example.Text)
	}
	// A pipe or a terminal can block for ever, both when it is opened and when it is read.
	type result struct {
		text string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		text, err := r.readText(name)
		done <- result{text, err}
	}()
	select {
	case <-r.ctx.Done():
		return program.File{}, r.ctx.Err()
	case read := <-done:
		if err := cmp.Or(r.ctx.Err(), read.err); err != nil {
			return program.File{}, err
		}
		return r.newFile(name, read.text)
	}
}

func (r *fileReader) open(name string) (fs.File, error) {
	switch {
	case r.files == nil:
		return os.Open(name)
	case !filepath.IsLocal(name):
		return nil, fmt.Errorf("%s is outside the folder that may be read", name)
	}
	return r.files.Open(r.identity(name))
}

func (r *fileReader) readText(name string) (string, error) {
	f, err := r.open(name)
	if err != nil {
		return "", err
	}
	release := func() { _ = f.Close() } // it was only read
	defer release()
	defer context.AfterFunc(r.ctx, release)()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a folder; name a file in it", name)
	}
	return decode(f)
}

func decode(r io.Reader) (string, error) {
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(diag.Decode(r), maxFileSize+1))
	return text.String(), err
}

func (r *fileReader) newFile(name, text string) (program.File, error) {
	if r.size += len(text); r.size > maxFileSize {
		what := "the file"
		if len(text) <= maxFileSize {
			what = "the model, with this file,"
		}
		return program.File{}, &diag.Error{
			Place:   diag.Place{File: name},
			Message: fmt.Sprintf("%s is larger than the limit of %d MiB", what, maxFileSize>>20),
		}
	}
	r.sources[name] = text
	return program.File{Source: &diag.Source{Name: name, Text: text}, Identity: r.identity(name)}, nil
}

// identity is the same however a file is named. A name that cannot be resolved, such as a pipe's, is its own.
func (r *fileReader) identity(name string) string {
	if strings.HasPrefix(name, models.Prefix) {
		return name
	}
	if r.files != nil {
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
func (r *fileReader) readNear(from program.File, name string) (program.File, error) {
	name, err := near(from, name)
	if err != nil {
		return program.File{}, err
	}
	return r.read(name)
}

// importFile reads and translates the file that an import names, the first time that one does.
func (r *fileReader) importFile(from program.File, name string) (program.File, error) {
	name, err := near(from, name)
	if err := cmp.Or(err, refuseNonModel(name)); err != nil {
		return program.File{}, err
	}
	id := r.identity(name)
	file, known := r.imported[id]
	if known {
		return file, nil
	}
	if file, err = r.read(name); err == nil {
		file, err = r.translate(file)
	}
	r.imported[id] = file
	return file, err
}
