package linda

import (
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
)

// A Field is an integer or a string. In a template it may instead be a formal,
// [AnyInt] or [AnyStr]. The zero Field is the integer 0. Fields compare with ==.
type Field struct {
	text   string
	number int64
	isStr  bool
	formal bool
}

// The formal fields. Each matches every value of its type.
var (
	AnyInt = Field{formal: true}
	AnyStr = Field{formal: true, isStr: true}
)

// Int makes an integer field.
func Int[N int | int64](n N) Field { return Field{number: int64(n)} }

// Str makes a string field.
func Str(s string) Field { return Field{text: s, isStr: true} }

// IsStr reports whether f is a string or [AnyStr].
func (f Field) IsStr() bool { return f.isStr }

// IsFormal reports whether f is [AnyInt] or [AnyStr].
func (f Field) IsFormal() bool { return f.formal }

// Int gives the value of an integer field, and 0 for any other.
func (f Field) Int() int { return int(f.number) }

// Int64 is [Field.Int] for values that need 64 bits on every platform.
func (f Field) Int64() int64 { return f.number }

// Str gives the value of a string field, and "" for any other.
func (f Field) Str() string { return f.text }

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// String writes f as a specification does: 4, 'turn', ?int or ?str. It is safe to print on a terminal.
func (f Field) String() string {
	switch {
	case f == AnyInt:
		return "?int"
	case f == AnyStr:
		return "?str"
	case f.isStr:
		return "'" + diag.Printable(quoteEscapes.Replace(f.text)) + "'"
	}
	return strconv.FormatInt(f.number, 10)
}

// A Tuple is a sequence of fields. One that may hold formals is a template.
type Tuple []Field

// Matches reports whether the template u matches t: they have the same length,
// each actual field of u equals that of t, and each formal has its type.
func (u Tuple) Matches(t Tuple) bool {
	if len(u) != len(t) {
		return false
	}
	for i, f := range u {
		if f != t[i] && (!f.formal || f.isStr != t[i].isStr) {
			return false
		}
	}
	return true
}

// String writes the fields in parentheses, as in ('turn', ?int).
func (u Tuple) String() string {
	fields := make([]string, len(u))
	for i, f := range u {
		fields[i] = f.String()
	}
	return "(" + strings.Join(fields, ", ") + ")"
}
