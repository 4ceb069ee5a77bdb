// Package foreign is the lexer, and the few productions, that the readers of other tools' files share.
// Each reader, in a package below this one, parses its format and translates it
// into the modelling language, so that all formats have one semantics.
package foreign

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

// The kinds of token, beside numbers, strings in double quotes, and signs, which are any other character or a long operator.
const (
	Upper   = parsing.OwnKinds + iota // a name that starts in upper case
	Lower                             // any other name, or a co-name with its quote
	Keyword                           // a reserved word
	Leading                           // what a dialect says leads into the tokens after it
)

// A Dialect describes the words of a format, and how to speak of its faults.
type Dialect struct {
	// Comment starts a comment that reaches to the end of the line.
	Comment byte
	// NameSigns holds what may follow the first letter of a name, beside letters, digits and _.
	NameSigns string
	// CoNames says that a quote may start a name.
	CoNames bool
	// Operators lists the signs of more than one character.
	Operators []string
	// Classify, if set, may change the kind of a token. It spares the grammar all lookahead.
	Classify func(token *parsing.Token, next parsing.Token)
	// Explain, if set, gives the whole message for a token that the grammar did not allow, or "".
	Explain func(found parsing.Token, wanted string) string
}

// A Text is a source with its tokens.
type Text struct {
	*diag.Source
	Tokens []parsing.Token

	dialect *Dialect
}

// Pos turns a position of the syntax tree into one of the source.
func (t *Text) Pos(p parsing.Position) diag.Pos { return diag.Pos{Source: t.Source, Offset: p.Offset} }

// Quote gives the tokens from one position up to another on one line, without comments.
func (t *Text) Quote(from, to parsing.Position) string {
	i, _ := slices.BinarySearchFunc(t.Tokens, from.Offset, func(token parsing.Token, at int) int { return token.Offset - at })
	var text strings.Builder
	for end := from.Offset; i < len(t.Tokens) && t.Tokens[i].Offset < to.Offset; i++ {
		token := t.Tokens[i]
		if token.Offset > end {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
		end = token.End()
	}
	return text.String()
}

// Next gives the first token of text from the given offset on.
func (d *Dialect) Next(text string, at int) parsing.Token {
	for {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		if at == len(text) {
			return parsing.Token{Kind: parsing.End, Offset: at}
		}
		if text[at] != d.Comment {
			kind, size := d.measure(text[at:])
			return parsing.Token{Kind: kind, Text: text[at : at+size], Offset: at}
		}
		at += span(text[at:], func(r rune) bool { return r != '\n' && r != '\r' })
	}
}

// span gives the length of the start of text whose characters all pass the test.
func span(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

// measure gives the kind and the length of the token that text starts with.
func (d *Dialect) measure(text string) (parsing.TokenKind, int) {
	inName := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || strings.ContainsRune(d.NameSigns, r)
	}
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	switch {
	case unicode.IsUpper(first):
		return Upper, span(text, inName)
	case unicode.IsLetter(first), first == '_' && !d.CoNames:
		return Lower, span(text, inName)
	case first == '\'' && d.CoNames && unicode.IsLetter(second) && !unicode.IsUpper(second):
		return Lower, 1 + span(text[1:], inName)
	case first >= '0' && first <= '9':
		return parsing.Number, span(text, func(r rune) bool { return r >= '0' && r <= '9' })
	case first == '"':
		if end := 1 + strings.IndexAny(text[1:], "\"\r\n"); end > 0 && text[end] == '"' {
			return parsing.String, end + 1
		}
	}
	for _, operator := range d.Operators {
		if strings.HasPrefix(text, operator) {
			return parsing.Sign, len(operator)
		}
	}
	return parsing.Sign, size
}

// Scan reads the tokens of a source. Other texts have taken the given number of [parsing.MaxTokens].
func (d *Dialect) Scan(ctx context.Context, source *diag.Source, spent int) (*Text, error) {
	t, poll, depth := &Text{Source: source, dialect: d}, limit.NewPoller(ctx), 0
	for next := d.Next(source.Text, 0); next.Kind != parsing.End; {
		token := next
		next = d.Next(source.Text, token.End())
		if d.Classify != nil {
			d.Classify(&token, next)
		}
		t.Tokens = append(t.Tokens, token)
		switch token.Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth = max(0, depth-1)
		case ";":
			depth = 0
		}
		if depth > parsing.MaxNesting {
			return nil, parsing.TooDeep(t.Pos(token.Position()))
		}
		if spent+len(t.Tokens) > parsing.MaxTokens {
			return nil, parsing.TooLong(t.Pos(token.Position()))
		}
		if err := poll.Spend(16); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Parse reads a whole text with one production, which gives nil if it does not start at the
// first token. Whole is what an error wants there, and after the production.
func Parse[Tree any](ctx context.Context, t *Text, whole string, maybe func(*parsing.Stream) *Tree) (*Tree, error) {
	s := parsing.Listed(limit.NewPoller(ctx), t.Source, t.Tokens)
	s.Explain = t.explain
	tree := maybe(s)
	if tree == nil {
		s.Unexpected(whole)
	}
	s.ExpectEnd(whole)
	if s.Err != nil {
		return nil, s.Err
	}
	return tree, nil
}

func (t *Text) explain(found parsing.Token, wanted string) error {
	at, message := t.Pos(found.Position()), ""
	switch {
	case found.Kind == parsing.End:
		if n := len(t.Tokens); n > 0 {
			at.Offset = t.Tokens[n-1].End()
		}
		message = "found the end of the text, wanted " + wanted
	case parsing.Misprint(found.Text) != "":
		message = parsing.Misprint(found.Text)
	case t.dialect.Explain != nil:
		message = t.dialect.Explain(found, wanted)
	}
	if message == "" {
		message = Found(found, wanted)
	}
	return diag.Errorf(at, "%s", message)
}

// A Name is a word with its place.
type Name struct {
	Pos  parsing.Position
	Text string
}

// MaybeName takes the token if it has one of some kinds. Otherwise it gives nil.
func MaybeName(s *parsing.Stream, kinds ...parsing.TokenKind) *Name {
	if !slices.Contains(kinds, s.Token.Kind) {
		return nil
	}
	return &Name{s.Here(), s.Next().Text}
}

// Modality reads the brackets of a modality, which are doubled if it is weak, and calls inside
// for what they hold. The token must be "<" or "[". It gives both brackets without spaces.
func Modality(s *parsing.Stream, inside func()) (open, closer string) {
	open, closer = s.Next().Text, ">"
	if open == "[" {
		closer = "]"
	}
	weak := s.Accept(open)
	inside()
	s.Expect(closer)
	if !weak {
		return open, closer
	}
	s.Expect(closer)
	return open + open, closer + closer
}

// Found gives the usual message for a token in the wrong place.
func Found(token parsing.Token, wanted string) string {
	return fmt.Sprintf("found %q, wanted %s", diag.Shorten(token.Text, 40), wanted)
}

// Literal gives a string of the modelling language with this text, which has no line break.
func Literal(text string) string { return `"` + escape.Replace(text) + `"` }

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
