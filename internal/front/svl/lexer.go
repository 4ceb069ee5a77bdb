package svl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/parsing"
)

// signs has each longer sign before its prefix.
var signs = strings.Fields(":= == != <= >= && || |= .. + - * / % < > ! = ( ) [ ] { } , ; :")

// advice says what to write for other languages' signs. A longer one comes before its prefix.
var advice = []struct{ sign, text string }{
	{"<>", `write "!="`}, {"≠", `write "!="`}, {"≤", `write "<="`}, {"≥", `write ">="`}, {"←", `write ":="`},
	{"++", "write x := x + 1"}, {"+=", "write x := x + e"}, {"-=", "write x := x - e"}, {"*=", "write x := x * e"},
	{"/=", `write "!=" to compare, or x := x / e`}, {"=<", `write "<="`}, {"=>", `write ">="`}, {"...", "a range is written 0..3"},
	{"->", "write if e then S in code, and a leads to b in a claim"}, {"?", "there is no ?:, so write if e then S else T"},
	{"'", `a title stands between two "`},
	{"∧", `write "&&"`}, {"∨", `write "||"`}, {"¬", `write "!"`}, {"#", "a comment starts with //"},
}

func isNameByte(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_')
}

// scan gives the first token at or after an offset.
func scan(text string, at int) parsing.Token {
	at, last := parsing.SkipBlank(text, at, true)
	if last != nil {
		return *last
	}
	rest := text[at:]
	token := func(kind parsing.TokenKind, text string) parsing.Token {
		return parsing.Token{Kind: kind, Offset: at, Text: text}
	}
	r, _ := utf8.DecodeRuneInString(rest)
	switch word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNameByte))]; {
	case word != "" && unicode.IsDigit(r):
		return token(parsing.Number, word)
	case word != "":
		return token(parsing.Word, word)
	case r == '"':
		size := strings.IndexAny(rest[1:], "\"\r\n")
		if size < 0 || rest[1+size] != '"' {
			return token(parsing.Bad, `the string has no closing " on its line`)
		} else if !utf8.ValidString(rest[:size+2]) {
			return token(parsing.Bad, "the string is not UTF-8 text; save the file as UTF-8")
		}
		return token(parsing.String, rest[:size+2])
	}
	for _, other := range advice {
		if strings.HasPrefix(rest, other.sign) {
			return token(parsing.Bad, fmt.Sprintf("found %q; %s", other.sign, other.text))
		}
	}
	for _, sign := range signs {
		if strings.HasPrefix(rest, sign) {
			return token(parsing.Sign, sign)
		}
	}
	switch misprint := parsing.Misprint(rest); {
	case misprint != "":
		return token(parsing.Bad, misprint)
	case r == '&' || r == '|':
		return token(parsing.Bad, fmt.Sprintf(`found "%c"; write "%[1]c%[1]c"`, r))
	case unicode.IsLetter(r):
		return token(parsing.Bad, fmt.Sprintf("found %q; a name has only the letters a to z, digits and _", string(r)))
	}
	return token(parsing.Bad, fmt.Sprintf("found %q, which is not part of the language", string(r)))
}
