package interference

// The order of the units, and the pairs that it leaves to interfere.
//
// The order is reachability in a graph with a node for each unit, and for the start and end of each seq and par,
// so its size is linear in the text. It is never closed as a whole. For 64 units at a time, one pass in topological
// order finds which of them precede each node, and which conflict with it. That costs O(n/64 × (edges + accesses))
// time for n units, in linear space.

import (
	"cmp"
	"math/bits"
	"slices"

	"ccscheck/internal/front/svl"
)

// maxPairs bounds the pairs that are listed. All are counted.
const maxPairs = 1000

// A level is the program, or a body of a unit. No delay leaves it.
type level struct {
	// units are in the order of the text until sort puts them in one that a run can take.
	units  []*unit
	nodes  []node
	sorted []int
}

type node struct {
	unit   *unit
	before []edge
}

// An edge comes from an earlier node. One that the program itself makes has no delay.
type edge struct {
	from  int
	delay string
}

func (a *analysis) newLevel(code *svl.Stmt) *level {
	l, spans := &level{}, map[*svl.Stmt][2]int{}
	var delays []svl.Delay
	add := func(u *unit, before ...edge) int {
		l.nodes = append(l.nodes, node{u, before})
		return len(l.nodes) - 1
	}
	// visit adds a statement, and gives the node of its end. A block's label passes to its only part.
	var visit func(s *svl.Stmt, label string, before ...edge) int
	visit = func(s *svl.Stmt, label string, before ...edge) int {
		start := add(nil, before...)
		end := start
		if label = cmp.Or(s.Label, label); s.Kind == svl.Seq || s.Kind == svl.Par {
			if len(s.Body) > 1 {
				label = ""
			}
			var ends []edge
			for _, part := range s.Body {
				last := visit(part, label, edge{from: end})
				if ends = append(ends, edge{from: last}); s.Kind == svl.Seq {
					end = last
				}
			}
			if s.Kind == svl.Par && len(ends) > 0 {
				end = add(nil, ends...)
			}
		} else if s.Kind != svl.Signal {
			u := a.newUnit(s, label)
			u.node, l.nodes[start].unit, l.units = start, u, append(l.units, u)
		}
		if s.Label != "" {
			spans[s], delays = [2]int{start, end}, append(delays, a.delays[s]...)
		}
		return end
	}
	visit(code, "")
	for _, d := range delays {
		after := &l.nodes[spans[d.After][0]]
		after.before = append(after.before, edge{spans[d.Before][1], d.Before.Label + " < " + d.After.Label})
	}
	a.levels = append(a.levels, l)
	return l
}

// sort orders the nodes and the units by a depth-first search, or gives the delays on a cycle.
func (l *level) sort() (cycle []string) {
	type frame struct{ node, next int }
	open, done := make([]bool, len(l.nodes)), make([]bool, len(l.nodes))
	var units []*unit
	for root := range l.nodes {
		for stack := []frame{{root, 0}}; len(stack) > 0 && !done[root]; {
			top := &stack[len(stack)-1]
			n := l.nodes[top.node]
			if open[top.node] = true; top.next == len(n.before) {
				if n.unit != nil {
					units = append(units, n.unit)
				}
				done[top.node], l.sorted, stack = true, append(l.sorted, top.node), stack[:len(stack)-1]
				continue
			}
			from := n.before[top.next].from
			if top.next++; done[from] {
				continue
			} else if !open[from] {
				stack = append(stack, frame{from, 0})
				continue
			}
			for _, f := range slices.Backward(stack[slices.IndexFunc(stack, func(f frame) bool { return f.node == from }):]) {
				if delay := l.nodes[f.node].before[f.next-1].delay; delay != "" {
					cycle = append(cycle, delay)
				}
			}
			return cycle
		}
	}
	l.units = units
	return nil
}

// A pair has its units in the order of the text.
type pair [2]*unit

func (a *analysis) findPairs(l *level) {
	if len(l.units) < 2 {
		return
	}
	// Each word has a bit for each unit of the block.
	precede := make([]uint64, len(l.nodes))
	if a.readers == nil {
		a.readers, a.writers = make([]uint64, len(a.cells)), make([]uint64, len(a.cells))
	}
	rest := l.sorted
	for block := range slices.Chunk(l.units, 64) {
		rest = rest[slices.Index(rest, block[0].node):]
		clear(precede)
		seen := 0
		for _, at := range rest {
			n, mask := l.nodes[at], uint64(0)
			for _, e := range n.before {
				mask |= precede[e.from]
			}
			if u := n.unit; u != nil {
				if !a.spend(1 + len(u.reads) + len(u.writes)) {
					return
				}
				a.addPairs(block, a.conflicts(u)&^mask, u)
				if seen < len(block) {
					a.mark(u, func(word uint64) uint64 { return word | 1<<seen })
					mask |= 1 << seen
					seen++
				}
			}
			precede[at] = mask
		}
		for _, u := range block {
			a.mark(u, func(uint64) uint64 { return 0 })
		}
	}
}

func (a *analysis) mark(u *unit, change func(uint64) uint64) {
	for _, c := range u.reads {
		a.readers[c] = change(a.readers[c])
	}
	for _, c := range u.writes {
		a.writers[c] = change(a.writers[c])
	}
}

// conflicts gives the marked units that write what u uses, or read what it writes.
func (a *analysis) conflicts(u *unit) (mask uint64) {
	for _, c := range u.reads {
		mask |= a.writers[c]
	}
	for _, c := range u.writes {
		mask |= a.writers[c] | a.readers[c]
	}
	return mask
}

func (a *analysis) addPairs(block []*unit, mask uint64, u *unit) {
	for a.pairCount += bits.OnesCount64(mask); mask != 0 && len(a.pairs) < maxPairs; mask &= mask - 1 {
		if other := block[bits.TrailingZeros64(mask)]; other.node < u.node {
			a.pairs = append(a.pairs, pair{other, u})
		} else {
			a.pairs = append(a.pairs, pair{u, other})
		}
	}
}

// contested gives the cells on which the units interfere.
func (p pair) contested() set {
	var cells []int
	for i, u := range p {
		for _, c := range u.writes {
			if p[1-i].reads.has(c) || p[1-i].writes.has(c) {
				cells = append(cells, c)
			}
		}
	}
	return setOf(cells)
}

// contestedNames names an array as a whole if all of it is contested.
func (a *analysis) contestedNames(p pair) (names []string) {
	for cells := p.contested(); len(cells) > 0; {
		c := a.cells[cells[0]]
		if n := len(c.Variable.Initial); n <= len(cells) && a.cells[cells[n-1]].Variable == c.Variable {
			names, cells = append(names, c.Variable.Text), cells[n:]
		} else {
			names, cells = append(names, c.String()), cells[1:]
		}
	}
	return names
}

func (a *analysis) describePairs() (pairs []Pair) {
	slices.SortStableFunc(a.pairs, func(p, q pair) int {
		return cmp.Or(p[0].stmt.Pos.Offset-q[0].stmt.Pos.Offset, p[1].stmt.Pos.Offset-q[1].stmt.Pos.Offset)
	})
	for _, p := range a.pairs {
		if !a.spend(1000 + len(p[0].writes) + len(p[1].writes)) {
			break
		}
		u, v := a.describe(p[0]), a.describe(p[1])
		pairs = append(pairs, Pair{[2]Unit{u, v}, a.contestedNames(p), [2]string{u.Name + " < " + v.Name, v.Name + " < " + u.Name}})
	}
	return pairs
}
