package refine

// A transition s -a-> t is implied if s has another weak a-step to t: one that starts or ends with a
// silent step. Without silent cycles, all of those can go at once, and every weak step remains. So a weak
// quotient has one least set of transitions (Eloranta, Tienari and Valmari, "Essential transitions
// to bisimulation equivalences", 1997).
//
// A goal is a label with a target. One search goes backwards from the target over silent steps, then
// over the label, and then over silent steps again. It serves 256 goals, as the bits of four words. States
// are ranked so that silent steps lead down, and a search stops at the highest rank that can matter.
// Space is linear. Time is O(m² / 256) at worst, and near linear if silent paths are short.

import (
	"context"
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A pruner knows states by their ranks.
type pruner struct {
	poll *limit.Poller
	// The transitions into t are incoming[first[t]:first[t+1]]. Each is a label and a source, and they are sorted.
	first    []uint32
	incoming []uint64
	dropped  *bitset.BitSet // by position in incoming

	// landing holds, by state, the highest target of a visible step that it can take after silent ones.
	landing []uint32
	labels  []labelUse

	// A search has two halves: from the targets back to the visible step, and from there back to the sources.
	after, before front
}

// A front is the states that one half of a search has reached.
type front struct {
	arrivals []arrival // by state
	touched  []uint32
	pending  rankQueue
}

func newFront(arena *limit.Arena, states int) front {
	return front{arrivals: limit.Array[arrival](arena, states), pending: newRankQueue(states)}
}

// An arrival is the goals that a search has brought to a state. Those that took a silent step on the way are detours too.
type arrival struct{ goals, detours goalSet }

const batchGoals = 256

// A goalSet has a bit for each goal of a search. It is a struct, so that it can stay in registers.
type goalSet struct{ a, b, c, d uint64 }

func onlyGoal(i int) goalSet {
	var words [4]uint64
	words[i/64] = 1 << (i % 64)
	return goalSet{words[0], words[1], words[2], words[3]}
}

func (s goalSet) or(t goalSet) goalSet  { return goalSet{s.a | t.a, s.b | t.b, s.c | t.c, s.d | t.d} }
func (s goalSet) and(t goalSet) goalSet { return goalSet{s.a & t.a, s.b & t.b, s.c & t.c, s.d & t.d} }
func (s goalSet) empty() bool           { return s.a|s.b|s.c|s.d == 0 }

type labelUse struct {
	transitions, highestTarget uint32
	goals                      goalSet // of the current search
}

// A goal is the transitions incoming[from:to], which have one label and one target.
type goal struct {
	label            lts.Label
	target, from, to uint32
}

// WithoutImplied drops the implied transitions from a system that has no silent cycle. It may give the system itself.
func WithoutImplied(ctx context.Context, system *lts.Rows) (*lts.Rows, error) {
	if !slices.ContainsFunc(system.Edges, func(e lts.Edge) bool { return e.Label == lts.Tau }) {
		return system, nil
	}
	rank, n, err := SilentComponents(ctx, system)
	if err != nil {
		return nil, err
	}
	defer limit.Free(rank)
	arena := limit.NewArena(ctx)
	defer arena.Free()
	p := &pruner{
		poll: limit.NewPoller(ctx), first: limit.Array[uint32](arena, n+1), incoming: limit.Array[uint64](arena, len(system.Edges)),
		dropped: bitset.New(uint(len(system.Edges))), landing: limit.Array[uint32](arena, n), labels: limit.Array[labelUse](arena, len(system.Labels)),
		after: newFront(arena, n), before: newFront(arena, n),
	}
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	if err := p.index(system, rank); err != nil {
		return nil, err
	}
	if err := p.markImplied(); err != nil {
		return nil, err
	}
	return p.remainder(ctx, system, rank)
}

func (p *pruner) into(t uint32) []uint64 { return p.incoming[p.first[t]:p.first[t+1]] }

// intoBy gives the transitions into a state that have one label.
func (p *pruner) intoBy(t uint32, label lts.Label) []uint64 {
	row := p.into(t)
	from, _ := slices.BinarySearch(row, element(label, 0))
	to, _ := slices.BinarySearch(row, element(label+1, 0))
	return row[from:to]
}

func labelOf(x uint64) lts.Label { return lts.Label(x >> 32) }

func (p *pruner) index(system *lts.Rows, rank []uint32) error {
	for _, e := range system.Edges {
		p.first[rank[e.To]]++
	}
	for t := range system.States {
		p.first[t+1] += p.first[t]
	}
	for s, from := range rank {
		row := system.Out(lts.State(s))
		for _, e := range row {
			t, use := rank[e.To], &p.labels[e.Label]
			p.first[t]--
			p.incoming[p.first[t]] = element(e.Label, from)
			use.transitions++
			use.highestTarget = max(use.highestTarget, t)
			if e.Label != lts.Tau {
				p.landing[from] = max(p.landing[from], t)
			}
		}
		if err := p.poll.Spend(1 + len(row)); err != nil {
			return err
		}
	}
	for t := range uint32(system.States) {
		slices.Sort(p.into(t))
		for _, x := range p.intoBy(t, lts.Tau) {
			p.landing[uint32(x)] = max(p.landing[uint32(x)], p.landing[t])
		}
		if err := p.poll.Spend(1 + len(p.into(t))); err != nil {
			return err
		}
	}
	return nil
}

// markImplied searches for each goal that could have a detour. That needs another step with its label, and another way into its target.
func (p *pruner) markImplied() error {
	var batch []goal
	for t := range uint32(len(p.landing)) {
		hasSilentEntry := len(p.intoBy(t, lts.Tau)) > 0
		for at := p.first[t]; at < p.first[t+1]; {
			label := labelOf(p.incoming[at])
			count := uint32(len(p.intoBy(t, label)))
			if count > 1 || label != lts.Tau && hasSilentEntry && p.labels[label].transitions > 1 {
				batch = append(batch, goal{label, t, at, at + count})
			}
			at += count
			if len(batch) == batchGoals {
				if err := p.search(batch); err != nil {
					return err
				}
				batch = batch[:0]
			}
		}
	}
	return p.search(batch)
}

// search marks the implied transitions of some goals.
func (p *pruner) search(batch []goal) error {
	var labels []lts.Label
	var highestLanding, highestSource uint32
	for i, g := range batch {
		use := &p.labels[g.label]
		if use.goals.empty() {
			labels = append(labels, g.label)
		}
		use.goals = use.goals.or(onlyGoal(i))
		p.after.reach(g.target, onlyGoal(i), goalSet{})
		highestSource = max(highestSource, uint32(p.incoming[g.to-1]))
		if g.label == lts.Tau { // the second half alone finds its detours
			continue
		}
		for _, x := range p.incoming[g.from:g.to] {
			highestLanding = max(highestLanding, min(p.landing[uint32(x)], use.highestTarget))
		}
	}
	if err := p.spread(&p.after, highestLanding); err != nil {
		return err
	}
	if err := p.cross(labels); err != nil {
		return err
	}
	if err := p.spread(&p.before, highestSource); err != nil {
		return err
	}
	for i, g := range batch {
		p.labels[g.label].goals = goalSet{}
		for at := g.from; at < g.to; at++ {
			p.dropped.SetTo(uint(at), !p.before.arrivals[uint32(p.incoming[at])].detours.and(onlyGoal(i)).empty())
		}
	}
	p.after.forget()
	p.before.forget()
	return nil
}

func (f *front) reach(s uint32, goals, detours goalSet) {
	at := &f.arrivals[s]
	if at.goals.empty() {
		f.touched = append(f.touched, s)
		f.pending.add(s)
	}
	at.goals = at.goals.or(goals)
	at.detours = at.detours.or(detours)
}

func (f *front) forget() {
	for _, s := range f.touched {
		f.arrivals[s] = arrival{}
	}
	f.touched = f.touched[:0]
}

// spread hands goals backwards over silent steps, up to some rank. Going up, each state is final when it is met.
func (p *pruner) spread(f *front, highest uint32) error {
	var t uint32
	for done := 0; done < len(f.touched); done++ {
		t = f.pending.take(t)
		goals, work := f.arrivals[t].goals, 1
		for _, x := range p.into(t) {
			if x > element(lts.Tau, highest) {
				break
			}
			f.reach(uint32(x), goals, goals)
			work++
		}
		if err := p.poll.Spend(work); err != nil {
			return err
		}
	}
	return nil
}

// cross starts the second half of a search, going from the states that the first has reached to the sources of the steps into them that have their goals' labels.
func (p *pruner) cross(labels []lts.Label) error {
	const searchCost = 16 // in steps scanned
	for _, t := range p.after.touched {
		row := p.into(t)
		if len(row) <= searchCost*len(labels) {
			p.crossBy(t, row)
		} else {
			for _, label := range labels {
				p.crossBy(t, p.intoBy(t, label))
			}
		}
		if err := p.poll.Spend(1 + len(row)/searchCost); err != nil {
			return err
		}
	}
	return nil
}

func (p *pruner) crossBy(t uint32, steps []uint64) {
	at := &p.after.arrivals[t]
	for _, x := range steps {
		if goals := at.goals.and(p.labels[labelOf(x)].goals); !goals.empty() {
			p.before.reach(uint32(x), goals, goals.and(at.detours))
		}
	}
}

// remainder gives the system without the transitions that were marked.
func (p *pruner) remainder(ctx context.Context, system *lts.Rows, rank []uint32) (*lts.Rows, error) {
	if p.dropped.None() {
		return system, nil
	}
	arena := limit.NewArena(ctx)
	rest := &lts.Rows{Labels: system.Labels, Initial: system.Initial, States: system.States}
	rest.First = limit.Array[uint32](arena, system.States+1)
	rest.Edges = limit.Array[lts.Edge](arena, len(system.Edges)-int(p.dropped.Count()))[:0]
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	for s, from := range rank {
		row := system.Out(lts.State(s))
		for _, e := range row {
			t := rank[e.To]
			at, _ := slices.BinarySearch(p.into(t), element(e.Label, from))
			if !p.dropped.Test(uint(p.first[t]) + uint(at)) {
				rest.Edges = append(rest.Edges, e)
			}
		}
		rest.First[s+1] = uint32(len(rest.Edges))
		if err := p.poll.Spend(1 + len(row)); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// A rankQueue is a set of states, with an index of its words that are not empty.
type rankQueue struct {
	words []uint64
	used  *bitset.BitSet
}

func newRankQueue(states int) rankQueue {
	return rankQueue{make([]uint64, states/64+1), bitset.New(uint(states/64 + 1))}
}

func (q rankQueue) add(s uint32) {
	q.words[s/64] |= 1 << (s % 64)
	q.used.Set(uint(s / 64))
}

// take removes the lowest state, which is known to be at least low.
func (q rankQueue) take(low uint32) uint32 {
	at, _ := q.used.NextSet(uint(low / 64))
	word := q.words[at]
	q.words[at] = word & (word - 1)
	if q.words[at] == 0 {
		q.used.Clear(at)
	}
	return uint32(at)*64 + uint32(bits.TrailingZeros64(word))
}
