package bisim

// At level 0 all states are alike. Two states are alike at level k+1 if they are
// at level k and have the same moves, up to level k. The first level at which they
// part is the least depth of a formula that tells them apart (Martens and Groote,
// "Computing minimal distinguishing Hennessy-Milner formulas is NP-hard, but variants
// are tractable", 2023). Each level signs only the states that the last one affects.
// Signatures over silent steps are built from the bottom up, and are as long as a
// state has pairs of a label and a block; weak ones are in weaksign.go.

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"ccscheck/bisim/internal/refine"
	"ccscheck/internal/base/graph"
	"ccscheck/lts"
)

type levels struct {
	*system
	order           []uint32 // silent steps lead to lower numbers
	silent, visible graph.Graph
	block           []uint32
	sizes           []int
	history         [][]change // by state
	depth           int
	signature       [][]uint64
	weakly          *weakSigner       // for the weak relations only
	starts          map[uint64]uint64 // numbers the pairs of a label and a middle block
}

// A change says that a state is in a block from some level on.
type change struct {
	level int
	block uint32
}

// newLevels refines until the states of a pair, which must not be equivalent, part.
func newLevels(y *system, goal pair) (l *levels, err error) {
	n := y.States
	l = &levels{
		system: y, block: make([]uint32, n), sizes: []int{n}, history: make([][]change, n),
		signature: make([][]uint64, n), starts: map[uint64]uint64{},
	}
	if y.weak() {
		l.weakly = newWeakSigner(l)
	}
	if l.order, _, err = refine.SilentComponents(y.poll.Context(), y.Rows); err != nil {
		return nil, err
	}
	for i, sources := range []*graph.Graph{&l.silent, &l.visible} {
		forward := graph.Graph{First: []uint32{0}}
		for s := range lts.State(n) {
			for _, e := range y.Out(s) {
				if (e.Label == lts.Tau && !y.strong()) == (i == 0) {
					forward.Targets = append(forward.Targets, uint32(e.To))
				}
			}
			forward.First = append(forward.First, uint32(len(forward.Targets)))
		}
		if *sources, err = forward.Reverse(y.poll.Context()); err != nil {
			return nil, err
		}
	}
	dirty := make([]uint32, n)
	for s := range dirty {
		dirty[s] = uint32(s)
	}
	for marked := make([]bool, n); l.block[goal.left] == l.block[goal.right] && len(dirty) > 0; {
		if err := l.sign(dirty); err != nil {
			return nil, err
		}
		dirty = l.affected(l.split(dirty), marked)
	}
	return l, nil
}

func (l *levels) element(label lts.Label, middle, end uint32) uint64 {
	start := uint64(label)
	if l.branching() {
		key := start<<32 | uint64(middle)
		if _, ok := l.starts[key]; !ok {
			l.starts[key] = uint64(len(l.starts))
		}
		start = l.starts[key]
	}
	return start<<32 | uint64(end)
}

func sorted(set []uint64) []uint64 {
	slices.Sort(set)
	return slices.Clone(slices.Compact(set))
}

func (l *levels) sign(dirty []uint32) error {
	slices.SortFunc(dirty, func(a, b uint32) int { return cmp.Compare(l.order[a], l.order[b]) })
	if l.weakly != nil {
		return l.weakly.sign(dirty)
	}
	var set []uint64
	for _, s := range dirty {
		set = set[:0]
		if l.branching() {
			set = append(set, l.element(lts.Tau, l.block[s], l.block[s]))
		}
		for _, m := range l.steps(lts.State(s)) {
			if m.label == lts.Tau && l.branching() {
				set = append(set, l.signature[m.end]...)
			}
			set = append(set, l.element(m.label, l.block[m.middle], l.block[m.end]))
		}
		l.signature[s] = sorted(set)
		if err := l.spend(1 + len(set)); err != nil {
			return err
		}
	}
	return nil
}

