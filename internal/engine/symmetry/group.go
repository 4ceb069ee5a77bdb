// Package symmetry chooses one state for all those that differ only by a permutation of symmetric values,
// and finds which permutations a claim allows (Ip and Dill, "Better verification through symmetry", 1996).
//
// Take `symmetric Site = 3` and the state Lock(Site3) | Wait(Site1) | Idle(Site2) | Hold(Site3). Each value gets a
// signature from the places where it occurs. The values are sorted by those, and renamed in that order. The state in
// which Site1 holds the lock and Site2 waits has the same signatures, on other values, and so is renamed to the same.
//
// Any permutation gives a state that behaves alike, so signatures only have to be good, and never exact. But the
// claim must not see it. One that asks about Site1 later on allows only the permutations that leave Site1 alone.
package symmetry

import (
	"slices"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A Group is all the permutations that move each value within its cell. It numbers the values of all sorts in one row.
type Group struct {
	sorts  []program.Symmetric
	values []value.Value
	// cells lists those of two values or more, each in ascending order.
	cells [][]int32
	// cellOf is the first number in the cell of each value, and free says that there are more.
	cellOf []int32
	free   []bool
}

// Whole gives the group that leaves some values alone, and permutes the rest of each sort in every way.
func Whole(sorts []program.Symmetric, fixed []value.Value) *Group {
	g := &Group{sorts: sorts}
	var cells [][]int32
	for _, s := range sorts {
		var cell []int32
		for index := range s.Size {
			if v := s.Value(index); !slices.Contains(fixed, v) {
				cell = append(cell, int32(len(g.values)))
			}
			g.values = append(g.values, s.Value(index))
		}
		cells = append(cells, cell)
	}
	return g.withCells(cells)
}

func (g *Group) withCells(cells [][]int32) *Group {
	own := &Group{sorts: g.sorts, values: g.values, cellOf: g.Identity(), free: make([]bool, len(g.values))}
	for _, cell := range cells {
		if len(cell) < 2 {
			continue
		}
		own.cells = append(own.cells, cell)
		for _, v := range cell {
			own.cellOf[v], own.free[v] = cell[0], true
		}
	}
	return own
}

// Trivial gives the group that moves none of the values of g.
func (g *Group) Trivial() *Group { return g.withCells(nil) }

// IsTrivial reports whether g moves no value.
func (g *Group) IsTrivial() bool { return len(g.cells) == 0 }

// Len gives the number of values.
func (g *Group) Len() int { return len(g.values) }

// Number gives that of a symmetric value.
func (g *Group) Number(v value.Value) int32 {
	sort, index := v.Sort()
	for i := 0; g.sorts[i].Sort != sort; i++ {
		index += g.sorts[i].Size
	}
	return int32(index)
}

// Colour gives a hash that two values share if they are in one cell.
func (g *Group) Colour(v value.Value) uint64 { return uint64(g.values[g.cellOf[g.Number(v)]]) }

// A Permutation holds the number of each value's image.
type Permutation []int32

// Identity gives the permutation that moves nothing.
func (g *Group) Identity() Permutation {
	p := make(Permutation, len(g.values))
	for v := range p {
		p[v] = int32(v)
	}
	return p
}

// Inverse gives the permutation that undoes p.
func (p Permutation) Inverse() Permutation {
	inverse := make(Permutation, len(p))
	for v, image := range p {
		inverse[image] = int32(v)
	}
	return inverse
}

// Then gives the permutation that applies p and then q.
func (p Permutation) Then(q Permutation) Permutation {
	both := make(Permutation, len(p))
	for v, image := range p {
		both[v] = q[image]
	}
	return both
}

// OnValues gives p as a function on values. It follows later changes of p.
func (g *Group) OnValues(p Permutation) value.Permutation {
	return func(v value.Value) value.Value { return g.values[p[g.Number(v)]] }
}

// rotation gives the permutation that takes each of some values to the next, and the last to the first.
func (g *Group) rotation(values ...int32) Permutation {
	p := g.Identity()
	for i, v := range values {
		p[v] = values[(i+1)%len(values)]
	}
	return p
}

// generatorsOf gives permutations that together make up all those of a cell.
func (g *Group) generatorsOf(cell []int32) []Permutation {
	if len(cell) == 2 {
		return []Permutation{g.rotation(cell...)}
	}
	return []Permutation{g.rotation(cell[:2]...), g.rotation(cell...)}
}

func (g *Group) generators() (all []Permutation) {
	for _, cell := range g.cells {
		all = append(all, g.generatorsOf(cell)...)
	}
	return all
}

// where gives a group within g whose permutations pass a test. Two that pass must compose to one that would.
// Most often a cell passes whole, or without its first few values. Otherwise it is dealt into smaller ones by swaps, while some tries last.
func (g *Group) where(passes func(Permutation) bool, tries int) *Group {
	const mostSpared = 3
	fails := func(p Permutation) bool { return !passes(p) }
	var cells [][]int32
	for _, cell := range g.cells {
		var smaller [][]int32
		for spared := 0; spared <= min(mostSpared, len(cell)-2) && smaller == nil; spared++ {
			if !slices.ContainsFunc(g.generatorsOf(cell[spared:]), fails) {
				smaller, cell = [][]int32{slices.Clone(cell[spared:])}, cell[:spared]
			}
		}
		for _, v := range cell {
			at := slices.IndexFunc(smaller, func(other []int32) bool {
				tries--
				return tries >= 0 && passes(g.rotation(other[0], v))
			})
			if at < 0 {
				smaller = append(smaller, []int32{v})
			} else {
				smaller[at] = append(smaller[at], v)
				slices.Sort(smaller[at])
			}
		}
		cells = append(cells, smaller...)
	}
	return g.withCells(cells)
}
