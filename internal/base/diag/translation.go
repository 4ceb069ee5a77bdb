package diag

// Other tools' files are translated into the modelling language. The translation
// remembers where each piece came from, so a position in it is shown as one in
// the user's own file. A translation may itself be translated.

import (
	"sort"
	"strings"
)

// A mark says where the text from its offset to the next mark came from.
type mark struct {
	origin Pos
	offset int32
	copied bool // byte for byte; otherwise all of it stands for the origin
}

// A Translation builds a source out of other sources. The zero value is empty.
type Translation struct {
	text  strings.Builder
	marks []mark
}

// Put adds text that stands for what is at origin.
func (t *Translation) Put(origin Pos, text ...string) {
	t.marks = append(t.marks, mark{origin: origin, offset: int32(t.Len())})
	t.Add(text...)
}

// Add adds text that stands for the same thing as the text before it.
func (t *Translation) Add(text ...string) {
	for _, piece := range text {
		t.text.WriteString(piece)
	}
}

// Copy adds the given number of bytes from origin.
func (t *Translation) Copy(origin Pos, size int) {
	t.marks = append(t.marks, mark{origin, int32(t.Len()), true})
	t.Add(origin.Source.Text[origin.Offset:][:size])
}

// Append adds the whole of another translation.
func (t *Translation) Append(other *Translation) {
	for _, m := range other.marks {
		m.offset += int32(t.Len())
		t.marks = append(t.marks, m)
	}
	t.Add(other.String())
}

// Len gives the number of bytes so far.
func (t *Translation) Len() int { return t.text.Len() }

// String gives the text so far.
func (t *Translation) String() string { return t.text.String() }

// Source gives the text so far as a source with the given name.
func (t *Translation) Source(name string) *Source {
	return &Source{Name: name, Text: t.String(), marks: t.marks}
}

// Original follows p back to a source that is not a translation.
func (p Pos) Original() Pos {
	for p.Source != nil && len(p.Source.marks) > 0 {
		marks := p.Source.marks
		m := marks[max(0, sort.Search(len(marks), func(i int) bool { return int(marks[i].offset) > p.Offset })-1)]
		if m.copied {
			m.origin.Offset += max(0, p.Offset-int(m.offset))
		}
		p = m.origin
	}
	return p
}
