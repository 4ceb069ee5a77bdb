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
	root      mucalc.Operand
	// numbers counts the fixpoints from 1, and names has a different name for each. origins holds the nearest note above each equation, if any.
	numbers []int
	names   []string
	origins []func() mucalc.Note
	// phrase gives an action in the terms of a file that was translated, or "".
	phrase func(lts.Action) string
}

func newPrinter(f *mucalc.Formula, phrase func(lts.Action) string) *printer {
	equations, root := f.Equations()
	p := &printer{equations: equations, root: root, numbers: make([]int, len(equations)), origins: make([]func() mucalc.Note, len(equations)), phrase: phrase}
	seen, fixpoints := make([]bool, len(equations)), []int{}
	for stack := []mucalc.Operand{root}; len(stack) > 0; {
		o := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[o.Equation] {
			continue
		}
		if seen[o.Equation] = true; equations[o.Equation].Fixpoint {
			fixpoints = append(fixpoints, o.Equation)
			p.numbers[o.Equation], p.origins[o.Equation] = len(fixpoints), o.Note
		}
		for _, inner := range slices.Backward(equations[o.Equation].Operands) {
			if inner.Note == nil {
				inner.Note = o.Note
			}
			stack = append(stack, inner)
		}
	}
	p.names = namesOf(equations, fixpoints)
	return p
}

func (p *printer) greatest(equation int) bool { return p.equations[equation].Priority%2 == 0 }

// operand gives the part that an operand of a whole equation is.
func (p *printer) operand(of part, i int) part {
	o := &p.equations[of.equation].Operands[i]
	at := of.through(o)
	if o.Actions != nil {
		at.equation, at.operand = of.equation, i
	}
	return at
}

// print gives the text of a part. A fixpoint is its name, or its body if it is to be
// unfolded. The fixpoints that the text names are added to named, unless that is nil.
func (p *printer) print(at part, unfold bool, named *[]int) string {
	w := writer{printer: p, named: named}
	if unfold && at.operand == whole && p.equations[at.equation].Fixpoint {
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
			lines[e] = fmt.Sprintf("%s %s . %s%s", binder, p.names[e], p.print(all(e), true, &named), p.origin(e))
		}
	}
	define()
	p.print(all(p.root.Equation), false, &named)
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

// origin says where in the author's formula a fixpoint comes from, unless it has a name of its own.
func (p *printer) origin(equation int) string {
	name := p.equations[equation].Name
	isNamesake := func(e mucalc.Equation) bool { return e.Name == name }
	isOnly := !slices.ContainsFunc(p.equations[:equation], isNamesake) && !slices.ContainsFunc(p.equations[equation+1:], isNamesake)
	if p.origins[equation] == nil || name != "" && isOnly {
		return ""
	}
	return "   (from " + noteText(p.origins[equation](), maxName) + ")"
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
	case w.isCondition(at):
		w.write(conditionText(at, nested))
	case at.operand != whole:
		w.write(w.modality(at.via, e.Disjunction))
		w.part(at.through(at.via), true)
	case e.Fixpoint:
		w.write(w.names[at.equation])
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
		w.part(w.operand(all(equation), i), len(e.Operands) > 1)
	}
}

// isProbe reports whether a part only says what holds in a state.
func (p *printer) isProbe(at part) bool {
	if at.operand == whole {
		return false
	}
	set := at.via.Actions
	return !set.Except && len(set.Patterns) == 1 && set.Patterns[0].Channel == mucalc.ProbeChannel
}

// isCondition reports whether a part is a probe, or a constant that stands for a condition on data.
func (p *printer) isCondition(at part) bool {
	return p.isProbe(at) || at.operand == whole && at.via != nil && at.via.Reason != nil
}

// modality gives the box or the diamond of an operand.
func (p *printer) modality(o *mucalc.Operand, diamond bool) string {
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
	if diamond {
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
