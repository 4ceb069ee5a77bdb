// Package parsing holds what the grammars of all formats share: the limits, a
// participle parser that can be stopped, and the words for its errors.
package parsing

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

// The limits on a text.
const (
	// MaxNesting bounds the brackets, conditionals and binders around a token, and so the stack.
	MaxNesting = 5000
	// MaxTokens bounds a model with its imports. A token costs up to ten microseconds and a kilobyte.
	MaxTokens = 1_000_000
)

// TooDeep is the refusal of a text past [MaxNesting].
func TooDeep(at diag.Pos) error {
	return diag.Errorf(at, "nesting is deeper than the limit of 5,000")
}

// TooLong is the refusal of a text past [MaxTokens].
func TooLong(at diag.Pos) error {
	return diag.Errorf(at, "the input is longer than the limit of 1,000,000 words and signs")
}

// A Guard lets a parse stop. Participle has no hook for that, so each production
// that can repeat embeds a Guard as its first alternative, which never matches.
type Guard struct {
	Never never `parser:"@@ |"`
}

type never interface{ never() }

// A Grammar has the production Root and all that it uses. It is safe for concurrent use.
type Grammar[Root any] struct {
	// Symbols names the token types.
	Symbols map[string]lexer.TokenType

	idle sync.Pool // of *parser[Root]
}

// A parser has its own state for its guards, so it serves one parse at a time.
type parser[Root any] struct {
	*participle.Parser[Root]
	poll    *limit.Poller
	stopped error
}

func (p *parser[Root]) guard(tokens *lexer.PeekingLexer) (never, error) {
	if p.stopped == nil {
		p.stopped = p.poll.Spend(32)
	}
	if p.stopped == nil {
		return nil, participle.NextMatch
	}
	tokens.Next() // a branch that has taken a token is final, so no other is tried
	return nil, p.stopped
}

// A Mismatch is a token that the grammar does not allow where it stands.
type Mismatch struct {
	Token lexer.Token
	// Wanted is the production or the quoted token that was missing, or "" if the text should have ended.
	Wanted string
}

func (m *Mismatch) Error() string { return "found " + m.Token.Value + ", wanted " + m.Wanted }

// Parse reads all the tokens as a Tree, which is a production of g. The text ends at the given offset.
// An error is a [Mismatch], or says that a bound of ctx was reached.
func Parse[Tree, Root any](ctx context.Context, g *Grammar[Root], tokens []lexer.Token, end int) (*Tree, error) {
	p, _ := g.idle.Get().(*parser[Root])
	if p == nil {
		p = &parser[Root]{}
		p.Parser = participle.MustBuild[Root](participle.Lexer(definition(g.Symbols)), participle.UseLookahead(0), participle.ParseTypeWith(p.guard))
	}
	p.poll, p.stopped = limit.NewPoller(ctx), nil
	defer g.idle.Put(p)

	production, err := participle.ParserForProduction[Tree](p.Parser)
	if err != nil {
		return nil, err
	}
	stream, err := lexer.Upgrade(&replay{tokens, end})
	if err != nil {
		return nil, err
	}
	tree, err := production.ParseFromLexer(stream)
	if p.stopped != nil {
		return nil, p.stopped
	}
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return nil, &Mismatch{unexpected.Unexpected, firstExpected(unexpected.Message())}
	}
	return tree, err
}

// firstExpected takes the first item from the grammar text in participle's message.
func firstExpected(message string) string {
	const marker = " (expected "
	at := strings.LastIndex(message, marker)
	if at < 0 || !strings.HasSuffix(message, ")") {
		return ""
	}
	item, _, _ := strings.Cut(strings.TrimLeft(message[at+len(marker):len(message)-1], "("), " ")
	return item
}

// A definition tells participle the token types. The tokens themselves are given to [Parse].
type definition map[string]lexer.TokenType

func (d definition) Symbols() map[string]lexer.TokenType { return d }

func (definition) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.ErrUnsupported
}

type replay struct {
	tokens []lexer.Token
	end    int
}

func (r *replay) Next() (lexer.Token, error) {
	if len(r.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: r.end}), nil
	}
	next := r.tokens[0]
	r.tokens = r.tokens[1:]
	return next, nil
}
