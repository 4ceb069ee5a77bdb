package format

// Reads a text as tokens and the gaps between them.

import (
	"context"
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
)

// A token comes with the gap before it. The last of a file has no text, and holds the final comments.
type token struct {
	syntax.Piece
	before gap
	// touches says that the source has nothing between this token and the one before.
	touches bool
	// kept says that the result must agree with touches. See kept.go.
	kept bool
}

// A gap is the blanks and comments between two tokens.
type gap struct {
	comments []comment
	// breaks counts the line ends after the last comment.
	breaks int
}

type comment struct {
	// breaks counts the line ends before it.
	breaks int
	text   string
}

func (c comment) endsLine() bool { return !strings.HasPrefix(c.text, "/*") }

// broken reports whether the token after g is on a new line.
func (g gap) broken() bool {
	for _, c := range g.comments {
		if c.breaks > 0 {
			return true
		}
	}
	return g.breaks > 0
}

// then gives the gap that is left when the token between g and next is taken out.
func (g gap) then(next gap) gap {
	if len(next.comments) == 0 {
		return gap{g.comments, max(g.breaks, next.breaks)}
	}
	next.comments[0].breaks = max(g.breaks, next.comments[0].breaks)
	return gap{append(g.comments, next.comments...), next.breaks}
}

func read(ctx context.Context, source *diag.Source, opts syntax.Options) ([]token, error) {
	pieces, err := syntax.Pieces(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	var last syntax.Piece
	last.Offset = len(source.Text)
	tokens := make([]token, len(pieces)+1)
	at := 0
	for i, p := range append(pieces, last) {
		tokens[i].Piece = p
		if !p.Supplied { // which goes right after its statement, and leaves the gap to the next token
			tokens[i].before, tokens[i].touches = readGap(source.Text[at:p.Offset]), at == p.Offset
			at = p.End()
		}
	}
	return tokens, nil
}

// readGap reads what the lexer has passed over: blanks, comments and spare semicolons.
func readGap(text string) gap {
	var g gap
	for text != "" {
		size := 1
		switch text[0] {
		case '\n':
			g.breaks++
		case '/', '*':
			c := commentAt(text)
			g.comments, g.breaks = append(g.comments, comment{g.breaks, c}), 0
			size = len(c)
		}
		text = text[size:]
	}
	return g
}

// commentAt gives the comment that text starts with, without blanks at its end.
func commentAt(text string) string {
	if inside, isBlock := strings.CutPrefix(text, "/*"); isBlock {
		return text[:strings.Index(inside, "*/")+len("/**/")]
	}
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimRightFunc(line, unicode.IsSpace)
}
