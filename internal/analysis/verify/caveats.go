package verify

// A thread that overflows or fails is stopped, and leaves a mark. A verdict mentions the marks that were met.

import (
	"slices"

	"ccscheck/lts"
)

// marks says which labels are marks, and is nil if none is.
func marks(s Subject, labels []string) (marked []bool) {
	for i, label := range labels {
		if s.Agent != nil && s.Agent.Caveat(label) != "" {
			if marked == nil {
				marked = make([]bool, len(labels))
			}
			marked[i] = true
		}
	}
	return marked
}

func (o *Outcome) addCaveatsOf(s Subject, labels []string) {
	for i, marked := range marks(s, labels) {
		if marked {
			o.Caveats = append(o.Caveats, s.Agent.Caveat(labels[i]))
		}
	}
	slices.Sort(o.Caveats)
	o.Caveats = slices.Compact(o.Caveats)
}

// addCaveats looks at the transitions, since an LTS may have labels that none of them has.
func (o *Outcome) addCaveats(s Subject, l *lts.LTS) {
	unseen := marks(s, l.Labels())
	if unseen == nil {
		return
	}
	var seen []string
	for _, e := range l.Rows().Edges {
		if unseen[e.Label] {
			unseen[e.Label], seen = false, append(seen, l.Labels()[e.Label])
		}
	}
	o.addCaveatsOf(s, seen)
}

// withoutMarks makes the marks silent.
func withoutMarks(s Subject, l *lts.LTS) (*lts.LTS, error) {
	marked := marks(s, l.Labels())
	if marked == nil {
		return l, nil
	}
	rows := lts.Rows{Labels: l.Labels(), Initial: l.Initial(), States: l.States(), First: []uint32{0}}
	for state := range lts.State(l.Explored()) {
		start, out := len(rows.Edges), l.Out(state)
		for _, e := range out {
			silent := lts.Edge{Label: lts.Tau, To: e.To}
			if !marked[e.Label] {
				rows.Edges = append(rows.Edges, e)
			} else if !slices.Contains(out, silent) && !slices.Contains(rows.Edges[start:], silent) {
				rows.Edges = append(rows.Edges, silent)
			}
		}
		rows.First = append(rows.First, uint32(len(rows.Edges)))
	}
	return l.Alphabet().FromRows(rows)
}
