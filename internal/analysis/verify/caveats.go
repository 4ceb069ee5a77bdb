package verify

// A thread that overflows or fails is stopped, and leaves a mark. A verdict mentions the marks that were met.

import (
	"slices"

	"ccscheck/lts"
)

// caveats gives the caveat of each label, and is nil if none is a mark.
func caveats(s Subject, alphabet *lts.Alphabet) (texts []string) {
	if s.Agent == nil {
		return nil
	}
	for i := range alphabet.Texts() {
		caveat := s.Agent.CaveatOf(alphabet.Action(lts.Label(i)))
		if caveat == "" {
			continue
		}
		if texts == nil {
			texts = make([]string, len(alphabet.Texts()))
		}
		texts[i] = caveat
	}
	return texts
}

func (o *Outcome) addCaveat(text string) {
	at, known := slices.BinarySearch(o.Caveats, text)
	if text != "" && !known {
		o.Caveats = slices.Insert(o.Caveats, at, text)
	}
}

// addCaveatsOf takes every label as met.
func (o *Outcome) addCaveatsOf(s Subject, alphabet *lts.Alphabet) {
	for _, text := range caveats(s, alphabet) {
		o.addCaveat(text)
	}
}

// addCaveats looks at the transitions, since an LTS may have labels that none of them has.
func (o *Outcome) addCaveats(s Subject, l *lts.LTS) {
	unseen := caveats(s, l.Alphabet())
	if unseen == nil {
		return
	}
	for _, e := range l.Rows().Edges {
		if unseen[e.Label] != "" {
			o.addCaveat(unseen[e.Label])
			unseen[e.Label] = ""
		}
	}
}

// withoutMarks makes the marks silent.
func withoutMarks(s Subject, l *lts.LTS) (*lts.LTS, error) {
	marks := caveats(s, l.Alphabet())
	if marks == nil {
		return l, nil
	}
	rows := lts.Rows{Labels: l.Labels(), Initial: l.Initial(), States: l.States(), First: []uint32{0}}
	for state := range lts.State(l.Explored()) {
		start, out := len(rows.Edges), l.Out(state)
		for _, e := range out {
			silent := lts.Edge{Label: lts.Tau, To: e.To}
			if marks[e.Label] == "" {
				rows.Edges = append(rows.Edges, e)
			} else if !slices.Contains(out, silent) && !slices.Contains(rows.Edges[start:], silent) {
				rows.Edges = append(rows.Edges, silent)
			}
		}
		rows.First = append(rows.First, uint32(len(rows.Edges)))
	}
	return l.Alphabet().FromRows(rows)
}
