package scene

// Writing a marked value within some room. One that is too long loses the items that are far from its marks and its ends.

import (
	"math"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/lts"
)

type valueWriter struct {
	text Text
	room int // in characters
	// ends is how many items are kept at each end of a collection, and longest is the most characters of a string.
	ends, longest int
}

// write gives the text of a value, in about as many characters as there is room for.
func (m marked) write(room int) Text {
	var w valueWriter
	for _, ends := range []int{math.MaxInt32, 64, 16, 4, 1} {
		w = valueWriter{room: room, ends: ends, longest: room}
		if ends < math.MaxInt32 {
			w.longest = min(room/2, 20*ends)
		}
		w.value(m)
		if w.room >= 0 {
			return w.text
		}
	}
	w.text.add(Span{"…", Omitted})
	return w.text
}

func (w *valueWriter) put(text string, mark Mark) {
	if w.room >= 0 {
		w.text.add(Span{diag.Shorten(text, w.room+1), mark})
	}
	w.room -= utf8.RuneCountInString(text)
}

func (w *valueWriter) value(m marked) {
	opening, closing := brackets(m.Value)
	switch {
	case w.room < 0:
	case m.Kind == lts.KindString:
		m.Text = words.Apart([]string{m.Text, m.was}, w.longest)[0]
		w.put(m.String(), m.mark)
	case opening == "":
		w.put(m.String(), m.mark)
	default:
		w.put(opening, m.mark)
		w.items(m)
		w.put(closing, m.mark)
	}
}

func (w *valueWriter) items(m marked) {
	count, edits := countItems(m.Value), m.edits
	afterEdit := false
	for at, first := 0, true; (at < count || len(edits) > 0) && w.room >= 0; first = false {
		if !first {
			w.put(",", m.mark)
		}
		// The items from here up to the next one that must be shown may be left out. Each edit keeps its neighbours.
		next := count - w.ends
		if len(edits) > 0 {
			next = min(next, edits[0].at-1)
		}
		switch {
		case len(edits) > 0 && edits[0].at == at:
			w.item(edits[0].item, edits[0].mark == Gone)
			if edits[0].mark != Gone {
				at++
			}
			edits, afterEdit = edits[1:], true
		case at < w.ends || afterEdit || next-at < 3:
			w.item(itemAt(m.Value, at, m.mark), false)
			at, afterEdit = at+1, false
		default:
			w.put("…"+humanize.Comma(int64(next-at))+" more…", Omitted)
			at = next
		}
	}
}

func (w *valueWriter) item(it item, sayGone bool) {
	if sayGone {
		w.put("gone ", Gone)
	}
	if it.key != nil {
		w.value(marked{Value: *it.key, mark: it.keyMark})
		w.put(":", it.keyMark)
	}
	w.value(it.marked)
}
