package editor

// From the faults of a model to the problems of its own file.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
)

// maxProblems bounds the errors of an analysis, and its warnings.
const maxProblems = 200

// surveyedFaults gives the faults of syntax, and those others that do not just follow from one.
func (a *Analysis) surveyedFaults() (faults []*diag.Error) {
	for _, f := range a.model.Files {
		faults = append(faults, f.Faults...)
	}
	if len(a.model.Faults) == 0 {
		return faults
	}
	unread := a.unreadWords()
	for _, fault := range a.model.Faults {
		if len(faults) < maxProblems && !a.isInBroken(fault) && !slices.ContainsFunc(fault.Related, a.isInBroken) && !a.mayBeDefined(fault, unread) {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (a *Analysis) fileNamed(name string) *survey.File {
	i := slices.IndexFunc(a.model.Files, func(f *survey.File) bool { return f.Source.Name == name })
	if i < 0 || isTranslation(a.model.Files[i].Source) {
		return nil
	}
	return a.model.Files[i]
}

func isTranslation(source *diag.Source) bool {
	return diag.Pos{Source: source}.Original().Source != source
}

// isInBroken reports whether a fault is in a statement that does not parse. An import that lacks its semicolon is still sure of its file.
func (a *Analysis) isInBroken(fault *diag.Error) bool {
	f := a.fileNamed(fault.File)
	if f == nil {
		return false
	}
	statement := f.StatementAt(diag.OffsetOf(fault))
	return statement != nil && statement.Broken && statement.Kind != survey.Import
}

// mayBeDefined reports whether a fault is at an unknown name, which some text that was not read could define.
func (a *Analysis) mayBeDefined(fault *diag.Error, unread map[string]bool) bool {
	f := a.fileNamed(fault.File)
	if f == nil {
		return false
	}
	i := f.TokenFrom(diag.OffsetOf(fault))
	if tokenText(f, i) == "@" {
		i++
	}
	if i >= len(f.Tokens) || f.Tokens[i].Kind != survey.Name || !a.model.Partial && !isAmong(tokenText(f, i), unread) {
		return false
	}
	_, known := a.names().at(diag.Pos{Source: f.Source, Offset: f.Tokens[i].Start})
	return !known
}

// words splits a text into what could be names. A name with signs in it falls into pieces.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// isAmong reports whether all the pieces of a name are among some words.
func isAmong(name string, known map[string]bool) bool {
	return !slices.ContainsFunc(words(name), func(piece string) bool { return !known[piece] })
}

// unreadWords gives those of the text that the parser passed over.
func (a *Analysis) unreadWords() map[string]bool {
	unread := map[string]bool{}
	for _, f := range a.model.Files {
		for _, span := range f.Unread {
			for _, word := range words(f.Source.Text[span.Start:span.End]) {
				unread[word] = true
			}
		}
	}
	return unread
}

func (a *Analysis) placeAll(faults, warnings []*diag.Error) (problems []Problem) {
	for _, fault := range faults[:min(len(faults), maxProblems)] {
		problems = append(problems, a.place(fault, false))
	}
	for _, warning := range warnings[:min(len(warnings), maxProblems)] {
		if !a.isInBroken(warning) {
			problems = append(problems, a.place(warning, true))
		}
	}
	slices.SortStableFunc(problems, func(p, q Problem) int {
		return cmp.Or(cmp.Compare(p.Start, q.Start), cmp.Compare(p.Message, q.Message))
	})
	return slices.CompactFunc(problems, func(p, q Problem) bool { return p.Range == q.Range && p.Message == q.Message })
}

func (a *Analysis) place(fault *diag.Error, warning bool) Problem {
	p := Problem{Warning: warning, Message: fault.Message}
	notes := fault.Related
	if fault.File == a.name || fault.File == "" {
		p.Range = a.rangeOf(a.name, diag.OffsetOf(fault))
	} else {
		p.Range, p.Message = a.importOf(fault.File), fault.Summary()
		notes = append([]*diag.Error{fault}, notes...)
	}
	for _, note := range notes {
		if _, known := a.texts[note.File]; known {
			p.Related = append(p.Related, Note{Location{note.File, a.rangeOf(note.File, diag.OffsetOf(note))}, note.Message})
		}
	}
	return p
}

// rangeOf gives the token at an offset, or else its character. At the end of a statement it gives the token before.
func (a *Analysis) rangeOf(file string, offset int) Range {
	text := a.texts[file]
	offset = min(offset, len(text))
	r, size := utf8.DecodeRuneInString(text[offset:])
	f := a.fileNamed(file)
	if f == nil {
		return Range{offset, offset + size}
	}
	i := f.TokenFrom(offset)
	switch {
	case i < len(f.Tokens) && f.Tokens[i].Start == offset:
		if (r == '@' || r == '\'') && f.Tokens[i].Kind == survey.Sign && i+1 < len(f.Tokens) {
			i++
		}
		return Range{offset, f.Tokens[i].End}
	case i > 0 && f.Tokens[i-1].End == offset && (size == 0 || unicode.IsSpace(r)):
		return Range{f.Tokens[i-1].Start, offset}
	}
	return Range{offset, offset + size}
}

// importOf gives the import of the analysed file that leads to another, or else its start.
func (a *Analysis) importOf(file string) Range {
	seen := map[*survey.File]bool{nil: true, a.own: true}
	var leadsThere func(survey.Statement) bool
	leadsThere = func(s survey.Statement) bool {
		if seen[s.Imported] {
			return false
		}
		seen[s.Imported] = true
		return s.Imported.Source.Name == file || slices.ContainsFunc(s.Imported.Statements, leadsThere)
	}
	if i := slices.IndexFunc(a.own.Statements, leadsThere); i >= 0 {
		return Range{a.own.Statements[i].Start, a.own.Statements[i].End}
	}
	return a.rangeOf(a.name, 0)
}
