package network

// Under symmetry, each target is replaced by its representative: its values are permuted into the order of their
// signatures, and the parts of each composition are sorted. The labels of a state are those that it has itself.
//
// This works on tiles: the components of all slots, and the filters of all hubs, numbered as they are met.
// A tile keeps its sketch, and each worker remembers its images. Parts are sorted by their homes, and then by their numbers. A
// home is a tile of the first state, or of a fork. A new tile gets that of the slot where it was met, so most stay in their slots.
//
// A round first finds, on all cores, the representatives whose tiles and local states are known. It learns the others in order.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/symmetry"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// Symmetry says which states are one.
type Symmetry struct {
	Group *symmetry.Group
	// Telling, if not nil, is the error that ends a search at a label which the group would change.
	Telling error
}

type merging struct {
	Symmetry
	tiles  []tile
	tileOf table[term.Term] // one more than a number
	// ofSlot holds the tile of each local state, by the id of its slot. Fresh lists the local states that lack theirs.
	ofSlot  [][]uint32
	fresh   []lessonWish
	trees   []*tree // by frame
	byShape map[string]*tree

	// unknown holds, by batch, the targets that must be learned.
	unknown [][]int32
	// checked counts the labels that are known not to tell.
	checked int
	alike   bool
}

// A tile is a component, or a filter around a hole.
type tile struct {
	symmetry.Sketch
	term term.Term
	home uint32
	// slot is the id of the first that held it, or 0.
	slot uint32
}

// MergeBy makes each state stand for all that are symmetric to it. No state may have been expanded, and a store with owners must have dropped them.
func (n *Network) MergeBy(ctx context.Context, s Symmetry) (err error) {
	n.merging = &merging{Symmetry: s, byShape: map[string]*tree{}, checked: 1}
	n.budgets.MemoAfter = math.MaxInt // a memo knows nothing of twins
	for _, f := range n.frames {
		for i := range f.slots {
			n.merging.fresh = append(n.merging.fresh, lessonWish{&f.slots[i], 0})
		}
	}
	n.hire(ctx, 1)
	n.initial, _, err = n.representative(n.start)
	return err
}

// HasAlike reports whether two processes have been seen in one state or in another's, or may be since some have come or gone.
func (n *Network) HasAlike() bool { return n.merging.alike || len(n.frames) > 1 }

// representative gives that of any state, with the permutation that leads there.
func (n *Network) representative(t term.Term) (explore.Key, symmetry.Permutation, error) {
	key, a := n.Key(t), n.arrangerOf(0)
	err := n.learnRepresentative(&key)
	return key, slices.Clone(a.sorter.Images), err
}

func (n *Network) learnRepresentative(key *explore.Key) error {
	if err := n.meetFresh(); err != nil {
		return err
	}
	a := n.arrangerOf(0)
	a.learning = true
	_, err := a.represent(key)
	a.learning = false
	return err
}

// mergeTargets takes batches that are expanded and sealed.
func (n *Network) mergeTargets(batches []*explore.Batch) error {
	m := n.merging
	if err := cmp.Or(n.checkLabels(), n.meetFresh()); err != nil {
		return err
	}
	n.arrangerOf(len(n.workers) - 1)
	m.unknown = append(m.unknown, make([][]int32, max(0, len(batches)-len(m.unknown)))...)
	errs, work := make([]error, len(batches)), 0
	for _, b := range batches {
		work += len(b.Labels) * (2 + (n.widest+m.Group.Len())/8)
	}
	n.work += work
	n.spread(len(batches), 4*work, func(w *worker, i int) {
		m.unknown[i], errs[i] = w.arranger.representAll(batches[i], m.unknown[i][:0])
	})
	for i, b := range batches {
		for _, at := range m.unknown[i] {
			key := b.Targets.At(int(at))
			if errs[i] = cmp.Or(errs[i], n.learnRepresentative(&key)); errs[i] != nil {
				break
			}
			b.Targets.Set(int(at), key)
		}
		if errs[i] != nil {
			return errs[i]
		}
	}
	n.spread(len(batches), work, func(_ *worker, i int) { batches[i].Seal() })
	return n.meetFresh()
}

