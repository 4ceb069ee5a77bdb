package lts

import (
	"strconv"
	"strings"
)

// An Action is a label as a structure: 'channel[indices](values).
// Its slices may be shared, so they must not be changed.
type Action struct {
	Direction Direction
	// Only an input or an output has the rest.
	Channel         string
	Indices, Values []Value
}

// A Direction says what sort of action a label is.
type Direction uint8

// The directions. The zero Action is tau.
const (
	Silent Direction = iota
	Input
	Output
	// Opaque is a label that came as text, and does not have the form of an action.
	Opaque
)

// A Value is an index of an action, or a datum that it carries.
type Value struct {
	Kind Kind
	// Int is the number of an integer.
	Int int64
	// Text is the name of a symbol, a constructor or a boolean, or the content of a string, without quotes or escapes.
	Text string
	// Items holds the elements of a collection, the two ends of a range, the fields of a record,
	// or each key of a map followed by its value.
	Items []Value
}

// A Kind is the sort of a [Value].
type Kind uint8

// The kinds.
const (
	KindInt Kind = iota
	KindBool
	KindString
	// KindSymbol is a name or, in a label that came as text, any datum of an unknown form.
	KindSymbol
	KindList
	KindSet
	KindBag
	// KindRange is a set of consecutive integers that is too long to be listed.
	KindRange
	// KindAny is the _ of a pattern. No label has it.
	KindAny
	// KindRecord is a constructor with its fields, as in promise(1,2).
	KindRecord
	KindMap
)

// String gives v as a label has it: without spaces, and with strings in single quotes.
func (v Value) String() string { return string(v.appendText(nil)) }

var escapeString = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func (v Value) appendText(out []byte) []byte {
	switch v.Kind {
	case KindInt:
		return strconv.AppendInt(out, v.Int, 10)
	case KindString:
		return append(out, "'"+escapeString.Replace(v.Text)+"'"...)
	case KindList:
		return appendValues(out, "[", v.Items, ",", "]")
	case KindSet:
		return appendValues(out, "{", v.Items, ",", "}")
	case KindBag:
		return appendValues(out, "bag{", v.Items, ",", "}")
	case KindRecord:
		return appendValues(append(out, v.Text...), "(", v.Items, ",", ")")
	case KindMap:
		return appendEntries(out, v.Items)
	case KindRange:
		return appendValues(out, "", v.Items, "..", "")
	case KindAny:
		return append(out, '_')
	default:
		return append(out, v.Text...)
	}
}

func appendValues(out []byte, opening string, values []Value, between, closing string) []byte {
	out = append(out, opening...)
	for i, v := range values {
		if i > 0 {
			out = append(out, between...)
		}
		out = v.appendText(out)
	}
	return append(out, closing...)
}

func appendEntries(out []byte, items []Value) []byte {
	out = append(out, "map{"...)
	for i, item := range items {
		switch {
		case i%2 == 1:
			out = append(out, ':')
		case i > 0:
			out = append(out, ',')
		}
		out = item.appendText(out)
	}
	return append(out, '}')
}

// String gives the label that a model has for a. An opaque action has none, and gives "".
func (a Action) String() string {
	var text []byte
	switch a.Direction {
	case Silent:
		return "tau"
	case Output:
		text = append(text, '\'')
	}
	text = append(text, a.Channel...)
	if len(a.Indices) > 0 {
		text = appendValues(text, "[", a.Indices, ",", "]")
	}
	if len(a.Values) > 0 {
		text = appendValues(text, "(", a.Values, ",", ")")
	}
	return string(text)
}
