package spec

import (
	"cmp"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// maxExpected bounds a list of expectations. If there are more, one with the text "…" follows them.
const maxExpected = 50

// expected lists what the pairs allow next. Each text stands once, at its first position.
func (t *track) expected() []linda.Expectation {
	if t.now == nil {
		return nil
	}
	found := offers{}
	show := func(e *syntax.Expr) string { return t.value(e).String() }
	for i := range t.now.pairs {
		p := &t.now.pairs[i]
		for _, w := range t.flatten(p) {
			if w.at.kind == nilNode {
				found.add("NIL", w.at.pos)
			}
			for j, pattern := range w.at.patterns {
				if !p.owes(w.at, j) {
					continue
				}
				if text := pattern.text(show); t.sound() {
					found.add(text, pattern.source.Pos)
				}
			}
		}
	}
	var list []linda.Expectation
	for i, text := range found.trim() {
		if list = append(list, linda.Expectation{Text: text, Place: linda.Place(found[text].Place())}); i == maxExpected {
			list[i].Text = "…"
		}
	}
	return list
}

// offers holds the first position of each text, at least for the first maxExpected+1 texts.
type offers map[string]diag.Pos

func (o offers) add(text string, at diag.Pos) {
	if earlier, known := o[text]; !known || at.Offset < earlier.Offset {
		o[text] = at
	}
	if len(o) > 4*maxExpected {
		o.trim()
	}
}

// trim gives the first maxExpected+1 texts in order, and forgets the others.
func (o offers) trim() []string {
	texts := slices.SortedFunc(maps.Keys(o), func(a, b string) int {
		return cmp.Or(o[a].Offset-o[b].Offset, len(a)-len(b), cmp.Compare(a, b)) // 9 comes before 10
	})
	kept := min(len(texts), maxExpected+1)
	for _, text := range texts[kept:] {
		delete(o, text)
	}
	return texts[:kept]
}