// checkLabels gives an error if a new label tells.
func (n *Network) checkLabels() error {
	m := n.merging
	for ; m.Telling != nil && m.checked < len(n.labels.actions); m.checked++ {
		action := n.labels.actions[m.checked]
		if action.Direction == program.Silent {
			continue
		}
		structure := action.Structure(n.store.Heap())
		if m.Group.Moves(lts.Value{Kind: lts.KindList, Items: slices.Concat(structure.Indices, structure.Values)}) {
			return m.Telling
		}
	}
	return nil
}

// meetFresh gives the new local states their tiles, and the new frames their trees.
func (n *Network) meetFresh() error {
	m := n.merging
	if len(m.fresh) == 0 {
		return nil
	}
	const sketchWork = 64
	n.arrangerOf(len(n.workers) - 1)
	sketches, errs := make([]symmetry.Sketch, len(m.fresh)), make([]error, len(m.fresh))
	n.spreadTasks(len(m.fresh), sketchWork, func(w *worker, i int) {
		if t := m.fresh[i].slot.terms[m.fresh[i].local]; m.find(t) < 0 {
			sketches[i], errs[i] = w.arranger.sketchOf(t)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	m.ofSlot = append(m.ofSlot, make([][]uint32, int(n.slotCount)+1-len(m.ofSlot))...)
	for i, fresh := range m.fresh {
		s := fresh.slot
		number := m.find(s.terms[fresh.local])
		if number < 0 {
			number = n.addTile(s.terms[fresh.local], sketches[i], m.homeOf(s))
		}
		p := &m.tiles[number]
		p.slot = cmp.Or(p.slot, s.id)
		m.alike = m.alike || p.slot != s.id
		m.ofSlot[s.id] = limit.Append(m.ofSlot[s.id], uint32(number))
	}
	m.fresh = m.fresh[:0]
	for len(m.trees) < len(n.frames) {
		if err := n.addTree(n.frames[len(m.trees)]); err != nil {
			return err
		}
	}
	return nil
}

// find gives the number of a tile, or -1.
func (m *merging) find(t term.Term) int { return int(m.tileOf.get(hashWord(uint64(t)), t)) - 1 }

// homeOf gives the home of what a slot holds, or -1 if no representative has had its frame.
func (m *merging) homeOf(s *slot) int {
	if number := frameNumber(s.frame.header); int(number) < len(m.trees) && m.trees[number].homes != nil {
		return int(m.trees[number].homes[s.index])
	}
	return -1
}

// addTile gives the number of a new tile. Without a home, it is its own.
func (n *Network) addTile(t term.Term, sketch symmetry.Sketch, home int) int {
	m := n.merging
	number := len(m.tiles)
	if home < 0 {
		home = number
	}
	m.tiles = limit.Append(m.tiles, tile{Sketch: sketch, term: t, home: uint32(home)})
	m.tileOf.set(hashWord(uint64(t)), t, uint32(number)+1)
	n.work += 4 + len(sketch.Mentions)
	return number
}

// addCandidatesOfOneTwin is addCandidates under symmetry. A twin is a component that equals its left sibling. It need start
// no step, since that sibling's steps lead to the same representatives. As one of a row may send, two are enough to listen.
func (w *worker) addCandidatesOfOneTwin(state uint32, f *frame, locals []uint32, heard uint64) {
	signs, first, twins := w.signs[:len(locals)], len(w.candidates), 0
	for i := 1; i < len(locals); i++ {
		if own, left := &f.slots[i], &f.slots[i-1]; own.terms[locals[i]] == left.terms[locals[i-1]] && own.parent == left.parent {
			signs[i] = &twin
			twins++
		}
	}
	w.addCandidates(state, signs, heard)
	if twins > 1 {
		kept := slices.DeleteFunc(w.candidates[first:], func(c candidate) bool {
			slot := int(w.cache.rules[c.rule].partner) - 1
			return slot > 0 && signs[slot] == &twin && signs[slot-1] == &twin
		})
		w.candidates = w.candidates[:first+len(kept)]
	}
}

// twin is a sign without rules.
var twin sign
