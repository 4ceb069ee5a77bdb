package mucalc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// Actions is the set of labels that match some pattern or, with Except, none.
type Actions struct {
	Except   bool
	Patterns []Pattern
}

// A Pattern matches labels of the form 'channel[indices](values).
type Pattern struct {
	// A Literal pattern matches just the label with this Text, such as "tau".
	Literal bool
	Text    string

	Output  bool
	Channel string
	// Indices match a prefix of the label's. Each is a value's text, or "_" for any.
	Indices []string
	// Values, unless nil, match all of the label's, in the same way.
	Values []string
	// Exact says that the label has no further indices.
	Exact bool

	// Origin, if set, is what the pattern was made from. It plays no part in matching.
	Origin fmt.Stringer
}

// HasTau reports whether the silent action is in the set.
func (a Actions) HasTau() bool {
	return a.Except != slices.ContainsFunc(a.Patterns, func(p Pattern) bool { return p.Literal && p.Text == "tau" })
}

// matches compares a pattern with a label that parseLabel has taken apart.
func (p *Pattern) matches(label *Pattern) bool {
	same := func(want, got string) bool { return want == "_" || want == got }
	return (len(p.Indices) == len(label.Indices) || len(p.Indices) < len(label.Indices) && !p.Exact) &&
		slices.EqualFunc(p.Indices, label.Indices[:len(p.Indices)], same) &&
		(p.Values == nil || slices.EqualFunc(p.Values, label.Values, same))
}

// parseLabel takes a label apart. One of another form has no channel.
func parseLabel(text string) Pattern {
	rest, output := strings.CutPrefix(text, "'")
	end := strings.IndexAny(rest, "[(")
	if end < 0 {
		end = len(rest)
	}
	label := Pattern{Output: output, Channel: strings.TrimSpace(rest[:end])}
	label.Indices, rest = splitList(rest[end:], '[')
	if label.Values, rest = splitList(rest, '('); rest != "" || text == "tau" {
		return Pattern{}
	}
	return label
}

// splitList reads a bracketed list from the start of text, if there is one. Its
// items come without spaces and with strings in single quotes, as models write them.
func splitList(text string, open byte) (items []string, rest string) {
	if text == "" || text[0] != open {
		return nil, text
	}
	var item []byte
	var quote byte
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\' && i+1 < len(text):
			i++
			item = appendQuoted(item, text[i])
		case c == quote || quote == 0 && (c == '"' || c == '\'' && !endsInName(item)):
			item, quote = append(item, '\''), quote^c
		case quote != 0:
			item = appendQuoted(item, c)
		case depth == 0 && (c == ']' || c == ')'):
			return append(items, string(item)), text[i+1:]
		case depth == 0 && c == ',':
			items, item = append(items, string(item)), nil
		case c != ' ':
			item = append(item, c)
			depth += strings.Count("([{", string(c)) - strings.Count(")]}", string(c))
		}
	}
	return nil, text
}

func appendQuoted(item []byte, c byte) []byte {
	if c == '\'' || c == '\\' {
		item = append(item, '\\')
	}
	return append(item, c)
}

// endsInName tells a prime, as in x', from the start of a string.
func endsInName(item []byte) bool {
	return len(item) > 0 && !strings.ContainsRune("([{,", rune(item[len(item)-1]))
}

// An alphabet indexes labels by text and by channel. Labels may be added later.
type alphabet struct {
	parsed    []Pattern
	byText    map[string]uint
	byChannel map[channel][]uint
}

type channel struct {
	output bool
	name   string
}

// learn adds the labels that are new.
func (a *alphabet) learn(labels []string) {
	if a.byText == nil {
		a.byText, a.byChannel = map[string]uint{}, map[channel][]uint{}
	}
	for _, text := range labels[len(a.parsed):] {
		label, number := parseLabel(text), uint(len(a.parsed))
		a.parsed, a.byText[text] = append(a.parsed, label), number
		if key := (channel{label.Output, label.Channel}); key.name != "" {
			a.byChannel[key] = append(a.byChannel[key], number)
		}
	}
}

// eachMember calls visit with the labels of a set, from the given number up.
func (a *alphabet) eachMember(set Actions, from uint, visit func(uint)) {
	var matched bitset.BitSet
	for i := range set.Patterns {
		a.eachMatch(&set.Patterns[i], from, func(label uint) { matched.Set(label - from) })
	}
	if set.Except {
		matched.FlipRange(0, uint(len(a.parsed))-from)
	}
	for label := range matched.EachSet() {
		visit(from + label)
	}
}

func (a *alphabet) eachMatch(p *Pattern, from uint, visit func(uint)) {
	if p.Literal {
		if label, ok := a.byText[p.Text]; ok && label >= from {
			visit(label)
		}
		return
	}
	candidates := a.byChannel[channel{p.Output, p.Channel}]
	start, _ := slices.BinarySearch(candidates, from)
	for _, label := range candidates[start:] {
		if p.matches(&a.parsed[label]) {
			visit(label)
		}
	}
}

// Unmatched gives the indices of the patterns that match none of the labels.
func Unmatched(patterns []Pattern, labels []string) (indices []int) {
	var a alphabet
	a.learn(labels)
	for i := range patterns {
		matched := false
		if a.eachMatch(&patterns[i], 0, func(uint) { matched = true }); !matched {
			indices = append(indices, i)
		}
	}
	return indices
}
