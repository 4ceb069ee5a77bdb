package conform

// Logs as text. A line has one label, which may be in double quotes as a whole, and may end in a comment.

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/source"
)

// A LineError is an error of [Checker.Feed], or of reading, at a line of a log.
type LineError struct {
	Log  string
	Line int
	// Text is the whole line, or "" if it could not be read.
	Text string
	Err  error
}

func (e *LineError) Error() string {
	return fmt.Sprintf("%s:%d: %v", diag.Printable(e.Log), e.Line, e.Err)
}

// Unwrap gives Err.
func (e *LineError) Unwrap() error { return e.Err }

// FeedLog feeds each label of a log as soon as its line has come, and stops at the first error, which is a [*LineError].
// It skips blank lines and # comments. Messages use the name.
func (c *Checker) FeedLog(ctx context.Context, name string, log io.Reader) error {
	reader := &failingReader{Reader: diag.Decode(log)}
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, source.MaxSize)
	lines.Split(splitLines(reader))
	number := 1
	for ; lines.Scan(); number++ {
		text := lines.Text()
		label, isEvent := labelOf(text)
		if !isEvent {
			continue
		}
		if err := c.Feed(ctx, label); err != nil {
			return &LineError{name, number, text, err}
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("the line is longer than the limit of %d MiB", source.MaxSize>>20)
	}
	if err != nil {
		return &LineError{name, number, "", err}
	}
	return nil
}

// A failingReader remembers that a read failed, so that the half of a line before that is not taken for an event.
type failingReader struct {
	io.Reader
	failed bool
}

func (r *failingReader) Read(text []byte) (int, error) {
	n, err := r.Reader.Read(text)
	r.failed = err != nil && !errors.Is(err, io.EOF)
	return n, err
}

// splitLines ends a line at LF, CR or both, and does not wait to see what follows a CR.
func splitLines(reader *failingReader) bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, atEnd bool) (advance int, line []byte, err error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		from := max(start, searched)
		if at := bytes.IndexAny(data[from:], "\r\n"); at >= 0 {
			afterCR, searched = data[from+at] == '\r', 0
			return from + at + 1, data[start : from+at], nil
		}
		if atEnd && len(data) > start && !reader.failed {
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}

// labelOf gives the label of a line, if it has one.
func labelOf(line string) (label string, isEvent bool) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) // logs that were joined may each have had the mark
	bare := strings.TrimSpace(withoutComment(line))
	if isQuoted(line) && !isQuoted(bare) { // as in an .aut file, such a label may have any quotes within it
		bare = line
	}
	if isQuoted(bare) {
		return unescape.Replace(bare[1 : len(bare)-1]), true
	}
	return bare, bare != ""
}

// A label in quotes has the escapes of an .aut file.
var (
	escape   = strings.NewReplacer(`"`, `\x22`, "\n", `\x0a`, "\r", `\x0d`, `\x`, `\x5cx`)
	unescape = strings.NewReplacer(`\x22`, `"`, `\x0a`, "\n", `\x0d`, "\r", `\x5c`, `\`)
)

func isQuoted(text string) bool { return len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' }

// withoutComment cuts a line at a # that is outside strings, and is not part of a name, as it may be in another tool's file.
func withoutComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	var quote, previous byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote, previous = 0, c
		case quote != 0 || c == ' ' || c == '\t':
		case c == '"' || c == '\'' && strings.IndexByte("([{,:", previous) >= 0:
			quote = c
		case c == '#' && (i == 0 || strings.IndexByte(" \t)]", line[i-1]) >= 0):
			return line[:i]
		default:
			previous = c
		}
	}
	return line
}

// lineOf undoes labelOf.
func lineOf(label string) string {
	if read, isEvent := labelOf(label); !isEvent || read != label || strings.ContainsAny(label, "\r\n") {
		return `"` + escape.Replace(label) + `"`
	}
	return label
}
