package graph

// Two vertices are in one strongly connected component when each reaches the
// other. This is the path-based algorithm (Gabow, "Path-based depth-first search
// for strong and biconnected components", 2000), with explicit stacks so that long
// chains are safe. Time and space are linear.

import (
	"context"

	"ccscheck/internal/base/limit"
)

// Components gives each vertex the number of its strongly connected component,
// and the count of them. No edge leads to a component with a higher number.
func (g Graph) Components(ctx context.Context) (component []uint32, count int, err error) {
	n := uint32(g.Vertices())
	// A vertex holds 0 until it is visited, then one more than its place on the stack,
	// and at last the complement of its component, which is never less than that.
	if component, err = limit.Make[uint32](ctx, int(n)); err != nil {
		return nil, 0, err
	}
	type visit struct{ vertex, next uint32 }
	var path []visit
	var stack, roots []uint32
	poll := limit.NewPoller(ctx)
	enter := func(v uint32) {
		stack = append(stack, v)
		component[v] = uint32(len(stack))
		roots, path = append(roots, component[v]), append(path, visit{v, g.First[v]})
	}
	// In a breadth-first numbering most edges lead upwards, so this order keeps searches short and local.
	for i := range n {
		if start := n - 1 - i; component[start] == 0 {
			enter(start)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if v := top.vertex; top.next == g.First[v+1] {
				if path = path[:len(path)-1]; roots[len(roots)-1] == component[v] {
					bottom := component[v] - 1
					for _, member := range stack[bottom:] {
						component[member] = ^uint32(count)
					}
					stack, roots, count = stack[:bottom], roots[:len(roots)-1], count+1
				}
				if err := poll.Spend(1); err != nil {
					return nil, 0, err
				}
				continue
			}
			to := g.Targets[top.next]
			if top.next++; component[to] == 0 {
				enter(to)
				continue
			}
			for roots[len(roots)-1] > component[to] {
				roots = roots[:len(roots)-1]
			}
		}
	}
	for v := range component {
		component[v] = ^component[v]
	}
	return component, count, nil
}
