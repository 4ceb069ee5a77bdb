package bisim

// Inclusion of traces, failures and divergences explores pairs of a state of the
// left side and the set of states that the right can be in after the same trace.
// A pair is skipped if one with the same state and a subset has been seen, since
// that one fails whenever it does (Laveaux, Groote and Willemse, "Correct and
// efficient antichain algorithms for refinement checking", 2021). The search is
// breadth-first by trace length. There can be exponentially many sets.

import (
	"cmp"
	"encoding/binary"
	"slices"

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
	offers   [][]lts.Label // of its stable states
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
	sets     map[string]*stateSet
	seen     map[tracePair]bool
	// smallest holds, for each state, some of the sets that it has been seen with.
	smallest map[lts.State][]*stateSet
	nodes    []traceNode
}

// comparedSets bounds the subset tests for one pair. Fewer cost only time.
const comparedSets = 24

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
	_, reflexive := slices.BinarySearch(n.set.states, n.state)
	if t.work++; reflexive || t.seen[n.tracePair] || t.cautious && n.set.open || t.by == FailuresDivergences && n.set.diverges {
		return
	}
	known := t.smallest[n.state]
	if slices.ContainsFunc(known, func(other *stateSet) bool { return isSubset(other.states, n.set.states) }) {
		return
	}
	known = slices.DeleteFunc(known, func(other *stateSet) bool { return isSubset(n.set.states, other.states) })
	if len(known) < comparedSets {
		known = append(known, n.set)
	}
	t.smallest[n.state], t.seen[n.tracePair], t.nodes = known, true, append(t.nodes, n)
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

func (t *traceSearch) set(from []lts.State) *stateSet {
	states := t.closure(from)
	slices.Sort(states)
	key := make([]byte, 0, 4*len(states))
	for _, s := range states {
		key = binary.LittleEndian.AppendUint32(key, uint32(s))
	}
	set := t.sets[string(key)]
	if set == nil {
		set = &stateSet{states: states}
		for _, s := range states {
			set.open, set.diverges = set.open || t.has(s, unknown), set.diverges || t.loops(s)
			if t.by.base() == DivBranching && !t.has(s, lts.Tau) {
				set.offers = append(set.offers, t.offer(s))
			}
		}
		slices.SortFunc(set.offers, slices.Compare)
		set.offers, t.sets[string(key)] = slices.CompactFunc(set.offers, slices.Equal), set
	}
	t.work += len(states)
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
	own, refusal := t.offer(n.state), []lts.Label{}
	t.work += len(n.set.offers)
	for _, offer := range n.set.offers {
		at := slices.IndexFunc(offer, func(label lts.Label) bool { _, offered := slices.BinarySearch(own, label); return !offered })
		if at < 0 {
			return nil
		}
		if !slices.ContainsFunc(refusal, func(label lts.Label) bool { return slices.Contains(offer, label) }) {
			refusal = append(refusal, offer[at])
		}
	}
	bad := t.traceTo(i)
	bad.refusal = refusal
	return bad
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
