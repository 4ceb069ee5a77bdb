package scene

// A state, or how it differs from another, in a few lines without marks.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/lts"
)

// The most characters of a line, of a value in one, and of a collection that is worth giving whole when an item changes.
const longestLine, longestValue, shortCollection = 160, 48, 12

// Summary gives a line for each component or fact, and a last one that counts those left out.
// A state that is one call gets a line for its agent, and one for each parameter.
func Summary(s *State) (lines []string) {
	if len(s.Components) == 1 && s.Components[0].Call != nil {
		call := s.Components[0].Call
		lines = []string{call.Agent}
		for i, name := range call.Params {
			lines = append(lines, name+" = "+marked{Value: call.Args[i]}.write(longestLine).String())
		}
		return lines
	}
	view := style{changedRoom: longestValue, sameRoom: longestValue, mostRows: mostComponents, listed: true}.show(nil, s)
	for _, row := range view.Rows {
		line := row.String()
		// A call shows whose row it is, unless the component started as another agent.
		if agent := agentOf(row.Name); row.Name != "" && line != agent && !strings.HasPrefix(line, agent+"(") {
			line = row.Brief + " now " + line
		}
		lines = append(lines, diag.Shorten(line, longestLine))
	}
	if view.More > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", view.More))
	}
	return lines
}

// Differences gives a line for each component or fact that differs from an earlier state, such as "Net: msgs +3 −1".
func Differences(before, after *State) (lines []string) {
	if after.Facts != nil {
		return factDifferences(before, after)
	}
	names, forked := after.Names(), false
	for i, earlier := range before.inLanesOf(after) {
		c := after.Components[i]
		if c.equals(earlier) {
			continue
		}
		forked = forked || earlier.isAbsent()
		if changes := parameterChanges(earlier, c); changes == nil {
			lines = append(lines, c.expression(earlier))
		} else if len(after.Components) == 1 {
			lines = append(lines, changes...)
		} else {
			lines = append(lines, names[i]+": "+strings.Join(changes, ", "))
		}
	}
	names = before.Names()
	for i, later := range after.inLanesOf(before) {
		if later.isAbsent() && !forked {
			lines = append(lines, names[i]+" ended")
		}
	}
	return shortened(lines)
}

func factDifferences(before, after *State) (lines []string) {
	rows, _ := factRows(before, after)
	for i, row := range rows {
		var clauses []string
		for j, part := range row.Parts {
			if slices.ContainsFunc(part, func(s Span) bool { return s.Mark == Changed }) {
				clauses = append(clauses, after.Facts[i][j])
			}
		}
		if clauses == nil {
			continue
		}
		// A first clause that gives no value says whose the others are.
		if first := after.Facts[i][0]; clauses[0] != first && !strings.Contains(first, " = ") {
			clauses = slices.Insert(clauses, 0, first)
		}
		lines = append(lines, strings.Join(clauses, ", "))
	}
	return shortened(lines)
}

func shortened(lines []string) []string {
	for i, line := range lines {
		lines[i] = diag.Shorten(line, longestLine)
	}
	return lines
}

// expression gives a component as the model would write it.
func (c Component) expression(earlier Component) string {
	if c.Call == nil {
		return words.Apart([]string{c.Text, earlier.Text}, longestLine)[0]
	}
	if len(c.Call.Args) == 0 {
		return c.Call.Agent
	}
	return valueText(lts.Value{Kind: lts.KindRecord, Text: c.Call.Agent, Items: c.Call.Args})
}

// parameterChanges gives nil unless a component is back at the agent that it was last at, with other values.
func parameterChanges(before, after Component) (changes []string) {
	last := before.Call
	if last == nil {
		last = before.Left
	}
	if last == nil || after.Call == nil || last.Agent != after.Call.Agent {
		return nil
	}
	for i, name := range after.Call.Params {
		changes = append(changes, compare(last.Args[i], after.Call.Args[i], 0).changes(name)...)
	}
	return changes
}

// changes names each place in a value that is new, as in "log[2] = 7", and each collection that has gained or lost items.
func (m marked) changes(place string) (changes []string) {
	if !m.differs() {
		return nil
	}
	if m.mark != Unmarked || m.Kind == lts.KindRecord || len([]rune(valueText(m.Value))) <= shortCollection {
		return []string{place + " = " + marked{Value: m.Value, was: m.was}.write(longestValue).String()}
	}
	var items []string
	for _, e := range m.edits[:min(len(m.edits), longestLine/2)] {
		key := fmt.Sprint(e.at)
		if e.key != nil {
			key = valueText(*e.key)
		}
		switch {
		case e.key != nil && e.mark == Gone:
			items = append(items, "−"+key)
		case e.mark == Gone:
			items = append(items, "−"+valueText(e.Value))
		case e.key == nil && e.added:
			items = append(items, "+"+valueText(e.Value))
		default:
			changes = append(changes, e.changes(place+"["+key+"]")...)
		}
	}
	if items != nil {
		changes = append(changes, place+" "+strings.Join(items, " "))
	}
	return changes
}

func valueText(v lts.Value) string { return marked{Value: v}.write(longestValue).String() }
