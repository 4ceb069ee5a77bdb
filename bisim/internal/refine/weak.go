package refine

// Weak bisimilarity is strong bisimilarity over weak steps: tau* for a silent one,
// tau* a tau* for a visible one. It is coarser than branching bisimilarity, so the
// system is first reduced by that, which also removes its silent cycles.
//
// The weak steps can be quadratic in number, and are never stored. A block B splits
// the others into the states that have a weak a-step into B and those that do not
// (Kanellakis and Smolka, "CCS expressions, finite state processes, and three problems
// of equivalence", 1990), and those states are found by searching backwards from B.
// One search serves 64 pairs of a label and a block, as the bits of a word. Space is
// linear. A block need only split by the labels of the steps that enter it directly: a weak
// step that goes on silently is matched by way of the block that its visible step enters.
// So a fan of many labels into one hub is searched once. Time is O(n m) for each label at worst, on the reduced system.

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Weak gives the classes of weak bisimilarity.
func Weak(ctx context.Context, system *lts.Rows) (*Partition, error) {
	branching, err := Branching(ctx, system, false)
	if err != nil {
		return nil, err
	}
	reduced, err := branching.Quotient(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(reduced.Edges, func(e lts.Edge) bool { return e.Label == lts.Tau }) {
		return &Partition{Class: branching.Class, Count: branching.Count, system: reduced, classOf: identity(reduced.States)}, nil
	}
	rank, count, err := SilentComponents(ctx, reduced)
	if err != nil {
		return nil, err
	}
	if reduced, err = Merge(ctx, reduced, rank, count); err != nil {
		return nil, err
	}
	p, err := bySplitters(ctx, reduced)
	if err != nil {
		return nil, err
	}
	for s, c := range branching.Class {
		branching.Class[s] = rank[c]
	}
	return p.pulledBack(branching.Class), nil
}

// A splitter refines a system whose silent steps lead to lower states.
type splitter struct {
	blocks
	poll     *limit.Poller
	incoming *predecessors
	labels   []lts.Label  // of the visible steps in incoming.Targets, which are sorted by them in each row
	queue    [33][]uint32 // of blocks to split by, by the logarithm of their size
	queued   *bitset.BitSet
	pending  *bitset.BitSet
	// A search gives each state that it reaches the bits of the splitters that the state can step into.
	bits    []uint64
	reached []lts.State
	// entered holds, for each label, the bits of the splitters that a step with it enters directly.
	entered []uint64
}

func bySplitters(ctx context.Context, system *lts.Rows) (*Partition, error) {
	n := system.States
	arena := limit.NewArena(ctx)
	defer arena.Free()
	w := &splitter{
		blocks: newBlocks(arena, n), poll: limit.NewPoller(ctx), queued: bitset.New(uint(n)), pending: bitset.New(uint(n)),
		bits: limit.Array[uint64](arena, n), labels: limit.Array[lts.Label](arena, len(system.Edges)),
		entered: limit.Array[uint64](arena, len(system.Labels)),
	}
	var err error
	if w.incoming, err = reverse(ctx, system); err != nil || arena.Err() != nil {
		return nil, cmp.Or(err, arena.Err())
	}
	defer w.incoming.Free()
	next := slices.Clone(w.incoming.First)
	for _, e := range system.Edges {
		if row := 2*uint32(e.To) + 1; e.Label != lts.Tau {
			w.labels[next[row]] = e.Label
			next[row]++
		}
	}
	w.sortIncoming()
	w.separateByInvariants(system)
	w.enqueue(0)
	for batch := w.dequeue(); len(batch) > 0 && len(w.ranges) < n; batch = w.dequeue() {
		if err := w.splitBy(batch); err != nil {
			return nil, err
		}
	}
	p := &Partition{Class: slices.Clone(w.of), Count: len(w.ranges), system: system, loops: keepNone}
	p.classOf = p.Class
	p.sources, err = graph.Group(ctx, p.Class, p.Count)
	return p, err
}

func (w *splitter) enqueue(block uint32) {
	if !w.queued.Test(uint(block)) {
		w.queued.Set(uint(block))
		size := bits.Len32(w.size(block))
		w.queue[size] = append(w.queue[size], block)
	}
}

// dequeue takes the smallest blocks first, so that the large rest of a block is not searched for each piece that leaves it.
func (w *splitter) dequeue() []uint32 {
	for size, waiting := range w.queue {
		if len(waiting) == 0 {
			continue
		}
		rest := max(0, len(waiting)-64)
		w.queue[size] = waiting[:rest]
		for _, block := range waiting[rest:] {
			w.queued.Clear(uint(block))
		}
		return slices.Clone(waiting[rest:])
	}
	return nil
}

// entering gives the labels and the sources of the visible steps into a state.
func (w *splitter) entering(s lts.State) ([]lts.Label, []uint32) {
	from, to := w.incoming.First[2*s+1], w.incoming.First[2*s+2]
	return w.labels[from:to], w.incoming.Targets[from:to]
}

func (w *splitter) sortIncoming() {
	var row []uint64
	for s := range lts.State(len(w.of)) {
		labels, sources := w.entering(s)
		row = row[:0]
		for i, label := range labels {
			row = append(row, element(label, sources[i]))
		}
		slices.Sort(row)
		for i, x := range row {
			labels[i], sources[i] = lts.Label(x>>32), uint32(x)
		}
	}
}

// A step has a source with a weak move into the splitters that it has the bits of.
type step struct {
	label lts.Label
	from  lts.State
	bits  uint64
}

func (w *splitter) splitBy(batch []uint32) error {
	var labels []lts.Label
	for i, block := range batch {
		for _, s := range w.states(block) {
			w.seed(s, 1<<i)
			direct, _ := w.entering(s)
			for _, label := range direct {
				if w.entered[label] == 0 {
					labels = append(labels, label)
				}
				w.entered[label] |= 1 << i
			}
		}
	}
	if err := w.search(); err != nil {
		return err
	}
	var steps []step
	for _, s := range w.reached {
		steps = w.appendSteps(steps, s, labels)
	}
	w.separate()
	slices.SortFunc(steps, func(a, b step) int { return int(a.label) - int(b.label) })
	err := w.splitBySteps(steps)
	for _, label := range labels {
		w.entered[label] = 0
	}
	return err
}

// appendSteps adds the steps into a reached state that have one of the entering labels.
func (w *splitter) appendSteps(steps []step, s lts.State, wanted []lts.Label) []step {
	labels, sources := w.entering(s)
	add := func(i int) {
		if splitters := w.bits[s] & w.entered[labels[i]]; splitters != 0 {
			steps = append(steps, step{labels[i], lts.State(sources[i]), splitters})
		}
	}
	const searchCost = 16 // in steps scanned
	if len(labels) <= searchCost*len(wanted) {
		for i := range labels {
			add(i)
		}
		return steps
	}
	for _, label := range wanted {
		i, _ := slices.BinarySearch(labels, label)
		for ; i < len(labels) && labels[i] == label; i++ {
			add(i)
		}
	}
	return steps
}

// splitBySteps takes steps that are sorted by label. Labels share a search as long as their bits can be rotated apart.
func (w *splitter) splitBySteps(steps []step) error {
	var used uint64
	var turn int
	for i, st := range steps {
		if i == 0 || st.label != steps[i-1].label {
			needed := w.entered[st.label]
			turn = freeRotation(needed, used)
			if turn < 0 {
				if err := w.searchAndSeparate(); err != nil || len(w.ranges) == len(w.of) {
					return err
				}
				used, turn = 0, 0
			}
			used |= bits.RotateLeft64(needed, turn)
		}
		w.seed(st.from, bits.RotateLeft64(st.bits, turn))
	}
	if len(steps) == 0 {
		return nil
	}
	return w.searchAndSeparate()
}

// freeRotation gives a rotation of some bits that avoids the used ones, or -1.
func freeRotation(needed, used uint64) int {
	for turn := range 64 {
		if bits.RotateLeft64(needed, turn)&used == 0 {
			return turn
		}
	}
	return -1
}

func (w *splitter) searchAndSeparate() error {
	err := w.search()
	if err == nil {
		w.separate()
	}
	return err
}

func (w *splitter) seed(s lts.State, bits uint64) {
	if w.bits[s] == 0 {
		w.reached = append(w.reached, s)
		w.pending.Set(uint(s))
	}
	w.bits[s] |= bits
}

// search hands bits backwards over silent steps. Going up through the states, each is final when it is met.
func (w *splitter) search() error {
	at := uint(slices.Min(w.reached))
	for done := 0; done < len(w.reached); done++ {
		at, _ = w.pending.NextSet(at)
		w.pending.Clear(at)
		sources, _ := w.incoming.of(lts.State(at))
		for _, from := range sources {
			w.seed(lts.State(from), w.bits[at])
		}
		if err := w.poll.Spend(1 + len(sources)/4); err != nil {
			return err
		}
	}
	return nil
}

// separate splits blocks by the bits of their states, and clears the bits.
func (w *splitter) separate() {
	type key struct {
		block uint32
		bits  uint64
	}
	numbers := map[key]uint32{}
	var sizes []uint32
	var last key
	var number uint32
	marked := w.reached[:0]
	for _, s := range w.reached {
		if k := (key{w.of[s], w.bits[s]}); w.size(k.block) > 1 {
			if k != last {
				var known bool
				if number, known = numbers[k]; !known {
					number, numbers[k], sizes = uint32(len(sizes)), uint32(len(sizes)), append(sizes, 0)
				}
			}
			sizes[number]++
			last, w.bits[s], marked = k, uint64(number), append(marked, s)
		} else {
			w.bits[s] = 0
		}
	}
	// Sort the states by group, so that each group can leave its block in one go.
	ends, sorted := make([]uint32, len(sizes)), make([]lts.State, len(marked))
	for i := 1; i < len(sizes); i++ {
		ends[i] = ends[i-1] + sizes[i-1]
	}
	for _, s := range marked {
		sorted[ends[w.bits[s]]] = s
		ends[w.bits[s]]++
		w.bits[s] = 0
	}
	for i, end := range ends {
		w.splitOff(sorted[end-sizes[i] : end])
	}
	w.reached = w.reached[:0]
}

// splitOff makes a block of some states of one block, unless they are all of it.
func (w *splitter) splitOff(states []lts.State) {
	block := w.of[states[0]]
	if uint32(len(states)) == w.size(block) {
		return
	}
	for _, s := range states {
		w.sendToEnd(s)
	}
	piece := w.add(w.ranges[block].end)
	for _, s := range states {
		w.put(s, piece)
	}
	w.enqueue(piece)
	w.enqueue(block)
}
