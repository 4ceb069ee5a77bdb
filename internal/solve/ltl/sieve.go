package ltl

// Most components have no loop, or plainly neglect a weak group. One pass over the stored arcs
// finds those, with a bit for each of the first weak groups. Only the others are surveyed.

import (
	"math"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A mask is a set of weak groups, with one more bit that stands for any step.
type mask uint32

// anyStep counts as enabled everywhere, and as taken by each arc. So a component without a loop neglects it.
const anyStep mask = 1

type sieve struct {
	// taken has the groups of each label, and enabled those of each state.
	taken, enabled []mask
}

func newSieve(poll *limit.Poller, s *System) (*sieve, error) {
	bits, next := make([]mask, len(s.Groups)), anyStep<<1
	for g, fairness := range s.Groups {
		if fairness == Weak {
			bits[g], next = next, next<<1 // after the last bit, that gives none
		}
	}
	v := &sieve{taken: make([]mask, len(s.Meanings))}
	for label, m := range s.Meanings {
		for _, g := range m.Groups {
			v.taken[label] |= bits[g]
		}
	}
	var err error
	if v.enabled, err = limit.Make[mask](poll.Context(), s.States()); err != nil {
		return nil, err
	}
	rows := s.Rows()
	for state := range lts.State(s.Explored()) {
		for _, e := range rows.Out(state) {
			v.enabled[state] |= v.taken[e.Label]
		}
	}
	return v, poll.Spend(s.Explored())
}

// candidates gives the component of each member, and the members of each component, by their indices.
// The last component is not a real one: it has the members of all that the sieve catches.
func (s *splitter) candidates(members []vertex) (component []uint32, components graph.Graph, err error) {
	g, takes, err := s.subgraph(members)
	defer g.Free()
	defer limit.Free(takes)
	if err != nil {
		return nil, components, err
	}
	component, count, err := g.Components(s.ctx)
	if err != nil {
		return nil, components, err
	}
	// served has, by component, the groups that it takes or disables.
	served, err := limit.Make[mask](s.ctx, count)
	if err != nil {
		return nil, components, err
	}
	defer limit.Free(served)
	for i, c := range component {
		groups := ^(s.sieve.enabled[s.stateOf(members[i])] | anyStep)
		for at := g.First[i]; at < g.First[i+1]; at++ {
			if component[g.Targets[at]] == c {
				groups |= takes[at]
			}
		}
		served[c] |= groups
	}
	numbers := map[uint32]uint32{}
	for c, groups := range served {
		if groups == ^mask(0) {
			numbers[uint32(c)] = uint32(len(numbers))
		}
	}
	if len(numbers) == 0 {
		return component, graph.Graph{First: []uint32{0, 0}}, nil
	}
	for i, c := range component {
		component[i] = uint32(len(numbers))
		if served[c] == ^mask(0) {
			component[i] = numbers[c]
		}
	}
	components, err = graph.Group(s.ctx, component, len(numbers)+1)
	return component, components, err
}

// subgraph gives the arcs among the members, by their indices, and the groups that each takes.
func (s *splitter) subgraph(members []vertex) (g graph.Graph, takes []mask, err error) {
	if g.First, err = limit.Make[uint32](s.ctx, len(members)+1); err != nil {
		return g, nil, err
	}
	// The arrays start with room for the usual number of arcs.
	room := int(int64(len(members)) * int64(len(s.rows.Edges)) / int64(s.rows.States))
	for i, v := range members {
		if s.arcs, err = s.appendArcs(s.arcs[:0], v, true); err != nil {
			return g, takes, err
		}
		if free := min(cap(g.Targets), cap(takes)) - len(takes); free < len(s.arcs) {
			if g.Targets, takes, err = s.grow(g.Targets, takes, max(room, len(s.arcs))); err != nil {
				return g, takes, err
			}
		}
		for _, a := range s.arcs {
			if place := s.place[a.to]; place != 0 {
				g.Targets, takes = append(g.Targets, place-1), append(takes, s.sieve.takes(a.label))
			}
		}
		g.First[i+1] = uint32(len(takes))
		if s.poll.Due(1 + len(s.arcs)/4) {
			if err := s.poll.Spend(0); err != nil {
				return g, takes, err
			}
		}
	}
	if len(takes) > math.MaxInt32 {
		err = limit.ErrCapacity
	}
	return g, takes, err
}

func (s *splitter) grow(targets []uint32, takes []mask, extra int) (_ []uint32, _ []mask, err error) {
	if targets, err = limit.Grow(s.ctx, targets, extra); err == nil {
		takes, err = limit.Grow(s.ctx, takes, extra)
	}
	return targets, takes, err
}

func (v *sieve) takes(label lts.Label) mask {
	if label == noLabel {
		return anyStep
	}
	return v.taken[label] | anyStep
}
