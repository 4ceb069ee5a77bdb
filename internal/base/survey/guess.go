package survey

import "ccscheck/internal/base/diag"

// Guess mentions the names that the resolver never came to, such as those after a fault or in a macro that nothing uses.
// Each is taken for the last local of that name in its statement or, failing that, for a name that the whole model shares.
// A name that has a fault stays unknown.
func (m *Model) Guess() {
	shared, known := map[string]Symbol{}, map[*diag.Source]map[int]int32{}
	const faulty = -1
	for _, f := range m.Files {
		known[f.Source] = make(map[int]int32, len(f.Tokens)/2)
	}
	for i, mention := range m.Mentions {
		known[mention.Pos.Source][mention.Pos.Offset] = int32(i)
		first, taken := shared[mention.Name]
		if mention.Binder.Source == nil && mention.Kind != Channel && (!taken || mention.Kind < first.Kind) {
			shared[mention.Name] = mention.Symbol
		}
	}
	for _, f := range m.Files {
		here := known[f.Source]
		for _, fault := range m.Faults {
			if _, isKnown := here[diag.OffsetOf(fault)]; !isKnown && fault.File == f.Source.Name {
				here[diag.OffsetOf(fault)] = faulty
			}
		}
		for _, statement := range f.Statements {
			m.guessIn(f, statement, here, shared)
		}
	}
}

// guessIn takes the index of the mention at each offset, which is negative for a fault.
func (m *Model) guessIn(f *File, statement Statement, known map[int]int32, shared map[string]Symbol) {
	locals := map[string]Symbol{}
	for _, t := range f.Tokens[f.TokenFrom(statement.Start):f.TokenFrom(statement.End)] {
		if t.Kind != Name && t.Kind != Channel {
			continue
		}
		name := f.Source.Text[t.Start:t.End]
		if i, isKnown := known[t.Start]; isKnown {
			if i >= 0 && m.Mentions[i].Defines && m.Mentions[i].Binder.Source != nil {
				locals[name] = m.Mentions[i].Symbol
			}
			continue
		}
		symbol, found := locals[name]
		if t.Kind == Channel {
			symbol, found = Symbol{Kind: Channel, Name: name}, true
		} else if !found {
			symbol, found = shared[name]
		}
		if found {
			m.Mentions = append(m.Mentions, Mention{Pos: diag.Pos{Source: f.Source, Offset: t.Start}, Symbol: symbol, Guessed: true})
		}
	}
}
