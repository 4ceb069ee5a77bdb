package interference

// Tabulation, whose cost is the product of the ranges of the variables concerned.
//
// One round of a loop is a function on the valuations of its variables. Following it from each, and never twice
// from the same one, finds a cycle or every final state in one round for each valuation.

import (
	"maps"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

// An entry of a loop's table is one of these, or else ends plus the number of the final valuation.
const (
	unseen uint32 = iota
	onPath
	halts
	ends
)

// glance is how many valuations are tried for a failure when there is no room for them all.
const glance = 1 << 16

// tabulateLoop looks for a valuation from which a loop diverges. It leaves one with an unranged local to settleDoubts.
func (m *machine) tabulateLoop(u *unit) *Failure {
	if u.stmt.Kind != svl.While {
		return nil
	}
	cells := u.cells()
	if slices.ContainsFunc(cells, func(c int) bool { return m.cells[c].Variable.Values == nil }) {
		return nil
	}
	s := m.spaceOf(cells)
	if !m.fits(s.size) {
		return nil
	}
	table, err := limit.Make[uint32](m.poll.Context(), int(s.size))
	if m.err = err; err != nil {
		return nil
	}
	defer limit.Free(table)
	u.total = true
	var path []uint32
	for start := range m.each(s, s.size) {
		at := start
		for path = path[:0]; table[at] == unseen && m.visit(); {
			table[at], path = onPath, append(path, uint32(at))
			switch ended, h := m.round(u); {
			case h != nil:
				table[at], u.total = halts, false
			case ended:
				table[at] = ends + uint32(at)
			default:
				at = s.index(m.values)
			}
		}
		if table[at] == onPath {
			s.put(start, m.values)
			return &Failure{Unit: m.describe(u), From: m.valuation(cells), Start: "unit"}
		}
		for _, passed := range path {
			table[passed] = table[at]
		}
	}
	u.forms = map[int]*form{}
	for _, c := range u.writes {
		if u.forms[c] = m.fit(s, table, c, false); u.forms[c] == nil {
			u.forms[c] = m.fit(s, table, c, true)
		}
	}
	return nil
}

// A form is the final value of a cell, as a constant plus multiples of the first values of some cells.
// If the cell wraps, so does the sum. A guarded form holds only if the loop has a round.
type form struct {
	constant int64
	cells    set
	factors  []int64
	guarded  bool
}

// fit guesses a form from neighbouring entries of a table, and gives it if it agrees with every entry that ends.
func (m *machine) fit(s space, table []uint32, cell int, guarded bool) *form {
	const largestFactor = 1 << 20 // so that no sum passes 64 bits
	v, f := m.cells[cell].Variable, &form{cells: s.cells, factors: make([]int64, len(s.cells)), guarded: guarded}
	strides, stride := make([]int64, len(s.cells)), int64(1)
	for i, r := range slices.Backward(s.ranges) {
		strides[i], stride = stride, stride*r.Size()
	}
	own := slices.Index(s.cells, cell)
	counts := func(at int64) bool { return table[at] >= ends && (!guarded || table[at] != ends+uint32(at)) }
	final := func(at int64) int64 { return v.Values.Low + int64(table[at]-ends)/strides[own]%v.Values.Size() }
	reduce := func(n int64) int64 {
		if size := v.Values.Size(); v.Wraps {
			return svl.Range{Low: size/2 - size + 1, High: size / 2}.Wrap(n)
		}
		return n
	}
	for i, r := range s.ranges {
		for at := int64(0); at < stride && m.spend(1); at++ {
			if at/strides[i]%r.Size() < r.Size()-1 && counts(at) && counts(at+strides[i]) {
				f.factors[i] = reduce(final(at+strides[i]) - final(at))
				break
			}
		}
		if max(f.factors[i], -f.factors[i]) > largestFactor {
			return nil
		}
	}
	known := false
	for at := range m.each(s, s.size) {
		if !counts(at) {
			continue
		}
		rest := final(at)
		for i, c := range s.cells {
			rest -= f.factors[i] * m.values[c]
		}
		if rest = reduce(rest); known && rest != f.constant {
			return nil
		}
		f.constant, known = rest, true
	}
	return f
}

// settleDoubts runs each part of the program that has a doubted unit from every state that matters to it.
func (m *machine) settleDoubts() *Failure {
	var postponed []space
	for _, part := range m.parts() {
		if !slices.ContainsFunc(part, func(u *unit) bool { return u.doubted }) {
			continue
		}
		s, most := m.spaceOf(m.inputs(part, nil)), math.Inf(1)
		if s.size > capacity || m.maxStates > 0 && s.size > float64(m.maxStates) {
			most, postponed = glance, append(postponed, s)
		}
		for at := range m.each(s, most) {
			if !m.visit() {
				return nil
			} else if h := m.run(part); h != nil {
				s.put(at, m.values)
				return &Failure{m.describe(h.unit), h.reason, m.valuation(s.cells), "program"}
			}
		}
	}
	for _, s := range postponed {
		m.fits(s.size)
	}
	return nil
}

// parts splits the program's units so that no part uses what another writes.
func (a *analysis) parts() (parts [][]*unit) {
	units, writer := a.top.units, map[int]int{}
	leader := make([]int, len(units))
	for i, u := range units {
		leader[i] = i
		for _, c := range u.writes {
			writer[c] = i
		}
	}
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	for i, u := range units {
		for _, c := range u.cells() {
			if w, written := writer[c]; written {
				leader[find(i)] = find(w)
			}
		}
	}
	places := map[int]int{}
	for i, u := range units {
		if _, ok := places[find(i)]; !ok {
			places[find(i)], parts = len(parts), append(parts, nil)
		}
		parts[places[find(i)]] = append(parts[places[find(i)]], u)
	}
	return parts
}

// inputs gives the cells whose first values may matter to the last values of the wanted ones.
// If none are wanted, it gives those that may matter to any of the units.
func (a *analysis) inputs(units []*unit, wanted set) set {
	live := map[int]bool{}
	for _, c := range wanted {
		live[c] = true
	}
	for _, u := range slices.Backward(units) {
		if wanted != nil && !slices.ContainsFunc(u.writes, func(c int) bool { return live[c] }) {
			continue
		}
		for _, c := range u.writes {
			if u.overwrites() {
				delete(live, c)
			}
		}
		for _, c := range u.reads {
			live[c] = true
		}
	}
	return slices.Sorted(maps.Keys(live))
}
