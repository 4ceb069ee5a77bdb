// Package source reads users' text files, and the built-in models.
package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/models"
)

// MaxSize bounds the bytes of a file.
const MaxSize = 8 << 20

// Read reads a file, or the built-in model that example:NAME stands for.
// Files, if not nil, takes the place of the computer's own.
func Read(ctx context.Context, files fs.FS, name string) (*diag.Source, error) {
	return await(ctx, files, name, Decode)
}

// ReadUndecoded is like [Read], but the text is the file's own bytes.
func ReadUndecoded(ctx context.Context, name string) (*diag.Source, error) {
	return await(ctx, nil, name, Undecoded)
}

type decoder func(name string, r io.Reader) (*diag.Source, error)

func await(ctx context.Context, files fs.FS, name string, decode decoder) (*diag.Source, error) {
	if strings.HasPrefix(name, models.Prefix) {
		example, err := models.Find(name)
		return &diag.Source{Name: example.Name, Text: example.Text}, err
	}
	// A pipe or a terminal can block for ever, both when it is opened and when it is read.
	type result struct {
		source *diag.Source
		err    error
	}
	done := make(chan result, 1)
	go func() {
		source, err := read(ctx, files, name, decode)
		done <- result{source, err}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case r := <-done:
		return r.source, cmp.Or(ctx.Err(), Reword(r.err))
	}
}

// An Overlay gives the computer's own files, but may put other texts in the place of some, such as an editor's unsaved ones.
// Unlike other files, it is asked for any name that [os.Open] takes.
type Overlay func(name string) (fs.File, error)

// Open opens a file.
func (o Overlay) Open(name string) (fs.File, error) { return o(name) }

// Loose gives files that have no common folder. Unlike other files, it is also asked for names that lead outside, such as ../lib.ccs.
type Loose func(name string) (fs.File, error)

// Open opens a file.
func (l Loose) Open(name string) (fs.File, error) { return l(name) }

// OnDisk reports whether some files have the names of the computer's own.
func OnDisk(files fs.FS) bool {
	_, overlay := files.(Overlay)
	return files == nil || overlay
}

func open(files fs.FS, name string) (fs.File, error) {
	_, loose := files.(Loose)
	switch {
	case files == nil:
		return os.Open(name)
	case OnDisk(files):
		return files.Open(name)
	case !loose && !filepath.IsLocal(name):
		return nil, Outside(name)
	}
	return files.Open(path.Clean(filepath.ToSlash(name)))
}

func read(ctx context.Context, files fs.FS, name string, decode decoder) (*diag.Source, error) {
	f, err := open(files, name)
	if err != nil {
		return nil, err
	}
	release := func() { _ = f.Close() } // it was only read
	defer release()
	defer context.AfterFunc(ctx, release)()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file in it", name)
	}
	return decode(name, f)
}

// Decode reads a text that is to have the given name.
func Decode(name string, r io.Reader) (*diag.Source, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(diag.Decode(r), MaxSize+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxSize {
		return nil, TooLarge(name, "the file")
	}
	return &diag.Source{Name: name, Text: text.String()}, nil
}

// Undecoded is like [Decode], and has its limit, but the text is the reader's own bytes.
func Undecoded(name string, r io.Reader) (*diag.Source, error) {
	var content strings.Builder
	if _, err := Decode(name, io.TeeReader(r, &content)); err != nil {
		return nil, err
	}
	return &diag.Source{Name: name, Text: content.String()}, nil
}

// TooLarge is the refusal of something past [MaxSize].
func TooLarge(name, what string) error {
	return &diag.Error{Place: diag.Place{File: name}, Message: fmt.Sprintf("%s is larger than the limit of %d MiB", what, MaxSize>>20)}
}
