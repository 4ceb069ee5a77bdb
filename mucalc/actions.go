package mucalc

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"ccscheck/lts"
)

// Actions is the set of labels that match some pattern or, with Except, none.
type Actions struct {
	Except   bool
	Patterns []Pattern
}

// A Pattern matches labels of the form 'channel[indices](values).
type Pattern struct {
	// A Literal pattern matches just the label with this Text, such as "tau", however that is spelt: see [lts.LabelKey].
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
	// Action, if set, is what the four fields from Output say, as a structure, and is
	// matched in their place. It may have [lts.KindAny] anywhere inside a value.
	Action *lts.Action

	// Origin, if set, is what the pattern was made from. It plays no part in matching.
	Origin fmt.Stringer
}

// HasTau reports whether the silent action is in the set.
func (a Actions) HasTau() bool {
	return a.Except != slices.ContainsFunc(a.Patterns, Pattern.isTau)
}

// appendKey appends a code that two sets share only if they are written alike.
func (a Actions) appendKey(key []byte) []byte {
	key = strconv.AppendBool(key, a.Except)
	for _, p := range a.Patterns {
		for _, flag := range [...]bool{p.Exact, p.Literal, p.Output, p.Values == nil} {
			key = strconv.AppendBool(key, flag)
		}
		key = appendTexts(appendTexts(key, p.Indices...), p.Values...)
		structure := ""
		if p.Action != nil {
			structure = p.Action.String()
		}
		key = appendTexts(key, p.Text, p.Channel, structure)
	}
	return key
}

func appendTexts(key []byte, texts ...string) []byte {
	key = binary.AppendUvarint(key, uint64(len(texts)))
	for _, text := range texts {
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	return key
}

func (p Pattern) isTau() bool { return p.Literal && p.Text == "tau" }

// structure gives the action of a pattern that is not literal.
func (p *Pattern) structure() *lts.Action {
	if p.Action != nil {
		return p.Action
	}
	action := &lts.Action{Direction: lts.Input, Channel: p.Channel, Indices: parseValues(p.Indices), Values: parseValues(p.Values)}
	if p.Output {
		action.Direction = lts.Output
	}
	return action
}

// Structure gives the action that p is written as. That of a literal is read from its text.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (p Pattern) Structure() lts.Action {
	if p.Literal {
		return lts.ParseAction(p.Text)
	}
	return *p.structure()
}

func parseValues(texts []string) []lts.Value {
	if texts == nil {
		return nil
	}
	values := make([]lts.Value, len(texts))
	for i, text := range texts {
		if text == "_" {
			values[i].Kind = lts.KindAny
		} else {
			values[i] = lts.ParseValue(text)
		}
	}
	return values
}

// Unmatched is [UnmatchedIn] for labels that came as text.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func Unmatched(patterns []Pattern, labels []string) (indices []int) {
	return UnmatchedIn(patterns, lts.NewAlphabet(labels, nil))
}

// UnmatchedIn gives the indices of the patterns that match no label of an alphabet.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func UnmatchedIn(patterns []Pattern, alphabet *lts.Alphabet) (indices []int) {
	matched := make([]bool, len(patterns))
	m := newMatcher(func(set int32, _ lts.Label) { matched[set] = true })
	m.once = true
	for i := range patterns {
		m.addPatterns(int32(i), patterns[i:i+1])
	}
	m.addLabels(alphabet)
	for i := range patterns {
		if !matched[i] {
			indices = append(indices, i)
		}
	}
	return indices
}
