package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/diag"
	"ccscheck/internal/parsing"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a name or a keyword: only the parser knows which
	numberToken           // a digit, and any characters of a name after it
	stringToken           // with its quotes
	signToken
	badToken // its text says what is wrong
)

type token struct {
	kind   tokenKind
	offset int
	text   string
}

func (t token) end() int { return t.offset + len(t.text) }

// String describes t in a message.
func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the file"
	case stringToken:
		return "the string " + diag.Shorten(t.text, 40)
	}
	return `"` + diag.Shorten(t.text, 40) + `"`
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
func scan(text string, at int) token {
	for {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		at = len(text) - len(rest)
		if !strings.HasPrefix(rest, "/*") {
			break
		}
		size := strings.Index(rest[2:], "*/")
		if size < 0 {
			return token{badToken, at, "the comment has no closing */"}
		}
		at += size + len("/**/")
	}
	rest := text[at:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return token{endToken, len(strings.TrimRightFunc(text, unicode.IsSpace)), ""}
	case unicode.IsLetter(r) || r == '_':
		return token{wordToken, at, wordAt(rest)}
	case '0' <= r && r <= '9':
		return token{numberToken, at, wordAt(rest)}
	case r == '\'' || r == '"':
		return scanString(rest, at)
	case strings.HasPrefix(rest, "<=") || strings.HasPrefix(rest, ">="):
		return token{signToken, at, rest[:2]}
	case strings.HasPrefix(rest, "*/*"): // a star, and then a comment
		return token{signToken, at, "*"}
	}
	for _, other := range otherSigns {
		if rest[0] == other.sign[0] && strings.HasPrefix(rest, other.sign) {
			return token{badToken, at, fmt.Sprintf("found %q; %s", other.sign, other.advice)}
		}
	}
	if strings.ContainsRune("().,;:|?*=#<>+-", r) {
		return token{signToken, at, rest[:1]}
	}
	if message := parsing.Misprint(rest); message != "" {
		return token{badToken, at, message}
	}
	if r == '[' || r == ']' {
		return token{badToken, at, fmt.Sprintf(`found "%c" outside a name; Row[1] is one name, with no spaces or signs in it`, r)}
	}
	return token{badToken, at, fmt.Sprintf("found %q, which is not part of the language", string(r))}
}

// wordAt gives the characters of a name that text starts with.
func wordAt(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '[' || r == ']'
	})
	return text[:len(text)-len(rest)]
}

// scanString reads the string that text starts with. The text is at the given offset.
func scanString(text string, at int) token {
	i := 1
	for ; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch {
		case text[i] == text[0] && !utf8.ValidString(text[:i]):
			return token{badToken, at, "the string is not UTF-8 text; save the file as UTF-8"}
		case text[i] == text[0]:
			return token{stringToken, at, text[:i+1]}
		case text[i] != '\\':
		case i+1 < len(text) && strings.IndexByte(`\'"`, text[i+1]) >= 0:
			i++
		default:
			return token{badToken, at + i, `in a string, \ escapes only a quote or itself; write \\ for a backslash`}
		}
	}
	if quote := strings.IndexAny(text[:i], "’”“‘"); quote >= 0 {
		return token{badToken, at + quote, parsing.Misprint(text[quote:])}
	}
	return token{badToken, at, fmt.Sprintf("the string has no closing %c on its line", text[0])}
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)

// content gives what a string token stands for.
func (t token) content() string { return unescape.Replace(t.text[1 : len(t.text)-1]) }