// split starts the next level, and gives the states that change block. The
// states that were not signed keep their block's number, or else the largest group does.
func (l *levels) split(dirty []uint32) (moved []uint32) {
	l.depth++
	numbers := map[string]int{}
	var groups [][]uint32
	var key []byte
	for _, s := range dirty {
		key = binary.LittleEndian.AppendUint32(key[:0], l.block[s])
		for _, x := range l.signature[s] {
			key = binary.LittleEndian.AppendUint64(key, x)
		}
		g, ok := numbers[string(key)]
		if !ok {
			g, numbers[string(key)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], s)
	}
	slices.SortStableFunc(groups, func(a, b []uint32) int { return len(a) - len(b) })
	for _, group := range groups {
		if old := l.block[group[0]]; len(group) < l.sizes[old] {
			l.sizes[old] -= len(group)
			fresh := change{l.depth, uint32(len(l.sizes))}
			l.sizes, moved = append(l.sizes, len(group)), append(moved, group...)
			for _, s := range group {
				l.block[s], l.history[s] = fresh.block, append(l.history[s], fresh)
			}
		}
	}
	return moved
}

// affected gives the states that have a move through or to one of the moved states.
func (l *levels) affected(moved []uint32, marked []bool) (dirty []uint32) {
	add := func(states []uint32) {
		for _, s := range states {
			if !marked[s] {
				marked[s], dirty = true, append(dirty, s)
			}
		}
	}
	closeSilently := func() {
		for i := 0; i < len(dirty); i++ {
			add(l.silent.Out(dirty[i]))
		}
	}
	if !l.strong() {
		add(moved)
		if closeSilently(); !l.branching() {
			moved = dirty
		}
	}
	for _, s := range moved {
		add(l.visible.Out(s))
	}
	closeSilently()
	for _, s := range dirty {
		marked[s] = false
	}
	return dirty
}

func (l *levels) blockAt(s lts.State, level int) uint32 {
	changes := l.history[s]
	if n := sort.Search(len(changes), func(i int) bool { return changes[i].level > level }); n > 0 {
		return changes[n-1].block
	}
	return 0
}

func (l *levels) rank(p pair) int {
	if l.block[p.left] == l.block[p.right] {
		return related
	}
	return sort.Search(l.depth, func(level int) bool { return l.blockAt(p.left, level) != l.blockAt(p.right, level) })
}

// A gap is a label with which one state has a move that another cannot answer one level down.
type gap struct {
	move
	answers option
	// answered holds the blocks of the answers.
	answered map[landing]bool
}

// blocksAt gives the blocks that the states of a landing had at a level.
func (l *levels) blocksAt(at landing, level int) landing {
	return landing{lts.State(l.blockAt(at.middle, level)), lts.State(l.blockAt(at.end, level))}
}

// gaps lists those of the left state, each with its first such move. Labels that share their landings are compared once.
func (l *levels) gaps(p pair, level int) (all []gap) {
	answered := map[*landing]map[landing]bool{}
	firstUnanswered := map[[2]*landing]int{}
	for _, attacks := range l.moves(p.left).options {
		answers := l.moves(p.right).with(attacks.label)
		blocks, known := answered[answers.identity()]
		if !known {
			blocks = map[landing]bool{}
			for _, answer := range answers.landings {
				blocks[l.blocksAt(answer, level)] = true
			}
			answered[answers.identity()] = blocks
		}
		both := [2]*landing{attacks.identity(), answers.identity()}
		first, known := firstUnanswered[both]
		if !known {
			first = slices.IndexFunc(attacks.landings, func(at landing) bool { return !blocks[l.blocksAt(at, level)] })
			firstUnanswered[both] = first
		}
		if first >= 0 {
			all = append(all, gap{move{attacks.label, attacks.landings[first]}, answers, blocks})
		}
	}
	return all
}

// attack gives a move that has no answer one level down, none that the frontier could add, and as few as can be.
func (l *levels) attack(p pair, preferRight bool) (best attack) {
	level, fewest := l.rank(p)-1, related
	for _, byRight := range []bool{preferRight, !preferRight} {
		sides := p
		if byRight {
			sides = p.flipped()
		}
		for _, g := range l.gaps(sides, level) {
			cost := len(g.answers.landings)
			if g.answers.open {
				cost += related / 2
			}
			if cost < fewest {
				best, fewest = attack{g.move, byRight}, cost
			}
		}
	}
	return best
}
