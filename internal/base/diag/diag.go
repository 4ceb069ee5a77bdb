// Package diag describes faults in users' files: where they are, and how they are shown.
package diag

import (
	"fmt"
	"io"
	"strings"
	"sync"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into UTF-8 text without a byte-order mark.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// A Source is a named text. The text must not change once a place in it has been asked for.
type Source struct {
	Name string
	Text string
	// Reword, if not nil, replaces the message of [RunawayErrorf] in a translation with one in the terms of the original.
	Reword func(message string) string
	// MadeUp lists the names of a translation that its original lacks. No error suggests one.
	MadeUp []string

	marks []mark // of a [Translation]

	surveyed  sync.Once
	landmarks []landmark
}

// A Pos is a byte offset in a source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int
}

// A Place is a position as people read it. Lines and columns count from 1,
// and a column is one character.
type Place struct {
	File         string
	Line, Column int
	// Text is the whole line.
	Text string
}

// String gives file:line:column.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// excerptWidth is how many characters of a line are shown on each side of the caret.
const excerptWidth = 80

// excerpt gives the line with a caret under the column.
func (p Place) excerpt() string {
	if p.Line == 0 {
		return ""
	}
	line := []rune(p.Text)
	column := min(p.Column-1, len(line))
	before, after := string(line[:column]), string(line[column:])
	if column > excerptWidth {
		before = "…" + string(line[column-excerptWidth:column])
	}
	if len(line)-column > excerptWidth {
		after = string(line[column:column+excerptWidth]) + "…"
	}
	margin := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return "\n  " + Printable(before+after) + "\n  " + margin + "^"
}
