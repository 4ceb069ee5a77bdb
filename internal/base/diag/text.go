package diag

// This file keeps users' text inert in terminals and graphs.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Graphviz reads backslash escapes and HTML entities inside a quoted label.
var escapeDot = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

// dotLine is the most characters in a line of a label. Graphviz cannot read a line of
// over 16,384 bytes, and cannot lay out one that is over 65,535 points wide.
const dotLine = 1000

// DotString quotes lines of text as one Graphviz label. It breaks those that are too long for Graphviz.
func DotString(lines ...string) string {
	var escaped []string
	for _, line := range lines {
		rest := []rune(Printable(line))
		for ; len(rest) > dotLine; rest = rest[dotLine:] {
			escaped = append(escaped, escapeDot.Replace(string(rest[:dotLine])))
		}
		escaped = append(escaped, escapeDot.Replace(string(rest)))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}

// Printable replaces the characters that would steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Shorten cuts text to at most n characters.
func Shorten(text string, n int) string {
	count := 0
	for i := range text {
		if count++; count == n && utf8.RuneCountInString(text[i:]) > 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// Count gives a number with its noun, as in "1 value" and "2 values".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
