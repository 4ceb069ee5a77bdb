package syntax

// Completes the start of a statement. The parser says what it wants next, and is given the least token that will do.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/parsing"
)

// maxMends bounds the tokens that are added to a statement or taken from it.
const maxMends = 64

// mend gives a statement that starts with most of the tokens, and the end of those; or nil. A definition must have its whole head,
// or its number of parameters would be made up.
func (s *surveyor) mend(start []parsing.Token) (*Statement, int) {
	tokens := slices.Clone(start)
	written := len(tokens)
	for range maxMends {
		if !hasHead(tokens[:written]) || s.exhausted() {
			break
		}
		tree, refused := s.try(tokens)
		if tree != nil {
			return tree, tokens[written-1].End()
		}
		if filler, known := fillerFor(refused.wanted); known && refused.found.Kind == parsing.End {
			filler.Offset = tokens[written-1].End()
			tokens = append(tokens, filler)
		} else {
			written--
			tokens = tokens[:written]
		}
	}
	return nil, 0
}

func hasHead(tokens []parsing.Token) bool {
	return slices.ContainsFunc(tokens, func(t parsing.Token) bool {
		return t.Text == "=" || t.Text == ":" || t.Kind == tokenKeyword && (t.Text == "check" || t.Text == "refute" || t.Text == "import")
	})
}

// fillerFor gives a token that the parser wants. A name that it makes up is _, which stands for nothing.
func fillerFor(wanted string) (filler parsing.Token, known bool) {
	switch wanted {
	case wantedProcess, wantedExpression, wantedPattern, wantedVariable, wantedBinder:
		return parsing.Token{Kind: tokenInt, Text: "0"}, true
	case wantedFormula:
		return parsing.Token{Kind: tokenKeyword, Text: "tt"}, true
	case wantedAction:
		return parsing.Token{Kind: tokenTau, Text: "tau"}, true
	case wantedCloser:
		return parsing.Token{Kind: tokenCloser}, true
	case wantedActionSet:
		return parsing.Token{Kind: tokenName, Text: "_"}, true
	case wantedChannel:
		return parsing.Token{Kind: tokenWord, Text: "_"}, true
	}
	quoted, known := strings.CutPrefix(wanted, `"`)
	text, _, _ := strings.Cut(quoted, `"`)
	if wordAt(text, true) != "" {
		return parsing.Token{Kind: tokenKeyword, Text: text}, known
	}
	return parsing.Token{Kind: tokenPunct, Text: text}, known
}
