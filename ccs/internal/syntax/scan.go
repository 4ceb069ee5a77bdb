package syntax

// The parts of the lexer that read characters. lexer.go decides which applies.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/diag"
)

func (l *scanner) rest() string { return l.source.Text[l.at:] }

func (l *scanner) errorf(at int, format string, args ...any) error {
	return diag.Errorf(diag.Pos{Source: l.source, Offset: at}, format, args...)
}

// skipBlank gives the length of the spaces and comments that text starts with.
// It stops before a block comment that never ends.
func skipBlank(text string, starComments bool) int {
	at := 0
	for at < len(text) {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r):
			at += size
		case strings.HasPrefix(rest, "//") || r == '*' && starComments:
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				return len(text)
			}
			at += end
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			at += strings.Index(rest[2:], "*/") + len("/**/")
		default:
			return at
		}
	}
	return at
}

// wordAt gives the name that text starts with, or "".
func wordAt(text string, data bool) string {
	for i, r := range text {
		switch {
		case unicode.IsLetter(r) || r == '_' && (data || i > 0):
		case i > 0 && (unicode.IsDigit(r) || unicode.IsMark(r)):
		case i > 0 && !data && strings.ContainsRune("'?!-#^", r):
		default:
			return text[:i]
		}
	}
	return text
}

// stringEnd gives the length of the string literal that text starts with, or 0 if its line ends first.
func stringEnd(text string) int {
	for i := 1; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch text[i] {
		case text[0]:
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

func (l *scanner) stringLiteral() (string, error) {
	raw := l.rest()[:stringEnd(l.rest())]
	if raw == "" {
		return "", l.errorf(l.at, "the string has no closing %c on its line", l.rest()[0])
	}
	if !utf8.ValidString(raw) {
		return "", l.errorf(l.at, "the string is not UTF-8 text; save the file as UTF-8")
	}
	for i := 0; i < len(raw); i++ {
		if raw[i] != '\\' {
			continue
		}
		if i++; !strings.ContainsRune(`\'"`, rune(raw[i])) {
			return "", l.errorf(l.at+i-1, `in a string, \ escapes only a quote or itself; write \\ for a backslash`)
		}
	}
	return raw, nil
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)

// Text gives the content of the string.
func (q *Quoted) Text() string { return unescape.Replace(q.Raw[1 : len(q.Raw)-1]) }

// prefixFollows reports whether text, which follows a word, is any attached
// brackets and then a dot. That makes the word a channel.
func prefixFollows(text string) bool {
	depth := 0
	for text != "" && (depth > 0 || text[0] == '(' || text[0] == '[') {
		size := max(1, skipBlank(text, false))
		switch text[0] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"', '\'':
			size = max(1, stringEnd(text))
		case ';':
			return false
		}
		text = text[size:]
	}
	text = text[skipBlank(text, true):]
	return strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "..")
}

// lookalikes are what word processors and slides put in place of the language's characters.
var lookalikes = map[rune]struct{ name, plain string }{
	'‘': {"quote", "'"}, '’': {"quote", "'"}, '‚': {"quote", "'"}, '′': {"prime", "'"}, '´': {"accent", "'"},
	'“': {"quote", `"`}, '”': {"quote", `"`}, '„': {"quote", `"`},
	'–': {"dash", "-"}, '—': {"dash", "-"}, '−': {"minus", "-"}, '…': {"ellipsis", ".."}, '·': {"dot", "."},
	'∣': {"bar", "|"}, '∖': {"backslash", `\`}, '⟨': {"bracket", "<"}, '⟩': {"bracket", ">"},
	'≤': {"sign", "<="}, '≥': {"sign", ">="}, '≠': {"sign", "!="}, '≈': {"sign", "~~"}, '∼': {"sign", "~"}, '⊨': {"sign", "|="},
	'∧': {"sign", "and"}, '∨': {"sign", "or"}, '¬': {"sign", "not"}, '⇒': {"arrow", "=>"},
}

// strayCharacter explains a character that starts no token.
func (l *scanner) strayCharacter() error {
	r, size := utf8.DecodeRuneInString(l.rest())
	if like, ok := lookalikes[r]; ok {
		return l.errorf(l.at, "found the typographic %s %c; type a plain %s in its place", like.name, r, like.plain)
	}
	switch {
	case r == utf8.RuneError && size == 1:
		return l.errorf(l.at, "found a byte that is not UTF-8 text; save the file as UTF-8")
	case r == '&':
		return l.errorf(l.at, `found "&"; write "and"`)
	case r == '!':
		return l.errorf(l.at, `found "!"; write "not" to negate, and 'a for an output`)
	}
	found := fmt.Sprintf("%q", string(r))
	if !unicode.IsPrint(r) {
		found = fmt.Sprintf("the invisible character %U", r)
	}
	return l.errorf(l.at, "found %s, which is not part of the language", found)
}
