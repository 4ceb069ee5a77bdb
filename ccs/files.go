package ccs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccscheck/ccs/internal/program"
	"ccscheck/internal/diag"
	"ccscheck/models"
)

const examplePrefix = "example:"

// maxFileSize bounds a model's file, in bytes.
const maxFileSize = 32 << 20

// readFile reads a file, or the built-in model that example:NAME stands for.
func readFile(name string) (program.File, error) {
	if example, ok := strings.CutPrefix(name, examplePrefix); ok {
		return readExample(example)
	}
	f, err := os.Open(name)
	if err != nil {
		return program.File{}, err
	}
	defer func() { _ = f.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(diag.Decode(f), maxFileSize+1))
	if err != nil {
		return program.File{}, err
	}
	return newFile(name, string(text))
}

func newFile(name, text string) (program.File, error) {
	source := &diag.Source{Name: name, Text: text}
	if len(text) > maxFileSize {
		return program.File{}, diag.Errorf(diag.Pos{Source: source}, "the file is larger than the limit of %d MiB", maxFileSize>>20)
	}
	// A name that cannot be resolved, such as a pipe's, is its own identity.
	identity := name
	if absolute, err := filepath.Abs(name); err == nil {
		identity = absolute
	}
	if resolved, err := filepath.EvalSymlinks(identity); err == nil {
		identity = resolved
	}
	return program.File{Source: source, Identity: identity}, nil
}

func readExample(name string) (program.File, error) {
	name = strings.TrimSuffix(path.Clean(name), ".ccs")
	text, err := fs.ReadFile(models.Files(), name+".ccs")
	if err == nil {
		return program.File{Source: &diag.Source{Name: examplePrefix + name, Text: string(text)}, Identity: examplePrefix + name}, nil
	}
	known, err := fs.Glob(models.Files(), "*/*.ccs")
	if err != nil {
		return program.File{}, err
	}
	hint := "; `ccscheck examples` lists them"
	for i, file := range known {
		if known[i] = strings.TrimSuffix(file, ".ccs"); path.Base(known[i]) == name {
			hint = "; did you mean " + known[i] + "?"
		}
	}
	if near := diag.Suggest(name, slices.Values(known)); near != "" {
		hint = near
	}
	return program.File{}, fmt.Errorf("there is no built-in model %s%s", name, hint)
}

// importFile reads the file that an import names, relative to the importing one.
func importFile(from program.File, name string) (program.File, error) {
	folder, fromExample := strings.CutPrefix(from.Source.Name, examplePrefix)
	switch {
	case name == "":
		return program.File{}, errors.New("the file name is empty")
	case strings.HasPrefix(name, examplePrefix) || filepath.IsAbs(name):
		return readFile(name)
	case fromExample:
		return readExample(path.Join(path.Dir(folder), name))
	}
	// Joining would clean the path, and that is wrong for ".." after a linked folder.
	folder, _ = filepath.Split(folder)
	return readFile(folder + filepath.FromSlash(name))
}
