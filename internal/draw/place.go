package draw

// This file gives coordinates to the nodes of an ordered, layered graph.
//
// Each row in turn moves as near to its neighbours as its order and the room
// between its nodes allow, in the sense of weighted least squares. That is an
// isotonic regression, which pooling adjacent violators solves exactly (Ayer
// and others, 1955). Later sweeps weigh a link by the inverse of its slant,
// which makes nearly upright links upright. A sweep is linear in the links.

import (
	"context"
	"math"

	"ccscheck/internal/base/limit"
)

// A wish is where something would like to be.
type wish struct {
	at, weight float64
	apart      float64 // the least distance from the one before
}

// settle gives the positions nearest to the wishes that keep them in order and apart.
func settle(wishes []wish) []float64 {
	type pool struct {
		sum, weight float64
		end         int
	}
	pools, positions, offset := make([]pool, 0, len(wishes)), make([]float64, len(wishes)), 0.0
	for i, w := range wishes {
		offset += w.apart
		positions[i] = offset
		p := pool{(w.at - offset) * w.weight, w.weight, i + 1}
		for len(pools) > 0 {
			last := pools[len(pools)-1]
			if last.sum/last.weight <= p.sum/p.weight {
				break
			}
			p.sum, p.weight, pools = p.sum+last.sum, p.weight+last.weight, pools[:len(pools)-1]
		}
		pools = append(pools, p)
	}
	i := 0
	for _, p := range pools {
		for ; i < p.end; i++ {
			positions[i] += p.sum / p.weight
		}
	}
	return positions
}

// placeAcross sets x in every node, and gives the width of the picture.
func (g *layered) placeAcross(ctx context.Context) (float64, error) {
	sweeps := g.sweeps(160)
	var wishes []wish
	for sweep := range sweeps {
		if err := limit.Check(ctx); err != nil {
			return 0, err
		}
		for i, row := range g.rows {
			if sweep%2 == 1 {
				row = g.rows[len(g.rows)-1-i]
			}
			wishes = wishes[:0]
			for j, n := range row {
				w := n.wish(sweep >= sweeps/2)
				if j > 0 {
					w.apart = distance(row[j-1], n)
				}
				wishes = append(wishes, w)
			}
			for j, x := range settle(wishes) {
				row[j].x = x
			}
		}
	}
	left, right := math.Inf(1), math.Inf(-1)
	for _, row := range g.rows {
		first, last := row[0], row[len(row)-1]
		left, right = min(left, first.x-first.left), max(right, last.x+last.right)
	}
	for _, row := range g.rows {
		for _, n := range row {
			n.x += margin - left
		}
	}
	return right - left + 2*margin, nil
}

// distance gives the least distance from a to the next node in its row.
func distance(a, b *node) float64 {
	space := 16.0
	switch {
	case a.kind == stateNode && b.kind == stateNode:
		space = 32
	case a.kind == bendNode && b.kind != stateNode:
		space = 12
	}
	return a.right + space + b.left
}

// wish gives the weighted mean of the neighbours of n.
func (n *node) wish(straighten bool) wish {
	const inertia = 1e-4 // holds a node that has no neighbours
	sum, total := n.x*inertia, inertia
	for _, others := range [][]*node{n.up, n.down} {
		for _, other := range others {
			weight := 1.0
			switch {
			case n.kind != stateNode && other.kind != stateNode:
				weight = 4 // a long line should run straight
			case len(n.up) == 2 && n.kind == labelNode:
				sum, total = sum+other.x/8, total+1.0/8 // a dip stays midway
				continue
			}
			if straighten {
				weight *= 8 / (8 + math.Abs(other.x-n.x))
			}
			sum, total = sum+weight*other.x, total+weight
		}
	}
	return wish{at: sum / total, weight: total}
}

// A band is the strip that a row takes. Lines cross it nearly upright and slant
// between bands, which keeps them off the labels.
type band struct{ top, bottom float64 }

func (b band) middle() float64 { return (b.top + b.bottom) / 2 }

// placeDown gives the band of each row, the first at top. The further the
// links between two rows go sideways, the further apart the rows lie.
func (g *layered) placeDown(top float64) []band {
	heights := make([]float64, len(g.rows))
	for s, n := range g.states {
		heights[n.row] = max(heights[n.row], 2*g.radius, lineHeight*float64(len(g.loops[s])))
	}
	bands := make([]band, len(g.rows))
	for i, row := range g.rows {
		bands[i] = band{top, top + max(heights[i], lineHeight)}
		slant := 0.0
		for _, n := range row {
			for _, lower := range n.down {
				slant = max(slant, math.Abs(lower.x-n.x))
			}
		}
		top = bands[i].bottom + min(20+slant/5, 400)
	}
	return bands
}
