package format

// Writes the tokens: the spaces between them, and the indentation of each line.

import "ccscheck/internal/lang/syntax"

const (
	step = 2
	// maxIndent keeps the result linear in the source, however deep the nesting is.
	maxIndent = 60
)

// A mark is what later lines need to know of a token that has been written.
type mark struct {
	// column is where the text of its line starts, or further in if the token lies in a chain that started on that line.
	column int32
	// signs holds the column for the signs of each chain that starts here.
	signs [chains]int32
	// leads says that only a hanging sign or a padded bracket comes before it on its line.
	leads bool
	// padded marks the bracket of `( a`, which stands above the `+` of `+ b )`.
	padded bool
}

type writer struct {
	page
	tokens []token
	places []place
	marks  []mark
}

func write(tokens []token, places []place) string {
	w := &writer{tokens: tokens, places: places, marks: make([]mark, len(tokens))}
	for i, t := range tokens {
		if i == 0 || t.before.broken() {
			w.startLine(i)
		} else {
			w.continueLine(i)
		}
		w.add(t.Text)
	}
	return w.String()
}

func (w *writer) indent(i int) int32 {
	p := w.places[i]
	from := w.marks[p.from]
	switch {
	case p.stance == margin:
		return 0
	case p.stance < chains:
		return from.signs[p.stance]
	case p.stance == level, p.stance == afterIt && from.leads:
		return from.column
	}
	return from.column + step
}

// startLine writes the gap before a token that starts a line.
func (w *writer) startLine(i int) {
	t, m := w.tokens[i], &w.marks[i]
	indent := w.indent(i)
	if w.startsHanging(i) {
		indent += step
	}
	m.column, m.leads = indent, true
	if t.hangs() {
		m.column += step
	}
	commentIndent := indent
	if w.places[i].stance == level {
		commentIndent += step
	}
	w.startChains(i, true)

	comments := t.before.comments
	// The comments from this one on are on the token's own line.
	own := len(comments)
	for breaks := t.before.breaks; breaks == 0 && own > 0; breaks = comments[own].breaks {
		own--
	}
	for k, c := range comments {
		if k == own {
			commentIndent = indent
		}
		w.breakLine(c.breaks, commentIndent)
		w.comment(c)
	}
	w.breakLine(t.before.breaks, indent)
	w.space()
}

// continueLine writes the gap before any other token.
func (w *writer) continueLine(i int) {
	t, m := w.tokens[i], &w.marks[i]
	previous, left := w.tokens[i-1], &w.marks[i-1]
	left.padded = left.leads && previous.Plays == syntax.PartOpen && w.startsHanging(i) && !t.kept
	m.column, m.leads = left.column, left.padded || previous.hangs() && previous.before.broken()
	if left.padded {
		m.column += step
	}
	w.startChains(i, left.padded)

	for _, c := range t.before.comments {
		w.comment(c)
	}
	var spaced bool
	switch {
	case t.kept:
		spaced = !t.touches
	case t.Plays == syntax.PartClose:
		spaced = w.marks[w.places[i].from].padded
	case len(t.before.comments) > 0:
		spaced = t.Plays != syntax.PartComma && t.Plays != syntax.PartEnd
	default:
		spaced = left.padded || !touchesNext(previous.Plays) && !touchesPrevious(t.Plays)
	}
	if spaced {
		w.space()
	}
}

func (w *writer) startsHanging(i int) bool {
	return w.places[i].starts[inChoice] || w.places[i].starts[inComposition]
}

// startChains finds the columns for the signs of the chains that start at a token. With room, a sign fits to its left.
func (w *writer) startChains(i int, room bool) {
	m := &w.marks[i]
	leads := m.leads
	for chain, starts := range w.places[i].starts {
		if !starts {
			continue
		}
		if !leads {
			m.column += step
		}
		m.signs[chain] = m.column
		switch {
		case stance(chain) > inComposition:
		case room:
			m.signs[chain] -= step
		default:
			m.column += step
		}
		leads, room = true, false
	}
}

func touchesNext(part syntax.Part) bool {
	switch part {
	case syntax.PartOpen, syntax.PartAttached, syntax.PartModalClose, syntax.PartSign, syntax.PartLink, syntax.PartStep:
		return true
	}
	return false
}

func touchesPrevious(part syntax.Part) bool {
	switch part {
	case syntax.PartAttached, syntax.PartModalClose, syntax.PartSuffix, syntax.PartLink, syntax.PartStep,
		syntax.PartComma, syntax.PartColon, syntax.PartEnd:
		return true
	}
	return false
}
