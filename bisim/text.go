package bisim

// Formulas are printed in the language's own syntax. Written out in full, one with
// shared parts can be exponentially long, and the language has no `let`. So a long
// formula names its shared parts as the instances of one fixpoint that never recurs:
//
//	(nu S[k = 0] . (val(k == 0) and <a>S[1] and <b>S[1]) or (val(k == 1) and ...))

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccscheck/lts"
)

// A text is its parts between two strings, with a third between them. Equal texts are one.
type text struct {
	open, between, close string
	parts                []*text
	id                   int
	length               int // written out in full; it saturates
	height               int
	uses                 int
	name                 int // its number among the shared parts, or 0
}

type writer struct {
	labels  []string
	actions map[lts.Label]string
	sides   []*lts.LTS
	// ambiguous holds the patterns that match a label with another text. It is made when first needed.
	ambiguous map[string]bool
	texts     map[string]*text
	all       []*text // parts come before what holds them
}

const (
	// longFormula is the length from which parts are shared, if they are longer than shortPart.
	longFormula, shortPart = 400, 30
	// deepFormula is the nesting at which a part is named, so that the parser's limit is never met.
	deepFormula = 1000
	endless     = 1 << 30
)

func newWriter(labels []string, sides ...*lts.LTS) *writer {
	return &writer{labels: labels, sides: sides, actions: map[lts.Label]string{}, texts: map[string]*text{}}
}

func (w *writer) make(open, between, closer string, parts ...*text) *text {
	t := &text{open: open, between: between, close: closer, parts: parts, id: len(w.all), length: len(open) + len(closer)}
	key := fmt.Appendf(nil, "%q%q%q", open, between, closer)
	for _, part := range parts {
		key, t.length = fmt.Appendf(key, " %d", part.id), min(endless, t.length+part.length+len(between))
	}
	if known := w.texts[string(key)]; known != nil {
		return known
	}
	for _, part := range parts {
		part.uses++
	}
	w.texts[string(key)], w.all = t, append(w.all, t)
	return t
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (w *writer) junction(and bool, parts ...*text) *text {
	parts = slices.Compact(slices.SortedFunc(slices.Values(parts), func(a, b *text) int { return a.id - b.id }))
	switch len(parts) {
	case 0:
		return w.make(either(and, "tt", "ff"), "", "")
	case 1:
		return parts[0]
	}
	return w.make("(", either(and, " and ", " or "), ")", parts...)
}

func (w *writer) step(box bool, label lts.Label, then *text) *text {
	return w.make(fmt.Sprintf(either(box, "[%s]", "<%s>"), w.action(label)), "", "", then)
}

func (w *writer) weakStep(box bool, label lts.Label, then *text) *text {
	return w.make(fmt.Sprintf(either(box, "[[%s]]", "<<%s>>"), either(label == lts.Tau, "", w.action(label))), "", "", then)
}

// divergence says that taus can go on for ever while all of some formulas hold, or the dual.
func (w *writer) divergence(box bool, while []*text) *text {
	again := w.make(either(box, "[tau]X", "<tau>X"), "", "")
	return w.make(either(box, "(mu X . ", "(nu X . "), either(box, " or ", " and "), ")", append(while, again)...)
}

const integers = `(0|-?[1-9][0-9]{0,17})(,(0|-?[1-9][0-9]{0,17}))*`

// plainAction matches the labels that mean the same in the formulas of any model.
var plainAction = regexp.MustCompile(`^'?[a-z][A-Za-z0-9_]*(\[` + integers + `\])?(\(` + integers + `\))?$`)

// action gives a step that matches just this label: the label itself if it can be, or else a string.
func (w *writer) action(label lts.Label) string {
	if written, ok := w.actions[label]; ok {
		return written
	}
	written := w.labels[label]
	if label != lts.Tau && !w.matchesOnlyItself(written) {
		written = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(written) + `"`
	}
	w.actions[label] = written
	return written
}

// matchesOnlyItself reports whether a label, read as a pattern, is one and matches no other label.
func (w *writer) matchesOnlyItself(label string) bool {
	if w.ambiguous == nil {
		w.ambiguous = map[string]bool{}
		for _, side := range w.sides {
			for label, text := range side.Labels() {
				w.notePatternsOf(text, side.Action(lts.Label(label)))
			}
		}
	}
	return plainAction.MatchString(label) && !w.ambiguous[label]
}

// notePatternsOf notes the other texts that match a label: a pattern may leave out the values, and any indices at the end.
func (w *writer) notePatternsOf(text string, action lts.Action) {
	if action.Channel == "tau" { // in a formula, that is no channel
		w.ambiguous[text] = true
	}
	for _, values := range [][]lts.Value{nil, action.Values} {
		for indices := range len(action.Indices) + 1 {
			pattern := lts.Action{Direction: action.Direction, Channel: action.Channel, Indices: action.Indices[:indices], Values: values}
			if written := pattern.String(); written != text {
				w.ambiguous[written] = true
			}
		}
	}
}

func (w *writer) print(root *text) string {
	shared := []*text{root}
	for _, t := range w.all {
		for _, part := range t.parts {
			t.height = max(t.height, part.height+1)
		}
		if t != root && (t.height >= deepFormula || root.length > longFormula && t.uses > 1 && t.length > shortPart && t.parts != nil) {
			t.name, t.height, shared = len(shared), 0, append(shared, t)
		}
	}
	var out strings.Builder
	if len(shared) == 1 {
		root.write(&out)
		return out.String()
	}
	out.WriteString("(nu S[k = 0] . ")
	for k, t := range shared {
		fmt.Fprintf(&out, "%s(val(k == %d) and ", either(k == 0, "", " or "), k)
		t.write(&out)
		out.WriteString(")")
	}
	return out.String() + ")"
}

func (t *text) write(out *strings.Builder) {
	out.WriteString(t.open)
	for i, part := range t.parts {
		if i > 0 {
			out.WriteString(t.between)
		}
		if part.name != 0 {
			fmt.Fprintf(out, "S[%d]", part.name)
		} else {
			part.write(out)
		}
	}
	out.WriteString(t.close)
}
