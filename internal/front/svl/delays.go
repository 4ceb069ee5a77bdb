package svl

import (
	"maps"

	"ccscheck/internal/base/diag"
)

// A labelled statement has the nearest if, while or atomic around it, and its span in the order of the text.
type labelled struct {
	stmt, unit  *Stmt
	first, last int
}

func (r *resolver) resolveDelays(delays []delay) {
	labels, count := map[string]*labelled{}, 0
	var visit func(s, unit *Stmt)
	visit = func(s, unit *Stmt) {
		count++
		own := &labelled{s, unit, count, count}
		if s.Label != "" && labels[s.Label] != nil {
			r.fail(s.Pos, "the label %s is used twice", s.Label)
		} else if s.Label != "" {
			labels[s.Label] = own
		}
		if s.Kind != Seq && s.Kind != Par {
			unit = s
		}
		for _, part := range s.Body {
			if visit(part, unit); s.Kind == If {
				unit = new(Stmt) // each branch is a unit's inside of its own
			}
		}
		own.last = count
	}
	if r.Main != nil {
		visit(r.Main, nil)
	}
	find := func(name Name) *labelled {
		if labels[name.Text] == nil {
			r.fail(name.Pos, "no statement of a program has the label %s%s", name.Text, diag.Suggest(name.Text, maps.Keys(labels)))
			return &labelled{}
		}
		return labels[name.Text]
	}
	for _, d := range delays {
		switch a, b := find(d.before), find(d.after); {
		case a == b:
			r.fail(d.before.Pos, "%s cannot end before it starts", d.before.Text)
		case a.first <= b.last && b.first <= a.last:
			r.fail(d.before.Pos, "one of %s and %s is inside the other", d.before.Text, d.after.Text)
		case a.unit != b.unit:
			r.fail(d.before.Pos, "the delay %s < %s crosses the boundary of an if, a while or an atomic; delay that as a whole", d.before.Text, d.after.Text)
		default:
			r.Delays = append(r.Delays, Delay{d.before.Pos, a.stmt, b.stmt})
		}
	}
}
