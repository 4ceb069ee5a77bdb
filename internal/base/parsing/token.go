package parsing

import (
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
)

// A TokenKind is a class of tokens.
type TokenKind uint8

// The kinds of token.
const (
	End    TokenKind = iota
	Word             // a name or a keyword: only the parser knows which
	Number           // starts with a digit
	String           // with its quotes
	Sign
	Bad // its text says what is wrong

	// OwnKinds is the first of the kinds that a language may define for itself.
	OwnKinds
)

// A Token is a piece of a text. What lies between two tokens is space and comments.
type Token struct {
	Kind   TokenKind
	Offset int
	Text   string
}

// A Position is a place in a syntax tree's source, which the tree's owner knows.
type Position struct {
	Offset int // in bytes
}

// Position gives the start of t.
func (t Token) Position() Position { return Position{t.Offset} }

// End gives the offset just after t.
func (t Token) End() int { return t.Offset + len(t.Text) }

// String describes t in a message.
func (t Token) String() string {
	switch t.Kind {
	case End:
		return "the end of the file"
	case String:
		return "the string " + diag.Shorten(t.Text, 40)
	}
	return `"` + diag.Shorten(t.Text, 40) + `"`
}

// SkipBlank passes over white space, /* */ comments and, if asked, // comments. It gives the offset
// of what follows or, at the end of the text or an open comment, the token that stands there.
func SkipBlank(text string, at int, lineComments bool) (int, *Token) {
	for {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		at = len(text) - len(rest)
		switch {
		case rest == "":
			return at, &Token{End, len(strings.TrimRightFunc(text, unicode.IsSpace)), ""}
		case strings.HasPrefix(rest, "/*"):
			size := strings.Index(rest[2:], "*/")
			if size < 0 {
				return at, &Token{Bad, at, "the comment has no closing */"}
			}
			at += size + len("/**/")
		case lineComments && strings.HasPrefix(rest, "//"):
			at = len(text) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' && r != '\r' }))
		default:
			return at, nil
		}
	}
}
