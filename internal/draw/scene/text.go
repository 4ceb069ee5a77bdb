package scene

// Text with marks, and breaking it into lines.

import (
	"strings"
	"unicode/utf8"
)

// A Mark says how a span is to be painted.
type Mark string

// The marks. A span that is Gone is no part of the state, and says so in its text. One that is Omitted stands for items that are not shown.
const (
	Unmarked Mark = ""
	Changed  Mark = "changed"
	Gone     Mark = "gone"
	Omitted  Mark = "omitted"
)

// A Span is some text with one mark. It may hold a user's control characters.
type Span struct {
	Text string `json:"text"`
	Mark Mark   `json:"mark,omitempty"`
}

// String gives the span with its mark in plain characters.
func (s Span) String() string {
	if s.Mark == Changed || s.Mark == Gone {
		return "«" + s.Text + "»"
	}
	return s.Text
}

// A Text is spans, one after another.
type Text []Span

// Plain gives a text without marks.
func Plain(text string) Text { return Text{{Text: text}} }

// String gives the text with its marks in plain characters.
func (t Text) String() string {
	var text strings.Builder
	for _, span := range t {
		text.WriteString(span.String())
	}
	return text.String()
}

func (t Text) width() (characters int) {
	for _, span := range t {
		characters += utf8.RuneCountInString(span.Text)
	}
	return characters
}

func (t *Text) add(spans ...Span) {
	for _, span := range spans {
		last := len(*t) - 1
		switch {
		case span.Text == "":
		case last >= 0 && (*t)[last].Mark == span.Mark:
			(*t)[last].Text += span.Text
		default:
			*t = append(*t, span)
		}
	}
}

// String gives the row on one line, without its name.
func (r Row) String() string { return r.joined().String() }

func (r Row) joined() (line Text) {
	for i, part := range r.Parts {
		if i > 0 {
			line.add(Span{Text: " "})
		}
		line.add(part...)
	}
	return line
}

// Lines gives the row after a heading, in lines of about the given width. The later lines hang a little further in.
func (r Row) Lines(heading string, width int) []Text {
	const narrowest = 60
	indent := utf8.RuneCountInString(heading) + 2
	width = max(narrowest, width-indent)
	var lines []Text
	for _, part := range r.Parts {
		last := len(lines) - 1
		if last >= 0 && lines[last].width()+1+part.width() <= width {
			lines[last].add(Span{Text: " "})
			lines[last].add(part...)
		} else {
			lines = append(lines, part.wrap(width)...)
		}
	}
	for i, line := range lines {
		lines[i] = append(Plain(heading), line...)
		heading = strings.Repeat(" ", indent)
	}
	return lines
}

// Wrap is [Row.Lines] for a text without marks.
func Wrap(heading, text string, width int) (lines []string) {
	for _, line := range (Row{Parts: []Text{Plain(text)}}).Lines(heading, width) {
		lines = append(lines, line.String())
	}
	return lines
}

// wrap breaks a text into lines of at most the given width.
func (t Text) wrap(width int) (lines []Text) {
	var characters []rune
	var marks []Mark
	for _, span := range t {
		for _, character := range span.Text {
			characters, marks = append(characters, character), append(marks, span.Mark)
		}
	}
	for {
		var line Text
		length := lineLength(characters, width)
		for i, character := range characters[:length] {
			line.add(Span{string(character), marks[i]})
		}
		lines = append(lines, line)
		characters, marks = characters[length:], marks[length:]
		if len(characters) == 0 {
			return lines
		}
	}
}

// lineLength ends a line after a comma or before a space in its second half, as far outside brackets as it can.
func lineLength(characters []rune, width int) int {
	if len(characters) <= width {
		return len(characters)
	}
	length, depth, least := width, 0, width
	for i := width / 2; i < width; i++ {
		switch characters[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		mayBreak := characters[i] == ',' || characters[i+1] == ' '
		if mayBreak && depth <= least {
			length, least = i+1, depth
		}
	}
	return length
}
