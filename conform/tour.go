package conform

// A tour is a set of paths from the initial state that between them take some wanted transitions. A path takes a wanted
// transition wherever it has one, and else goes by a shortest way to the nearest. It ends when none can be reached.
// This is the greedy transition tour (Naito and Tsunoyama, 1981), and may be longer than the shortest.
//
// Each search for the nearest is linear at worst. Those that fail are linear together, since their states are never searched again.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// goals says which transitions are wanted, by their places in [lts.Rows.Edges]. One that is not is never wanted again.
type goals interface {
	wants(edge uint32) bool
	take(edge uint32)
}

// edgeGoals wants each transition once.
type edgeGoals struct{ taken []bool }

func (g edgeGoals) wants(edge uint32) bool { return !g.taken[edge] }
func (g edgeGoals) take(edge uint32)       { g.taken[edge] = true }

// prefixGoals wants a transition for each prefix.
type prefixGoals struct {
	edges   []lts.Edge
	byLabel [][2]uint32
	fired   map[uint32]bool
}

func (g prefixGoals) wants(edge uint32) bool {
	prefixes := g.byLabel[g.edges[edge].Label]
	return !g.fired[prefixes[0]] || !g.fired[prefixes[1]]
}

func (g prefixGoals) take(edge uint32) {
	for _, prefix := range g.byLabel[g.edges[edge].Label] {
		g.fired[prefix] = true
	}
}

// An arrival is the transition by which a search reached a state.
type arrival struct {
	from lts.State
	edge uint32
}

type tourist struct {
	lts.Rows
	goals
	poller *limit.Poller
	// These are by explored state. Its transitions before unwanted are not wanted, and nothing that a spent one reaches is.
	unwanted []uint32
	spent    []bool
	visitor  []int
	arrivals []arrival
	searches int
	queue    []lts.State
}

// tour gives the paths, as places of transitions.
func tour(ctx context.Context, l *lts.LTS, g goals) (paths [][]uint32, err error) {
	n := l.Explored()
	if n == 0 {
		return nil, nil
	}
	t := &tourist{Rows: l.Rows(), goals: g, poller: limit.NewPoller(ctx), spent: make([]bool, n), visitor: make([]int, n), arrivals: make([]arrival, n)}
	t.unwanted = slices.Clone(t.First)
	// One search from the initial state gives the start of every path.
	if _, _, err := t.search(t.Initial, func(lts.State) bool { return false }); err != nil {
		return nil, err
	}
	order, shortest := slices.Clone(t.queue), slices.Clone(t.arrivals)
	for _, s := range order {
		for t.hasWanted(s) {
			path, err := t.walk(t.wayTo(nil, shortest, t.Initial, s), s)
			if err != nil {
				return nil, err
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (t *tourist) isExplored(s lts.State) bool { return int(s) < len(t.spent) }

func (t *tourist) hasWanted(s lts.State) bool {
	for t.unwanted[s] < t.First[s+1] && !t.wants(t.unwanted[s]) {
		t.unwanted[s]++
	}
	return t.unwanted[s] < t.First[s+1]
}

// walk goes on with a path for as long as it can reach a wanted transition.
func (t *tourist) walk(path []uint32, at lts.State) ([]uint32, error) {
	for t.isExplored(at) {
		nearest, found, err := t.search(at, t.hasWanted)
		if err != nil {
			return nil, err
		}
		if !found {
			for _, s := range t.queue {
				t.spent[s] = true
			}
			break
		}
		edge := t.unwanted[nearest]
		path, at = append(t.wayTo(path, t.arrivals, at, nearest), edge), t.Edges[edge].To
		t.take(edge)
	}
	return path, t.poller.Spend(len(path))
}

// search goes breadth-first, and leaves the states that it met in the queue.
func (t *tourist) search(from lts.State, isGoal func(lts.State) bool) (goal lts.State, found bool, err error) {
	t.searches++
	t.queue, t.visitor[from] = append(t.queue[:0], from), t.searches
	for i := 0; i < len(t.queue); i++ {
		s := t.queue[i]
		if isGoal(s) {
			return s, true, nil
		}
		for edge := t.First[s]; edge < t.First[s+1]; edge++ {
			if to := t.Edges[edge].To; t.isExplored(to) && !t.spent[to] && t.visitor[to] != t.searches {
				t.queue, t.visitor[to], t.arrivals[to] = append(t.queue, to), t.searches, arrival{s, edge}
			}
		}
		if err := t.poller.Spend(1 + len(t.Out(s))); err != nil {
			return 0, false, err
		}
	}
	return 0, false, nil
}

// wayTo appends the way that a search took. None of it is wanted, or the search would have stopped sooner.
func (t *tourist) wayTo(path []uint32, arrivals []arrival, from, to lts.State) []uint32 {
	start := len(path)
	for ; to != from; to = arrivals[to].from {
		path = append(path, arrivals[to].edge)
	}
	slices.Reverse(path[start:])
	return path
}
