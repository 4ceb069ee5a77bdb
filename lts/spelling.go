package lts

// Tools spell one action in several ways. A label keeps the text that its file has, so that
// what is written can go back to the tool that it came from, and labels are compared by a key.

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const blanks = " \t"

// LabelKey gives a text that two labels share exactly if they spell one action. The parts of a
// multi-action such as b|a are sorted. Blanks are dropped beside a bar, before an opening bracket or a !,
// and inside brackets, unless they are in a string or part two words. A model's label is its own key.
func LabelKey(text string) string {
	if !strings.ContainsAny(text, blanks+"|") {
		return text
	}
	parts := MultiAction(text)
	for i, part := range parts {
		parts[i] = withoutLayout(part)
	}
	slices.Sort(parts)
	return strings.Join(parts, "|")
}

// outsideStrings yields the position of each byte of a label that is not in a string, with the number
// of brackets that are open before it. A single quote starts a string only where a value starts.
func outsideStrings(text string) iter.Seq2[int, int] {
	return func(yield func(at, depth int) bool) {
		var quote, previous byte
		depth := 0
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case quote != 0 && c == '\\':
				i++
			case quote != 0 && c == quote:
				quote, previous = 0, c
			case quote != 0:
			case c == '"' || c == '\'' && depth > 0 && strings.IndexByte("([{,:", previous) >= 0:
				quote = c
			case !yield(i, depth):
				return
			case c == '(' || c == '[' || c == '{':
				depth, previous = depth+1, c
			case c == ')' || c == ']' || c == '}':
				depth, previous = max(depth-1, 0), c
			case !isBlank(c):
				previous = c
			}
		}
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= utf8.RuneSelf
}

// splitOutside cuts text at each separator that is outside brackets and strings, and trims the pieces.
func splitOutside(text string, separator byte) (pieces []string) {
	start := 0
	for at, depth := range outsideStrings(text) {
		if depth == 0 && text[at] == separator {
			pieces, start = append(pieces, strings.Trim(text[start:at], blanks)), at+1
		}
	}
	return append(pieces, strings.Trim(text[start:], blanks))
}

// MultiAction gives the parts of a label such as a|b(1). Any other label, a||b too, is its only part.
func MultiAction(text string) []string {
	if strings.Contains(text, "|") {
		if parts := splitOutside(text, '|'); len(parts) > 1 && !slices.Contains(parts, "") {
			return parts
		}
	}
	return []string{text}
}

// withoutLayout drops the blanks that [LabelKey] does from one part.
func withoutLayout(text string) string {
	return dropBlanks(text, func(before, after byte, depth int) bool {
		if depth == 0 {
			return after == '(' || after == '[' || after == '!'
		}
		return !isWordByte(before) || !isWordByte(after)
	})
}

// dropBlanks drops some runs of blanks outside strings, given the bytes round each. Past an end of the text is 0.
func dropBlanks(text string, drops func(before, after byte, depth int) bool) string {
	var out strings.Builder
	copied, runEnd := 0, 0
	for at, depth := range outsideStrings(text) {
		if at < runEnd || !isBlank(text[at]) {
			continue
		}
		runEnd = len(text) - len(strings.TrimLeft(text[at:], blanks))
		if drops(byteAt(text, at-1), byteAt(text, runEnd), depth) {
			out.WriteString(text[copied:at])
			copied = runEnd
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// SpeltLike gives l with the other system's text for each action that both have. It shares the transitions of l.
func (l *LTS) SpeltLike(other *LTS) *LTS {
	isRespelt := func(text string) bool { return LabelKey(text) != text }
	if !slices.ContainsFunc(l.Labels(), isRespelt) && !slices.ContainsFunc(other.Labels(), isRespelt) {
		return l
	}
	own := make(map[string]bool, len(l.Labels()))
	for _, text := range l.Labels() {
		own[text] = true
	}
	spellings := map[string]string{} // by key: the texts that only the other has
	for _, text := range other.Labels() {
		if own[text] {
			delete(own, text)
		} else {
			spellings[LabelKey(text)] = text
		}
	}
	rows := l.rows
	rows.Labels = slices.Clone(rows.Labels)
	for i, text := range rows.Labels {
		if !own[text] {
			continue
		}
		key := LabelKey(text)
		if spelling, shared := spellings[key]; shared {
			rows.Labels[i] = spelling
			delete(spellings, key)
		}
	}
	return &LTS{rows: rows, alphabet: NewAlphabet(rows.Labels, l.Action), wasI: l.wasI}
}
