package ioa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/parsing"
)

var (
	declarations = []string{"states", "initial", "input", "inputs", "output", "outputs", "internal"}
	reserved     = append([]string{"any", "same"}, declarations...)
)

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\'' || r == '.'
}

func leadingName(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isNameRune))]
}

// Spell gives a name as a file has it: in quotes, unless it is a word that is not reserved.
func Spell(name string) string {
	if name == "" || leadingName(name) != name || slices.Contains(reserved, name) {
		return strconv.Quote(name)
	}
	return name
}

// spellPart is like [Spell] for a part of a name that is joined with dots.
func spellPart(name string) string {
	if strings.Contains(name, ".") {
		return strconv.Quote(name)
	}
	return Spell(name)
}

// scan gives the first token at or after an offset.
func scan(text string, at int) parsing.Token {
	at, last := parsing.SkipBlank(text, at, true)
	if last != nil {
		return *last
	}
	kind, spelling := classify(text[at:])
	return parsing.Token{Kind: kind, Offset: at, Text: spelling}
}

func classify(rest string) (parsing.TokenKind, string) {
	r, _ := utf8.DecodeRuneInString(rest)
	switch word := leadingName(rest); {
	case word != "":
		return parsing.Word, word
	case strings.ContainsRune("{},;=/×", r):
		return parsing.Sign, string(r)
	case r == '"':
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil || strings.Contains(quoted, "\r") {
			return parsing.Bad, `the name has no closing " on its line, or a \ that is not written \\`
		} else if !utf8.ValidString(quoted) {
			return parsing.Bad, "the name is not UTF-8 text; save the file as UTF-8"
		}
		return parsing.String, quoted
	case r == '#':
		return parsing.Bad, `found "#"; a comment starts with //`
	case r == '|' || r == '*':
		return parsing.Bad, fmt.Sprintf(`found "%c"; a composition is written A x B, and every state is "any"`, r)
	case r == '-' || r == '>' || r == '→':
		return parsing.Bad, fmt.Sprintf(`found "%c"; a transition is written without an arrow, as A a B, and a name with signs in quotes`, r)
	case parsing.Misprint(rest) != "":
		return parsing.Bad, parsing.Misprint(rest)
	}
	return parsing.Bad, fmt.Sprintf("found %q, which is not part of the format; put a name with signs in quotes", string(r))
}
