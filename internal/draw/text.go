package draw

// This file prepares and measures users' text.

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
)

// The most characters shown of a label and of a lane's name. An SVG picture
// keeps the whole text as a tip.
const (
	longestLabel = 60
	longestName  = 32
)

// plain makes text inert, and its width independent of where it starts.
func plain(text string) string {
	return strings.ReplaceAll(diag.Printable(text), "\t", " ")
}

// shown gives the plain form of text, in at most n characters.
func shown(text string, n int) string { return plain(diag.Shorten(text, n)) }

// shownApart is shown for texts that a reader must be able to tell apart.
func shownApart(texts []string, n int) []string {
	short := words.Apart(texts, n)
	for i, text := range short {
		short[i] = plain(text)
	}
	return short
}

// cells gives the width of plain text in a monospaced font.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
