package lts

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parallel"
)

// A Builder collects transitions in any order. States may be any numbers.
// It is fastest when the sources are added in ascending order.
type Builder struct {
	ctx    context.Context
	err    error
	labels []string
	index  map[string]Label
	runs
}

// runs holds transitions: run i has source from[i] and starts at edges[start[i]].
type runs struct {
	edges   []Edge
	from    []State
	start   []uint32
	highest State
}

// NewBuilder returns an empty builder that works within the bounds of ctx.
func NewBuilder(ctx context.Context) *Builder {
	return &Builder{ctx: ctx, labels: []string{"tau"}, index: map[string]Label{"tau": Tau}}
}

// Label gives the label with this text, adding it if it is new.
func (b *Builder) Label(text string) Label {
	label, ok := b.index[text]
	if !ok {
		label = Label(len(b.labels))
		b.labels = append(b.labels, text)
		b.index[text] = label
	}
	return label
}

// Add adds a transition. A failure to store it is reported by [Builder.Build].
func (b *Builder) Add(from State, label Label, to State) {
	if (len(b.edges) == cap(b.edges) || len(b.from) == cap(b.from)) && !b.grow(1, 1) {
		return
	}
	if n := len(b.from); n == 0 || b.from[n-1] != from {
		b.from = append(b.from, from)
		b.start = append(b.start, uint32(len(b.edges)))
	}
	b.edges = append(b.edges, Edge{label, to})
	b.highest = max(b.highest, from, to)
}

// addRuns adds some runs, whose starts may all be offset by the same amount.
func (b *Builder) addRuns(r runs) {
	if !b.grow(len(r.from), len(r.edges)) {
		return
	}
	offset := uint32(len(b.edges)) - r.start[0]
	if n := len(b.from); n > 0 && b.from[n-1] == r.from[0] {
		r.from, r.start = r.from[1:], r.start[1:]
	}
	for _, start := range r.start {
		b.start = append(b.start, start+offset)
	}
	b.from, b.edges, b.highest = append(b.from, r.from...), append(b.edges, r.edges...), max(b.highest, r.highest)
}

// expect makes room for what is likely to come. If that does not fit, the arrays grow as they fill.
func (b *Builder) expect(sources, transitions int) {
	const spare = 2 // for a run that is continued, and for the end of the last
	if b.err == nil && !b.grow(sources+spare, transitions) {
		b.err = nil
	}
}

func (b *Builder) grow(sources, transitions int) bool {
	if b.err == nil && int64(len(b.edges))+int64(transitions) > maxSize/2 {
		b.err = ErrCapacity
	}
	if b.err == nil {
		b.edges, b.err = limit.Grow(b.ctx, b.edges, transitions)
	}
	if b.err == nil {
		b.from, b.err = limit.Grow(b.ctx, b.from, sources)
	}
	if b.err == nil {
		b.start, b.err = limit.Grow(b.ctx, b.start, sources)
	}
	return b.err == nil
}

// Build gives the part that is reachable from initial, with equal transitions
// counted once. States keep their order, and their numbers too if there are no
// gaps. The builder must not be used again.
func (b *Builder) Build(initial State) (*LTS, error) {
	rows, err := b.rows(initial)
	if err != nil {
		return nil, err
	}
	return FromRows(rows)
}

func (b *Builder) rows(initial State) (Rows, error) {
	if b.err != nil {
		return Rows{}, b.err
	}
	if b.highest = max(b.highest, initial); int64(b.highest) > 2*int64(len(b.edges)) {
		initial = b.closeGaps(initial)
	}
	rows, err := b.sortIntoRows()
	if err != nil {
		return Rows{}, err
	}
	rows.Initial = initial
	err = rows.trim(b.ctx)
	return rows, err
}

