package spec

// A variable is live at a position if some path from there uses it before it binds it. Pairs that differ
// only in dead variables are one pair. This is the usual backward analysis: a least fixpoint, with a work list.

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/limit"
	"ccscheck/linda/internal/syntax"
)

// findLive sets each node's live variables, and drops the bindings of dead ones.
func findLive(poll *limit.Poller, nodes []*node) error {
	before := make([][]*node, len(nodes))
	none := &bitset.BitSet{}
	for _, n := range nodes {
		n.live = none
		for _, next := range n.next {
			before[next.index] = append(before[next.index], n)
		}
	}
	queued := slices.Repeat([]bool{true}, len(nodes))
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		queued[n.index] = false
		if err := poll.Spend(8 * (1 + len(n.next) + len(n.patterns))); err != nil {
			return err
		}
		live := liveAt(n)
		if n.live.IsSuperSet(live) {
			continue
		}
		n.live = live
		for _, earlier := range before[n.index] {
			if !queued[earlier.index] {
				queued[earlier.index], queue = true, append(queue, earlier)
			}
		}
	}
	for _, n := range nodes {
		for _, p := range n.patterns {
			if n.kind != requestNode || !p.test { // what follows a test is known at its answerNode
				p.binds = slices.DeleteFunc(p.binds, func(b binding) bool { return !n.next[0].live.Test(b.variable) })
			}
		}
	}
	return nil
}

func liveAt(n *node) *bitset.BitSet {
	live := &bitset.BitSet{}
	for i, next := range n.next {
		if i == 0 || n.kind != randomNode && (n.kind != enterNode || n.rep.min == 0) {
			live.InPlaceUnion(next.live)
		}
		if i > 0 || n.kind == owingNode { // which keeps what its primitives have bound so far
			continue
		}
		for _, p := range n.patterns {
			for _, b := range p.binds {
				if p.test == (n.kind == answerNode) {
					live.Clear(b.variable)
				}
			}
		}
	}
	use := func(e *syntax.Expr) {
		if e.Op == syntax.Variable {
			live.Set(uint(e.Var.Index))
		}
	}
	n.cond.Walk(use)
	if n.kind != answerNode {
		for _, p := range n.patterns {
			p.source.Walk(use)
		}
	}
	return live
}
