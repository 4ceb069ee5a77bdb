package scene

// From a state to its view.

import (
	"slices"

	"ccscheck/internal/base/words"
)

// ShortWidth is the most characters of a state of several components that is shown as one expression.
const ShortWidth = 80

// The most rows of components and of facts, and the most characters of an expression or a clause.
const mostComponents, mostFacts, longestText = 40, 1000, 2000

// A list gives a value less room, so that several components are in sight. The other bounds are for a user who has asked for all.
const listedText, allComponents, allText = 400, 10_000, 200_000

// A style says how many characters a value may have, and how many components are shown.
type style struct {
	changedRoom, sameRoom, mostRows int
	// onlyChanged leaves out the rows without marks, and listed gives each component a row even in a short state.
	onlyChanged, listed bool
}

// Show lays a state out, and marks how it differs from an earlier state of its run, unless that is nil.
func Show(before, after *State) View {
	return style{changedRoom: longestText, sameRoom: longestText, mostRows: mostComponents}.show(before, after)
}

// List is like [Show], but gives each component a row even in a short state. With all, it leaves out far less.
func List(before, after *State, all bool) View {
	if all {
		return style{changedRoom: allText, sameRoom: allText, mostRows: allComponents, listed: true}.show(before, after)
	}
	return style{changedRoom: listedText, sameRoom: listedText, mostRows: mostComponents, listed: true}.show(before, after)
}

// ShowChanges is like [Show] but brief. Unless the state is short, it has only the rows that differ.
func ShowChanges(before, after *State) View {
	return style{changedRoom: 300, sameRoom: 40, mostRows: mostComponents, onlyChanged: true}.show(before, after)
}

func (s style) show(before, after *State) View {
	if after.Facts != nil {
		rows, changed := factRows(before, after)
		return s.choose(changed, max(mostFacts, s.mostRows), func(i int) Row { return rows[i] })
	}
	// A component that is new is compared with one that has nothing.
	earlier, changed := after.Components, make([]bool, len(after.Components))
	if before != nil {
		earlier = before.inLanesOf(after)
		for i, c := range after.Components {
			changed[i] = !c.equals(earlier[i])
		}
	}
	names := after.Names()
	row := func(i int) Row {
		return Row{Name: after.Components[i].Name, Brief: names[i], Parts: s.row(earlier[i], after.Components[i]).Parts}
	}
	if len(after.Components) == 1 {
		return View{Rows: []Row{{Parts: row(0).Parts}}, Whole: true}
	}
	unmarked := func(i int) Row { return s.row(after.Components[i], after.Components[i]) }
	mayJoin := after.Around != nil && (!s.listed || len(after.Components) == 0)
	if mayJoin && after.expression(unmarked).width() <= ShortWidth {
		return View{Rows: []Row{{Parts: []Text{after.expression(row)}}}, Whole: true}
	}
	view := s.choose(changed, s.mostRows, row)
	if before != nil {
		view.Rows = append(view.Rows, endedRows(before, after)...)
	}
	return view
}

// inLanesOf gives, for each component of another state, the one of s that has its lane.
func (s *State) inLanesOf(other *State) []Component {
	places := make(map[int]int, len(s.Components))
	for i, c := range s.Components {
		places[c.Lane] = i
	}
	found := make([]Component, len(other.Components))
	for i, c := range other.Components {
		if at, ok := places[c.Lane]; ok {
			found[i] = s.Components[at]
		}
	}
	return found
}

func (c Component) isAbsent() bool { return c.Call == nil && c.Text == "" }

func (c Component) equals(other Component) bool {
	if c.Call == nil || other.Call == nil {
		return c.Call == other.Call && c.Text == other.Text
	}
	return c.Call.Agent == other.Call.Agent && slices.EqualFunc(c.Call.Args, other.Call.Args, equal)
}

// endedRows gives a row for each component that has finished, or has given way to those that it forked.
func endedRows(before, after *State) (rows []Row) {
	names := before.Names()
	for i, c := range after.inLanesOf(before) {
		if c.isAbsent() && len(rows) < mostComponents {
			rows = append(rows, Row{Name: before.Components[i].Name, Brief: names[i], Parts: []Text{{{"gone", Gone}}}})
		}
	}
	return rows
}

func (s *State) expression(row func(component int) Row) (text Text) {
	for i, around := range s.Around {
		text.add(Span{Text: around})
		if i < len(s.Components) {
			text.add(row(i).joined()...)
		}
	}
	return text
}

// choose keeps at most so many rows. Those that have changed have the first claim.
func (s style) choose(changed []bool, most int, row func(int) Row) View {
	spare := most
	for _, c := range changed {
		if c {
			spare--
		}
	}
	view := View{Rows: []Row{}}
	for i, c := range changed {
		switch {
		case c && len(view.Rows) < most:
			view.Rows = append(view.Rows, row(i))
		case !c && spare > 0 && !s.onlyChanged:
			view.Rows = append(view.Rows, row(i))
			spare--
		default:
			view.More++
		}
	}
	return view
}

// row compares a call with the last one that its process was at, however many prefixes lay between.
// Parameters go by their names, so one that another agent hands on unchanged has no mark.
func (s style) row(before, after Component) Row {
	var row Row
	if after.Call == nil {
		text := words.Apart([]string{after.Text, before.Text}, max(longestText, s.changedRoom))[0]
		row.Parts = []Text{{{text, markIf(!after.equals(before))}}}
		return row
	}
	call, last := after.Call, before.Call
	if last == nil {
		last = before.Left
	}
	part := Text{{call.Agent, markIf(before.Call == nil || before.Call.Agent != call.Agent)}}
	for i, name := range call.Params {
		value, room := marked{Value: call.Args[i], mark: Changed}, s.sameRoom
		if last != nil {
			if at := slices.Index(last.Params, name); at >= 0 {
				value = compare(last.Args[at], call.Args[i], 0)
			}
		}
		if value.differs() {
			room = s.changedRoom
		}
		if i == 0 {
			part.add(Span{Text: "("})
		}
		part.add(Span{Text: name + " = "})
		part.add(value.write(room)...)
		if i == len(call.Params)-1 {
			part.add(Span{Text: ")"})
		} else {
			part.add(Span{Text: ","})
			row.Parts, part = append(row.Parts, part), nil
		}
	}
	row.Parts = append(row.Parts, part)
	return row
}

func markIf(changed bool) Mark {
	if changed {
		return Changed
	}
	return Unmarked
}

// factRows marks each clause that its fact did not have. If the number of facts has changed, it may have been in any.
func factRows(before, after *State) (rows []Row, changed []bool) {
	type clause struct {
		fact int
		text string
	}
	if before == nil {
		before = after
	}
	clauseOf := func(fact int, text string) clause {
		if len(before.Facts) != len(after.Facts) {
			fact = 0
		}
		return clause{fact, text}
	}
	known := map[clause]bool{}
	for i, fact := range before.Facts {
		for _, text := range fact {
			known[clauseOf(i, text)] = true
		}
	}
	rows, changed = make([]Row, len(after.Facts)), make([]bool, len(after.Facts))
	for i, fact := range after.Facts {
		for j, text := range fact {
			isNew := !known[clauseOf(i, text)]
			part := Text{{text, markIf(isNew)}}
			if j < len(fact)-1 {
				part.add(Span{Text: ","})
			}
			rows[i].Parts, changed[i] = append(rows[i].Parts, part), changed[i] || isNew
		}
	}
	return rows, changed
}
