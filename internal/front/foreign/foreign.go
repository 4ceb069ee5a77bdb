// Package foreign is the lexer that the readers of other tools' files share.
// Each reader, in a package below this one, parses its format and translates it
// into the modelling language, so that all formats have one semantics.
package foreign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

// The types of tokens.
const (
	Upper   lexer.TokenType = -2 - iota // a name that starts in upper case
	Lower                               // any other name, or a co-name with its quote
	Number                              // digits
	String                              // with its double quotes
	Sign                                // any other character, or a long operator
	Keyword                             // a reserved word
	Leading                             // what a dialect says leads into the tokens after it
)

// Symbols names the types of tokens in grammars.
var Symbols = map[string]lexer.TokenType{
	"EOF": lexer.EOF, "Upper": Upper, "Lower": Lower, "Number": Number, "String": String, "Sign": Sign, "Keyword": Keyword, "Leading": Leading,
}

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
	// Classify, if set, may change the type of a token. It spares the grammar all lookahead.
	Classify func(token *lexer.Token, next lexer.Token)

	// Descriptions names, for users, each production that can be missing.
	Descriptions map[string]string
	// Explain, if set, gives the whole message for a token that the grammar did not allow, or "".
	Explain func(found lexer.Token, wanted string) string
}

// A Text is a source with its tokens.
type Text struct {
	*diag.Source
	Tokens []lexer.Token

	dialect *Dialect
}

// Pos turns a position of the syntax tree into one of the source.
func (t *Text) Pos(p lexer.Position) diag.Pos { return diag.Pos{Source: t.Source, Offset: p.Offset} }

// Quote gives the tokens from one position up to another on one line, without comments.
func (t *Text) Quote(from, to lexer.Position) string {
	i, _ := slices.BinarySearchFunc(t.Tokens, from.Offset, func(token lexer.Token, at int) int { return token.Pos.Offset - at })
	var text strings.Builder
	for end := from.Offset; i < len(t.Tokens) && t.Tokens[i].Pos.Offset < to.Offset; i++ {
		token := t.Tokens[i]
		if token.Pos.Offset > end {
			text.WriteByte(' ')
		}
		text.WriteString(token.Value)
		end = token.Pos.Offset + len(token.Value)
	}
	return text.String()
}

// Next gives the first token of text from the given offset on.
func (d *Dialect) Next(text string, at int) lexer.Token {
	for {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		if at == len(text) {
			return lexer.EOFToken(lexer.Position{Offset: at})
		}
		if text[at] != d.Comment {
			kind, size := d.measure(text[at:])
			return lexer.Token{Type: kind, Value: text[at : at+size], Pos: lexer.Position{Offset: at}}
		}
		at += span(text[at:], func(r rune) bool { return r != '\n' && r != '\r' })
	}
}

// span gives the length of the start of text whose characters all pass the test.
func span(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

// measure gives the type and the length of the token that text starts with.
func (d *Dialect) measure(text string) (lexer.TokenType, int) {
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
		return Number, span(text, func(r rune) bool { return r >= '0' && r <= '9' })
	case first == '"':
		if end := 1 + strings.IndexAny(text[1:], "\"\r\n"); end > 0 && text[end] == '"' {
			return String, end + 1
		}
	}
	for _, operator := range d.Operators {
		if strings.HasPrefix(text, operator) {
			return Sign, len(operator)
		}
	}
	return Sign, size
}

// Scan reads the tokens of a source. Other texts have taken the given number of [parsing.MaxTokens].
func (d *Dialect) Scan(ctx context.Context, source *diag.Source, spent int) (*Text, error) {
	t, poll, depth := &Text{Source: source, dialect: d}, limit.NewPoller(ctx), 0
	for next := d.Next(source.Text, 0); !next.EOF(); {
		token := next
		next = d.Next(source.Text, token.Pos.Offset+len(token.Value))
		if d.Classify != nil {
			d.Classify(&token, next)
		}
		t.Tokens = append(t.Tokens, token)
		switch token.Value {
		case "(", "[":
			depth++
		case ")", "]":
			depth = max(0, depth-1)
		case ";":
			depth = 0
		}
		if depth > parsing.MaxNesting {
			return nil, parsing.TooDeep(t.Pos(token.Pos))
		}
		if spent+len(t.Tokens) > parsing.MaxTokens {
			return nil, parsing.TooLong(t.Pos(token.Pos))
		}
		if err := poll.Spend(16); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Parse reads a text as a production of g. An error that names nothing more particular says it wanted the whole.
func Parse[Tree, Root any](ctx context.Context, g *parsing.Grammar[Root], t *Text, whole string) (*Tree, error) {
	tree, err := parsing.Parse[Tree](ctx, g, t.Tokens, len(t.Text))
	if mismatch, ok := errors.AsType[*parsing.Mismatch](err); ok {
		return nil, t.explain(mismatch, whole)
	}
	return tree, err
}

func (t *Text) explain(m *parsing.Mismatch, whole string) error {
	wanted := m.Wanted
	if wanted == "" {
		wanted = whole
	} else if described := t.dialect.Descriptions[wanted]; described != "" {
		wanted = described
	}
	at, message := t.Pos(m.Token.Pos), ""
	switch {
	case m.Token.EOF():
		if n := len(t.Tokens); n > 0 {
			at.Offset = t.Tokens[n-1].Pos.Offset + len(t.Tokens[n-1].Value)
		}
		message = "found the end of the text, wanted " + wanted
	case parsing.Misprint(m.Token.Value) != "":
		message = parsing.Misprint(m.Token.Value)
	case t.dialect.Explain != nil:
		message = t.dialect.Explain(m.Token, wanted)
	}
	if message == "" {
		message = Found(m.Token, wanted)
	}
	return diag.Errorf(at, "%s", message)
}

// Found gives the usual message for a token in the wrong place.
func Found(token lexer.Token, wanted string) string {
	return fmt.Sprintf("found %q, wanted %s", diag.Shorten(token.Value, 40), wanted)
}

// Literal gives a string of the modelling language with this text, which has no line break.
func Literal(text string) string { return `"` + escape.Replace(text) + `"` }

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
