package files

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/internal/front/foreign"
	layout "ccscheck/internal/lang/format"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/syntax"
)

// Format lays out the text of a model, and keeps its spelling. Its imports are read as by [NewReader].
func Format(ctx context.Context, files fs.FS, name, text string) (string, error) {
	if _, err := source.Decode(name, strings.NewReader(text)); err != nil {
		return "", err
	}
	plain, err := source.Plain([]byte(text))
	if err != nil {
		return "", err
	}
	formatted, err := layout.Source(ctx, &diag.Source{Name: name, Text: plain}, func(version *diag.Source) (syntax.Options, error) {
		if err := refuseToFormat(version); err != nil {
			return syntax.Options{}, err
		}
		return NewReader(ctx, files).parsing(version)
	})
	if err != nil {
		return "", err
	}
	spelled, whole := source.SpelledAs([]byte(text), formatted)
	if !whole {
		return "", fmt.Errorf("%s is not valid in its encoding, and formatting would lose some of its characters", name)
	}
	if _, err := source.Decode(name, strings.NewReader(string(spelled))); err != nil {
		return "", source.TooLarge(name, "the formatted file")
	}
	return string(spelled), nil
}

// refuseToFormat gives an error for a file that is not in the modelling language.
func refuseToFormat(text *diag.Source) error {
	kind := formatOf(text).foreign
	if Extension(text.Name) == ".mu" {
		kind = "a file of formulas"
	}
	if kind != "" {
		return fmt.Errorf("%s is %s; only models in ccscheck's own language can be formatted", text.Name, kind)
	}
	return cmp.Or(RefuseNonModel(text.Name), foreign.RefusePseuCo(text))
}

// parsing gives the options under which a text is parsed. They depend on its imports, so those must be readable.
func (r *Reader) parsing(text *diag.Source) (syntax.Options, error) {
	main := program.File{Source: text, Identity: r.identity(text.Name)}
	r.imported[main.Identity] = main
	var unread error
	opts, err := program.Parsing(r.ctx, main, func(from program.File, name string) (program.File, error) {
		file, err := r.importFile(from, name)
		if err != nil && unread == nil && !limit.Reached(err) {
			unread = &diag.Error{Place: diag.Place{File: from.Source.Name}, Message: "cannot import: " + diag.Line(err)}
		}
		return file, err
	})
	return opts, cmp.Or(err, unread)
}
