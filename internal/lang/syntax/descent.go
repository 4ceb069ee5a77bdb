package syntax

// The parser: recursive descent on one token, in linear time. It follows the grammar in the
// tags of the tree's types. A method whose name starts with "maybe" gives nil if its
// production does not start at the token.

import "ccscheck/internal/base/parsing"

// What users are told is missing.
const (
	wantedProcess    = "a process"
	wantedFormula    = "a formula"
	wantedExpression = "an expression"
	wantedAction     = "an action"
	wantedChannel    = "a channel"
	wantedName       = "a name"
	wantedUpper      = "a name in upper case"
	wantedLower      = "a name in lower case"
	wantedVariable   = "a variable or a pattern"
	wantedNamed      = "a parameter with its value, as in x = 1"
	wantedPattern    = "a pattern"
	wantedBinder     = "a variable, as in `x in 1..3`"
	wantedActionSet  = "a set of actions, such as {a, b}"
)

type parser struct{ *parsing.Stream }

// isKeyword tells a keyword from a channel of the same name.
func (p parser) isKeyword(words ...string) bool {
	return p.Token.Kind == tokenKeyword && p.Is(words...)
}

func (p parser) keyword(word string) bool { return p.AcceptIf(p.isKeyword(word)) }

func (p parser) expectKeyword(word string) {
	if !p.keyword(word) {
		p.Unexpected(`"` + word + `"`)
	}
}

func (p parser) tau() bool { return p.AcceptIf(p.Token.Kind == tokenTau) }

// attached reads the indices or the arguments of a name, whose bracket follows it without a space.
func attached[Item any](p parser, open, closer, wanted string, maybe func() *Item) []*Item {
	if p.Token.Kind != tokenAttached {
		return nil
	}
	return parsing.Bracketed(p.Stream, open, closer, wanted, maybe)
}

func (p parser) name() *Name { return parsing.Need(p.Stream, wantedUpper, p.maybeName) }

func (p parser) maybeName() *Name {
	if p.Token.Kind != tokenName {
		return nil
	}
	return &Name{p.Here(), p.Next().Text}
}

func (p parser) ident() *Ident { return parsing.Need(p.Stream, wantedName, p.maybeIdent) }

func (p parser) maybeIdent() *Ident {
	if p.Token.Kind != tokenIdent {
		return nil
	}
	return &Ident{p.Here(), p.Next().Text}
}

func (p parser) maybeWord() *Word {
	if p.Token.Kind != tokenWord {
		return nil
	}
	return &Word{p.Here(), p.Next().Text}
}

func (p parser) maybeQuoted() *Quoted {
	if p.Token.Kind != tokenString {
		return nil
	}
	return &Quoted{p.Here(), p.Next().Text}
}
