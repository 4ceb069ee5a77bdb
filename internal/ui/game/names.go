package game

// The author's own words for the parts of a formula.

import (
	"fmt"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/mucalc"
)

// namesOf gives a name to each of some fixpoints, by equation. The second to be called Goal is Goal#2.
// Those that stand for a regular or a weak modality have no name of their own, and are X1, X2 and so on.
func namesOf(equations []mucalc.Equation, fixpoints []int) []string {
	given := make([]string, len(fixpoints))
	for i, e := range fixpoints {
		given[i] = equations[e].Name
	}
	names, uses := make([]string, len(equations)), map[string]int{}
	for i, name := range words.Apart(given, maxName) {
		if uses[name]++; name != "" && uses[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, uses[name])
		}
		names[fixpoints[i]] = name
	}
	number := 0
	for _, e := range fixpoints {
		for names[e] == "" {
			number++
			if name := fmt.Sprintf("X%d", number); uses[name] == 0 {
				names[e] = name
			}
		}
	}
	return names
}

// noteText gives at most so many characters of a note's text, and then its values.
func noteText(note mucalc.Note, most int) string {
	return diag.Shorten(note.Text, most) + valuesText(note)
}

func valuesText(note mucalc.Note) (text string) {
	joint := ", for "
	for _, v := range note.Values {
		text += joint + v.Name + " = " + diag.Shorten(v.Value, maxText)
		joint = ", "
	}
	return text
}

// conditionText gives the text of a part for which [printer.isCondition] holds. A nested one has parentheses if it needs them.
func conditionText(at part, nested bool) string {
	if at.via.Reason == nil {
		return at.via.Actions.Patterns[0].Origin.String()
	}
	note := at.via.Reason()
	text := noteText(note, maxText/2)
	if nested && (note.Values != nil || !isTight(note.Text)) {
		return "(" + text + ")"
	}
	return text
}

// isTight reports whether a formula has no space outside parentheses, apart from that after a first `not`.
func isTight(formula string) bool {
	depth := 0
	for _, character := range strings.TrimPrefix(formula, "not ") {
		switch {
		case character == '(':
			depth++
		case character == ')':
			depth--
		case character == ' ' && depth == 0:
			return false
		}
	}
	return true
}

// source gives an operand as its author wrote it, unless it is shown as just that, and its position.
func (at part) source(shown string) (text, position string) {
	if at.via == nil || at.via.Note == nil {
		return "", ""
	}
	note := at.via.Note()
	squeeze := strings.NewReplacer(" ", "", "(", "", ")", "").Replace
	if text = noteText(note, maxText); squeeze(text) == squeeze(shown) {
		text = ""
	}
	return text, note.Position
}
