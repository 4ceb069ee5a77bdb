package ground

// Predicates in the language's syntax.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// longestCondition bounds the text of a predicate, whose parts may be shared.
const longestCondition = 200

// A condition is the origin of a probe's pattern.
type condition struct {
	*Observation
	predicate *predicate
}

// String gives the predicate that the probe's modality stands for.
func (c condition) String() string {
	var text strings.Builder
	c.write(&text, c.heap.Fork(), c.predicate)
	return diag.Shorten(text.String(), longestCondition)
}

func (c condition) write(text *strings.Builder, h *value.Heap, p *predicate) {
	if p = p.plain(); p.negated {
		text.WriteString("not ")
	}
	switch p.kind {
	case isAtom:
		a := c.atoms[p.leaf]
		text.WriteString("@" + c.Sights[a.sight].Agent.Name)
		if len(a.args) > 0 {
			args := make([]string, len(a.args))
			for i, arg := range a.args {
				args[i] = h.Text(arg)
			}
			text.WriteString("(" + strings.Join(args, ", ") + ")")
		}
	case isReading:
		text.WriteString("val(" + c.readings[p.leaf].Source.Text() + ")")
	case isJunction:
		between := " or "
		if p.and {
			between = " and "
		}
		text.WriteString("(")
		for i := 0; i < len(p.parts) && text.Len() <= 4*longestCondition; i++ {
			if i > 0 {
				text.WriteString(between)
			}
			c.write(text, h, p.parts[i])
		}
		text.WriteString(")")
	case isFault, isNote:
		text.WriteString("…")
	}
}
