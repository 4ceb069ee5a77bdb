package linda

// This file has the JSON forms that histories and the socket share.

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

type formalJSON struct {
	Formal string `json:"formal"`
}

// MarshalJSON writes a number, a string, {"formal":"int"} or {"formal":"str"}.
func (f Field) MarshalJSON() ([]byte, error) {
	switch {
	case f == AnyInt:
		return []byte(`{"formal":"int"}`), nil
	case f == AnyStr:
		return []byte(`{"formal":"str"}`), nil
	case f.isStr:
		return json.Marshal(f.text)
	}
	return strconv.AppendInt(nil, f.number, 10), nil
}

// A wireText is a JSON string. One with half a surrogate pair or a stray byte is read as text that is not UTF-8, and
// so is refused where texts are checked. To mend it, as encoding/json does, would make different strings equal.
type wireText string

func (t *wireText) UnmarshalJSON(quoted []byte) error {
	if !bytes.HasPrefix(quoted, []byte(`"`)) {
		return json.Unmarshal(quoted, (*string)(t))
	}
	text, err := jsontext.AppendUnquote(nil, quoted)
	if err != nil {
		text = append(bytes.Clone(bytes.Trim(quoted, `"`)), 0xff)
	}
	*t = wireText(text)
	return nil
}

// UnmarshalJSON reads what [Field.MarshalJSON] writes. A string that is not Unicode text gives a field that every space refuses.
func (f *Field) UnmarshalJSON(text []byte) (err error) {
	*f = Field{}
	switch {
	case bytes.HasPrefix(text, []byte(`"`)):
		f.isStr = true
		return json.Unmarshal(text, (*wireText)(&f.text))
	case bytes.HasPrefix(text, []byte("{")):
		var object formalJSON
		if json.Unmarshal(text, &object) == nil && (object.Formal == "int" || object.Formal == "str") {
			f.formal, f.isStr = true, object.Formal == "str"
			return nil
		}
	default:
		if f.number, err = strconv.ParseInt(string(text), 10, 64); err == nil {
			return nil
		}
	}
	return fmt.Errorf(`found the field %s; wanted a 64-bit integer, a string, {"formal":"int"} or {"formal":"str"}`, diag.Shorten(string(text), 40))
}

// UnmarshalJSON reads a list of fields. It refuses one past the limit without storing it.
func (u *Tuple) UnmarshalJSON(text []byte) error {
	if len(text) > 2*maxFields {
		var first [maxFields + 1]json.RawMessage // an array takes no more than it holds
		if json.Unmarshal(text, &first) == nil && first[maxFields] != nil {
			return errors.New("the tuple has more fields than the limit of 4,096")
		}
	}
	return json.Unmarshal(text, (*[]Field)(u))
}

// present gives t in the form that JSON writes as a list even when it is empty.
func (u Tuple) present() Tuple {
	if u == nil {
		return Tuple{}
	}
	return u
}

func kindNamed(name string) (Kind, bool) {
	at := slices.Index(kindNames[:], name)
	return Kind(at), at > 0
}

// lineScanner reads lines of up to maxLineBytes, each with its line feed if it has one.
func lineScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	searched := 0 // a line that arrives in small pieces is not searched from its start each time
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if at := bytes.IndexByte(data[searched:], '\n'); at >= 0 {
			end = searched + at + 1
		} else if !atEOF || end == 0 {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		return end, data[:end], nil
	})
	return lines
}

var errLongLine = errors.New("the line is longer than the limit of 8 MiB")

// decodeLine reads one JSON object, and words its errors for those who do not know Go.
func decodeLine[Object any](line []byte) (object Object, err error) {
	err = json.Unmarshal(line, &object)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return object, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if ok {
		return object, fmt.Errorf("found a JSON %s; wanted an object", wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return object, fmt.Errorf("the line is not JSON: %w", parsing.JSONError{Syntax: syntax})
	}
	return object, err
}
