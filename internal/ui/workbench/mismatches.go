package workbench

// A mismatch for people: what was found beside what was wanted, field by field.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw/scene"
	"ccscheck/linda"
)

type mismatch struct {
	Event event  `json:"event"`
	View  string `json:"view"`
	File  string `json:"file"`
	// Found is the event's action. Fields numbers, from 1, those in which it differs from the expectation that it is most like.
	Found    scene.Text    `json:"found"`
	Fields   []int         `json:"fields"`
	Expected []expectation `json:"expected"`
}

type expectation struct {
	Text string `json:"text"`
	// Marked is Text with the fields marked that the event does not fit.
	Marked scene.Text `json:"marked"`
	Line   int        `json:"line"`
	Column int        `json:"column"`
}

func (r *recordedRun) reports(found []linda.Mismatch) []mismatch {
	reports := []mismatch{}
	for _, m := range found {
		c := compareFields(m)
		report := mismatch{Event: r.eventsAt(r.indexOf(m.Event.Line))[0], View: m.View, File: m.Place.File, Found: c.found, Fields: []int{}, Expected: []expectation{}}
		for _, field := range c.differing {
			report.Fields = append(report.Fields, field+1)
		}
		for i, x := range m.Expected {
			report.Expected = append(report.Expected, expectation{x.Text, c.wanted[i], x.Place.Line, x.Place.Column})
		}
		reports = append(reports, report)
	}
	return reports
}

// A primitive is a text such as out('task', 2), taken apart. One such as NIL has only a head.
type primitive struct {
	head   string
	fields []string
}

func primitiveOf(text string) primitive {
	head, rest, hasFields := strings.Cut(text, "(")
	p := primitive{head: head}
	if !hasFields {
		return p
	}
	p.fields = []string{}
	quoted, start := false, 0
	for i := 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '\'':
			quoted = !quoted
		case !quoted && (c == ',' || c == ')') && i > start:
			p.fields, start = append(p.fields, strings.TrimSpace(rest[start:i])), i+1
		}
	}
	return p
}

// misfits gives the places where a request's fields are not as wanted, or where just one of the two has a field.
// It gives nil if they are different primitives, or if any fields will do.
func misfits(found, wanted primitive) (places []int) {
	if found.head != wanted.head || slices.Equal(wanted.fields, []string{"*"}) {
		return nil
	}
	for i := range max(len(found.fields), len(wanted.fields)) {
		if i >= len(found.fields) || i >= len(wanted.fields) || !fits(found.fields[i], wanted.fields[i]) {
			places = append(places, i)
		}
	}
	return places
}

// fits knows that int and str stand for any value of their types.
func fits(found, wanted string) bool {
	switch found[0] {
	case '?':
		return wanted == found
	case '\'':
		return wanted == found || wanted == "str"
	}
	return wanted == found || wanted == "int"
}

// A fieldComparison is a mismatch with marks. Differing has the misfits of the closest expectation.
type fieldComparison struct {
	found     scene.Text
	wanted    []scene.Text
	differing []int
}

func compareFields(m linda.Mismatch) (c fieldComparison) {
	found, closest := primitiveOf(m.Event.Action()), primitive{}
	for _, x := range m.Expected {
		wanted := primitiveOf(x.Text)
		places := misfits(found, wanted)
		c.wanted = append(c.wanted, wanted.marked(places, found))
		if places != nil && (c.differing == nil || len(places) < len(c.differing)) {
			c.differing, closest = places, wanted
		}
	}
	c.found = found.marked(c.differing, closest)
	return c
}

func (c fieldComparison) brief() string {
	var text strings.Builder
	for _, span := range c.found {
		text.WriteString(span.Text)
	}
	return text.String()
}

// marked writes p with marks on some fields. If it is long, it keeps just its first field, the first
// few that have marks and their neighbours, and of a long field the place where it parts from the other's.
func (p primitive) marked(places []int, other primitive) scene.Text {
	const mostMarks, fieldWidth, besideWidth = 3, 40, 16
	if p.fields == nil {
		return scene.Plain(p.head)
	}
	isLong := utf8.RuneCountInString(p.head+strings.Join(p.fields, ", "))+len("()") > rowWidth
	text, omitting := scene.Plain(p.head+"("), false
	for i, field := range p.fields {
		isNear := func(place int) bool { return place-1 <= i && i <= place+1 }
		kept := !isLong || i == 0 || places == nil && i < 2*mostMarks || slices.ContainsFunc(places[:min(len(places), mostMarks)], isNear)
		span, width := scene.Span{Text: field}, besideWidth
		if _, differs := slices.BinarySearch(places, i); differs {
			span.Mark, width = scene.Changed, fieldWidth
		}
		switch {
		case !kept && omitting:
			continue
		case !kept:
			span = scene.Span{Text: "…", Mark: scene.Omitted}
		case isLong && i < len(other.fields):
			span.Text = words.Apart([]string{field, other.fields[i]}, width)[0]
		case isLong:
			span.Text = diag.Shorten(field, width)
		}
		if omitting = !kept; i > 0 {
			text = append(text, scene.Span{Text: ", "})
		}
		text = append(text, span)
	}
	return append(text, scene.Span{Text: ")"})
}
