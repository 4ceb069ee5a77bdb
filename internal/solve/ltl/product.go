package ltl

// The product of a system and an automaton. A vertex is a state of each. Its arcs are worked out
// when they are needed, and not stored. Vertices are numbered in pages, each for one state of the
// automaton and some consecutive states of the system. So a number is found without hashing, and
// an automaton with many states pays only for the stretches of the system that each one meets.

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A vertex is a page and a place in it. Page 0 is not used, so 0 is no vertex.
type vertex = uint32

// mostPageBits is the logarithm of the size of a page, for all but the smallest systems.
const mostPageBits = 7

type page struct {
	automaton uint32
	first     lts.State
}

type arc struct {
	to       vertex
	label    lts.Label
	promised uint32
}

type product struct {
	*letters
	ctx    context.Context
	system *System
	rows   lts.Rows

	pageBits uint8
	pages    []page
	// directory holds, by state of the automaton and stretch of the system, the first vertex of a page, or 0.
	directory [][]vertex

	// reached lists the vertices breadth-first. The parent of the first is itself, and that of one not reached is 0.
	reached, parent []vertex
	// open says that a vertex on the frontier was reached.
	open bool
	// partOf is as [tableau.parts] gives it, once all is reached.
	partOf []uint32
}

func newProduct(ctx context.Context, s *System, f *Formula) (*product, error) {
	l, err := newLetters(newTableau(limit.NewPoller(ctx), f), s)
	pageBits := min(mostPageBits, bits.Len(uint(s.States()-1)))
	return &product{letters: l, ctx: ctx, system: s, rows: s.Rows(), pageBits: uint8(pageBits), pages: []page{{}}}, err
}

func (p *product) free() {
	limit.Free(p.reached)
	limit.Free(p.parent)
	limit.Free(p.valuationOf)
}

func (p *product) split(v vertex) (automaton uint32, state lts.State) {
	pg := p.pages[v>>p.pageBits]
	return pg.automaton, pg.first + lts.State(v&(1<<p.pageBits-1))
}

func (p *product) stateOf(v vertex) lts.State {
	_, state := p.split(v)
	return state
}

// find gives a vertex, or 0 if it has no page yet.
func (p *product) find(automaton uint32, state lts.State) vertex {
	if int(automaton) >= len(p.directory) {
		return 0
	}
	first := p.directory[automaton][state>>p.pageBits]
	if first == 0 {
		return 0
	}
	return first + vertex(state&(1<<p.pageBits-1))
}

// add gives a page to a vertex that has none.
func (p *product) add(automaton uint32, state lts.State) (v vertex, err error) {
	for len(p.directory) <= int(automaton) {
		stretches := p.rows.States>>p.pageBits + 1
		if err := p.poll.Spend(stretches / 16); err != nil {
			return 0, err
		}
		p.directory = append(p.directory, make([]vertex, stretches))
	}
	first := int64(len(p.pages)) << p.pageBits
	end := first + 1<<p.pageBits
	if end > math.MaxInt32 {
		return 0, limit.ErrCapacity
	}
	if p.parent, err = limit.Grow(p.ctx, p.parent, int(end)-len(p.parent)); err != nil {
		return 0, err
	}
	p.parent = p.parent[:end]
	p.pages = append(p.pages, page{automaton, state >> p.pageBits << p.pageBits})
	p.directory[automaton][state>>p.pageBits] = vertex(first)
	return p.find(automaton, state), nil
}

// appendArcs adds the arcs of a vertex: all of them, or only those that stay in its part.
// For a vertex that the first search has left behind, it changes nothing in p and has no error.
func (p *product) appendArcs(arcs []arc, v vertex, inPart bool) (_ []arc, err error) {
	automaton, state := p.split(v)
	if int(state) >= len(p.valuationOf) {
		return arcs, nil
	}
	situation, last := p.situationOf(automaton, state), probeClass
	var moves []move
	for _, e := range p.rows.Out(state) {
		class := p.classOf[e.Label]
		if class == probeClass {
			continue
		}
		if class != last {
			if moves, err = p.movesOf(situation, class); err != nil {
				return arcs, err
			}
			last = class
		}
		for _, m := range moves {
			if inPart && p.partOf[m.to] != p.partOf[automaton] {
				continue
			}
			to := p.find(m.to, e.To)
			if to == 0 {
				if to, err = p.add(m.to, e.To); err != nil {
					return arcs, err
				}
			}
			arcs = append(arcs, arc{to, e.Label, m.promised})
		}
	}
	if last == probeClass {
		return p.appendStays(arcs, v, situation, inPart)
	}
	return arcs, nil
}

// appendStays is [product.appendArcs] for a deadlock.
func (p *product) appendStays(arcs []arc, v vertex, situation uint32, inPart bool) ([]arc, error) {
	automaton, state := p.split(v)
	moves, err := p.movesOf(situation, 0)
	for i := 0; i < len(moves) && err == nil; i++ {
		m := moves[i]
		if inPart && p.partOf[m.to] != p.partOf[automaton] {
			continue
		}
		to := p.find(m.to, state)
		if to == 0 {
			to, err = p.add(m.to, state)
		}
		arcs = append(arcs, arc{to, noLabel, m.promised})
	}
	return arcs, err
}

// reach searches breadth-first. It stops at a vertex without obligations and gives it, or gives 0 if there is none.
func (p *product) reach() (vertex, error) {
	root, err := p.add(p.initial, p.rows.Initial)
	if err != nil {
		return 0, err
	}
	p.reached, p.parent[root] = append(p.reached, root), root
	var arcs []arc
	for i := 0; i < len(p.reached); i++ {
		v := p.reached[i]
		automaton, state := p.split(v)
		if automaton == done {
			return v, nil
		}
		p.open = p.open || int(state) >= len(p.valuationOf)
		if arcs, err = p.appendArcs(arcs[:0], v, false); err != nil {
			return 0, err
		}
		if len(p.reached)+len(arcs) > cap(p.reached) {
			if p.reached, err = limit.Grow(p.ctx, p.reached, max(len(arcs), p.rows.States)); err != nil {
				return 0, err
			}
		}
		for _, a := range arcs {
			if p.parent[a.to] == 0 {
				p.reached, p.parent[a.to] = append(p.reached, a.to), v
			}
		}
		if p.poll.Due(1 + len(arcs)/4) {
			if err := p.poll.Spend(0); err != nil {
				return 0, err
			}
		}
	}
	return 0, nil
}

// pathTo gives the arcs of a shortest path from the root to a vertex that was reached.
func (p *product) pathTo(v vertex) (path []arc, err error) {
	var arcs []arc
	for ; p.parent[v] != v; v = p.parent[v] {
		if arcs, err = p.appendArcs(arcs[:0], p.parent[v], false); err != nil {
			return nil, err
		}
		path = append(path, arcs[slices.IndexFunc(arcs, func(a arc) bool { return a.to == v })])
	}
	slices.Reverse(path)
	return path, nil
}

// edges gives the steps of the system along some arcs. Those by which a deadlock stays are left out.
func (p *product) edges(path []arc) (edges []lts.Edge) {
	for _, a := range path {
		if a.label != noLabel {
			edges = append(edges, lts.Edge{Label: a.label, To: p.stateOf(a.to)})
		}
	}
	return edges
}
