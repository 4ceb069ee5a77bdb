package syntax

// The parser's view of the tokens. It keeps its first error and from then on
// sees the end of the file, so the productions need not check for errors.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/diag"
	"ccscheck/internal/limit"
	"ccscheck/internal/parsing"
)

type parser struct {
	source *diag.Source
	poll   *limit.Poller
	token  token
	err    error

	tokens    int // read so far
	depth     int
	reps      int // around the token
	operators int // in the outermost expression that is being read
}

func (p *parser) pos() diag.Pos { return diag.Pos{Source: p.source, Offset: p.token.offset} }

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.token = token{offset: len(p.source.Text)}
}

func (p *parser) failAt(at diag.Pos, format string, args ...any) {
	if p.err == nil {
		p.stop(diag.Errorf(at, format, args...))
	}
}

// after gives the token that follows t.
func (p *parser) after(t token) token {
	if t.kind == endToken || t.kind == badToken {
		return t
	}
	return scan(p.source.Text, t.end())
}

func (p *parser) peek() token { return p.after(p.token) }

// next moves on, and gives the token that it leaves.
func (p *parser) next() token {
	left := p.token
	if p.err != nil {
		return left
	}
	p.token = p.after(left)
	if p.tokens++; p.tokens > parsing.MaxTokens {
		p.stop(parsing.TooLong(p.pos()))
	} else if err := p.poll.Spend(8); err != nil {
		p.stop(err)
	}
	return left
}

// is reports whether the token is one of some words or signs.
func (p *parser) is(texts ...string) bool { return slices.Contains(texts, p.token.text) }

func (p *parser) accept(text string) bool {
	found := p.token.text == text
	if found {
		p.next()
	}
	return found
}

// expect takes the first of some words or signs. The others could also have stood here.
func (p *parser) expect(texts ...string) {
	if p.accept(texts[0]) {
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
	p.unexpected(wanted, texts...)
}

// unexpected refuses the token, and suggests one of the keywords if it is like it.
func (p *parser) unexpected(wanted string, keywords ...string) {
	if p.token.kind == badToken {
		p.failAt(p.pos(), "%s", p.token.text)
		return
	}
	message := fmt.Sprintf("found %s, wanted %s", p.token, wanted)
	if p.token.kind == wordToken {
		message += diag.Suggest(p.token.text, slices.Values(keywords))
	}
	p.failAt(p.pos(), "%s", message)
}

// enter goes one level deeper. Its caller ends with leave.
func (p *parser) enter() {
	if p.depth++; p.depth > parsing.MaxNesting && p.err == nil {
		p.stop(parsing.TooDeep(p.pos()))
	}
}

func (p *parser) leave() { p.depth-- }
