package bisim

// Inclusion of traces, failures and divergences explores pairs of a state of the
// left side and the set of states that the right can be in after the same trace.
// A pair is skipped if one with the same state and a subset has been seen, since
// that one fails whenever it does (Laveaux, Groote and Willemse, "Correct and
// efficient antichain algorithms for refinement checking", 2021). The search is
// breadth-first by trace length. There can be exponentially many sets.

import (
	"cmp"
	"slices"
	"sort"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/solve/certify"
	"ccscheck/lts"
)

// A stateSet is where the right side can be. Sets are hash-consed.
type stateSet struct {
	states []lts.State // sorted
	// open says that the frontier may add to it, so that it shows no difference.
	open     bool
	diverges bool
	offers   [][]lts.Label // of its stable states, sorted
	next     map[lts.Label]*stateSet
}

type tracePair struct {
	state lts.State
	set   *stateSet
}

type traceNode struct {
	tracePair
	parent int
	label  lts.Label
}

type traceSearch struct {
	*system
	cautious bool
	// sets holds each set by its states, and by the other lists of states whose closure it is.
	sets map[string]*stateSet
	seen map[tracePair]bool
	// smallest holds, for each state, some of the sets that it has been seen with.
	smallest map[lts.State][]*stateSet
	nodes    []traceNode
	key      []byte // scratch
}

// comparedSets bounds the subset tests for one pair. Fewer cost only time.
const comparedSets = 24

// largeSet is the size from which it pays to remember that a pair was skipped.
const largeSet = 32

// A badTrace is a trace of the left side that the right lacks, or one with a refusal or a divergence that it lacks.
type badTrace struct {
	labels   []lts.Label
	refusal  []lts.Label
	diverges bool
}

func newTraceSearch(y *system, cautious bool) *traceSearch {
	return &traceSearch{system: y, cautious: cautious, sets: map[string]*stateSet{}, seen: map[tracePair]bool{}, smallest: map[lts.State][]*stateSet{}}
}

func (t *traceSearch) run(goal pair) (*badTrace, error) {
	t.add(traceNode{tracePair{goal.left, t.set([]lts.State{goal.right})}, -1, lts.Tau})
	for start := 0; start < len(t.nodes); {
		for i := start; i < len(t.nodes) && !t.strong(); i++ {
			for _, e := range t.Out(t.nodes[i].state) {
				if e.Label == lts.Tau {
					t.add(traceNode{tracePair{e.To, t.nodes[i].set}, i, lts.Tau})
				}
			}
		}
		end := len(t.nodes)
		// Divergences go first: after one, failures-divergences sees nothing else.
		for _, check := range []func(int) *badTrace{t.checkDivergence, t.checkRefusal, t.extend} {
			for i := start; i < end; i++ {
				if bad := check(i); bad != nil {
					return bad, nil
				}
				if err := cmp.Or(t.spend(1), t.makeRoom()); err != nil {
					return nil, err
				}
			}
		}
		start = end
	}
	return nil, nil
}

// makeRoom grows the nodes within the memory bound, before append would do so past it.
func (t *traceSearch) makeRoom() (err error) {
	t.nodes, err = limit.Extend(t.poll.Context(), t.nodes, len(t.nodes)/16)
	return err
}

func (t *traceSearch) add(n traceNode) {
	t.work++
	_, reflexive := slices.BinarySearch(n.set.states, n.state)
	if reflexive || t.seen[n.tracePair] || t.cautious && n.set.open || t.by == FailuresDivergences && n.set.diverges {
		return
	}
	known := t.smallest[n.state]
	if slices.ContainsFunc(known, func(other *stateSet) bool { return isSubset(other.states, n.set.states) }) {
		if len(n.set.states) > largeSet {
			t.seen[n.tracePair] = true
		}
		return
	}
	known = slices.DeleteFunc(known, func(other *stateSet) bool { return isSubset(n.set.states, other.states) })
	if len(known) < comparedSets {
		known = append(known, n.set)
	}
	t.smallest[n.state] = known
	t.seen[n.tracePair] = true
	t.nodes = append(t.nodes, n)
}

func isSubset[Number lts.State | lts.Label](small, large []Number) bool {
	if len(small) > len(large) {
		return false
	}
	for _, x := range small {
		at, found := slices.BinarySearch(large, x)
		if !found {
			return false
		}
		large = large[at+1:]
	}
	return true
}

// set gives the closure of some states, which it reorders.
func (t *traceSearch) set(from []lts.State) *stateSet {
	slices.Sort(from)
	from = slices.Compact(from)
	t.work += len(from)
	t.key = appendKey(t.key[:0], from)
	set := t.sets[string(t.key)]
	if set != nil {
		return set
	}
	states := t.closure(from)
	t.work += len(states)
	if len(states) > len(from) {
		seedKey := string(t.key)
		set = t.set(states)
		t.sets[seedKey] = set
		return set
	}
	set = &stateSet{states: states}
	for _, s := range states {
		set.open = set.open || t.has(s, unknown)
		set.diverges = set.diverges || t.loops(s)
		if t.by.base() == DivBranching && !t.has(s, lts.Tau) {
			set.offers = append(set.offers, t.offer(s))
		}
	}
	slices.SortFunc(set.offers, slices.Compare)
	set.offers = slices.CompactFunc(set.offers, slices.Equal)
	t.sets[string(t.key)] = set
	return set
}

