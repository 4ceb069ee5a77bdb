package editor

import "ccscheck/internal/base/survey"

// Tokens gives all but the signs, in order. A name that is not known has the kind Name.
func (a *Analysis) Tokens() (tokens []Token) {
	f := a.own
	if !a.surveyed {
		return nil
	}
	addComments := func(before int) {
		for _, c := range commentsBefore(f, before) {
			tokens = append(tokens, Token{Range: c, Kind: survey.Comment})
		}
	}
	names := a.names().within(f.Source, Range{0, len(f.Source.Text)})
	for i, t := range f.Tokens {
		addComments(i)
		for len(names) > 0 && names[0].Pos.Offset < t.Start {
			names = names[1:]
		}
		token := Token{Range: Range{t.Start, t.End}, Kind: t.Kind}
		if len(names) > 0 && names[0].Pos.Offset == t.Start {
			token.Kind, token.Defines, token.Builtin = names[0].Kind, names[0].Defines, names[0].Builtin
		}
		if token.Kind != survey.Sign {
			tokens = append(tokens, token)
		}
	}
	addComments(len(f.Tokens))
	return tokens
}
