package term

// Terms and moves in the user's own terms.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// maxText bounds the text of a term, which sharing can make exponentially long.
const maxText = 1 << 16

// String gives t as a process expression. A component that a call unfolded to is shown as that call.
func (t *Term) String() string {
	var text strings.Builder
	t.write(&text, Choice)
	return diag.Shorten(text.String(), maxText)
}

// Call gives the agent and the arguments of the first call that unfolded to t, if one did.
func (t *Term) Call() (agent string, args []value.Value) {
	if t.call == nil {
		return "", nil
	}
	return t.call.written.Agent.Name, t.call.args
}

// write writes t where the loosest operator that needs no parentheses is the given one.
func (t *Term) write(text *strings.Builder, loosest Kind) {
	tightness := map[Kind]int{Choice: 0, Parallel: 1, Prefix: 2, Filtered: 3}
	switch own, composite := tightness[t.Kind]; {
	case text.Len() > 4*maxText:
	case t.call != nil && !t.IsNetwork():
		text.WriteString(t.call.String())
	case !composite:
		text.WriteString("0")
	case own < tightness[loosest]:
		text.WriteString("(")
		t.write(text, Choice)
		text.WriteString(")")
	case t.Kind == Prefix:
		text.WriteString(t.prefix.action() + "." + t.prefix.written.Next.Text(t.prefix.captured))
	case t.Kind == Filtered:
		t.Parts[0].write(text, Filtered)
		t.Filter.write(text)
	default:
		for i, part := range t.Parts {
			if i > 0 {
				text.WriteString(map[Kind]string{Choice: " + ", Parallel: " | "}[t.Kind])
			}
			part.write(text, t.Kind)
		}
	}
}

func (f *Filter) write(text *strings.Builder) {
	if text.WriteString(f.text); f.inner != nil && text.Len() <= 4*maxText {
		f.inner.write(text)
		f.outer.write(text)
	}
}

func (p *prefix) action() string {
	text := p.Label(nil)
	var variables []string
	for _, v := range p.written.Variables {
		variables = append(variables, p.written.Next.VariableText(v, p.captured))
	}
	if variables != nil {
		text += "(" + strings.Join(variables, ", ") + ")"
	}
	return text
}

// A Party is a component that takes part in a move.
type Party struct {
	// Component counts from the left of the whole term.
	Component int
	// Action is the prefix that it takes, with the values passed, as it was written there.
	Action    string
	Direction program.Direction
	Pos       diag.Pos
	// Move is the move of that prefix, and Received what it gets if it is an input.
	Move     *Move
	Received []value.Value
	// Prefix is the term of that prefix alone, which may be one alternative of the component.
	Prefix *Term
	// After is what the component becomes.
	After *Term
}

// Parties gives the one party to a move of t, or the sender and the receiver. It also gives
// the name and values of the action where it became silent, if it did.
func (s *Store) Parties(t *Term, m *Move, received []value.Value) (parties []Party, hidden string, err error) {
	var descend func(t *Term, m *Move, values []value.Value, party Party)
	descend = func(t *Term, m *Move, values []value.Value, party Party) {
		if party.After == nil && !t.IsNetwork() && err == nil {
			party.After, err = s.Target(m, values)
		}
		if m.inner == nil {
			party.Action, party.Direction, party.Pos = m.Label(values), m.Direction, m.Pos()
			party.Move, party.Received, party.Prefix = m, values, m.of
			parties = append(parties, party)
			return
		}
		if m.Direction == program.Silent && m.inner.Direction != program.Silent {
			if values = m.Values; m.inner.Direction == program.Output {
				values = m.inner.Values
			}
			if hidden = m.inner.Label(values); m.partner != nil {
				hidden = m.partner.Label(values)
			}
		}
		for i, part := range []*Move{m.inner, m.partner} {
			if within, at := party, []int32{m.at, m.partnerAt}[i]; part != nil {
				if party.After == nil {
					within.Component += components(m.of.Parts[:at])
				}
				descend(m.of.Parts[at], part, values, within)
			}
		}
	}
	descend(t, m, received, Party{})
	return parties, hidden, err
}

// Components lists the sequential processes of t, from left to right. The term 0 has none.
func Components(t *Term) (list []*Term) {
	if !t.IsNetwork() && t.Kind != Nil {
		return []*Term{t}
	}
	for _, part := range t.Parts {
		list = append(list, Components(part)...)
	}
	return list
}
