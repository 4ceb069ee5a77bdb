package lsp

// The protocol counts lines from 0, and columns in UTF-16 code units. A line ends in \n, \r\n or \r.

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

const (
	byteOrderMark = "\uFEFF"
	// stopEvery is about the most bytes between two stops, so that a long line is no slower than many short ones.
	stopEvery = 128
)

// A text converts between positions and byte offsets.
// A byte-order mark that the editor shows takes a column, but offsets start after it, as those of a file do.
type text struct {
	marked  bool
	content string
	stops   []stop
}

// A stop is an offset with its position. Each line starts with one.
type stop struct {
	offset int
	protocol.Position
}

func newText(shown string) *text {
	t := &text{}
	t.content, t.marked = strings.CutPrefix(shown, byteOrderMark)
	var at stop
	if t.marked {
		at.Character = 1
	}
	t.stops = append(t.stops, at)
	for last := 0; at.offset < len(t.content); {
		at = t.after(at)
		if at.Character == 0 || at.offset-last >= stopEvery {
			t.stops = append(t.stops, at)
			last = at.offset
		}
	}
	return t
}

// after steps over one character, or one line break.
func (t *text) after(at stop) stop {
	rest := t.content[at.offset:]
	r, size := utf8.DecodeRuneInString(rest)
	if strings.HasPrefix(rest, "\r\n") {
		size = 2
	}
	at.offset += size
	if r == '\r' || r == '\n' {
		at.Line, at.Character = at.Line+1, 0
	} else {
		at.Character += uint32(utf16.RuneLen(r))
	}
	return at
}

// last gives the last place that is not too far, or else the start.
func (t *text) last(tooFar func(stop) bool) stop {
	at := t.stops[max(0, sort.Search(len(t.stops), func(i int) bool { return tooFar(t.stops[i]) })-1)]
	for at.offset < len(t.content) {
		next := t.after(at)
		if tooFar(next) {
			break
		}
		at = next
	}
	return at
}

func (t *text) position(offset int) protocol.Position {
	return t.last(func(at stop) bool { return at.offset > offset }).Position
}

// offset takes a position past the end of its line, or of the text, for that end.
func (t *text) offset(p protocol.Position) int {
	return t.last(func(at stop) bool { return at.Line > p.Line || at.Line == p.Line && at.Character > p.Character }).offset
}

func (t *text) between(start, end int) protocol.Range {
	return protocol.Range{Start: t.position(start), End: t.position(end)}
}

// replace gives the text after an edit.
func (t *text) replace(r protocol.Range, with string) *text {
	start, end := t.offset(r.Start), t.offset(r.End)
	start, end = min(start, end), max(start, end)
	var origin protocol.Position
	switch {
	case t.marked && r.End == origin:
		with += byteOrderMark
	case t.marked && r.Start != origin:
		return newText(byteOrderMark + t.content[:start] + with + t.content[end:])
	}
	return newText(t.content[:start] + with + t.content[end:])
}
