// Package explore finds the reachable states of a system, breadth-first and on all cores.
//
// Take (a.0 | b.0). The search knows a state only by its key, of one to four words, and numbers
// the keys as it meets them. The first round expands state 0. A round's states are cut into
// batches, and the system writes a row of transitions for each: here a to the key of b.0, and b to
// that of a.0. Both are new, so they become states 1 and 2, and are the frontier: the states that
// are numbered and not yet expanded. In the second round both rows lead to the key of 0. Each
// claims a place in the table under its position in the round, and the earlier position wins.
//
// So a round expands some thousands of states in parallel, and enters their successors in parallel,
// and yet states get the numbers of a sequential search. No result depends on the number of
// workers. Time is linear in the transitions. A state costs 8 bytes for each word of its key and
// 6 to 13 in the table; a stored transition costs 8.
package explore

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sort"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Options adjusts a search.
type Options struct {
	// Workers is the number of goroutines; 0 means one for each core.
	Workers int
	// MaxStates stops the search when there are more states than this; 0 means no bound.
	MaxStates int
	// Store keeps the transitions, for [Search.LTS].
	Store bool
	// Visit is shown the transitions of each state, in the order of the states.
	Visit func(Visited)
	// Progress is called after each round.
	Progress func(lts.Size)
}

// Visited holds the transitions of consecutive states, laid out as in a [Batch].
// It is valid only during the call that receives it.
type Visited struct {
	First   lts.State
	Ends    []uint32
	Labels  []lts.Label
	Targets []lts.State
}

// A Search is an exploration that can be paused and resumed.
type Search struct {
	system System
	opts   Options
	run    runner

	table       table
	round       round
	roundStates int
	stopped     error
	again       Batch // for a state that is expanded once more

	explored, transitions, deadlocks int
	origins                          []origin
	first                            []uint32
	edges                            []lts.Edge
}

// An origin says that the states from firstNew on were discovered by the block that starts at source.
type origin struct{ source, firstNew lts.State }

// maxWorkers is as many goroutines as a round can keep busy.
const maxWorkers = roundBlocks

// New prepares a search of system.
func New(system System, opts Options) *Search {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	workers := min(opts.Workers, maxWorkers)
	s := &Search{system: system, opts: opts, run: runner{workers}, roundStates: 1, first: []uint32{0}}
	s.table.keys.Append(system.Initial())
	s.table.count = 1
	return s
}

// Run explores everything, unless a bound or a fault of the system stops it.
// A bound gives an [lts.StoppedError]. A [diag.Error] gets the trace that leads to it.
func (s *Search) Run(ctx context.Context) error { return s.RunTo(ctx, math.MaxInt) }

// RunTo is like Run, but pauses after the round in which it has explored the given number of states.
func (s *Search) RunTo(ctx context.Context, states int) error {
	for s.stopped == nil && !s.Complete() && s.explored < states {
		err := limit.Check(ctx)
		if err == nil {
			err = s.step(ctx)
		}
		if err != nil {
			s.stopped = s.explain(ctx, err)
		} else if s.opts.Progress != nil {
			s.opts.Progress(s.Size())
		}
	}
	return s.stopped
}

func (s *Search) explain(ctx context.Context, err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		path, err := s.Path(context.WithoutCancel(ctx), lts.State(s.explored))
		if err == nil {
			trace, keys := make([]string, len(path)), make([]Key, len(path))
			for i, e := range path {
				trace[i], keys[i] = s.system.Alphabet().Texts()[e.Label], s.Key(e.To)
			}
			fault.Trace = append(trace, fault.Trace...)
			s.system.Place(ctx, keys, fault)
		}
		return fault
	}
	if limit.Reached(err) {
		return &lts.StoppedError{Cause: err, Seen: s.Size()}
	}
	return err
}

// Complete reports whether every reachable state has been explored.
func (s *Search) Complete() bool { return s.explored == s.table.count }

// Explored gives the number of states whose transitions have been computed.
func (s *Search) Explored() int { return s.explored }

// Size gives the counts so far.
func (s *Search) Size() lts.Size {
	return lts.Size{States: s.table.count, Transitions: s.transitions, Deadlocks: s.deadlocks}
}

// Key gives the key of a state that has been found.
func (s *Search) Key(state lts.State) Key { return s.table.keys.At(int(state)) }

