package scene

// How one value differs from another. The items of two collections are paired up. One without a partner is
// new or gone, and partners that differ are compared in turn. Each level takes time linear in the values' size.

import (
	"slices"

	"ccscheck/lts"
)

// deepest is the nesting past which a value that differs is marked whole.
const deepest = 16

// A marked value has a mark as a whole, or else edits that say which of its items have one.
type marked struct {
	lts.Value
	mark  Mark
	edits []edit
	// was is the string that a changed string replaces.
	was string
}

// An edit replaces the item at a place or, if it is gone, comes before that.
type edit struct {
	at int
	item
	// added says that the item had no partner.
	added bool
}

// An item is an element of a collection, a field of a record, or a value of a map with its key.
type item struct {
	key     *lts.Value
	keyMark Mark
	marked
}

func (m marked) differs() bool { return m.mark != Unmarked || m.edits != nil }

// brackets gives what is written around the items of a value. A value that has none gives "".
func brackets(v lts.Value) (opening, closing string) {
	switch v.Kind {
	case lts.KindList:
		return "[", "]"
	case lts.KindSet:
		return "{", "}"
	case lts.KindBag:
		return "bag{", "}"
	case lts.KindMap:
		return "map{", "}"
	case lts.KindRecord:
		return v.Text + "(", ")"
	}
	return "", ""
}

func countItems(v lts.Value) int {
	if v.Kind == lts.KindMap {
		return len(v.Items) / 2
	}
	return len(v.Items)
}

func itemAt(v lts.Value, at int, mark Mark) item {
	if v.Kind == lts.KindMap {
		return item{&v.Items[2*at], mark, marked{Value: v.Items[2*at+1], mark: mark}}
	}
	return item{marked: marked{Value: v.Items[at], mark: mark}}
}

// identity gives what two items must share to be the same one.
func identity(v lts.Value, at int) lts.Value {
	it := itemAt(v, at, Unmarked)
	if it.key != nil {
		return *it.key
	}
	return it.Value
}

func equal(a, b lts.Value) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, equal)
}

func compare(before, after lts.Value, depth int) marked {
	if equal(before, after) {
		return marked{Value: after}
	}
	opening, _ := brackets(after)
	if opening == "" || before.Kind != after.Kind || before.Text != after.Text || depth == deepest {
		return marked{Value: after, mark: Changed, was: before.Text}
	}
	m := marked{Value: after}
	gone, added := unpaired(before, after)
	for i, j := 0, 0; i < len(gone) || j < len(added); {
		switch {
		case i < len(gone) && gone[i]:
			m.edits = append(m.edits, edit{at: j, item: itemAt(before, i, Gone)})
			i++
		case added[j]:
			m.edits = append(m.edits, edit{at: j, item: itemAt(after, j, Changed), added: true})
			j++
		default:
			it := itemAt(after, j, Unmarked)
			it.marked = compare(itemAt(before, i, Unmarked).Value, it.Value, depth+1)
			if it.differs() {
				m.edits = append(m.edits, edit{at: j, item: it})
			}
			i, j = i+1, j+1
		}
	}
	return m
}

// unpaired says which items of each collection have no partner. The others are partners in order.
// A list may be a queue, whose items move, or an array, whose items stay. It is taken for the one that needs fewer marks.
func unpaired(before, after lts.Value) (gone, added []bool) {
	gone, added = make([]bool, countItems(before)), make([]bool, countItems(after))
	if after.Kind == lts.KindRecord && len(gone) == len(added) {
		return gone, added
	}
	markSurplus(before, after, gone, added)
	if after.Kind == lts.KindList && len(gone) == len(added) {
		noGone, noAdded := make([]bool, len(gone)), make([]bool, len(added))
		if countMarks(before, after, noGone, noAdded) <= countMarks(before, after, gone, added) {
			return noGone, noAdded
		}
	}
	return gone, added
}

// markSurplus marks the copies of an item that one collection has more than the other.
func markSurplus(before, after lts.Value, gone, added []bool) {
	start, beforeEnd, afterEnd := 0, len(gone), len(added)
	for start < min(beforeEnd, afterEnd) && equal(identity(before, start), identity(after, start)) {
		start++
	}
	for start < min(beforeEnd, afterEnd) && equal(identity(before, beforeEnd-1), identity(after, afterEnd-1)) {
		beforeEnd, afterEnd = beforeEnd-1, afterEnd-1
	}
	places := map[string][]int{}
	for i := start; i < beforeEnd; i++ {
		text := identity(before, i).String()
		gone[i], places[text] = true, append(places[text], i)
	}
	for j := start; j < afterEnd; j++ {
		text := identity(after, j).String()
		free := places[text]
		if len(free) == 0 {
			added[j] = true
			continue
		}
		// The last copy stays, since a queue loses its first.
		gone[free[len(free)-1]], places[text] = false, free[:len(free)-1]
	}
}

// countMarks counts the items of two lists that have no partner, and the partners that differ.
func countMarks(before, after lts.Value, gone, added []bool) (marks int) {
	for i, j := 0, 0; i < len(gone) || j < len(added); {
		switch {
		case i < len(gone) && gone[i]:
			i, marks = i+1, marks+1
		case added[j]:
			j, marks = j+1, marks+1
		case equal(before.Items[i], after.Items[j]):
			i, j = i+1, j+1
		default:
			i, j, marks = i+1, j+1, marks+1
		}
	}
	return marks
}
