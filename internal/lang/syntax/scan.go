package syntax

// The parts of the lexer that read characters. lexer.go decides which applies.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

func (l *scanner) rest() string { return l.source.Text[l.at:] }

func (l *scanner) pos(at int) diag.Pos { return diag.Pos{Source: l.source, Offset: at} }

func (l *scanner) errorf(at int, format string, args ...any) error {
	if l.skimming {
		return errMisread // finding the line of each would take too long
	}
	return diag.Errorf(l.pos(at), format, args...)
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

func isUpper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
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
		line, _, _ := strings.Cut(l.rest(), "\n")
		if at := strings.IndexAny(line, "’”“‘"); at >= 0 {
			return "", l.errorf(l.at+at, "%s", parsing.Misprint(line[at:]))
		}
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
// indices and values and then a dot. That makes the word a channel.
func prefixFollows(text string) bool {
	for _, open := range []string{"[", "("} {
		if strings.HasPrefix(text, open) {
			text = afterBrackets(text)
		}
	}
	text = text[skipBlank(text, true):]
	return strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "..")
}

// afterBrackets gives what follows the bracket that closes the one that text starts with, or "".
func afterBrackets(text string) string {
	for depth := 0; text != ""; {
		size := max(1, skipBlank(text, false))
		switch text[0] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return text[1:]
			}
		case '"', '\'':
			size = stringEnd(text)
		}
		if size == 0 || text[0] == ';' || size == 1 && strings.HasPrefix(text, "/*") {
			break
		}
		text = text[size:]
	}
	return ""
}

// strayCharacter explains a character that starts no token.
func (l *scanner) strayCharacter() error {
	message := parsing.Misprint(l.rest())
	switch r, _ := utf8.DecodeRuneInString(l.rest()); {
	case message != "":
	case signs[r] != "":
		message = fmt.Sprintf("found the typographic sign %c; type a plain %s in its place", r, signs[r])
	case r == '&':
		message = `found "&"; write "and"`
	case r == '!':
		message = `found "!"; write "not" to negate, and 'a for an output`
	default:
		message = fmt.Sprintf("found %q, which is not part of the language", string(r))
	}
	return l.errorf(l.at, "%s", message)
}

// signs are the mathematical signs that the language spells out.
var signs = map[rune]string{'≤': "<=", '≥': ">=", '≠': "!=", '≈': "~~", '⊨': "|=", '∧': "and", '∨': "or", '¬': "not", '□': "always", '◇': "eventually"}

// equationFollows reports whether text, which follows a name, starts with max= or min= in any letter case.
func equationFollows(text string) bool {
	text = text[skipBlank(text, true):]
	sign := wordAt(text, false)
	if !strings.EqualFold(sign, "max") && !strings.EqualFold(sign, "min") {
		return false
	}
	text = text[len(sign):]
	return strings.HasPrefix(text[skipBlank(text, true):], "=")
}
