package draw

// This file turns a transition system into a layered graph: one whose nodes
// lie in rows, and whose links join neighbouring rows only.
//
// A state at breadth-first depth d lies in row 2d. A transition has a node in
// each row that it passes, and the first of these, in an odd row, holds its
// label. So labels get room of their own, and parallel transitions part.
// A transition within a row dips into the row below; a self-loop is part of
// its state's node.
//
// The cost is linear in the nodes, of which there are O(transitions × depth).
// The scheme is that of Sugiyama, Tagawa and Toda (1981), with labels as nodes
// as in Graphviz's dot.

import (
	"fmt"
	"strconv"

	"ccscheck/lts"
)

// maxNodes bounds the work on a deep system with many long ways back.
const maxNodes = 100_000

const (
	labelInset = 4.0  // between a line and its label
	loopReach  = 22.0 // of a self-loop beyond its state
)

type nodeKind uint8

const (
	stateNode nodeKind = iota
	labelNode
	bendNode
)

type node struct {
	kind        nodeKind
	row, index  int     // index is the place within the row
	x           float64 // of the state's centre, or of the line
	left, right float64 // the room needed on each side of x
	up, down    []*node // the neighbours in the rows above and below
}

// A route is a transition, with its nodes from source to target.
// A self-loop has only its state.
type route struct {
	from  lts.State
	edge  lts.Edge
	label string
	nodes []*node
}

// dips reports whether r joins two states of one row.
func (r route) dips() bool { return len(r.nodes) == 3 && r.nodes[0].row == r.nodes[2].row }

type layered struct {
	radius float64 // of every state
	rows   [][]*node
	states []*node
	routes []route
	loops  [][]route // by state
	nodes  int
}

func newLayered(l *lts.LTS) (*layered, error) {
	g := &layered{
		radius: max(16, textWidth(strconv.Itoa(l.States()-1))/2+8),
		states: make([]*node, l.States()),
		loops:  make([][]route, l.States()),
	}
	visited, labels := g.addStates(l), shownApart(l.Labels(), longestLabel)
	for _, s := range visited {
		for _, e := range l.Out(s) {
			g.addRoute(route{from: s, edge: e, label: labels[e.Label]})
			if g.nodes > maxNodes {
				return nil, fmt.Errorf("the system is too tangled to draw: its transitions need more than %d bends; %s", maxNodes, advice)
			}
		}
	}
	return g, nil
}

// addStates adds the states breadth-first, and lists them in that order.
// A state that is not reached starts a search of its own.
func (g *layered) addStates(l *lts.LTS) []lts.State {
	var queue []lts.State
	visit := func(s lts.State, row int) {
		if g.states[s] == nil {
			g.states[s] = g.add(&node{kind: stateNode, row: row, left: g.radius, right: g.radius})
			queue = append(queue, s)
		}
	}
	visit(l.Initial(), 0)
	next := 0
	for root := lts.State(0); ; root++ {
		for ; next < len(queue); next++ {
			for _, e := range l.Out(queue[next]) {
				visit(e.To, g.states[queue[next]].row+2)
			}
		}
		if len(queue) == l.States() {
			return queue
		}
		visit(root, 0)
	}
}

func (g *layered) addRoute(r route) {
	source, target, width := g.states[r.from], g.states[r.edge.To], textWidth(r.label)
	r.nodes = []*node{source}
	if source == target {
		source.right = max(source.right, g.radius+loopReach+labelInset+width)
		g.loops[r.from] = append(g.loops[r.from], r)
		return
	}
	if source.row == target.row {
		r.nodes = append(r.nodes, g.add(&node{kind: labelNode, row: source.row + 1, left: width / 2, right: width / 2}))
	} else {
		step := 1
		if target.row < source.row {
			step = -1
		}
		r.nodes = append(r.nodes, g.add(&node{kind: labelNode, row: source.row + step, right: labelInset + width}))
		for row := source.row + 2*step; row != target.row; row += step {
			r.nodes = append(r.nodes, g.add(&node{kind: bendNode, row: row}))
		}
	}
	r.nodes = append(r.nodes, target)
	for i := range len(r.nodes) - 1 {
		upper, lower := r.nodes[i], r.nodes[i+1]
		if upper.row > lower.row {
			upper, lower = lower, upper
		}
		upper.down, lower.up = append(upper.down, lower), append(lower.up, upper)
	}
	g.routes = append(g.routes, r)
}

// add puts n at the end of its row.
func (g *layered) add(n *node) *node {
	for len(g.rows) <= n.row {
		g.rows = append(g.rows, nil)
	}
	n.index = len(g.rows[n.row])
	g.rows[n.row] = append(g.rows[n.row], n)
	g.nodes++
	return n
}

// sweeps gives how often a step may pass over the graph: the number wanted,
// or fewer in a large graph. It counts nodes, not time, so that every run agrees.
func (g *layered) sweeps(wanted int) int {
	const fullEffortUpTo = 20_000
	return max(4, min(wanted, wanted*fullEffortUpTo/g.nodes))
}
