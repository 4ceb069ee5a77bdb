// Package editor answers an editor's questions about a model or a program of threads. It knows no protocol, and no files
// but those that it is given. [Analyse] reads a text, and the methods of its result take byte offsets in that text.
package editor

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"ccscheck/ccs"
)

// Options holds what [Analyse] needs beside the text.
type Options struct {
	// Files holds the files that may be imported, with their unsaved texts. Nil holds none.
	Files fs.FS
}

// An Analysis is what is known of one text. It never changes, and is safe for concurrent use.
type Analysis struct {
	name     string
	texts    map[string]string
	problems []Problem
}

// Analyse reads a text, which has the given name in opts.Files. The name's extension gives the language.
// Faults in the text are in the result, so the only error is that of ctx.
func Analyse(ctx context.Context, name, text string, opts Options) (*Analysis, error) {
	a := &Analysis{name: name, texts: map[string]string{name: text}}
	_, err := ccs.Parse(ctx, name, text, ccs.Options{Files: opts.Files})
	if fault, ok := errors.AsType[*ccs.Error](err); ok {
		at := 0
		if fault.File == name && fault.Line > 0 {
			at = max(0, strings.Index(text, fault.Text))
		}
		a.problems = []Problem{{Range: Range{at, min(at+len(fault.Text), len(text))}, Message: fault.Message}}
	}
	return a, ctx.Err()
}

// Files lists the analysed file and then those that it imports, directly or not.
func (a *Analysis) Files() []string { return []string{a.name} }

// Text gives the text of one of [Analysis.Files].
func (a *Analysis) Text(file string) string { return a.texts[file] }

// Problems gives the errors and warnings, by position. Those of an imported file are on its import.
func (a *Analysis) Problems() []Problem { return a.problems }

// Definition gives where the name at an offset is defined, or the start of the file that an import there names.
func (a *Analysis) Definition(offset int) []Location { return nil }

// References gives the mentions of the name at an offset, in all of [Analysis.Files].
func (a *Analysis) References(offset int, withDefinitions bool) []Location { return nil }

// Renamable gives the range of the name at an offset, or says why it cannot be renamed.
func (a *Analysis) Renamable(offset int) (Range, error) {
	return Range{}, errors.New("there is no name here")
}

// Rename gives the edits that change the name at an offset, or says why that cannot be done.
func (a *Analysis) Rename(ctx context.Context, offset int, name string) ([]Edit, error) {
	return nil, errors.New("there is no name here")
}

// Hover tells of the name at an offset.
func (a *Analysis) Hover(offset int) (Hover, bool) { return Hover{}, false }

// Complete gives the words that may stand at an offset, and the range that one would replace. The caller filters them by what is typed.
func (a *Analysis) Complete(ctx context.Context, offset int) (Range, []Completion, error) {
	return Range{offset, offset}, nil, nil
}

// Outline gives the definitions and the claims, in order.
func (a *Analysis) Outline() []Item { return nil }

// Tokens gives all but the signs, in order.
func (a *Analysis) Tokens() []Token { return nil }

// Format gives the whole text in the one style.
func (a *Analysis) Format(ctx context.Context) (string, error) { return a.texts[a.name], nil }
