package words

// Shortening several texts so that they can still be told apart. Sorted, they are the leaves of a trie.
// Each keeps its start, and some characters around each place where its path in that trie branches.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
)

// Apart shortens each text to at most so many characters, and keeps the places where it differs from the others.
// A text that parts from them in many places keeps the last few of those.
func Apart(texts []string, most int) []string {
	shown := slices.Clone(texts)
	isLong := func(text string) bool { return len(text) > most && utf8.RuneCountInString(text) > most }
	if !slices.ContainsFunc(texts, isLong) {
		return shown
	}
	short := map[string]string{}
	eachLeaf(slices.Compact(slices.Sorted(slices.Values(texts))), nil, func(text string, branches []int) {
		if isLong(text) {
			short[text] = keepAround(text, branches, most)
		}
	})
	for i, text := range texts {
		if isLong(text) {
			shown[i] = short[text]
		}
	}
	return shown
}

// eachLeaf visits some sorted, distinct texts, each with the offsets at which it parts from others.
func eachLeaf(sorted []string, branches []int, visit func(text string, branches []int)) {
	if len(sorted) == 1 {
		visit(sorted[0], branches)
		return
	}
	first, last, at := sorted[0], sorted[len(sorted)-1], 0
	if len(branches) > 0 {
		at = branches[len(branches)-1]
	}
	for at < len(first) && first[at] == last[at] {
		at++
	}
	branches = append(branches, at)
	for len(sorted) > 0 {
		end := 1
		for end < len(sorted) && at < len(sorted[0]) && sorted[end][at] == sorted[0][at] {
			end++
		}
		eachLeaf(sorted[:end], branches, visit)
		sorted = sorted[end:]
	}
}

// keepAround keeps a window at the start of a text, and one around each branch that the start does not show.
func keepAround(text string, branches []int, most int) string {
	const narrowest, mostPlaces = 7, 5
	characters := []rune(text)
	var places []int
	for _, offset := range branches[max(0, len(branches)-min(mostPlaces, most/(narrowest+1))):] {
		for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
			offset--
		}
		places = append(places, utf8.RuneCountInString(text[:offset]))
	}
	if len(places) == 0 || places[len(places)-1] < most-1 {
		return diag.Shorten(text, most)
	}
	width := most/(len(places)+1) - 1 // each window may need an ellipsis after it
	var kept strings.Builder
	end := 0
	for _, place := range append([]int{0}, places...) {
		from := max(0, min(place-width/2, len(characters)-width))
		if from > end {
			kept.WriteString("…")
		}
		kept.WriteString(string(characters[max(from, end) : from+width]))
		end = from + width
	}
	if end < len(characters) {
		kept.WriteString("…")
	}
	return kept.String()
}
