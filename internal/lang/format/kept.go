package format

// In a few places it matters whether two tokens touch, though the file's own tree does not show it.

import (
	"sort"
	"unicode"
	"unicode/utf8"

	"ccscheck/internal/lang/syntax"
)

// keepTitles keeps the spacing of what becomes the title of a claim, since --only and reports know a claim by that.
func keepTitles(tokens []token, file *syntax.File) {
	keep := func(from, to syntax.Position) {
		i := sort.Search(len(tokens), func(i int) bool { return tokens[i].Offset > from.Offset })
		for ; i < len(tokens) && tokens[i].Offset < to.Offset; i++ {
			tokens[i].kept = true
		}
	}
	for _, s := range file.Statements {
		c := s.Claim
		if c == nil || c.Title != nil {
			continue
		}
		keep(c.Left.Pos, c.EndPos)
		for _, setting := range c.Untitled {
			if !setting.Each {
				keep(setting.Value.Pos, setting.EndPos)
			}
		}
	}
}

// keepDoubtfulDots keeps the spacing of dots that may read differently in a model that imports this file.
// Alone, `sum m in s.msgs . P` has a prefix msgs; but the importer may declare msgs as a field.
func keepDoubtfulDots(tokens []token) {
	doubtful := false
	for i, t := range tokens {
		switch t.Plays {
		case syntax.PartBinderDot:
			doubtful = doubtful || mayBeField(tokens[i-1], t, tokens[i+1], tokens[i+2])
		case syntax.PartEnd:
			doubtful = false
		}
		if doubtful && t.Text == "." {
			tokens[i].kept, tokens[i+1].kept = true, true
		}
	}
}

// mayBeField reports whether a binder's dot looks as if it took a field from a value.
func mayBeField(value, dot, name, next token) bool {
	if first, _ := utf8.DecodeRuneInString(name.Text); !dot.touches || !name.touches || !unicode.IsLetter(first) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(value.Text)
	isVariable := unicode.IsLower(first) || first == '_' || first == ')' || first == ']'
	return next.Text == "." && !next.touches || isVariable && (next.Text == "." || next.Text == "[")
}
