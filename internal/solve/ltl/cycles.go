package ltl

// The fair, accepting loops of a product, after Emerson and Lei ("Modalities for model checking: branching
// time logic strikes back", 1987). A loop through all of a strongly connected component keeps the most promises
// and is the fairest to weak groups, so if that loop fails in either, no other there will do. If it neglects a
// strong group, the vertices where that group is enabled are left out, and the rest is split again.
//
// Each round is linear, and disables a strong group for good. So weak fairness costs one round, and strong
// fairness at most one more for each group. The parts of the automaton are searched on all cores.

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
)

// fairComponents gives strongly connected sets of vertices, each with a loop that is fair and accepting.
// If all is set, every such loop is inside one of them.
func (p *product) fairComponents(workers int, all bool) ([][]vertex, error) {
	var parts int
	var err error
	if p.partOf, parts, err = p.parts(p.movesSoFar()); err != nil || parts == 0 {
		return nil, err
	}
	pagesOf := make([][]vertex, parts)
	for automaton, firsts := range p.directory {
		if part := p.partOf[automaton]; part != noPart {
			pagesOf[part] = append(pagesOf[part], slices.DeleteFunc(slices.Clone(firsts), func(v vertex) bool { return v == 0 })...)
		}
	}
	place, err := limit.Make[uint32](p.ctx, len(p.parent))
	if err != nil {
		return nil, err
	}
	defer limit.Free(place)
	sieve, err := newSieve(p.poll, p.system)
	if err != nil {
		return nil, err
	}
	defer limit.Free(sieve.enabled)
	splitters := make([]*splitter, min(parts, cmp.Or(max(workers, 0), runtime.GOMAXPROCS(0))))
	found, failures := make([][][]vertex, parts), make([]error, parts)
	var over atomic.Bool
	parallel.Each(len(splitters), parts, func(worker, part int) {
		if over.Load() {
			return
		}
		if splitters[worker] == nil {
			splitters[worker] = &splitter{product: p, poll: limit.NewPoller(p.ctx), sieve: sieve, place: place, tally: newTally(p.system)}
		}
		found[part], failures[part] = splitters[worker].search(pagesOf[part], all)
		if failures[part] != nil || !all && len(found[part]) > 0 {
			over.Store(true)
		}
	})
	return slices.Concat(found...), cmp.Or(failures...)
}

// A splitter searches parts, one at a time.
type splitter struct {
	*product
	poll  *limit.Poller
	sieve *sieve
	// place holds, for each vertex that is being split, one more than its index among them, and otherwise 0.
	// Splitters share it, and each reads only its own part.
	place []uint32
	arcs  []arc
	tally tally
}

// search takes the part with the given pages.
func (s *splitter) search(pages []vertex, all bool) (found [][]vertex, err error) {
	members, err := limit.Make[vertex](s.ctx, len(pages)<<s.pageBits)
	if err != nil {
		return nil, err
	}
	defer limit.Free(members)
	members = members[:0]
	for _, first := range pages {
		for v := first; v < first+1<<s.pageBits; v++ {
			if s.parent[v] != 0 {
				members = append(members, v)
			}
		}
	}
	for work := [][]vertex{members}; len(work) > 0 && (all || len(found) == 0); {
		fair, doubtful, err := s.round(work[len(work)-1])
		if err != nil {
			return nil, err
		}
		found, work = append(found, fair...), append(work[:len(work)-1], doubtful...)
	}
	return found, nil
}

// round splits some vertices. It gives the components that will do, and what is left of those that neglect a strong group.
func (s *splitter) round(members []vertex) (fair, doubtful [][]vertex, err error) {
	for i, v := range members {
		s.place[v] = uint32(i + 1)
	}
	component, components, err := s.candidates(members)
	if err != nil {
		return nil, nil, err
	}
	defer limit.Free(component)
	defer components.Free()
	for c := range uint32(components.Vertices() - 1) {
		inside := components.Out(c)
		for i, index := range inside {
			inside[i] = members[index]
		}
		accepting, err := s.survey(inside, func(v vertex) bool { return s.place[v] != 0 && component[s.place[v]-1] == c })
		switch {
		case err != nil:
			return nil, nil, err
		case !accepting || s.tally.neglects(Weak):
		case s.tally.neglects(Strong):
			doubtful = append(doubtful, slices.DeleteFunc(slices.Clone(inside), func(v vertex) bool { return s.tally.offersNeglected(s.stateOf(v)) }))
		default:
			fair = append(fair, slices.Clone(inside))
		}
	}
	for _, v := range members {
		s.place[v] = 0
	}
	return fair, doubtful, nil
}

// survey tallies a loop through all of a component, and reports whether that is accepting.
func (s *splitter) survey(component []vertex, inside func(vertex) bool) (accepting bool, err error) {
	var promised standing
	s.tally.reset()
	for _, v := range component {
		s.tally.visit(s.stateOf(v))
		if s.arcs, err = s.appendArcs(s.arcs[:0], v, true); err != nil {
			return false, err
		}
		for _, a := range s.arcs {
			if inside(a.to) {
				promised.add(s.promises.sets[a.promised])
				s.tally.take(a.label)
			}
		}
		if err := s.poll.Spend(1 + len(s.arcs)/4); err != nil {
			return false, err
		}
	}
	return promised.accepting(), nil
}
