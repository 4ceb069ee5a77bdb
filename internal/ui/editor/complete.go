package editor

// Completion surveys the text with a made-up name at the cursor. The lexer then says what kind of name stands there,
// and the resolver which locals are in scope.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/survey"
)

// placeholder is in upper case, as agents, props and sets must be, and as data may be.
const placeholder = "X"

// Complete gives the words that may stand at an offset, and the range that one would replace. The caller filters them
// by what is typed. Locals come first, then the model's other names, built-in ones and keywords.
func (a *Analysis) Complete(ctx context.Context, offset int) (Range, []Completion, error) {
	text := a.texts[a.name]
	offset = min(max(offset, 0), len(text))
	word, isCode := a.wordAt(offset)
	if !isCode {
		return word, nil, nil
	}
	probed, err := newSurvey(ctx, a.name, text[:word.Start]+placeholder+text[word.End:], overlay(a.files, a.texts), word.Start)
	if err != nil {
		return word, nil, err
	}
	var completions []Completion
	type key struct {
		text      string
		isChannel bool // channels have names of their own
	}
	offered := map[key]bool{}
	for _, symbol := range probed.offeredAt(word.Start) {
		if k := (key{symbol.Name, symbol.Kind == survey.Channel}); !offered[k] {
			head, comment := probed.describe(symbol)
			offered[k], completions = true, append(completions, Completion{symbol.Name, symbol.Kind, head, comment})
		}
	}
	for _, keyword := range slices.Compact(slices.Sorted(slices.Values(probed.model.Offer.Keywords))) {
		completions = append(completions, Completion{Text: keyword, Kind: survey.Keyword})
	}
	return word, completions, nil
}

// wordAt gives the word that an offset is in or touches, which may be empty. Comments, strings and numbers are no code.
func (a *Analysis) wordAt(offset int) (word Range, isCode bool) {
	f := a.own
	word = Range{offset, offset}
	for i := f.TokenFrom(offset - 1); i < len(f.Tokens) && f.Tokens[i].Start <= offset; i++ {
		switch t := f.Tokens[i]; {
		case t.Kind == survey.Name || t.Kind == survey.Channel || t.Kind == survey.Keyword:
			return Range{t.Start, t.End}, true
		case t.Kind != survey.Sign && t.Start < offset:
			return word, false
		}
	}
	return word, !slices.ContainsFunc(commentsBefore(f, f.TokenFrom(offset)), func(c Range) bool { return c.Start < offset && offset <= c.End })
}

// offeredAt gives the symbols for the probe. An earlier one hides a later one of its name.
func (a *Analysis) offeredAt(probe int) []survey.Symbol {
	offer := a.model.Offer
	symbols := slices.Clone(offer.Locals)
	if s := a.own.StatementAt(probe); !offer.Scoped && s != nil && len(offer.Kinds) > 0 {
		for _, n := range slices.Backward(a.names().within(a.own.Source, Range{s.Start, probe})) {
			if n.Defines && n.Binder.Source != nil {
				symbols = append(symbols, n.Symbol)
			}
		}
	}
	symbols = slices.DeleteFunc(symbols, func(s survey.Symbol) bool { return s.Name == "_" })
	byName := func(s, t survey.Symbol) int { return strings.Compare(s.Name, t.Name) }
	slices.SortStableFunc(symbols, byName)

	locals := len(symbols)
	for _, n := range a.names().all {
		isProbe := n.Pos.Source == a.own.Source && n.Pos.Offset == probe
		if n.Binder.Source == nil && !n.Builtin && !isProbe && slices.Contains(offer.Kinds, n.Kind) {
			symbols = append(symbols, n.Symbol)
		}
	}
	slices.SortStableFunc(symbols[locals:], byName)
	builtins := builtinsOf(a.name)
	for _, name := range slices.Sorted(maps.Keys(builtins)) {
		if kind := builtins[name].kind; slices.Contains(offer.Kinds, kind) {
			symbols = append(symbols, survey.Symbol{Kind: kind, Name: name, Builtin: true})
		}
	}
	return symbols
}
