package spec

// A view is run as a nondeterministic automaton, the ENFA of Sewry's thesis, by keeping the set of
// all (position, bindings) pairs that the requests so far can lead to. A request costs, for each pair,
// a flattening and a match with each first primitive. Nothing is kept of the history but CNT's tallies.

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/dustin/go-humanize"

	"ccscheck/linda"
)

// limits bound one view's state for one instance.
type limits struct {
	pairs int // at once
	// Time goes with the number of pairs, so there may be more than crowd only for patience requests in a row.
	crowd, patience int
	tallied         int // in bytes
}

// limitsFor gives the limits for a view whose pairs hold some variables and some other words.
// They leave room for the 184,756 halves of a random of 20.
func limitsFor(variables, words int) limits {
	const memory = 128 << 20
	return limits{pairs: min(200_000, memory/(104+32*variables+8*words)), crowd: 10_000, patience: 100, tallied: 64 << 20}
}

// A track follows one instance through one view.
type track struct {
	set      *Set
	view     *view
	instance linda.Instance
	scope

	now, next *pairSet // before and after the pending request; nil once the track has given up
	pending   linda.Kind
	awaited   bool // some pair of next awaits the answer
	crowded   int  // requests in a row

	// Scratch space. A process has been entered, or a class taken, if its mark is the epoch.
	epoch          uint64
	entered, taken []uint64
	ways, stack    []way
	matched        []move
	best           []*shape
}

func newTrack(s *Set, v *view, instance linda.Instance) *track {
	t := &track{
		set: s, view: v, instance: instance, now: &pairSet{}, next: &pairSet{},
		entered: make([]uint64, v.processes), taken: make([]uint64, v.classes),
	}
	t.counter = counter{counted: v.counted, tallies: make([]tally, len(v.tallies))}
	t.now.pairs = []pair{{at: v.start, values: make([]linda.Field, v.variables)}}
	return t
}

// observe takes an event, and reports whether the view allows it.
// A request that any event but its answer follows counts as withdrawn.
func (t *track) observe(kind linda.Kind, tuple linda.Tuple) bool {
	pending := t.pending
	t.pending = 0
	switch {
	case kind == linda.Crash:
		return false
	case t.now == nil:
	case kind.IsRequest():
		return t.request(kind, tuple)
	case kind == linda.Got && pending != 0:
		t.complete(true, tuple)
	case kind == linda.None && (pending == linda.Inp || pending == linda.Readp):
		t.complete(false, nil)
	case kind == linda.End:
		return t.mayEnd()
	}
	return true
}

func (t *track) request(op linda.Kind, tuple linda.Tuple) bool {
	t.next.clear()
	t.awaited = false
	for i := range t.now.pairs {
		p := &t.now.pairs[i]
		for _, m := range t.moves(p, op, tuple) {
			if t.follow(p, m); len(t.next.pairs) > t.view.limits.pairs {
				t.giveUp("it has more than the limit of %s paths at once", humanize.Comma(int64(t.view.limits.pairs)))
				return true
			}
		}
	}
	if len(t.next.pairs) == 0 {
		return false
	}
	t.note(t.view.tallies, op, tuple)
	if op == linda.Out || op == linda.Eval {
		t.complete(false, nil)
	} else {
		t.pending = op
	}
	return true
}

// follow adds the pair that a move from p leads to.
func (t *track) follow(p *pair, m move) {
	from, q := m.at, t.next.spare()
	q.at, q.awaits, q.done, q.counts = from.next[0], nil, q.done[:0], q.counts[:0]
	if m.pattern.test || len(m.pattern.binds) > 0 {
		q.awaits, t.awaited = m.pattern, true
	}
	if len(from.patterns) > 1 {
		q.pay(p, m)
	}
	for level, r := range from.around {
		count := int64(1)
		if level < int(m.kept) {
			count = p.counts[level]
		} else if level == int(m.kept) && m.again {
			count = min(p.counts[level], r.top-1) + 1
		}
		q.counts = append(q.counts, count)
	}
	if q.values == nil {
		q.values = make([]linda.Field, t.view.variables)
	}
	for i, word := range q.at.live.Words() {
		for ; word != 0; word &= word - 1 {
			if v := 64*i + bits.TrailingZeros64(word); from.live.Test(uint(v)) {
				q.values[v] = p.values[v]
			} else {
				q.values[v] = linda.Field{} // it has yet to be bound
			}
		}
	}
	t.next.add()
}

// pay keeps q inside a random, unless the move from p does the last primitive that it owes.
func (q *pair) pay(p *pair, m move) {
	if m.at.kind == owingNode {
		q.done = append(q.done, p.done...)
	} else {
		q.done = append(q.done, make([]uint64, words(len(m.at.patterns)))...)
	}
	q.done[m.index/64] |= 1 << (m.index % 64)
	owed := len(m.at.patterns)
	for _, word := range q.done {
		owed -= bits.OnesCount64(word)
	}
	if owed > 0 {
		q.at = m.at.next[1]
	} else {
		q.done = q.done[:0]
	}
}

// complete ends the step that the last request began.
func (t *track) complete(got bool, tuple linda.Tuple) {
	if t.awaited {
		for i := range t.next.pairs {
			t.next.pairs[i].answer(got, tuple)
		}
		if len(t.next.pairs) > 1 {
			t.next.merge()
		}
	}
	t.now, t.next = t.next, t.now
	t.commit()

	limits := &t.view.limits
	if t.crowded++; len(t.now.pairs) <= limits.crowd {
		t.crowded = 0
	}
	if t.crowded > limits.patience {
		t.giveUp("it has had more than the limit of %s paths for %d requests", humanize.Comma(int64(limits.crowd)), limits.patience)
	} else if t.size > limits.tallied {
		t.giveUp("the values that its CNTs tell apart take more than the limit of %s", humanize.IBytes(uint64(limits.tallied)))
	}
}

func (p *pair) answer(got bool, tuple linda.Tuple) {
	awaits := p.awaits
	if p.awaits = nil; awaits == nil {
		return
	}
	if awaits.test && !got {
		p.at = p.at.next[1]
		return
	}
	if awaits.test {
		p.at = p.at.next[0]
	}
	for _, b := range awaits.binds {
		if b.field < len(tuple) {
			p.values[b.variable] = tuple[b.field]
		}
	}
}

func (t *track) mayEnd() bool {
	found := false
	for i := range t.now.pairs { // all of them, so that the warnings do not depend on their order
		found = slices.ContainsFunc(t.flatten(&t.now.pairs[i]), func(w way) bool { return w.at.kind == nilNode }) || found
	}
	return found
}

// giveUp stops checking. From here on, only a crash is known to be a mismatch.
func (t *track) giveUp(format string, args ...any) {
	t.set.warnUndecided(t.instance, t.view, fmt.Sprintf(format, args...))
	*t = track{view: t.view}
}
