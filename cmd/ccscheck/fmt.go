package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/source"
	"ccscheck/internal/ui/console"
	"ccscheck/models"
)

type fmtFlags struct{ write, check bool }

type fmtReport struct {
	Files []formattedFile `json:"files"`
}

type formattedFile struct {
	File string `json:"file"`
	// Changed says that the formatted text differs from what the file held.
	Changed bool    `json:"changed"`
	Text    *string `json:"text,omitempty"`
	Error   string  `json:"error,omitempty"`
}

func (a *app) fmtCommand() *cobra.Command {
	var flags fmtFlags
	command := &cobra.Command{
		Use:   "fmt FILE...",
		Short: "Lay out models in one style",
		Long:  "Print each model in one style, with its comments and its line breaks. The file - is standard input.",
		Example: `  ccscheck fmt model.ccs
  ccscheck fmt -w *.ccs
  ccscheck fmt --check *.ccs`,
		RunE: a.command(func(ctx context.Context, args []string) error { return a.formatAll(ctx, flags, args) }),
	}
	command.Flags().BoolVarP(&flags.write, "write", "w", false, "rewrite the files that would change, and name them")
	command.Flags().BoolVar(&flags.check, "check", false, "name the files that would change, and exit 1 if there are any")
	return command
}

func (a *app) formatAll(ctx context.Context, flags fmtFlags, names []string) error {
	switch {
	case len(names) == 0:
		return usageError{errors.New("fmt takes one or more files, or - for standard input")}
	case flags.write && flags.check:
		return usageError{errors.New("-w writes and --check does not; give one of the two")}
	case flags.write && slices.Contains(names, "-"):
		return usageError{errors.New("-w cannot rewrite standard input")}
	}
	var report fmtReport
	for _, name := range names {
		file, err := a.formatFile(ctx, flags, name)
		if limit.Reached(err) {
			return err
		}
		if err != nil {
			a.fail(err)
			file = formattedFile{File: name, Error: diag.Line(err)}
		}
		if file.Changed && flags.check {
			a.note(failed)
		}
		if file.Changed && (flags.check || flags.write) && !a.flags.json {
			a.Printf("%s", diag.Printable(name))
		}
		report.Files = append(report.Files, file)
	}
	if a.flags.json {
		return console.PrintJSON(a.Console, report)
	}
	return nil
}

func (a *app) formatFile(ctx context.Context, flags fmtFlags, name string) (formattedFile, error) {
	file := formattedFile{File: name}
	if info, err := os.Stat(name); flags.write && (strings.HasPrefix(name, models.Prefix) || err == nil && !info.Mode().IsRegular() && !info.IsDir()) {
		return file, fmt.Errorf("%s is not a plain file, so -w cannot rewrite it", name)
	}
	var raw *diag.Source
	var err error
	if name == "-" {
		raw, err = source.Undecoded("(standard input)", os.Stdin)
	} else {
		raw, err = source.ReadUndecoded(ctx, name)
	}
	if err != nil {
		return file, err
	}
	text, err := ccs.Format(ctx, raw.Name, raw.Text, ccs.Options{})
	if err != nil {
		return file, err
	}
	file.Changed = text != raw.Text
	switch {
	case flags.write && file.Changed:
		err = outfile.Write(name, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	case flags.write || flags.check:
	case a.flags.json:
		text, err = source.Plain([]byte(text))
		file.Text = &text
	default:
		_, _ = io.WriteString(a.Out, text) // the stream keeps its failure
	}
	return file, err
}
