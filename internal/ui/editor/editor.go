// Package editor answers an editor's questions about a model or a program of threads. It knows no protocol, and no files
// but those that it is given. [Analyse] reads a text, and the methods of its result take byte offsets in that text.
//
// A text is read twice. The first reading is a survey: the language's own parser and resolver go on after each fault, and
// record what each name stands for. If that finds no error, the model is loaded as for any command, which also evaluates
// its constants. Completion and renaming survey a changed text, so that neither has rules of scope of its own.
package editor

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/front"
	"ccscheck/internal/front/files"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/lang/program"
)

// Options holds what [Analyse] needs beside the text.
type Options struct {
	// Files holds the files that may be imported, with their unsaved texts. Nil holds none.
	Files fs.FS
}

// An Analysis is what is known of one text. It never changes, and is safe for concurrent use.
type Analysis struct {
	name  string
	files fs.FS
	texts map[string]string
	model *survey.Model
	own   *survey.File
	names func() *index
	// surveyed is false for a text in another language, or one that is too large. Its model is then empty.
	surveyed bool

	problems []Problem
	// claims holds the indices in Model.Claims, by the position at which their statement starts.
	claims map[string][]int
}

// noProbe is the probe of a survey that is not for completion.
const noProbe = -1

// Analyse reads a text, which has the given name in opts.Files. The name's extension gives the language.
// Faults in the text are in the result, so the only error is that of ctx.
func Analyse(ctx context.Context, name, text string, opts Options) (*Analysis, error) {
	a, err := Survey(ctx, name, text, opts)
	if err != nil {
		return nil, err
	}
	faults, warnings := a.surveyedFaults(), a.model.Warnings
	if len(faults) == 0 {
		faults, warnings = a.load(ctx)
	}
	a.problems = a.placeAll(faults, warnings)
	return a, ctx.Err()
}

// newSurvey gives an analysis without problems or claims.
func newSurvey(ctx context.Context, name, text string, fsys fs.FS, probe int) (*Analysis, error) {
	source, reader := &diag.Source{Name: name, Text: blankMark(text)}, files.NewReader(ctx, fsys)
	model, err := surveyOf(ctx, reader, source, probe)
	if err != nil {
		return nil, err
	}
	surveyed := model != nil
	if !surveyed {
		model = &survey.Model{Files: []*survey.File{{Source: source}}}
	}
	model.Guess()
	a := &Analysis{name: name, files: fsys, texts: reader.Sources, model: model, own: model.Files[0], surveyed: surveyed}
	a.texts[name] = text
	a.names = sync.OnceValue(func() *index { return newIndex(model) })
	return a, nil
}

// surveyOf gives nil for a text that is not in one of our languages, or is too large. Loading it will tell what is wrong.
func surveyOf(ctx context.Context, reader *files.Reader, source *diag.Source, probe int) (*survey.Model, error) {
	file, err := reader.Add(source)
	if err != nil || files.RefuseNonModel(source.Name) != nil {
		return nil, ctx.Err()
	}
	if isThreads(source.Name) {
		return svl.Survey(ctx, source, probe)
	}
	_, main, loading, err := reader.Main(file, front.Options{})
	if err != nil || main.Source != source {
		return nil, ctx.Err()
	}
	return program.Survey(ctx, main, loading, probe)
}

func isThreads(name string) bool { return files.Extension(name) == ".svl" }

// blankMark puts spaces for a byte-order mark, which keeps all offsets.
func blankMark(text string) string {
	const mark = "\ufeff"
	if rest, marked := strings.CutPrefix(text, mark); marked {
		return strings.Repeat(" ", len(mark)) + rest
	}
	return text
}

// KnowsNames is false for a text in another tool's language, or one that is too large.
func (a *Analysis) KnowsNames() bool { return a.surveyed }

// Files lists the analysed file and then those that it imports, directly or not.
func (a *Analysis) Files() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(a.texts)), func(name string) bool { return name == a.name })
	return append([]string{a.name}, others...)
}

// Text gives the text of one of [Analysis.Files].
func (a *Analysis) Text(file string) string { return a.texts[file] }

// Problems gives the errors and warnings, by position. Those of an imported file are on its import.
func (a *Analysis) Problems() []Problem { return slices.Clone(a.problems) }

// Format gives the whole text in the one style.
func (a *Analysis) Format(ctx context.Context) (string, error) {
	return ccs.Format(ctx, a.name, a.texts[a.name], ccs.Options{Files: overlay(a.files, a.texts)})
}
