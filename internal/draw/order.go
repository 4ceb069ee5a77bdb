package draw

// This file orders each row of a layered graph so that few links cross.
//
// Sweeps go down and up in turn. Each sorts a row by the mean place of its
// nodes' neighbours in the row before, and then swaps adjacent nodes where
// that helps. The order with the fewest crossings is kept.
//
// A sweep costs O(links × log nodes), and the swaps the product of the degrees
// of adjacent nodes. This is the barycentre method of Sugiyama, Tagawa and
// Toda (1981).

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
)

func (g *layered) order(ctx context.Context) error {
	best, fewest := make([][]*node, len(g.rows)), math.MaxInt
	for sweep := range g.sweeps(32) {
		if err := limit.Check(ctx); err != nil {
			return err
		}
		for i := range g.rows {
			if sweep%2 == 0 {
				sortRow(g.rows[i], func(n *node) []*node { return n.up })
			} else {
				sortRow(g.rows[len(g.rows)-1-i], func(n *node) []*node { return n.down })
			}
		}
		// A swap that gains nothing can open the way to one that does.
		g.swapAdjacent(sweep%4 >= 2)
		g.swapAdjacent(false)
		if count := g.crossings(); count < fewest {
			fewest = count
			for i, row := range g.rows {
				best[i] = append(best[i][:0], row...)
			}
		}
		if fewest == 0 {
			break
		}
	}
	g.rows = best
	for _, row := range g.rows {
		renumber(row)
	}
	return nil
}

func renumber(row []*node) {
	for i, n := range row {
		n.index = i
	}
}

// sortRow sorts by barycentre. A node without neighbours keeps its place.
func sortRow(row []*node, neighbours func(*node) []*node) {
	type keyed struct {
		node *node
		mean float64
	}
	moving := make([]keyed, 0, len(row))
	for _, n := range row {
		if others := neighbours(n); len(others) > 0 {
			sum := 0
			for _, other := range others {
				sum += other.index
			}
			moving = append(moving, keyed{n, float64(sum) / float64(len(others))})
		}
	}
	slices.SortFunc(moving, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.mean, b.mean), a.node.index-b.node.index)
	})
	for i, n := range row {
		if len(neighbours(n)) > 0 {
			row[i], moving = moving[0].node, moving[1:]
		}
	}
	renumber(row)
}

func (g *layered) swapAdjacent(onTies bool) {
	for _, row := range g.rows {
		for i := range len(row) - 1 {
			a, b := row[i], row[i+1]
			now := inversions(a.up, b.up) + inversions(a.down, b.down)
			if now == 0 {
				continue
			}
			if swapped := inversions(b.up, a.up) + inversions(b.down, a.down); swapped < now || onTies && swapped == now {
				row[i], row[i+1] = b, a
				a.index, b.index = i+1, i
			}
		}
	}
}

// inversions counts the crossings between the links of one node and those of
// a node to its right, given their other ends.
func inversions(left, right []*node) int {
	count := 0
	for _, a := range left {
		for _, b := range right {
			if a.index > b.index {
				count++
			}
		}
	}
	return count
}

// crossings counts the pairs of links that cross, with a Fenwick tree of the
// lower ends seen so far.
func (g *layered) crossings() int {
	count := 0
	for i := range len(g.rows) - 1 {
		tree, seen := make([]int, len(g.rows[i+1])+1), 0
		for _, n := range g.rows[i] {
			for _, lower := range n.down {
				count += seen
				for k := lower.index + 1; k > 0; k -= k & -k {
					count -= tree[k]
				}
			}
			for _, lower := range n.down {
				seen++
				for k := lower.index + 1; k < len(tree); k += k & -k {
					tree[k]++
				}
			}
		}
	}
	return count
}
