package mcf

// Matches the actions of a formula with the labels of one system.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// A label is some actions that happen at once. Each is a term.
type label struct {
	text    string
	actions []value
}

// A shelf holds the labels whose actions have certain names. Unless its action is "", it holds
// only those in which that action has a certain value at a certain place.
type shelf struct {
	names, action string
	place         int
	value         string
}

type labelIndex struct {
	shelves map[shelf][]*label
	// names has the constructors in the labels' data.
	names map[signature]bool
}

func indexLabels(alphabet *lts.Alphabet) *labelIndex {
	index := &labelIndex{shelves: map[shelf][]*label{}, names: map[signature]bool{}}
	for i, text := range alphabet.Texts() {
		l, parts := &label{text: text}, []lts.Action{alphabet.Action(lts.Label(i))}
		if together := lts.MultiAction(text); len(together) > 1 {
			parts = nil
			for _, part := range together {
				parts = append(parts, lts.ParseAction(part))
			}
		}
		for _, a := range parts {
			if values := valuesOf(a.Values, index.names); a.Direction == lts.Input && len(a.Indices) == 0 {
				l.actions = append(l.actions, compound(kindTerm, a.Channel, values))
			}
		}
		if len(l.actions) < len(parts) {
			continue
		}
		for _, s := range shelvesOf(l.actions) {
			index.shelves[s] = append(index.shelves[s], l)
		}
	}
	return index
}

// shelvesOf lists shelves that each hold every label that some actions can be.
func shelvesOf(actions []value) []shelf {
	var names []string
	for _, a := range actions {
		names = append(names, a.name)
	}
	slices.Sort(names)
	shelves := []shelf{{names: strings.Join(names, "|")}}
	for _, a := range actions {
		for place, v := range a.items {
			if v.isConcrete() {
				shelves = append(shelves, shelf{shelves[0].names, a.name, place, v.String()})
			}
		}
	}
	return shelves
}

// matched gives the labels that some actions are. If wide, it adds those that they may be.
func (e *expander) matched(actions []value, wide bool, at diag.Pos) labelSet {
	var fewest []*label
	for i, s := range shelvesOf(actions) {
		if labels := e.labels.shelves[s]; i == 0 || len(labels) < len(fewest) {
			fewest = labels
		}
	}
	e.matching = true
	defer func() { e.matching = false }()
	set := nothing()
	for _, l := range fewest {
		if e.settle(e.inSomeOrder(actions, l.actions, at), wide) {
			set.labels[l.text] = literal(l.text)
		}
	}
	return set
}

// inSomeOrder compares two bags of one size.
func (e *expander) inSomeOrder(a, b []value, at diag.Pos) value {
	if len(a) == 0 {
		return yes
	}
	found := no
	for i := 0; i < len(b) && !found.is(true) && e.spend(4); i++ {
		if first := e.equal(a[0], b[i], at); !first.is(false) {
			found = found.or(first.and(e.inSomeOrder(a[1:], slices.Concat(b[:i], b[i+1:]), at)))
		}
	}
	return found
}
