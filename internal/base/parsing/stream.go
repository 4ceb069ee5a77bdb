// Package parsing is the framework of every parser in ccscheck: recursive descent on a
// [Stream] of tokens, in linear time, within limits, and with errors of the form
// "found this, wanted that". A language supplies a scanner and its productions:
//
//	// call = name ["(" expr {"," expr} ")"]
//	func (p *parser) maybeCall() *call {
//		if p.Token.Kind != parsing.Word {
//			return nil
//		}
//		c := &call{Pos: p.Here(), Name: p.Next().Text}
//		c.Args = parsing.Bracketed(p.Stream, "(", ")", "an expression", p.maybeExpr)
//		return c
//	}
package parsing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

// A Stream gives tokens one at a time. It keeps its first error and from then on
// is at the end of the file, so the productions need not check for errors.
type Stream struct {
	Source *diag.Source
	Token  Token
	Err    error
	// Explain, if not nil, words the errors of [Stream.Unexpected].
	Explain func(found Token, wanted string) error

	scan   func(text string, at int) Token // nil if the tokens are listed
	listed []Token                         // those after Token
	poll   *limit.Poller
	tokens int // read so far
	depth  int
}

// NewStream starts at the first token. Scan gives the first token at or after an offset.
func NewStream(ctx context.Context, source *diag.Source, scan func(text string, at int) Token) *Stream {
	return &Stream{Source: source, Token: scan(source.Text, 0), scan: scan, poll: limit.NewPoller(ctx)}
}

// Listed starts at the first of some tokens. It serves a scanner that must see what came before a token.
func Listed(poll *limit.Poller, source *diag.Source, tokens []Token) *Stream {
	s := &Stream{Source: source, listed: tokens, poll: poll}
	s.advance()
	return s
}

func (s *Stream) advance() {
	s.Token = s.Peek()
	if len(s.listed) > 0 {
		s.listed = s.listed[1:]
	}
}

// Here gives the position of the token, as a syntax tree keeps it.
func (s *Stream) Here() Position { return s.Token.Position() }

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

// After gives the token that follows t. The stream must come from [NewStream].
func (s *Stream) After(t Token) Token {
	if t.Kind == End || t.Kind == Bad {
		return t
	}
	return s.scan(s.Source.Text, t.End())
}

// Peek gives the next token.
func (s *Stream) Peek() Token {
	switch {
	case len(s.listed) > 0:
		return s.listed[0]
	case s.scan == nil:
		return Token{Offset: len(s.Source.Text)}
	}
	return s.After(s.Token)
}

// Next moves on, and gives the token that it leaves.
func (s *Stream) Next() Token {
	left := s.Token
	if s.Err != nil {
		return left
	}
	s.advance()
	s.tokens++
	if s.IsTooLong() {
		s.stop(TooLong(s.Pos()))
	} else if err := s.poll.Spend(8); err != nil {
		s.stop(err)
	}
	return left
}

// IsTooLong reports whether the stream has gone past [MaxTokens].
func (s *Stream) IsTooLong() bool { return s.tokens > MaxTokens }

// Is reports whether the token is one of some words or signs.
func (s *Stream) Is(texts ...string) bool { return slices.Contains(texts, s.Token.Text) }

// Accept takes the token if it is the given word or sign.
func (s *Stream) Accept(text string) bool { return s.AcceptIf(s.Token.Text == text) }

// AcceptIf takes the token if the caller has found it to be the right one.
func (s *Stream) AcceptIf(found bool) bool {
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
	switch {
	case s.Err != nil:
		return
	case s.Token.Kind == Bad:
		s.FailAt(s.Pos(), "%s", s.Token.Text)
		return
	case s.Explain != nil:
		s.stop(s.Explain(s.Token, wanted))
		return
	}
	message := fmt.Sprintf("found %s, wanted %s", s.Token, wanted)
	if s.Token.Kind == Word {
		message += diag.Suggest(s.Token.Text, slices.Values(keywords))
	}
	s.FailAt(s.Pos(), "%s", message)
}

// ExpectEnd refuses any token that is left.
func (s *Stream) ExpectEnd(wanted string) {
	if s.Token.Kind != End {
		s.Unexpected(wanted)
	}
}

// Enter goes one level deeper, within [MaxNesting]. Its caller ends with [Stream.Leave].
func (s *Stream) Enter() {
	s.depth++
	if s.depth > MaxNesting && s.Err == nil {
		s.stop(TooDeep(s.Pos()))
	}
}

// Leave undoes [Stream.Enter].
func (s *Stream) Leave() { s.depth-- }
