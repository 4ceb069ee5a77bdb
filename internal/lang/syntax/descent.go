package syntax

// The parser: recursive descent on one token, in linear time. It follows the grammar in the tags of the
// tree's types, from which its tests build a second parser. A function whose name starts with "maybe" gives
// nil if its production does not start at the token. After the first mismatch the parser sees only the end.

import (
	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

type parser struct {
	token lexer.Token
	rest  []lexer.Token
	end   lexer.Token
	poll  *limit.Poller
	err   error
}

// descend reads all the tokens. The text ends at the given offset. An error is a [parsing.Mismatch], or a bound.
func descend[Tree any](tokens []lexer.Token, end int, poll *limit.Poller, whole production[Tree]) (*Tree, error) {
	p := &parser{rest: tokens, end: lexer.EOFToken(lexer.Position{Offset: end}), poll: poll}
	p.next()
	tree := whole(p)
	if tree == nil || p.token != p.end {
		p.fail("")
	}
	return tree, p.err
}

// next moves on, and gives the text that it leaves.
func (p *parser) next() string {
	left := p.token.Value
	if p.err == nil {
		p.err = p.poll.Spend(8)
	}
	if p.token = p.end; len(p.rest) > 0 && p.err == nil {
		p.token, p.rest = p.rest[0], p.rest[1:]
	}
	return left
}

func (p *parser) fail(wanted string) {
	if p.err == nil {
		p.err = &parsing.Mismatch{Token: p.token, Wanted: wanted}
	}
	p.token = p.end
}

func (p *parser) is(kind lexer.TokenType, text string) bool {
	return p.token.Type == kind && p.token.Value == text
}

func (p *parser) takeIf(found bool) bool {
	if found {
		p.next()
	}
	return found
}

func (p *parser) accept(sign string) bool   { return p.takeIf(p.token.Value == sign) }
func (p *parser) keyword(word string) bool  { return p.takeIf(p.is(tokenKeyword, word)) }
func (p *parser) attached(open string) bool { return p.takeIf(p.is(tokenAttached, open)) }

// oneOf takes any of some keywords, and gives it or "".
func (p *parser) oneOf(first, second string) string {
	if p.is(tokenKeyword, first) || p.is(tokenKeyword, second) {
		return p.next()
	}
	return ""
}

func (p *parser) expect(sign string) {
	if !p.accept(sign) {
		p.fail(`"` + sign + `"`)
	}
}

func (p *parser) expectKeyword(word string) {
	if !p.keyword(word) {
		p.fail(`"` + word + `"`)
	}
}

type production[Tree any] func(*parser) *Tree

// need reads a production, whose name is that of its type.
func need[Tree any](p *parser, name string, maybe production[Tree]) *Tree {
	tree := maybe(p)
	if tree == nil {
		p.fail(name)
	}
	return tree
}

// more gives a first item, if there is one, with those that follow a separator.
func more[Tree any](p *parser, first *Tree, separator, name string, maybe production[Tree]) []*Tree {
	if first == nil {
		return nil
	}
	items := []*Tree{first}
	for p.token.Value == separator && (separator[0] < 'a' || separator[0] > 'z' || p.token.Type == tokenKeyword) {
		p.next()
		items = append(items, need(p, name, maybe))
	}
	return items
}

func maybeList[Tree any](p *parser, name string, maybe production[Tree]) []*Tree {
	return more(p, maybe(p), ",", name, maybe)
}

func list[Tree any](p *parser, name string, maybe production[Tree]) []*Tree {
	return more(p, need(p, name, maybe), ",", name, maybe)
}

// closed reads a list and its closing bracket, if a bracket was opened.
func closed[Tree any](p *parser, opened bool, closer, name string, maybe production[Tree]) (items []*Tree) {
	if opened {
		items = list(p, name, maybe)
		p.expect(closer)
	}
	return items
}

func repeated[Tree any](p *parser, maybe production[Tree]) (items []*Tree) {
	for item := maybe(p); item != nil; item = maybe(p) {
		items = append(items, item)
	}
	return items
}

func (p *parser) maybeName() *Name {
	if pos := p.token.Pos; p.token.Type == tokenName {
		return &Name{pos, p.next()}
	}
	return nil
}

func (p *parser) maybeIdent() *Ident {
	if pos := p.token.Pos; p.token.Type == tokenIdent {
		return &Ident{pos, p.next()}
	}
	return nil
}

func (p *parser) maybeWord() *Word {
	if pos := p.token.Pos; p.token.Type == tokenWord {
		return &Word{pos, p.next()}
	}
	return nil
}

func (p *parser) maybeQuoted() *Quoted {
	if pos := p.token.Pos; p.token.Type == tokenString {
		return &Quoted{pos, p.next()}
	}
	return nil
}
