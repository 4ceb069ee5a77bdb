package game

// Parts of a formula in the language's syntax. Each fixpoint is a name that the legend defines.
// Other parts are written in place; they may be shared, so writing stops at a fixed length.

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

const maxLegend = 12

type printer struct {
	equations []mucalc.Equation
	root      int
	// numbers counts the fixpoints from 1. origins holds the nearest note above each equation, if any.
	numbers []int
	origins []func() mucalc.Note
	// phrase gives an action in the terms of a file that was translated, or "".
	phrase func(lts.Action) string
}

func newPrinter(f *mucalc.Formula, phrase func(lts.Action) string) *printer {
	equations, root := f.Equations()
	p := &printer{equations, root.Equation, make([]int, len(equations)), make([]func() mucalc.Note, len(equations)), phrase}
	seen, fixpoints := make([]bool, len(equations)), 0
	for stack := []mucalc.Operand{root}; len(stack) > 0; {
		o := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[o.Equation] {
			continue
		}
		if seen[o.Equation], p.origins[o.Equation] = true, o.Note; equations[o.Equation].Fixpoint {
			fixpoints++
			p.numbers[o.Equation] = fixpoints
		}
		for _, inner := range slices.Backward(equations[o.Equation].Operands) {
			if inner.Note == nil {
				inner.Note = o.Note
			}
			stack = append(stack, inner)
		}
	}
	return p
}

func (p *printer) name(equation int) string   { return fmt.Sprintf("X%d", p.numbers[equation]) }
func (p *printer) greatest(equation int) bool { return p.equations[equation].Priority%2 == 0 }

// operand gives the part that an operand is.
func (p *printer) operand(equation, i int) part {
	if o := p.equations[equation].Operands[i]; o.Actions == nil {
		return part{o.Equation, whole}
	}
	return part{equation, i}
}

// print gives the text of a part. A fixpoint is its name, or its body if it is to be
// unfolded. The fixpoints that the text names are added to named, unless that is nil.
func (p *printer) print(at part, unfold bool, named *[]int) string {
	w := writer{printer: p, named: named}
	if unfold && at.operand == whole {
		w.body(at.equation)
	} else {
		w.part(at, false)
	}
	return diag.Shorten(w.text.String(), maxText)
}

// legend defines some fixpoints, those that they name, and then those of the whole formula, while there is room.
func (p *printer) legend(named []int) []string {
	lines := map[int]string{}
	define := func() {
		for len(lines) < min(len(named), maxLegend) {
			e, binder := named[len(lines)], "mu"
			if p.greatest(e) {
				binder = "nu"
			}
			lines[e] = fmt.Sprintf("%s = %s %[1]s . %[3]s%s", p.name(e), binder, p.print(part{e, whole}, true, &named), p.origin(e))
		}
	}
	define()
	p.print(part{p.root, whole}, false, &named)
	define()
	defined, legend := named[:len(lines)], []string{}
	slices.SortFunc(defined, func(a, b int) int { return p.numbers[a] - p.numbers[b] })
	for _, e := range defined {
		legend = append(legend, lines[e])
	}
	if len(named) > len(defined) {
		legend = append(legend, "Other names are defined when the game comes near them.")
	}
	return legend
}

// origin says where in the author's formula an equation comes from.
func (p *printer) origin(equation int) string {
	if p.origins[equation] == nil {
		return ""
	}
	note := p.origins[equation]()
	text := diag.Shorten(strings.Join(strings.Fields(note.Text), " "), maxName)
	for _, v := range note.Values {
		text += ", " + v.Name + " = " + v.Value
	}
	return "   (from " + diag.Shorten(text, 2*maxName) + ")"
}

type writer struct {
	*printer
	named  *[]int
	text   strings.Builder
	length int
}

func (w *writer) write(text string) {
	w.text.WriteString(text)
	w.length += utf8.RuneCountInString(text)
}

// part writes a part. A nested one has parentheses if it needs them.
func (w *writer) part(at part, nested bool) {
	switch e := &w.equations[at.equation]; {
	case w.length > maxText:
	case w.condition(at) != "":
		w.write(w.condition(at))
	case at.operand != whole:
		o := e.Operands[at.operand]
		w.write(w.modality(e, o))
		w.part(part{o.Equation, whole}, true)
	case e.Fixpoint:
		w.write(w.name(at.equation))
		if w.named != nil && len(*w.named) <= maxLegend && !slices.Contains(*w.named, at.equation) {
			*w.named = append(*w.named, at.equation)
		}
	case nested && len(e.Operands) > 1:
		w.write("(")
		w.body(at.equation)
		w.write(")")
	default:
		w.body(at.equation)
	}
}

func (w *writer) body(equation int) {
	e, empty, between := &w.equations[equation], "tt", " and "
	if e.Disjunction {
		empty, between = "ff", " or "
	}
	if e.Pending {
		empty = "…"
	}
	if len(e.Operands) == 0 {
		w.write(empty)
	}
	for i := 0; i < len(e.Operands) && w.length <= maxText; i++ {
		if i > 0 {
			w.write(between)
		}
		w.part(w.operand(equation, i), len(e.Operands) > 1)
	}
}

// condition gives the text of a part that only says what holds in a state, and otherwise "".
func (p *printer) condition(at part) string {
	if at.operand == whole {
		return ""
	}
	set := p.equations[at.equation].Operands[at.operand].Actions
	if set.Except || len(set.Patterns) != 1 || set.Patterns[0].Channel != mucalc.ProbeChannel {
		return ""
	}
	return set.Patterns[0].Origin.String()
}

// modality gives the box or the diamond of an operand.
func (p *printer) modality(e *mucalc.Equation, o mucalc.Operand) string {
	const mostPatterns = 12
	var patterns []string
	for i, each := range o.Actions.Patterns {
		if i == mostPatterns {
			patterns = append(patterns, "…")
			break
		}
		if each.Channel != mucalc.ProbeChannel {
			patterns = append(patterns, p.pattern(each))
		}
	}
	set := strings.Join(patterns, ", ")
	if o.Actions.Except {
		set = "-" + set
	} else if set == "" {
		set = "{}"
	}
	if e.Disjunction {
		return "<" + set + ">"
	}
	return "[" + set + "]"
}

// pattern puts in words a channel that a translation made up, which no author could have written.
func (p *printer) pattern(of mucalc.Pattern) string {
	if of.Action != nil && strings.ContainsAny(of.Action.Channel, "!?") {
		if phrase := p.phrase(*of.Action); phrase != "" {
			return "“" + phrase + "”"
		}
	}
	return spelling(of)
}

func spelling(p mucalc.Pattern) string {
	switch {
	case p.Literal && p.Text == "tau":
		return p.Text
	case p.Literal:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(p.Text) + `"`
	}
	text := p.Channel
	if p.Output {
		text = "'" + text
	}
	if len(p.Indices) > 0 {
		text += "[" + strings.Join(p.Indices, ",") + "]"
	}
	if p.Values != nil {
		text += "(" + strings.Join(p.Values, ",") + ")"
	}
	return text
}
