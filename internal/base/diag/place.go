package diag

// A long run has a position for each step. So a source is read once for landmarks, and a place is found from the nearest.

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// landmarkEvery is about the number of bytes between two landmarks.
const landmarkEvery = 128

// A landmark is the start of a character, with its line and column. Start and end are the offsets of that line.
type landmark struct{ offset, line, column, start, end int }

// advance reads on to the first character that starts at or after an offset.
func (m landmark) advance(text string, to int) landmark {
	for m.offset < to {
		r, size := utf8.DecodeRuneInString(text[m.offset:])
		m.offset += size
		m.column++
		if r != '\r' && r != '\n' {
			continue
		}
		if !strings.HasSuffix(text[:m.offset], "\r\n") {
			m.line++
		}
		m.column, m.start = 1, m.offset
	}
	return m
}

// lineEnd gives the offset of the first line break from some offset on, or else the given end.
func lineEnd(text string, from, end int) int {
	if at := strings.IndexAny(text[from:end], "\r\n"); at >= 0 {
		return from + at
	}
	return end
}

// survey sets the landmarks, of which the last is at the end of the text.
func (s *Source) survey() {
	m := landmark{line: 1, column: 1, end: -1}
	for {
		if m.end < m.offset {
			m.end = lineEnd(s.Text, m.offset, len(s.Text))
		}
		s.landmarks = append(s.landmarks, m)
		if m.offset == len(s.Text) {
			return
		}
		m = m.advance(s.Text, min(m.offset+landmarkEvery, len(s.Text)))
	}
}

// Place finds the line and column of p. For a position in a [Translation], it gives the place in the original.
func (p Pos) Place() Place {
	if p = p.Original(); p.Source == nil {
		return Place{}
	}
	s := p.Source
	s.surveyed.Do(s.survey)
	offset := min(p.Offset, len(s.Text))
	after := sort.Search(len(s.landmarks), func(i int) bool { return s.landmarks[i].offset > offset })
	m := s.landmarks[after-1].advance(s.Text[:offset], offset)
	next := s.landmarks[min(after, len(s.landmarks)-1)]
	end := lineEnd(s.Text, offset, next.offset)
	if end == next.offset {
		end = next.end
	}
	return Place{s.Name, m.line, m.column, s.Text[m.start:end]}
}
