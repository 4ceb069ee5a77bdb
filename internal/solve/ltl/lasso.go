package ltl

// A short lasso. The shortest one is NP-hard to find, so this is the greedy method of Clarke, Grumberg, McMillan
// and Zhao ("Efficient generation of counterexamples and witnesses in symbolic model checking", 1995). The stem
// is a shortest path into a fair component. The loop goes to the nearest arc that meets a need, again and again,
// and then back. That is one breadth-first search for each promise and group. A few entries are tried, the nearest first.

import (
	"errors"
	"slices"

	"ccscheck/internal/base/limit"
)

// Further entries are tried only within these bounds.
const mostEntries, mostArcs = 32, 1 << 20

// A looper builds loops.
type looper struct {
	*product
	// region holds, for each vertex of a fair component, one more than the number of that component.
	region []uint32
	tally  tally
	work   int
}

// lasso gives a run that ends in one of the components.
func (p *product) lasso(f *Formula, components [][]vertex) (best *Run, err error) {
	l := looper{product: p, tally: newTally(p.system)}
	if l.region, err = limit.Make[uint32](p.ctx, len(p.parent)); err != nil {
		return nil, err
	}
	defer limit.Free(l.region)
	for i, component := range components {
		for _, v := range component {
			l.region[v] = uint32(i + 1)
		}
	}
	trimmer := newTrimmer(p.poll, p.system, f)
	for i, tried := 0, 0; i < len(p.reached) && tried < mostEntries && l.work < mostArcs; i++ {
		entry := p.reached[i]
		if l.region[entry] == 0 {
			continue
		}
		tried++
		run, err := l.through(entry)
		if err != nil {
			return nil, err
		}
		if run, err = trimmer.trim(run); err != nil {
			return nil, err
		}
		if best == nil || run.shorter(best) {
			best = run
		}
	}
	return best, nil
}

func (l *looper) through(entry vertex) (*Run, error) {
	stem, err := l.pathTo(entry)
	if err != nil {
		return nil, err
	}
	l.work += len(stem)
	loop, err := l.loop(entry)
	run := &Run{Stem: l.edges(stem), Loop: l.edges(loop)}
	run.Stays = len(run.Loop) == 0
	return run, err
}

func (l *looper) loop(entry vertex) (loop []arc, err error) {
	var promised standing
	l.tally.reset()
	l.tally.visit(l.stateOf(entry))
	for at := entry; at != entry || !promised.accepting() || !l.tally.fair(); {
		goal := func(a arc) bool { return a.to == entry }
		if len(promised.promises) > 0 || !l.tally.fair() {
			goal = l.needs(promised.promises)
		}
		path, err := l.nearest(at, goal)
		if err != nil {
			return nil, err
		}
		for _, a := range path {
			at = a.to
			promised.add(l.promises.sets[a.promised])
			l.tally.take(a.label)
			l.tally.visit(l.stateOf(at))
		}
		loop = append(loop, path...)
	}
	return loop, nil
}

// needs gives the test of an arc that keeps one of the promises, serves a neglected group, or disables a weak one.
func (l *looper) needs(promises []node) func(arc) bool {
	var weak []int32
	for _, g := range l.tally.offered {
		if l.system.Groups[g] == Weak && l.tally.neglected(g) {
			weak = append(weak, g)
		}
	}
	return func(a arc) bool {
		return !subset(promises, l.promises.sets[a.promised]) || l.tally.serves(a.label) ||
			len(weak) > 0 && !subset(weak, l.system.enabled(l.stateOf(a.to)))
	}
}

// nearest gives a shortest path, within a component, whose last arc passes a test.
func (l *looper) nearest(start vertex, goal func(arc) bool) (path []arc, err error) {
	type arrival struct {
		arc
		from int
	}
	queue, met := []arrival{{arc: arc{to: start}}}, map[vertex]bool{start: true}
	var arcs []arc
	for i := 0; i < len(queue); i++ {
		if arcs, err = l.appendArcs(arcs[:0], queue[i].to, true); err != nil {
			return nil, err
		}
		l.work += len(arcs)
		if err := l.poll.Spend(len(arcs)); err != nil {
			return nil, err
		}
		for _, a := range arcs {
			switch {
			case l.region[a.to] != l.region[start]:
			case goal(a):
				for path = []arc{a}; i > 0; i = queue[i].from {
					path = append(path, queue[i].arc)
				}
				slices.Reverse(path)
				return path, nil
			case !met[a.to]:
				queue, met[a.to] = append(queue, arrival{a, i}), true
			}
		}
	}
	return nil, errors.New("ltl: internal error: a fair component has no fair loop")
}
