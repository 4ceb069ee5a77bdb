package bisim

// What counts as a move depends on the relation. With => for any number of taus:
//
//	strong bisimilarity, simulations   s -a-> end
//	weak bisimilarity, congruence      s => -a-> => end, and s => end for tau
//	weak simulation                    s => -a-> end, and s itself for tau; a state simulates all that it reaches silently
//	branching bisimilarity             s => middle -a-> end, and also end = middle for tau

import (
	"cmp"
	"encoding/binary"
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
	// endings holds the weak moves that follow some visible steps, by the targets of the steps.
	endings map[string]option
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

// A landing is where a move goes. Its two states are the same unless the relation is branching.
type landing struct{ middle, end lts.State }

type move struct {
	label lts.Label
	landing
}

// An option is the moves of a state with one label. Options may share their landings.
type option struct {
	label lts.Label
	// open says that the frontier may add to the landings.
	open     bool
	landings []landing
}

// identity is the same for options that share their landings.
func (o option) identity() *landing {
	if len(o.landings) == 0 {
		return nil
	}
	return &o.landings[0]
}

type moves struct {
	options []option // sorted by label
	// open says that the frontier may add moves with any label.
	open bool
}

// with gives the moves with a label.
func (m *moves) with(label lts.Label) option {
	at, found := slices.BinarySearchFunc(m.options, label, func(o option, label lts.Label) int { return cmp.Compare(o.label, label) })
	if !found {
		return option{label: label, open: m.open}
	}
	return m.options[at]
}

func newSystem(rows *lts.Rows, by Relation, poll *limit.Poller) *system {
	return &system{Rows: rows, by: by, poll: poll, cache: map[lts.State]*moves{}, endings: map[string]option{}}
}

// forget drops the moves that have been computed.
func (y *system) forget() {
	clear(y.cache)
	clear(y.endings)
}

// appendKey appends a code for a list of numbers.
func appendKey[Number ~uint32](key []byte, numbers []Number) []byte {
	for _, n := range numbers {
		key = binary.LittleEndian.AppendUint32(key, uint32(n))
	}
	return key
}

func (y *system) branching() bool { return y.by == Branching || y.by == DivBranching }
func (y *system) weak() bool      { return y.by == Weak || y.by == Congruence }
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
			steps = append(steps, move{diverges, landing{s, s}})
		case y.branching():
			steps = append(steps, move{e.Label, landing{s, e.To}})
		default:
			steps = append(steps, move{e.Label, landing{e.To, e.To}})
		}
	}
	return steps
}

func (y *system) moves(s lts.State) *moves {
	if m := y.cache[s]; m != nil {
		return m
	}
	m := &moves{}
	var all []move
	for _, middle := range y.closure([]lts.State{s}) {
		m.open = m.open || y.has(middle, unknown)
		for _, step := range y.steps(middle) {
			if step.label != lts.Tau || y.strong() || y.branching() {
				all = append(all, step)
			}
		}
		if !y.strong() && (y.by != WeakSimulation || middle == s) {
			all = append(all, move{lts.Tau, landing{middle, middle}})
		}
	}
	slices.SortFunc(all, func(a, b move) int {
		return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.end, b.end), cmp.Compare(a.middle, b.middle))
	})
	all = slices.Compact(all)
	landings, start := make([]landing, len(all)), 0
	for i, step := range all {
		landings[i] = step.landing
		if i+1 < len(all) && all[i+1].label == step.label {
			continue
		}
		o := option{landings: landings[start : i+1]}
		if y.weak() {
			o = y.endSilently(o.landings)
		}
		m.options = append(m.options, option{step.label, m.open || o.open, o.landings})
		start = i + 1
	}
	y.cache[s] = m
	y.work += len(all)
	return m
}

// endSilently adds to some landings what they reach silently. Many labels of a wide fan lead
// back to one hub, so the result is shared.
func (y *system) endSilently(landings []landing) option {
	ends := make([]lts.State, len(landings))
	for i, l := range landings {
		ends[i] = l.end
	}
	key := string(appendKey(nil, ends))
	o, known := y.endings[key]
	if known {
		return o
	}
	for _, end := range y.closure(ends) {
		o.landings = append(o.landings, landing{end, end})
		o.open = o.open || y.has(end, unknown)
	}
	y.endings[key] = o
	return o
}

// answers gives where the known moves of s with a label go, and whether the frontier may hold more.
func (y *system) answers(s lts.State, label lts.Label) (known []landing, open bool) {
	o := y.moves(s).with(label)
	return o.landings, o.open
}
