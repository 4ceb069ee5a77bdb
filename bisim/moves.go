package bisim

// What counts as a move depends on the relation. With => for any number of taus:
//
//	strong bisimilarity, simulations   s -a-> end
//	weak bisimilarity, congruence      s => -a-> => end, and s => end for tau
//	weak simulation                    s => -a-> end, and s itself for tau; a state simulates all that it reaches silently
//	branching bisimilarity             s => middle -a-> end, and also end = middle for tau

import (
	"cmp"
	"errors"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A system is the quotient that a comparison works on.
type system struct {
	*lts.Rows
	by    Relation
	poll  *limit.Poller
	cache map[lts.State]*moves
	// effort, unless 0, is the work that is left before errEffort.
	effort int
	work   int

	stamps []uint32
	stamp  uint32
}

var errEffort = errors.New("bisim: the search was given up")

// spend records some work, and that of the moves computed since the last call.
func (y *system) spend(work int) error {
	work, y.work = work+y.work, 0
	if y.effort != 0 {
		if y.effort <= work {
			return errEffort
		}
		y.effort -= work
	}
	return y.poll.Spend(work)
}

type move struct {
	label       lts.Label
	middle, end lts.State // they are the same unless the relation is branching
}

type moves struct {
	all []move // sorted
	// open says that the frontier may add to the moves with any label, and openAfter with some.
	open      bool
	openAfter map[lts.Label]bool
}

func (y *system) branching() bool { return y.by == Branching || y.by == DivBranching }
func (y *system) strong() bool    { return y.by.base() == Strong }

func (y *system) has(s lts.State, label lts.Label) bool {
	return slices.ContainsFunc(y.Out(s), func(e lts.Edge) bool { return e.Label == label })
}

func (y *system) loops(s lts.State) bool {
	return slices.Contains(y.Out(s), lts.Edge{Label: lts.Tau, To: s})
}

// closure drops the repeats from some states and, unless tau is an action, adds those that they reach silently.
func (y *system) closure(from []lts.State) (reached []lts.State) {
	if y.stamp++; y.stamps == nil || y.stamp == 0 {
		y.stamps, y.stamp = make([]uint32, y.States), 1
	}
	add := func(s lts.State) {
		if y.stamps[s] != y.stamp {
			y.stamps[s], reached = y.stamp, append(reached, s)
		}
	}
	for _, s := range from {
		add(s)
	}
	for i := 0; i < len(reached) && !y.strong(); i++ {
		y.work += len(y.Out(reached[i]))
		for _, e := range y.Out(reached[i]) {
			if e.Label == lts.Tau {
				add(e.To)
			}
		}
	}
	return reached
}

// steps gives the single transitions of s as moves.
func (y *system) steps(s lts.State) (steps []move) {
	for _, e := range y.Out(s) {
		switch {
		case e.Label == unknown:
		case y.by == DivBranching && e == lts.Edge{Label: lts.Tau, To: s}:
			steps = append(steps, move{diverges, s, s})
		case y.branching():
			steps = append(steps, move{e.Label, s, e.To})
		default:
			steps = append(steps, move{e.Label, e.To, e.To})
		}
	}
	return steps
}

func (y *system) moves(s lts.State) *moves {
	if m := y.cache[s]; m != nil {
		return m
	}
	m := &moves{}
	for _, middle := range y.closure([]lts.State{s}) {
		m.open = m.open || y.has(middle, unknown)
		for _, step := range y.steps(middle) {
			if step.label != lts.Tau || y.strong() || y.branching() {
				m.all = append(m.all, step)
			}
		}
		if !y.strong() && (y.by != WeakSimulation || middle == s) {
			m.all = append(m.all, move{lts.Tau, middle, middle})
		}
	}
	slices.SortFunc(m.all, func(a, b move) int {
		return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.end, b.end), cmp.Compare(a.middle, b.middle))
	})
	if m.all = slices.Compact(m.all); y.by == Weak || y.by == Congruence {
		y.addSilentEndings(m)
	}
	y.cache[s], y.work = m, y.work+len(m.all)
	return m
}

func (y *system) addSilentEndings(m *moves) {
	var all []move
	m.openAfter = map[lts.Label]bool{}
	for rest := m.all; len(rest) > 0; {
		label := rest[0].label
		var ends []lts.State
		for ; len(rest) > 0 && rest[0].label == label; rest = rest[1:] {
			ends = append(ends, rest[0].end)
		}
		for _, end := range y.closure(ends) {
			if all = append(all, move{label, end, end}); y.has(end, unknown) {
				m.openAfter[label] = true
			}
		}
	}
	m.all = all
}

// answers gives the known moves of s with a label, and whether the frontier may hold more.
func (y *system) answers(s lts.State, label lts.Label) (known []move, open bool) {
	m := y.moves(s)
	from := func(label lts.Label) int {
		at, _ := slices.BinarySearchFunc(m.all, label, func(x move, label lts.Label) int { return cmp.Compare(x.label, label) })
		return at
	}
	return m.all[from(label):from(label+1)], m.open || m.openAfter[label]
}
