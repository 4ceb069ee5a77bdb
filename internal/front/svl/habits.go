package svl

// What to say to those who write as in C, Pascal or a textbook.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// habits says what to write for other languages' words. None is reserved by that: it is consulted only for an error.
var habits = func() map[string]string {
	byWord := map[string]string{}
	for words, text := range map[string]string{
		"begin end fi od endif endwhile":       "a block is written { … }",
		"elif elsif elseif":                    `write "else if"`,
		"for repeat until":                     "the loops are while e do S, and iter S",
		"loop forever":                         "an endless loop is iter S",
		"break continue goto return":           "there are no jumps; a loop ends by its condition",
		"await wait":                           "to wait for e, write while !(e) do skip",
		"int integer byte boolean bool shared": "declare a shared variable as var x: 0..3 or var b: bool, and a local as local j = 0",
		"array":                                "declare an array as var b[1..2]: bool",
		"process proctype":                     `write "thread"`,
		"procedure function void def inline":   "code that threads share is a macro",
		"mod":                                  `write "%"`,
		"div":                                  `write "/"`,
		"True False TRUE FALSE":                "true and false are in lower case",
	} {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = text
		}
	}
	return byWord
}()

// refuseHabit fails if the token is another language's word.
func (p *parser) refuseHabit() {
	if text := habits[p.Token.Text]; text != "" {
		p.FailAt(p.Pos(), "found %s; %s", p.Token, text)
	}
}

// refuseLoneEquals fails at a "=" after an expression that is a test.
func (p *parser) refuseLoneEquals() {
	if p.Is("=", ":=") {
		p.FailAt(p.Pos(), `found %s in a condition; write "==" to compare`, p.Token)
	}
}

// meantStatement gives advice on a word that starts a statement and is no macro, or "".
func meantStatement(word string) string {
	if text := habits[word]; text != "" {
		return "; " + text
	}
	return diag.Suggest(word, slices.Values(statementWords))
}

// refuseStrayWord blames a word that starts a statement, if what follows shows that it was meant as a keyword.
func (p *parser) refuseStrayWord(word *expr) {
	goesOn := p.Is("{", "!") || p.Token.Kind == parsing.Number ||
		p.Token.Kind == parsing.Word && !p.Is("else", "in", "refines", "equals") && !p.Is(topWords...)
	if !goesOn || p.mayOmitSemicolon(word.Pos.Offset) {
		return
	}
	if hint := meantStatement(word.Text); hint != "" {
		p.FailAt(word.Pos, "found %q, wanted a statement%s", word.Text, hint)
	}
}
