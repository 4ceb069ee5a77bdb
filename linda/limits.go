package linda

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
)

// The limits on a request. They are the same in one process and over a socket.
const (
	maxFields    = 4096
	maxTextBytes = 1 << 20 // of one tuple's strings together
	maxNameBytes = 255
	// maxLineBytes holds the largest tuple as JSON, in which a byte can take six.
	maxLineBytes = 8 << 20
)

// checkTuple says why t cannot be the tuple of an event of the given kind.
func checkTuple(kind Kind, t Tuple) error {
	if len(t) > maxFields {
		return fmt.Errorf("%s has more fields than the limit of 4,096", kind)
	}
	size := 0
	for i := range t {
		f := &t[i]
		if size += len(f.text); size > maxTextBytes {
			return fmt.Errorf("%s has more text than the limit of 1 MiB", kind)
		}
		if f.formal && !kind.asks() {
			return fmt.Errorf("field %d of %s is the formal %s; wanted a value", i+1, kind, f)
		}
		if f.isStr && !utf8.ValidString(f.text) {
			return fmt.Errorf("field %d of %s is not UTF-8 text", i+1, kind)
		}
	}
	if kind != Eval {
		return nil
	}
	if len(t) != 1 || !t[0].isStr {
		return errors.New("eval takes one string, the name of a process")
	}
	return checkName(t[0].text)
}

func checkName(process string) error {
	if process == "" || len(process) > maxNameBytes || !utf8.ValidString(process) || strings.ContainsFunc(process, unicode.IsControl) {
		return fmt.Errorf("%q is not a process name: wanted 1 to 255 bytes of text on one line", diag.Shorten(process, 40))
	}
	return nil
}

// weight is about the memory that t takes in the bag.
func (u Tuple) weight() int64 {
	bytes := 64 + 32*len(u)
	for i := range u {
		bytes += len(u[i].text)
	}
	return int64(bytes)
}
