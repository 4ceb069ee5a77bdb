package refine

// A row of a quotient is the sorted set of the transitions of some states. Runs of rows are
// made side by side, and joined in order.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
	"ccscheck/lts"
)

// A rowRun is the rows of some consecutive classes.
type rowRun struct {
	from, to uint32
	elements []uint64
	ends     []uint32 // of each row in elements
}

// Quotient gives the system with one state for each class. It may be the system itself.
func (p *Partition) Quotient(ctx context.Context) (q *lts.Rows, err error) {
	if p.unchanged() {
		return p.system, nil
	}
	q = &lts.Rows{Labels: p.system.Labels, Initial: lts.State(p.classOf[p.system.Initial]), States: p.Count}
	q.First, err = limit.Make[uint32](ctx, p.Count+1)
	if err != nil {
		return nil, err
	}
	var next uint32
	take := func(run *rowRun) bool {
		run.from = next
		for int(next) < p.Count && p.sources.First[next]-p.sources.First[run.from] < taskStates {
			next++
		}
		run.to = next
		return run.from < run.to
	}
	join := func(run *rowRun) (err error) {
		start := uint32(len(q.Edges))
		q.Edges, err = limit.Grow(ctx, q.Edges, len(run.elements))
		if err != nil {
			return err
		}
		for _, x := range run.elements {
			q.Edges = append(q.Edges, lts.Edge{Label: lts.Label(x >> 32), To: lts.State(x)})
		}
		for i, end := range run.ends {
			q.First[int(run.from)+i+1] = start + end
		}
		return nil
	}
	if err := parallel.Pipeline(ctx, take, p.makeRows, join); err != nil {
		return nil, err
	}
	return q, nil
}

func (p *Partition) makeRows(run *rowRun) {
	all := run.elements[:0]
	run.ends = run.ends[:0]
	// A large class repeats its transitions many times. Most repeats are dropped here, before they are sorted.
	var recent [256]struct {
		element uint64
		row     uint32 // one more than the class
	}
	touchRows(p.system, p.sources.Targets[p.sources.First[run.from]:p.sources.First[run.to-1]])
	for c := run.from; c < run.to; c++ {
		start, tidy := len(all), 1<<10
		for _, s := range p.sources.Out(c) {
			for _, e := range p.system.Out(lts.State(s)) {
				x := element(e.Label, p.classOf[e.To])
				seen := &recent[uint8(scramble(x))]
				if (seen.element != x || seen.row != c+1) && p.keeps(lts.State(s), e) {
					seen.element, seen.row = x, c+1
					all = append(all, x)
				}
			}
			if len(all)-start > tidy {
				all = all[:start+len(sortSet(all[start:]))]
				tidy = max(tidy, 2*(len(all)-start))
			}
		}
		all = all[:start+len(sortSet(all[start:]))]
		run.ends = append(run.ends, uint32(len(all)))
	}
	run.elements = all
}

func (p *Partition) keeps(s lts.State, e lts.Edge) bool {
	return e.Label != lts.Tau || p.loops == keepAll || p.classOf[e.To] != p.classOf[s] || p.loops == keepSelf && e.To == s
}

// unchanged reports whether the quotient would be the system, state for state.
func (p *Partition) unchanged() bool {
	for s, c := range p.classOf {
		if uint32(s) != c || p.loops == keepNone && slices.Contains(p.system.Out(lts.State(s)), lts.Edge{Label: lts.Tau, To: lts.State(s)}) {
			return false
		}
	}
	return true
}
