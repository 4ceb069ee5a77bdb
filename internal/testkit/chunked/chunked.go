// Package chunked tests error messages against files of small inputs.
//
// Lines of `---` separate the inputs. A line that must have an error ends in
// `### TEXT` or `### COLUMN: TEXT`, where TEXT is part of the message. Every error must be expected.
package chunked

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
)

// Run gives each input of a file to read, without its annotations, and compares the errors.
func Run(t *testing.T, path string, read func(text string) error) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before := 0
	for chunk := range strings.SplitSeq(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n---\n") {
		lines, wanted := strings.Split(chunk, "\n"), map[int]string{}
		for i, line := range lines {
			if code, want, ok := strings.Cut(line, " ### "); ok {
				lines[i], wanted[i+1] = code, want
			}
		}
		for _, err := range split(read(strings.Join(lines, "\n"))) {
			fault, ok := errors.AsType[*diag.Error](err)
			if !ok {
				t.Errorf("%s:%d: an error has no position: %v", path, before+1, err)
				continue
			}
			column := fmt.Sprintf("%d: ", fault.Column)
			if want, ok := wanted[fault.Line]; !ok || !strings.Contains(fault.Message, strings.TrimPrefix(want, column)) {
				t.Errorf("%s:%d: got %s%s, wanted %q", path, before+fault.Line, column, fault.Message, want)
			}
			delete(wanted, fault.Line)
		}
		for line, want := range wanted {
			t.Errorf("%s:%d: got no error, wanted %q", path, before+line, want)
		}
		before += len(lines) + 1
	}
}

// split undoes errors.Join.
func split(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok:
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, split(part)...)
	}
	return all
}
