// Package models holds the example models that are built into ccscheck.
// Wherever a file is read, example:NAME stands for one of them.
package models

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"ccscheck/internal/base/diag"
)

// Prefix starts the name of each model.
const Prefix = "example:"

//go:embed */*
var files embed.FS

// Files gives the models, one folder for each family.
func Files() fs.FS { return files }

// An Example is a built-in model.
type Example struct {
	// File is its path in [Files]. Name is that after [Prefix], without the extension if that is .ccs.
	Name, File string
	Text       string
}

// Summary gives the comment that the model starts with.
func (e Example) Summary() string {
	firstLine, _, _ := strings.Cut(e.Text, "\n")
	return strings.TrimPrefix(firstLine, "// ")
}

// All gives the models, in the order of their files.
func All() []Example { return slices.Clone(all()) }

var all = sync.OnceValue(func() (examples []Example) {
	// The pattern is valid, and embedded files can be read.
	names, _ := fs.Glob(files, "*/*")
	for _, file := range names {
		text, _ := files.ReadFile(file)
		examples = append(examples, Example{Prefix + strings.TrimSuffix(file, ".ccs"), file, string(text)})
	}
	return examples
})

// Find gives the model with a name. The prefix and the extension are optional.
func Find(name string) (Example, error) {
	name = path.Clean(strings.TrimPrefix(name, Prefix))
	var known []string
	hint := "; `ccscheck examples` lists them"
	for _, e := range all() {
		bare := strings.TrimSuffix(e.File, path.Ext(e.File))
		if name == e.File || name == bare {
			return e, nil
		}
		if known = append(known, strings.TrimPrefix(e.Name, Prefix)); name == path.Base(bare) || name == path.Base(e.File) {
			hint = "; did you mean " + known[len(known)-1] + "?"
		}
	}
	name = strings.TrimSuffix(name, ".ccs")
	if near := diag.Suggest(name, slices.Values(known)); near != "" {
		hint = near
	}
	return Example{}, fmt.Errorf("there is no built-in model %s%s", name, hint)
}
