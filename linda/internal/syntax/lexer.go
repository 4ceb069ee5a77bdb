package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/parsing"
)

func tokenOf(kind parsing.TokenKind, offset int, text string) parsing.Token {
	return parsing.Token{Kind: kind, Offset: offset, Text: text}
}

// otherSigns are other languages' signs, with what to write here. A longer one comes before its prefix.
var otherSigns = []struct{ sign, advice string }{
	{"==", `write "="`}, {"!=", `write "#"`}, {"<>", `write "#"`}, {"≠", `write "#"`},
	{"≤", `write "<="`}, {"≥", `write ">="`}, {"×", `write "*"`}, {"∗", `write "*"`},
	{"&&", "write AND"}, {"&", "write AND"}, {"||", `write OR in an expression, and one "|" in a choice`},
	{"!", "write NOT"}, {"~", "write NOT"}, {"%", "write MOD"},
	{"//", "write a comment as /* … */"}, {"*/", "no comment is open here, and comments do not nest"}, {"/", "write DIV"},
}

// scan gives the first token at or after an offset.
func scan(text string, at int) parsing.Token {
	at, last := parsing.SkipBlank(text, at, false)
	if last != nil {
		return *last
	}
	rest := text[at:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsLetter(r) || r == '_':
		return tokenOf(parsing.Word, at, wordAt(rest))
	case '0' <= r && r <= '9':
		return tokenOf(parsing.Number, at, wordAt(rest))
	case r == '\'' || r == '"':
		return scanString(rest, at)
	case strings.HasPrefix(rest, "<=") || strings.HasPrefix(rest, ">="):
		return tokenOf(parsing.Sign, at, rest[:2])
	case strings.HasPrefix(rest, "*/*"): // a star, and then a comment
		return tokenOf(parsing.Sign, at, "*")
	}
	for _, other := range otherSigns {
		if rest[0] == other.sign[0] && strings.HasPrefix(rest, other.sign) {
			return tokenOf(parsing.Bad, at, fmt.Sprintf("found %q; %s", other.sign, other.advice))
		}
	}
	if strings.ContainsRune("().,;:|?*=#<>+-", r) {
		return tokenOf(parsing.Sign, at, rest[:1])
	}
	if message := parsing.Misprint(rest); message != "" {
		return tokenOf(parsing.Bad, at, message)
	}
	if r == '[' || r == ']' {
		return tokenOf(parsing.Bad, at, fmt.Sprintf(`found "%c" outside a name; Row[1] is one name, with no spaces or signs in it`, r))
	}
	return tokenOf(parsing.Bad, at, fmt.Sprintf("found %q, which is not part of the language", string(r)))
}

// wordAt gives the characters of a name that text starts with.
func wordAt(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '[' || r == ']'
	})
	return text[:len(text)-len(rest)]
}

// scanString reads the string that text starts with. The text is at the given offset.
func scanString(text string, at int) parsing.Token {
	i := 1
	for ; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch {
		case text[i] == text[0] && !utf8.ValidString(text[:i]):
			return tokenOf(parsing.Bad, at, "the string is not UTF-8 text; save the file as UTF-8")
		case text[i] == text[0]:
			return tokenOf(parsing.String, at, text[:i+1])
		case text[i] != '\\':
		case i+1 < len(text) && strings.IndexByte(`\'"`, text[i+1]) >= 0:
			i++
		default:
			return tokenOf(parsing.Bad, at+i, `in a string, \ escapes only a quote or itself; write \\ for a backslash`)
		}
	}
	if quote := strings.IndexAny(text[:i], "’”“‘"); quote >= 0 {
		return tokenOf(parsing.Bad, at+quote, parsing.Misprint(text[quote:]))
	}
	return tokenOf(parsing.Bad, at, fmt.Sprintf("the string has no closing %c on its line", text[0]))
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)

// content gives what a string token stands for.
func content(t parsing.Token) string { return unescape.Replace(t.Text[1 : len(t.Text)-1]) }
