package follow

// Events, and the forms of their texts. lts.ParseAction makes what it can of any text, and so reads some that differ as one action.

import (
	"slices"
	"strings"
	"unicode"

	"ccscheck/lts"
)

// An Event is a visible action, with the text that it came as.
type Event struct {
	Text   string
	Action lts.Action
}

// IsWellFormed reports whether the text has the form of a model's label, so that the action says all that the text does.
func (e Event) IsWellFormed() bool {
	a := e.Action
	return a.Direction != lts.Opaque && isWord(a.Channel) && areValues(a.Indices) && areValues(a.Values) &&
		strings.TrimSpace(e.Text) == e.Text && !e.HasUnknownEscape()
}

// HasUnknownEscape reports whether a backslash comes before anything but a quote or a backslash.
func (e Event) HasUnknownEscape() bool {
	for rest := e.Text; ; rest = rest[1:] {
		var found bool
		if _, rest, found = strings.Cut(rest, `\`); !found {
			return false
		}
		if rest == "" || !strings.Contains(`\'"`, rest[:1]) {
			return true
		}
	}
}

func isWord(text string) bool {
	isStray := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`()[]{},;"`, r) }
	return text != "" && text[0] != '\'' && !strings.ContainsFunc(text, isStray)
}

func areValues(values []lts.Value) bool {
	return !slices.ContainsFunc(values, func(v lts.Value) bool {
		isNamed := v.Kind == lts.KindSymbol || v.Kind == lts.KindRecord
		return isNamed && !isWord(v.Text) || !areValues(v.Items)
	})
}
