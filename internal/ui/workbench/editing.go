package workbench

// What the editor asks about a text.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/ui/editor"
)

func (s *Server) editingRoutes() routes {
	return routes{"format": quick(s, s.format), "complete": quick(s, s.complete), "meaning": quick(s, s.meaning)}
}

func (s *Server) format(ctx context.Context, d document) (document, error) {
	text, err := ccs.Format(ctx, d.Name, d.Text, ccs.Options{Files: s.files(d)})
	return document{Name: d.Name, Text: text}, err
}

// A textPoint counts lines and code points from 1.
type textPoint struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func pointAt(text *diag.Source, offset int) textPoint {
	place := diag.Pos{Source: text, Offset: offset}.Place()
	return textPoint{place.Line, place.Column}
}

// offsetIn gives the end of a line or of the text for a point beyond that.
func (p textPoint) offsetIn(text string) int {
	at := textPoint{1, 1}
	for offset, r := range text {
		endsLine := r == '\r' || r == '\n'
		switch {
		case r == '\n' && strings.HasSuffix(text[:offset], "\r"):
		case at.Line == p.Line && (at.Column >= p.Column || endsLine):
			return offset
		case endsLine:
			at = textPoint{at.Line + 1, 1}
		default:
			at.Column++
		}
	}
	return len(text)
}

type filePoint struct {
	File string `json:"file"`
	textPoint
}

// An editingQuestion is about a point of a document, or of a file that it imports.
type editingQuestion struct {
	document
	filePoint
}

// surveyFor reads the file that a question is about. An import is read as if it stood alone.
func (s *Server) surveyFor(ctx context.Context, q editingQuestion) (*editor.Analysis, *diag.Source, error) {
	opts := editor.Options{Files: s.files(q.document)}
	survey, err := editor.Survey(ctx, q.Name, q.Text, opts)
	if err != nil {
		return nil, nil, err
	}
	if !slices.Contains(survey.Files(), q.File) {
		return nil, nil, fmt.Errorf("%s does not import %s", q.Name, q.File)
	}
	text := &diag.Source{Name: q.File, Text: survey.Text(q.File)}
	if q.File != q.Name {
		if survey, err = editor.Survey(ctx, text.Name, text.Text, opts); err != nil {
			return nil, nil, err
		}
	}
	if !survey.KnowsNames() {
		return nil, nil, fmt.Errorf("%s is in another tool's language, or too large, so the editor knows none of its names", q.File)
	}
	return survey, text, nil
}

// A definition has the start of its code as its head.
type definition struct {
	Kind    string `json:"kind"`
	Head    string `json:"head"`
	Comment string `json:"comment"`
}

type completions struct {
	// Start is that of the word which an offer would replace.
	Start  textPoint     `json:"start"`
	Offers []offeredWord `json:"offers"`
}

type offeredWord struct {
	Text string `json:"text"`
	definition
}

func (s *Server) complete(ctx context.Context, q editingQuestion) (completions, error) {
	survey, text, err := s.surveyFor(ctx, q)
	if err != nil {
		return completions{}, err
	}
	word, found, err := survey.Complete(ctx, q.offsetIn(text.Text))
	result := completions{Start: pointAt(text, word.Start), Offers: []offeredWord{}}
	for _, c := range found {
		result.Offers = append(result.Offers, offeredWord{c.Text, definition{c.Kind.String(), c.Head, c.Comment}})
	}
	return result, err
}

// A meaning has no name if the point is not at one. An import has the start of its file as its definition.
type meaning struct {
	Name        *knownName  `json:"name,omitempty"`
	Definitions []filePoint `json:"definitions"`
}

type knownName struct {
	Start textPoint `json:"start"`
	End   textPoint `json:"end"`
	definition
}

func (s *Server) meaning(ctx context.Context, q editingQuestion) (meaning, error) {
	survey, text, err := s.surveyFor(ctx, q)
	if err != nil {
		return meaning{}, err
	}
	offset, result := q.offsetIn(text.Text), meaning{Definitions: []filePoint{}}
	if h, found := survey.Hover(offset); found {
		result.Name = &knownName{pointAt(text, h.Start), pointAt(text, h.End), definition{h.Kind.String(), h.Head, h.Comment}}
	}
	texts := map[string]*diag.Source{}
	for _, file := range survey.Files() {
		texts[file] = &diag.Source{Name: file, Text: survey.Text(file)}
	}
	for _, at := range survey.Definition(offset) {
		result.Definitions = append(result.Definitions, filePoint{at.File, pointAt(texts[at.File], at.Start)})
	}
	return result, nil
}
