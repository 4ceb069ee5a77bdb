package mcf

// Sorts: which values they have, and how many.

import (
	"math"
	"slices"

	"ccscheck/internal/base/diag"
)

type sortKind uint8

const (
	// The parser gives sortUndeclared for every name.
	sortUndeclared sortKind = iota
	sortBool
	sortNumber
	sortList
	sortStruct
)

type sort struct {
	kind         sortKind
	name         *name
	least        int64 // of numbers
	element      *sort
	constructors []*constructor

	// values is nil unless there are at most maxListed. A sort that is not endless may still have more, or an unknown number.
	values              []value
	endless             bool
	measuring, measured bool
}

type constructor struct {
	name, recogniser *name
	fields           []*variable // whose names may be nil
}

const maxListed = 1000

// The ends of a range of numbers that has none.
const noLeast, noMost = math.MinInt64, math.MaxInt64

func builtInSorts() map[string]*sort {
	numbers := func(text string, least int64) *sort {
		return &sort{kind: sortNumber, name: &name{Text: text}, least: least, endless: true}
	}
	return map[string]*sort{
		"Bool": {kind: sortBool, name: &name{Text: "Bool"}, values: []value{no, yes}},
		"Pos":  numbers("Pos", 1), "Nat": numbers("Nat", 0), "Int": numbers("Int", noLeast),
	}
}

// measure finds whether a resolved sort is endless, and lists its values if they are few.
func (s *sort) measure() {
	s.endless = s.endless || s.kind == sortList || s.measuring
	if s.kind != sortStruct || s.measuring || s.measured {
		return
	}
	s.measuring = true
	listed := true
	for _, c := range s.constructors {
		rows := [][]value{nil}
		for _, field := range c.fields {
			field.sort.measure()
			s.endless = s.endless || field.sort.endless
			if listed = listed && field.sort.values != nil && !s.endless && len(rows)*len(field.sort.values) <= maxListed; listed {
				rows = extended(rows, field.sort.values)
			}
		}
		for _, row := range rows {
			v := compound(kindTerm, c.name.Text, row)
			s.values, listed = append(s.values, v), listed && v.size <= maxListed && (row == nil || len(s.values) < maxListed)
		}
	}
	if s.measuring, s.measured = false, true; !listed {
		s.values = nil
	}
}

func extended(rows [][]value, with []value) (longer [][]value) {
	for _, row := range rows {
		for _, v := range with {
			longer = append(longer, append(slices.Clip(row), v))
		}
	}
	return longer
}

// has says whether a value that a variable is compared with is of the variable's sort.
func (e *expander) has(s *sort, v value, at diag.Pos) value {
	switch {
	case v.kind == kindMember && v.class.sort() == s && v.n == 0:
		return yes
	case s.kind == sortNumber && v.isNumeric():
		if s.least == noLeast {
			return yes
		}
		return e.less(v, number(s.least), at).not()
	case v.kind >= kindUnseen || v.kind == kindText && s.kind == sortNumber && startsAsNumber(v.name):
		return e.unknown(at, []value{v}, "a value here may or may not be of the sort %s", s.name.Text)
	case s.kind == sortUndeclared:
		return e.hasByUse(s, v, at)
	case s.kind == sortList && v.kind == kindList:
		all := yes
		for _, item := range v.items {
			all = all.and(e.has(s.element, item, at))
		}
		return all
	case s.kind == sortStruct && v.kind == kindTerm:
		for _, c := range s.constructors {
			if c.name.Text == v.name && len(c.fields) == len(v.items) {
				all := yes
				for i, field := range c.fields {
					all = all.and(e.has(field.sort, v.items[i], at))
				}
				return all
			}
		}
	}
	return boolean(s.kind == sortBool && v.kind == kindBool)
}

// A use is what has been seen of an undeclared sort.
type use struct {
	members map[string]bool
	kind    kind
	// mixed says that its variables have met values of two kinds, so that some action has two signatures.
	mixed bool
}

// hasByUse trusts that the formula is well typed. That leaves open whether a sort of numbers has those below 1.
func (e *expander) hasByUse(s *sort, v value, at diag.Pos) value {
	u := e.uses[s]
	if u == nil {
		u = &use{members: map[string]bool{}, kind: v.kind}
		e.uses[s] = u
	}
	if v.kind != u.kind && !u.mixed {
		u.mixed, u.members, e.stale = true, nil, true
	}
	switch text := v.String(); {
	case u.members[text]:
	case u.mixed || v.kind == kindNumber && v.n < 1 && !e.matching:
		return e.unknown(at, nil, "the sort %s is not declared, and may or may not have the value %s; %s", s.name.Text, diag.Shorten(text, 40), declareSort(s))
	case v.isConcrete():
		u.members[text] = true
		e.members++
	}
	return yes
}

func declareSort(s *sort) string {
	return "declare it in this file, as in: sort " + s.name.Text + " = struct a | b; form ...;"
}
