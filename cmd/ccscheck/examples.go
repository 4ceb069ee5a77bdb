package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
	"ccscheck/models"
)

func (a *app) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples [DIR]",
		Short: "List the built-in models, or copy them to a folder",
		Long:  "List the built-in models, or copy them to DIR. Wherever a file is read, example:NAME names one.",
		Example: `  ccscheck examples
  ccscheck examples my-models`,
		RunE: a.command(func(_ context.Context, args []string) error { return a.examples(args) }),
	}
}

func (a *app) examples(args []string) error {
	if len(args) > 1 {
		return usageError{errors.New("examples takes at most one folder")}
	}
	var report examplesReport
	var texts [][]byte
	for _, e := range models.All() {
		example := exampleReport{Name: e.Name, Summary: e.Summary()}
		if len(args) == 1 {
			example.Path = filepath.Join(args[0], filepath.FromSlash(e.File))
		}
		texts = append(texts, []byte(e.Text))
		report.Examples = append(report.Examples, example)
	}
	if len(args) == 1 {
		if err := copyExamples(report.Examples, texts); err != nil {
			return err
		}
	}
	switch {
	case a.flags.json:
		return console.PrintJSON(a.Console, report)
	case len(args) == 1:
		a.Printf("copied %s to %s", words.Count(len(texts), "model"), args[0])
	default:
		width := 0
		for _, example := range report.Examples {
			width = max(width, len(example.Name))
		}
		for _, example := range report.Examples {
			a.Printf("%-*s  %s", width, example.Name, example.Summary)
		}
	}
	return nil
}

// copyExamples writes nothing if that would replace a file with other content.
func copyExamples(examples []exampleReport, texts [][]byte) error {
	for i, example := range examples {
		earlier, err := os.ReadFile(example.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err == nil && !bytes.Equal(earlier, texts[i]) {
			return fmt.Errorf("%s exists and differs from the built-in model; nothing was copied", example.Path)
		}
	}
	for i, example := range examples {
		if err := os.MkdirAll(filepath.Dir(example.Path), 0o777); err != nil {
			return err
		}
		err := outfile.Write(example.Path, func(w io.Writer) error {
			_, err := w.Write(texts[i])
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
