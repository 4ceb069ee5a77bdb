package bisim

// A weak signature says, for each label, in which blocks a weak move can end. In a wide fan
// many states and labels have the same large set of blocks, so a signature only points at its
// sets. Each level numbers the sets that it meets, and takes each union of them once.

import (
	"slices"

	"ccscheck/lts"
)

// A blockSet is sorted, and never changed.
type blockSet struct{ blocks []uint32 }

// An outcome is where the weak moves of a state with one label can end.
type outcome struct {
	label lts.Label
	ends  *blockSet
}

type weakSigner struct {
	*levels
	silently []*blockSet // by state
	visibly  [][]outcome // by state

	// The sets of this level.
	sets      []*blockSet
	numbers   map[*blockSet]uint32
	byContent map[string]uint32
	unions    map[string]uint32 // by the numbers of their parts
	key       []byte            // scratch
}

func newWeakSigner(l *levels) *weakSigner {
	return &weakSigner{levels: l, silently: make([]*blockSet, l.States), visibly: make([][]outcome, l.States)}
}

// sign takes states that come after their silent successors. Their signatures are good for this level only.
func (w *weakSigner) sign(dirty []uint32) error {
	w.sets = nil
	w.numbers, w.byContent, w.unions = map[*blockSet]uint32{}, map[string]uint32{}, map[string]uint32{}
	for _, s := range dirty {
		blocks := []uint32{w.block[s]}
		for _, e := range w.Out(lts.State(s)) {
			if e.Label == lts.Tau {
				blocks = append(blocks, w.silently[e.To].blocks...)
			}
		}
		w.silently[s] = w.numbered(w.collect(blocks))
		if err := w.spend(1); err != nil {
			return err
		}
	}
	for _, s := range dirty {
		w.signVisibly(s)
		if err := w.spend(1); err != nil {
			return err
		}
	}
	return nil
}

func (w *weakSigner) signVisibly(s uint32) {
	element := func(label lts.Label, set uint32) uint64 { return uint64(label)<<32 | uint64(set) }
	var parts []uint64
	for _, m := range w.steps(lts.State(s)) {
		if m.label != lts.Tau {
			parts = append(parts, element(m.label, w.number(w.silently[m.end])))
			continue
		}
		for _, o := range w.visibly[m.end] {
			parts = append(parts, element(o.label, w.number(o.ends)))
		}
	}
	w.work += len(parts)
	slices.Sort(parts)
	parts = slices.Compact(parts)
	w.signature[s] = append(w.signature[s][:0], element(lts.Tau, w.number(w.silently[s])))
	w.visibly[s] = w.visibly[s][:0]
	var sets []uint32
	for i, part := range parts {
		label := lts.Label(part >> 32)
		sets = append(sets, uint32(part))
		if i+1 < len(parts) && lts.Label(parts[i+1]>>32) == label {
			continue
		}
		union := w.union(sets)
		w.signature[s] = append(w.signature[s], element(label, union))
		w.visibly[s] = append(w.visibly[s], outcome{label, w.numbered(union)})
		sets = sets[:0]
	}
}

func (w *weakSigner) numbered(number uint32) *blockSet { return w.sets[number] }

// number gives a set the number that all equal ones have at this level.
func (w *weakSigner) number(set *blockSet) uint32 {
	number, known := w.numbers[set]
	if !known {
		number = w.intern(set)
		w.numbers[set] = number
	}
	return number
}

func (w *weakSigner) intern(set *blockSet) uint32 {
	w.work += len(set.blocks)
	w.key = appendKey(w.key[:0], set.blocks)
	number, known := w.byContent[string(w.key)]
	if !known {
		number = uint32(len(w.sets))
		w.byContent[string(w.key)] = number
		w.sets = append(w.sets, set)
	}
	return number
}

// collect gives the number of the set of some blocks, which it reorders.
func (w *weakSigner) collect(blocks []uint32) uint32 {
	w.work += len(blocks)
	slices.Sort(blocks)
	return w.intern(&blockSet{slices.Clone(slices.Compact(blocks))})
}

func (w *weakSigner) union(sets []uint32) uint32 {
	if len(sets) == 1 {
		return sets[0]
	}
	key := string(appendKey(nil, sets))
	number, known := w.unions[key]
	if !known {
		var blocks []uint32
		for _, set := range sets {
			blocks = append(blocks, w.numbered(set).blocks...)
		}
		number = w.collect(blocks)
		w.unions[key] = number
	}
	return number
}