// LTS gives what a search with Store has found. A search that cannot go on hands
// its arrays over and frees its table; any other is copied.
func (s *Search) LTS(ctx context.Context) (*lts.LTS, error) {
	rows := lts.Rows{States: s.table.count, First: s.first, Edges: s.edges}
	if s.stopped != nil || s.Complete() {
		s.freeTable()
		s.first, s.edges = nil, nil
		return s.system.Alphabet().FromRows(rows)
	}
	arena := limit.NewArena(ctx)
	rows.First, rows.Edges = limit.Array[uint32](arena, len(s.first)), limit.Array[lts.Edge](arena, len(s.edges))
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	copy(rows.First, s.first)
	copy(rows.Edges, s.edges)
	return s.system.Alphabet().FromRows(rows)
}

func (s *Search) freeTable() {
	limit.Free(s.table.entries)
	s.table, s.round = table{keys: s.table.keys, count: s.table.count}, round{}
}

// Discard frees the memory of the search. Only Size, and each LTS that it gave, stay valid.
func (s *Search) Discard() {
	s.freeTable()
	limit.Free(s.table.keys.Words)
	limit.Free(s.first)
	limit.Free(s.edges)
}

// reserveRows makes room to store a round.
func (s *Search) reserveRows(ctx context.Context, states, successors int) (err error) {
	if !s.opts.Store {
		return nil
	}
	if uint64(len(s.edges)+successors) >= math.MaxUint32 {
		return limit.ErrCapacity
	}
	if s.first, err = limit.Grow(ctx, s.first, states); err != nil {
		return err
	}
	s.edges, err = limit.Grow(ctx, s.edges, successors)
	return err
}

// storeEdges writes the transitions of b into the room that reserveRows made.
func (s *Search) storeEdges(b *block) {
	if !s.opts.Store {
		return
	}
	start := len(s.edges) + b.offset
	edges := s.edges[start : start+len(b.numbers)]
	for i, number := range b.numbers {
		edges[i] = lts.Edge{Label: b.Labels[i], To: number}
	}
}

// record counts the rows of the round as explored.
func (s *Search) record() {
	for _, b := range s.round.blocks {
		s.origins = limit.Append(s.origins, origin{lts.State(b.first), lts.State(b.firstNew)})
		var previous uint32
		for _, end := range b.Ends {
			if end == previous {
				s.deadlocks++
			}
			previous = end
		}
		if s.opts.Store {
			for _, end := range b.Ends {
				s.first = append(s.first, uint32(len(s.edges))+end)
			}
			s.edges = s.edges[:len(s.edges)+len(b.Labels)]
		}
		s.explored += len(b.Ends)
		s.transitions += b.steps()
		if s.opts.Visit != nil {
			s.opts.Visit(Visited{lts.State(b.first), b.Ends, b.Labels, b.numbers})
		}
	}
}

// Path gives a shortest path from the initial state. It needs no stored
// transitions: each step expands again the block that discovered a state.
func (s *Search) Path(ctx context.Context, to lts.State) ([]lts.Edge, error) {
	var path []lts.Edge
	for to != 0 {
		from, label, err := s.parent(ctx, to)
		if err != nil {
			return nil, err
		}
		path = append(path, lts.Edge{Label: label, To: to})
		to = from
	}
	slices.Reverse(path)
	return path, nil
}

// parent gives the transition that discovered a state other than the initial one.
func (s *Search) parent(ctx context.Context, to lts.State) (lts.State, lts.Label, error) {
	i := sort.Search(len(s.origins), func(i int) bool { return s.origins[i].firstNew > to }) - 1
	wanted := s.Key(to)
	for from := s.origins[i].source; ; from++ {
		if err := s.expandAgain(ctx, from); err != nil {
			return 0, 0, err
		}
		for at, label := range s.again.Labels {
			if s.again.Targets.At(at) == wanted {
				return from, label, nil
			}
		}
	}
}

func (s *Search) expandAgain(ctx context.Context, state lts.State) error {
	s.again.Reset(s.table.keys.Slice(int(state), int(state)+1))
	if err := s.system.Expand(ctx, []*Batch{&s.again}, 1); err != nil {
		return err
	}
	return s.again.Fault
}

// Successors computes again the transitions of an explored state, and appends them to edges.
// The search must still have its table.
func (s *Search) Successors(ctx context.Context, from lts.State, edges []lts.Edge) ([]lts.Edge, error) {
	if err := s.expandAgain(ctx, from); err != nil {
		return nil, err
	}
	for at, label := range s.again.Labels {
		edges = append(edges, lts.Edge{Label: label, To: s.table.find(&s.again, at)})
	}
	return edges, nil
}