// closeGaps renumbers sparse states, so that memory follows the transitions and not the numbers.
func (b *Builder) closeGaps(initial State) State {
	used := append(slices.Clone(b.from), initial)
	for _, e := range b.edges {
		used = append(used, e.To)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	rank := func(s State) State {
		i, _ := slices.BinarySearch(used, s)
		return State(i)
	}
	for i, s := range b.from {
		b.from[i] = rank(s)
	}
	for i, e := range b.edges {
		b.edges[i].To = rank(e.To)
	}
	b.highest = State(len(used) - 1)
	return rank(initial)
}

// sortIntoRows is a counting sort of the runs by source.
func (b *Builder) sortIntoRows() (Rows, error) {
	defer limit.Free(b.from)
	states := int(b.highest) + 1
	first, err := limit.Make[uint32](b.ctx, states+1)
	if err != nil {
		return Rows{}, err
	}
	start := append(b.start, uint32(len(b.edges)))
	defer limit.Free(start)
	for i, s := range b.from {
		first[s+1] += start[i+1] - start[i]
	}
	for s := range states {
		first[s+1] += first[s]
	}
	rows := Rows{Labels: b.labels, States: states, First: first, Edges: b.edges}
	if slices.IsSorted(b.from) {
		return rows, nil
	}
	if rows.Edges, err = limit.Make[Edge](b.ctx, len(b.edges)); err != nil {
		return Rows{}, err
	}
	for i, s := range b.from {
		first[s] += uint32(copy(rows.Edges[first[s]:], b.edges[start[i]:start[i+1]]))
	}
	copy(first[1:], first)
	first[0] = 0
	limit.Free(b.edges)
	return rows, nil
}

// trim drops unreachable states and repeated transitions, in place.
func (r *Rows) trim(ctx context.Context) error {
	if tidy, err := r.plainlyTidy(ctx); tidy || err != nil {
		return err
	}
	arena := limit.NewArena(ctx)
	defer arena.Free()
	number := limit.Array[State](arena, r.States)
	queue := limit.Array[State](arena, r.States)
	if arena.Err() != nil {
		return arena.Err()
	}
	const reached = 1
	poll := limit.NewPoller(ctx)
	number[r.Initial] = reached
	queue = append(queue[:0], r.Initial)
	for i := 0; i < len(queue); i++ {
		row := r.Out(queue[i])
		if err := poll.Spend(1 + len(row)); err != nil {
			return err
		}
		for _, e := range row {
			if number[e.To] != reached {
				number[e.To] = reached
				queue = append(queue, e.To)
			}
		}
	}
	var kept, end uint32
	for s := range r.States {
		if number[s] != reached {
			continue
		}
		row := distinct(r.Out(State(s)))
		if end != r.First[s] {
			copy(r.Edges[end:], row)
		}
		number[s], r.First[kept] = State(kept), end
		kept, end = kept+1, end+uint32(len(row))
	}
	r.First[kept] = end
	r.First, r.Edges = r.First[:kept+1], r.Edges[:end]
	if int(kept) < r.States {
		for i, e := range r.Edges {
			r.Edges[i].To = number[e.To]
		}
	}
	r.States, r.Initial = int(kept), number[r.Initial]
	return nil
}

// plainlyTidy reports, on all cores, that trim has nothing to do. It sees that only
// where states are numbered as a breadth-first search finds them, as most tools do.
func (r *Rows) plainlyTidy(ctx context.Context) (bool, error) {
	const size = 1 << 13
	if r.Initial != 0 {
		return false, nil
	}
	// Suppose that the states up to some number are reached, and that none so far leads
	// higher. Then the next is reached if it is the first higher target to turn up.
	highest := make([]State, (r.States+size-1)/size+1) // target, before each range
	err := parallel.Ranges(ctx, r.States, size, func(lo, hi int) {
		var top State
		for _, e := range r.Edges[r.First[lo]:r.First[hi]] {
			top = max(top, e.To)
		}
		highest[lo/size+1] = top
	})
	if err != nil {
		return false, err
	}
	for i := 1; i < len(highest); i++ {
		highest[i] = max(highest[i], highest[i-1])
	}
	var untidy atomic.Bool
	err = parallel.Ranges(ctx, r.States, size, func(lo, hi int) {
		if !untidy.Load() && !r.tidyRange(State(lo), State(hi), highest[lo/size]) {
			untidy.Store(true)
		}
	})
	return !untidy.Load(), err
}

// tidyRange checks the rows of some states, given the highest target before them.
func (r *Rows) tidyRange(lo, hi, reached State) bool {
	// last[h] is one more than the position of the latest edge with hash h.
	var last [1 << 12]uint32
	for s := lo; s < hi; s++ {
		start, row := r.First[s], r.Out(s)
		if s > reached || len(row) > shortRow {
			return false
		}
		for i, e := range row {
			h := (uint32(e.To) + uint32(e.Label)<<20) * 0x9e3779b1 >> 20
			if e.To > reached+1 || last[h] > start && slices.Contains(row[:i], e) {
				return false
			}
			last[h], reached = start+uint32(i)+1, max(reached, e.To)
		}
	}
	return true
}

// shortRow is the length up to which a row keeps its order, and is searched for repeats.
const shortRow = 32

// distinct drops the repeats from a row, in place.
func distinct(row []Edge) []Edge {
	if len(row) > shortRow {
		slices.SortFunc(row, func(a, b Edge) int {
			return cmp.Compare(uint64(a.Label)<<32|uint64(a.To), uint64(b.Label)<<32|uint64(b.To))
		})
		return slices.Compact(row)
	}
	var seen [8]uint64 // a Bloom filter, which spares most edges the search
	kept := row[:0]
	for _, e := range row {
		h := (uint32(e.To) + uint32(e.Label)<<20) * 0x9e3779b1 >> 23
		if seen[h>>6]&(1<<(h&63)) == 0 || !slices.Contains(kept, e) {
			seen[h>>6] |= 1 << (h & 63)
			kept = append(kept, e)
		}
	}
	return kept
}
