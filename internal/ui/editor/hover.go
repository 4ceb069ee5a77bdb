package editor

// The head and the comment of a definition.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
)

// The bounds on a head, in tokens and in characters.
const maxHeadTokens, maxHead = 200, 300

// Hover tells of the name at an offset.
func (a *Analysis) Hover(offset int) (Hover, bool) {
	n, found := a.nameAt(offset)
	if !found {
		return Hover{}, false
	}
	head, comment := a.describe(n.Symbol)
	return Hover{n.extent(), n.Kind, head, comment}, true
}

func (a *Analysis) describe(symbol survey.Symbol) (head, comment string) {
	if symbol.Builtin {
		b := builtinsOf(a.name)[symbol.Name]
		return b.head, b.description
	}
	t := a.names().things[symbol]
	if t == nil {
		return symbol.Name, ""
	}
	definitions := t.definitions()
	if len(definitions) == 0 || !definitions[0].Defines {
		return symbol.Name, ""
	}
	d := definitions[0]
	f := a.model.FileOf(d.Pos.Source)
	at := f.TokenFrom(d.Pos.Offset)
	first, end := headOf(f, at, d.Kind)
	head = joined(f, first, end)
	if d.Kind == survey.Constant {
		head = "const " + head
	}
	if d.Binder.Source != nil || d.Kind == survey.Signal {
		return head, ""
	}
	return head, commentOf(f, at)
}

func tokenText(f *survey.File, i int) string {
	if i >= len(f.Tokens) {
		return ""
	}
	return f.Source.Text[f.Tokens[i].Start:f.Tokens[i].End]
}

// statementOf gives the indices of the first token of the statement that has a token, and of the first after it.
func statementOf(f *survey.File, at int) (first, end int) {
	s := f.StatementAt(f.Tokens[at].Start)
	return f.TokenFrom(s.Start), max(f.TokenFrom(s.End), at+1)
}

// headOf gives the tokens that show the definition of the name at a token.
func headOf(f *survey.File, at int, kind Kind) (first, end int) {
	first, end = statementOf(f, at)
	switch kind {
	case survey.Agent, survey.Function, survey.Prop:
		return first, until(f, at, end, "=")
	case survey.Thread, survey.Macro, survey.Context:
		if tokenText(f, at+1) == "(" {
			return first, min(until(f, at+2, end, "")+1, end)
		}
		return first, at + 1
	case survey.Constant, survey.Constructor, survey.Field:
		return at, until(f, at, end, ", ;")
	case survey.Parameter, survey.Variable:
		return at, endOfLine(f, at, until(f, at, end, ", ; . if and or => then"))
	case survey.Fixpoint:
		return at - 1, until(f, at, end, ".")
	case survey.Signal, survey.Label:
		return at, at + 1
	default:
		return first, until(f, at, end, ";")
	}
}

// until gives the first token before end that closes a bracket around the first, or is outside brackets and among some stops.
func until(f *survey.File, first, end int, stops string) int {
	stopping, depth := strings.Fields(stops), 0
	for i := first; i < end; i++ {
		switch text := tokenText(f, i); text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		default:
			if depth == 0 && i > first && slices.Contains(stopping, text) {
				return i
			}
		}
		if depth < 0 {
			return i
		}
	}
	return end
}

// gapBefore gives the range between a token and the one before it. The end of the text counts as a token.
func gapBefore(f *survey.File, i int) Range {
	gap := Range{End: len(f.Source.Text)}
	if i > 0 {
		gap.Start = f.Tokens[i-1].End
	}
	if i < len(f.Tokens) {
		gap.End = f.Tokens[i].Start
	}
	return gap
}

func startsLine(f *survey.File, i int) bool {
	gap := gapBefore(f, i)
	return i == 0 || strings.ContainsAny(f.Source.Text[gap.Start:gap.End], "\r\n")
}

// endOfLine gives the first token of the next line, or else end.
func endOfLine(f *survey.File, first, end int) int {
	for i := first + 1; i < end; i++ {
		if startsLine(f, i) {
			return i
		}
	}
	return end
}

// joined gives some tokens on one short line.
func joined(f *survey.File, first, end int) string {
	var text strings.Builder
	for i := first; i < min(end, first+maxHeadTokens); i++ {
		if i > first && f.Tokens[i-1].End < f.Tokens[i].Start {
			text.WriteByte(' ')
		}
		text.WriteString(tokenText(f, i))
	}
	if end > first+maxHeadTokens {
		text.WriteString("…")
	}
	return diag.Shorten(text.String(), maxHead)
}
