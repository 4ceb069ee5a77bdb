package survey

import (
	"sync"

	"ccscheck/internal/base/diag"
)

// A guesser knows, for each offset of each file, 1 + the index of a mention there, or faulty, or else 0.
type guesser struct {
	*Model
	known  map[*diag.Source][]int32
	shared func() map[string]Symbol
}

const faulty = -1

// Guess mentions the names that the resolver never came to, such as those after a fault or in a macro that nothing uses.
// Each is taken for the last local of that name in its statement or, failing that, for a name that the whole model shares.
// A name that has a fault stays unknown.
func (m *Model) Guess() {
	g := guesser{m, map[*diag.Source][]int32{}, sync.OnceValue(m.sharedSymbols)}
	for _, f := range m.Files {
		g.known[f.Source] = make([]int32, len(f.Source.Text)+1)
		for _, fault := range m.Faults {
			if fault.File == f.Source.Name {
				g.known[f.Source][min(diag.OffsetOf(fault), len(f.Source.Text))] = faulty
			}
		}
	}
	for i, mention := range m.Mentions {
		g.known[mention.Pos.Source][mention.Pos.Offset] = int32(i + 1)
	}
	for _, f := range m.Files {
		for _, statement := range f.Statements {
			g.guessIn(f, statement)
		}
	}
}

// sharedSymbols gives a symbol for each name but those of channels, which the lexer knows. Of several, it takes the first kind.
func (m *Model) sharedSymbols() map[string]Symbol {
	shared := map[string]Symbol{}
	for _, mention := range m.Mentions {
		if mention.Binder.Source != nil || mention.Kind == Channel {
			continue
		}
		if first, taken := shared[mention.Name]; !taken || mention.Kind < first.Kind {
			shared[mention.Name] = mention.Symbol
		}
	}
	return shared
}

func (g guesser) guessIn(f *File, statement Statement) {
	known, locals := g.known[f.Source], map[string]Symbol{}
	for _, t := range f.Tokens[f.TokenFrom(statement.Start):f.TokenFrom(statement.End)] {
		name := f.Source.Text[t.Start:t.End]
		switch i := known[t.Start]; {
		case i > 0:
			if m := &g.Mentions[i-1]; m.Defines && m.Binder.Source != nil {
				locals[name] = m.Symbol
			}
		case i == faulty:
		case t.Kind == Channel:
			g.guess(f, t, Symbol{Kind: Channel, Name: name})
		case t.Kind == Name && locals[name].Name != "":
			g.guess(f, t, locals[name])
		case t.Kind == Name && g.shared()[name].Name != "":
			g.guess(f, t, g.shared()[name])
		}
	}
}

func (g guesser) guess(f *File, t Token, symbol Symbol) {
	g.Mentions = append(g.Mentions, Mention{Pos: diag.Pos{Source: f.Source, Offset: t.Start}, Symbol: symbol, Guessed: true})
}
