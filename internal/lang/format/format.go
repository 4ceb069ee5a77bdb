// Package format lays out a model in one style.
//
// It works on tokens and the gaps between them, in linear time. The author decides where lines break. The
// formatter moves a break to the usual side of its sign (breaks.go), finds the earlier token that each line is
// indented from (nesting.go), and writes the lines (lines.go). The result is then read again, and must have the
// same tokens and comments.
package format

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/syntax"
)

// Source gives the formatted text of a model, whose lines end in \n, as the result's do.
// How a text parses depends on what it and its imports declare; options says so for any version of it.
func Source(ctx context.Context, source *diag.Source, options func(*diag.Source) (syntax.Options, error)) (string, error) {
	opts, err := options(source)
	if err != nil {
		return "", err
	}
	file, _, err := syntax.ParseFile(ctx, source, opts)
	if err != nil {
		return "", err
	}
	tokens, err := read(ctx, source, opts)
	if err != nil {
		return "", err
	}
	keepTitles(tokens, file)
	keepDoubtfulDots(tokens)
	moveBreaks(tokens)
	result := &diag.Source{Name: source.Name, Text: write(tokens, nest(tokens))}
	if result.Text == source.Text {
		return result.Text, nil
	}

	var again []token
	if opts, err = options(result); err == nil {
		again, err = read(ctx, result, opts)
	}
	if limit.Reached(err) {
		return "", err
	}
	if at := firstDifference(tokens, again); at >= 0 {
		return "", diag.Errorf(diag.Pos{Source: source, Offset: tokens[at].Offset}, "not formatted, since the result would be read differently from here on")
	}
	return result.Text, nil
}

// firstDifference gives the index of the first token that was not read again as it was written, or -1.
// The parser sees nothing but the kinds and texts of tokens, so equal tokens give equal trees.
func firstDifference(written, again []token) int {
	sameText := func(a, b comment) bool { return a.text == b.text }
	for i, t := range written {
		if i >= len(again) {
			return i
		}
		u := again[i]
		if t.Kind != u.Kind || t.Text != u.Text || t.Plays != u.Plays || t.kept && t.touches != u.touches ||
			!slices.EqualFunc(t.before.comments, u.before.comments, sameText) {
			return i
		}
	}
	return -1
}