// offer gives the labels of a state, sorted.
func (t *traceSearch) offer(s lts.State) (labels []lts.Label) {
	for _, e := range t.Out(s) {
		labels = append(labels, e.Label)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// after gives where a set can be after a label, or nil.
func (t *traceSearch) after(set *stateSet, label lts.Label) *stateSet {
	if set.next == nil {
		targets := map[lts.Label][]lts.State{}
		for _, s := range set.states {
			for _, e := range t.Out(s) {
				targets[e.Label] = append(targets[e.Label], e.To)
			}
		}
		set.next = make(map[lts.Label]*stateSet, len(targets))
		for label, states := range targets {
			set.next[label] = t.set(states)
		}
	}
	return set.next[label]
}

func (t *traceSearch) traceTo(i int) *badTrace {
	bad := &badTrace{}
	for ; t.nodes[i].parent >= 0; i = t.nodes[i].parent {
		if label := t.nodes[i].label; label != lts.Tau || t.strong() {
			bad.labels = append(bad.labels, label)
		}
	}
	slices.Reverse(bad.labels)
	return bad
}

func (t *traceSearch) checkDivergence(i int) (bad *badTrace) {
	if t.by == FailuresDivergences && t.loops(t.nodes[i].state) {
		bad = t.traceTo(i)
		bad.diverges = true
	}
	return bad
}

func (t *traceSearch) checkRefusal(i int) *badTrace {
	n := t.nodes[i]
	if t.by.base() != DivBranching || t.has(n.state, lts.Tau) || t.has(n.state, unknown) {
		return nil
	}
	own := t.offer(n.state)
	if t.someWithin(n.set.offers, 0, own) {
		return nil
	}
	// Each stable state of the right offers something that the left refuses. One such label of each is enough.
	refusal, refused := []lts.Label{}, map[lts.Label]bool{}
	for _, offer := range n.set.offers {
		if slices.ContainsFunc(offer, func(label lts.Label) bool { return refused[label] }) {
			continue
		}
		at := slices.IndexFunc(offer, func(label lts.Label) bool {
			_, offered := slices.BinarySearch(own, label)
			return !offered
		})
		refused[offer[at]] = true
		refusal = append(refusal, offer[at])
	}
	bad := t.traceTo(i)
	bad.refusal = refusal
	return bad
}

// someWithin reports whether the labels of some offer, from the given place on, are all among own.
// The offers are sorted and agree before that place, so they are searched as a trie.
func (t *traceSearch) someWithin(offers [][]lts.Label, place int, own []lts.Label) bool {
	from := func(label lts.Label) int {
		return sort.Search(len(offers), func(i int) bool { return offers[i][place] >= label })
	}
	for len(offers) > 0 {
		t.work++
		if len(offers[0]) == place {
			return true
		}
		if len(offers) == 1 {
			return isSubset(offers[0][place:], own)
		}
		label := offers[0][place]
		at, offered := slices.BinarySearch(own, label)
		own = own[at:]
		switch {
		case len(own) == 0:
			return false
		case !offered:
			offers = offers[from(own[0]):]
		case t.someWithin(offers[:from(label+1)], place+1, own[1:]):
			return true
		default:
			offers = offers[from(label+1):]
		}
	}
	return false
}

func (t *traceSearch) extend(i int) *badTrace {
	for _, e := range t.Out(t.nodes[i].state) {
		if e.Label == unknown || e.Label == lts.Tau && !t.strong() {
			continue
		}
		next := t.after(t.nodes[i].set, e.Label)
		if next == nil {
			bad := t.traceTo(i)
			bad.labels = append(bad.labels, e.Label)
			return bad
		}
		t.add(traceNode{tracePair{e.To, next}, i, e.Label})
	}
	return nil
}

func (t *traceSearch) appendProof(covers []certify.Cover) []certify.Cover {
	for _, n := range t.nodes {
		covers = append(covers, certify.Cover{State: n.state, By: n.set.states})
	}
	return covers
}

// describe fills in the trace of the evidence, and gives the formula that says that it can happen.
func (b *badTrace) describe(y *system, w *writer, evidence *Evidence) *text {
	evidence.Trace, evidence.Diverges = make([]string, len(b.labels)), b.diverges
	f := w.junction(true)
	if b.diverges {
		f = w.divergence(false, nil)
	} else if b.refusal != nil {
		evidence.Refusal = []string{}
		parts := []*text{w.step(true, lts.Tau, w.junction(false))}
		for _, label := range b.refusal {
			evidence.Refusal, parts = append(evidence.Refusal, y.Labels[label]), append(parts, w.step(true, label, w.junction(false)))
		}
		f = w.junction(true, parts...)
	}
	if len(b.labels) == 0 {
		return w.weakStep(false, lts.Tau, f)
	}
	for i, label := range slices.Backward(b.labels) {
		if evidence.Trace[i] = y.Labels[label]; y.strong() {
			f = w.step(false, label, f)
		} else {
			f = w.weakStep(false, label, f)
		}
	}
	return f
}
