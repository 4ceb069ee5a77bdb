package lts

// Matching values with patterns. The elements of a set or a bag, and the entries of a map, have no order, so each
// of a pattern needs a partner of its own in the value. That is a bipartite matching, found by augmenting paths
// (Kuhn, 1955). It is cubic at worst, and linear when both have the same order.

import "slices"

// Matches reports whether v equals other, where each _ in v stands for any value.
// The elements of a set or a bag, and the entries of a map, may come in any order.
func (v Value) Matches(other Value) bool {
	switch {
	case v.Kind == KindAny:
		return true
	case v.Kind != other.Kind || v.Int != other.Int || v.Text != other.Text || len(v.Items) != len(other.Items):
		return false
	case v.Kind == KindSet || v.Kind == KindBag:
		return matchInAnyOrder(v.Items, other.Items, 1)
	case v.Kind == KindMap:
		return matchInAnyOrder(v.Items, other.Items, 2)
	}
	return slices.EqualFunc(v.Items, other.Items, Value.Matches)
}

// A pairing gives entries of a pattern partners among those of a value. An entry is width items.
type pairing struct {
	pattern, value []Value
	width          int
	// These are by entry of the value, and count those of the pattern from 1: its partner, and the last search that came by.
	partner, visitor []int
}

func matchInAnyOrder(pattern, value []Value, width int) bool {
	entries := len(pattern) / width
	p := pairing{pattern, value, width, make([]int, entries), make([]int, entries)}
	for i := range entries {
		takesWhatIsLeft := width == 1 && pattern[i].Kind == KindAny
		if !takesWhatIsLeft && !p.place(i, i+1) {
			return false
		}
	}
	return true
}

// place finds a partner for an entry of the pattern, and may move others to new ones.
func (p *pairing) place(entry, search int) bool {
	wanted := p.pattern[entry*p.width:][:p.width]
	for step := range p.partner {
		at := (entry + step) % len(p.partner)
		if p.visitor[at] == search || !slices.EqualFunc(wanted, p.value[at*p.width:][:p.width], Value.Matches) {
			continue
		}
		p.visitor[at] = search
		if p.partner[at] == 0 || p.place(p.partner[at]-1, search) {
			p.partner[at] = entry + 1
			return true
		}
	}
	return false
}
