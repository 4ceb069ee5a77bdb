package editor

// Comments lie in the gaps between tokens, where the lexer has already told a * that starts one from a product.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/survey"
)

// commentsBefore gives those between a token and the one before it.
func commentsBefore(f *survey.File, i int) (comments []Range) {
	gap := gapBefore(f, i)
	for at := gap.Start; at < gap.End; {
		rest := f.Source.Text[at:gap.End]
		var size int
		switch {
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[len("/*"):], "*/")
			size = len(rest) - len(after)
		case strings.HasPrefix(rest, "//") || rest[0] == '*':
			size = len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' && r != '\r' }))
		default:
			at++
			continue
		}
		comments, at = append(comments, Range{at, at + size}), at+size
	}
	return comments
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func lineBreaks(text string) int { return strings.Count(lineEnds.Replace(text), "\n") }

// commentOf gives the comments right above the line of a token and at the end of that line, without their marks.
// Those above belong to the line's first statement.
func commentOf(f *survey.File, at int) string {
	first, end := statementOf(f, at)
	text, start := f.Source.Text, at
	for start > max(first, at-maxHeadTokens) && !startsLine(f, start) {
		start--
	}
	var own []Range
	below := f.Tokens[start].Start
	for _, c := range slices.Backward(commentsBefore(f, start)) {
		endsCode := start > 0 && !strings.ContainsAny(text[f.Tokens[start-1].End:c.Start], "\r\n")
		if endsCode || lineBreaks(text[c.End:below]) > 1 {
			break
		}
		own, below = append(own, c), c.Start
	}
	slices.Reverse(own)
	next := endOfLine(f, at, min(end, at+maxHeadTokens))
	if after := commentsBefore(f, next); len(after) > 0 && !strings.ContainsAny(text[f.Tokens[next-1].End:after[0].Start], "\r\n") {
		own = append(own, after[0])
	}
	var lines []string
	for _, c := range own {
		for line := range strings.Lines(lineEnds.Replace(strings.TrimSuffix(text[c.Start:c.End], "*/"))) {
			lines = append(lines, strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), "/*")))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
