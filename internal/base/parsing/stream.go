package parsing

// What a recursive-descent parser sees of its text.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

// A TokenKind is a class of tokens.
type TokenKind uint8

// The kinds of token.
const (
	End    TokenKind = iota
	Word             // a name or a keyword: only the parser knows which
	Number           // a digit, and any characters of a name after it
	String           // with its quotes
	Sign
	Bad // its text says what is wrong
)

// A Token is a piece of a text.
type Token struct {
	Kind   TokenKind
	Offset int
	Text   string
}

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
		switch at = len(text) - len(rest); {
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

// A Stream gives tokens one at a time. It keeps its first error and from then on
// is at the end of the file, so the productions need not check for errors.
type Stream struct {
	Source *diag.Source
	Token  Token
	Err    error

	scan   func(text string, at int) Token
	poll   *limit.Poller
	tokens int // read so far
	depth  int
}

// NewStream starts at the first token. Scan gives the first token at or after an offset.
func NewStream(ctx context.Context, source *diag.Source, scan func(text string, at int) Token) *Stream {
	return &Stream{Source: source, Token: scan(source.Text, 0), scan: scan, poll: limit.NewPoller(ctx)}
}

// Pos gives the position of the token.
func (s *Stream) Pos() diag.Pos { return diag.Pos{Source: s.Source, Offset: s.Token.Offset} }

func (s *Stream) stop(err error) {
	if s.Err == nil {
		s.Err = err
	}
	s.Token = Token{Offset: len(s.Source.Text)}
}

// FailAt ends the stream with an error, unless it has one.
func (s *Stream) FailAt(at diag.Pos, format string, args ...any) {
	if s.Err == nil {
		s.stop(diag.Errorf(at, format, args...))
	}
}

// After gives the token that follows t.
func (s *Stream) After(t Token) Token {
	if t.Kind == End || t.Kind == Bad {
		return t
	}
	return s.scan(s.Source.Text, t.End())
}

// Peek gives the next token.
func (s *Stream) Peek() Token { return s.After(s.Token) }

// Next moves on, and gives the token that it leaves.
func (s *Stream) Next() Token {
	left := s.Token
	if s.Err != nil {
		return left
	}
	s.Token = s.After(left)
	if s.tokens++; s.tokens > MaxTokens {
		s.stop(TooLong(s.Pos()))
	} else if err := s.poll.Spend(8); err != nil {
		s.stop(err)
	}
	return left
}

// Is reports whether the token is one of some words or signs.
func (s *Stream) Is(texts ...string) bool { return slices.Contains(texts, s.Token.Text) }

// Accept takes the token if it is the given word or sign.
func (s *Stream) Accept(text string) bool {
	found := s.Token.Text == text
	if found {
		s.Next()
	}
	return found
}

// Expect takes the first of some words or signs. The others could also have stood here.
func (s *Stream) Expect(texts ...string) {
	if s.Accept(texts[0]) {
		return
	}
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = `"` + text + `"`
	}
	wanted := quoted[0]
	if len(texts) > 1 {
		wanted = strings.Join(quoted[1:], ", ") + " or " + wanted
	}
	s.Unexpected(wanted, texts...)
}

// Unexpected refuses the token, and suggests one of the keywords if it is like it.
func (s *Stream) Unexpected(wanted string, keywords ...string) {
	if s.Token.Kind == Bad {
		s.FailAt(s.Pos(), "%s", s.Token.Text)
		return
	}
	message := fmt.Sprintf("found %s, wanted %s", s.Token, wanted)
	if s.Token.Kind == Word {
		message += diag.Suggest(s.Token.Text, slices.Values(keywords))
	}
	s.FailAt(s.Pos(), "%s", message)
}

// Enter goes one level deeper, within [MaxNesting]. Its caller ends with [Stream.Leave].
func (s *Stream) Enter() {
	if s.depth++; s.depth > MaxNesting && s.Err == nil {
		s.stop(TooDeep(s.Pos()))
	}
}

// Leave undoes [Stream.Enter].
func (s *Stream) Leave() { s.depth-- }
