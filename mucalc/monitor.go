package mucalc

// Some formulas need no stored transitions. In a safety formula only the Refuter
// ever has a real choice, and every cycle is the Prover's; so it fails exactly if a
// position in which the Prover is stuck can be reached. A reachability formula is
// the same with the players swapped. The player with the choices is the seeker.
// The monitor marks each state with the equations that are reached there, one bit
// each, as the search goes by. Shallow equations are left to a glance, and need none.

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A Monitor decides a safety or reachability formula from a stream of transitions.
// For each state it needs a byte for every eight equations that look further than
// that state's own steps, or nothing for an invariant.
// States must be numbered from 0, the initial one.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Monitor struct {
	formula *Formula
	seeker  parity.Player
	marked  []int32 // the equation of each bit
	judge   *judge

	// Labels are of one class if the same sets hold them, of those that carry marks.
	carriers []int32  // in order
	classOf  []uint32 // by label
	classes  map[string]uint32
	examples []lts.Label // by class

	plans  map[situation]*plan
	recent [64]*plan // by a hash of the situation

	// An invariant marks every state alike, and so needs no marks.
	invariant bool
	marks     [][]uint8 // for each eight bits, by state
	reached   lts.State // no state above it has a mark
	visited   lts.State
	again     []lts.State
	found     bool
	foundAt   lts.State

	labels  []lts.Label
	targets []lts.State
}

// A situation is the equations reached at a state, and those that their owners win there at a glance.
type situation struct{ marks, wins uint64 }

// A plan is what to do in a situation.
type plan struct {
	situation
	found bool
	// The marks that go over a step in a high set that names it are in named. For any other set, they are in broad.
	named map[int32]uint64
	broad []passage
	// passed holds, by class, the marks that go over a step.
	passed []uint64
}

// A passage is a mark that goes over the steps in any of some sets.
type passage struct {
	mark uint64
	sets []int32
}

// NewMonitor gives a monitor for f, or nil if f is not of such a form, has more than 64
// equations that look further than a state's own steps, or is expanded on demand.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func NewMonitor(f *Formula) *Monitor {
	if f.fused == nil {
		return nil
	}
	f = f.fused
	m := &Monitor{formula: f, marked: f.deepEquations(), classes: map[string]uint32{}, plans: map[situation]*plan{}}
	if m.marked == nil {
		return nil
	}
	switch {
	case m.fits(parity.Refuter):
		m.seeker = parity.Refuter
	case m.fits(parity.Prover):
		m.seeker = parity.Prover
	default:
		return nil
	}
	m.judge = newJudge(f, newMembership(f.actions), m.marked)
	for _, index := range m.marked {
		for _, o := range f.equations[index].operands {
			if o.actions != sameState && o.equation >= constants {
				m.carriers = append(m.carriers, o.actions)
			}
		}
	}
	slices.Sort(m.carriers)
	m.carriers = slices.Compact(m.carriers)
	m.invariant = len(m.marked) == 1 && slices.ContainsFunc(m.carriers, func(set int32) bool {
		return f.actions[set].isEveryStep()
	})
	m.marks = make([][]uint8, (len(m.marked)+7)/8)
	for i := range m.marks {
		m.marks[i] = make([]uint8, 1)
	}
	m.marks[0][0] = 1 // the root comes first
	return m
}

// fits reports whether the seeker has all the choices, and loses every cycle.
func (m *Monitor) fits(seeker parity.Player) bool {
	for _, index := range m.marked {
		e := &m.formula.equations[index]
		if !e.glanceable() && parity.Favoured(e.Priority) == seeker {
			return false
		}
		choices := 0
		for _, o := range e.operands {
			switch {
			case m.formula.isShallow(&o):
			case o.actions == sameState:
				choices++
			default:
				choices += 2 // a state may have several such steps
			}
		}
		if e.Owner != seeker && choices > 1 {
			return false
		}
	}
	return true
}

// Learn takes the labels known so far. Each alphabet must extend the one before.
func (m *Monitor) Learn(alphabet *lts.Alphabet) {
	m.judge.addLabels(alphabet)
	for label := lts.Label(len(m.classOf)); int(label) < len(alphabet.Texts()) && !m.invariant; label++ {
		if !m.judge.matcher.spend(1) {
			return
		}
		key := m.classKey(label)
		class, known := m.classes[string(key)]
		if !known {
			class = uint32(len(m.examples))
			m.classes[string(key)] = class
			m.examples = append(m.examples, label)
		}
		m.classOf = append(m.classOf, class)
	}
}

// LearnWithin is [Monitor.Learn] within the bounds of a context. After an error, the monitor must not be used.
func (m *Monitor) LearnWithin(ctx context.Context, alphabet *lts.Alphabet) error {
	if len(alphabet.Texts()) == len(m.judge.low) {
		return nil
	}
	matcher := m.judge.matcher
	matcher.poll = limit.NewPoller(ctx)
	m.Learn(alphabet)
	matcher.poll = nil
	return matcher.err
}

// classKey gives the low carriers that hold a label, and the high ones that name it.
func (m *Monitor) classKey(label lts.Label) []byte {
	var low uint64
	for i := 0; i < len(m.carriers) && m.carriers[i] < lowSets; i++ {
		low |= 1 << m.carriers[i]
	}
	key := binary.AppendUvarint(nil, low&m.judge.low[label])
	for _, set := range m.judge.naming(label) {
		if _, carries := slices.BinarySearch(m.carriers, set); carries {
			key = binary.AppendUvarint(key, uint64(set))
		}
	}
	return key
}

// Visit takes all the transitions of a state. States must come in ascending order,
// except those that [Monitor.Again] asks for. Labels holds the texts known so far;
// those that [Monitor.Learn] has not had are parsed.
func (m *Monitor) Visit(labels []string, s lts.State, edges []lts.Edge) {
	if len(labels) > len(m.judge.low) {
		m.Learn(lts.NewAlphabet(labels, func(label lts.Label) lts.Action { return lts.ParseAction(labels[label]) }))
	}
	m.labels, m.targets = m.labels[:0], m.targets[:0]
	for _, e := range edges {
		m.labels, m.targets = append(m.labels, e.Label), append(m.targets, e.To)
	}
	m.VisitRows(s, []uint32{uint32(len(edges))}, m.labels, m.targets)
}

// VisitRows is [Monitor.Visit] for consecutive states, whose labels [Monitor.Learn] must have had.
// The transitions of state first+i are those from ends[i-1], or from 0, up to ends[i].
func (m *Monitor) VisitRows(first lts.State, ends []uint32, labels []lts.Label, targets []lts.State) {
	if m.found || len(ends) == 0 {
		return
	}
	last := first + lts.State(len(ends)-1)
	highest := last
	for _, to := range targets {
		highest = max(highest, to)
	}
	if m.invariant {
		m.visited = max(m.visited, last+1)
		if first <= m.reached {
			m.reached = max(m.reached, highest)
			m.checkRows(first, ends, labels)
		}
		return
	}
	for i, marks := range m.marks {
		if missing := int(highest) + 1 - len(marks); missing > 0 {
			m.marks[i] = limit.Append(marks, make([]uint8, missing)...)
		}
	}
	var start uint32
	for i := 0; i < len(ends) && !m.found; i++ {
		m.visited = max(m.visited, first+lts.State(i+1))
		m.markFrom(first+lts.State(i), labels[start:ends[i]], targets[start:ends[i]])
		start = ends[i]
	}
}

// checkRows looks for a state in which an invariant is settled.
func (m *Monitor) checkRows(first lts.State, ends []uint32, labels []lts.Label) {
	var start uint32
	for i, end := range ends {
		if m.wins(labels[start:end]) != 0 {
			m.found, m.foundAt = true, first+lts.State(i)
			return
		}
		start = end
	}
}

func (m *Monitor) wins(labels []lts.Label) uint64 {
	var low uint64
	sets := m.judge.low
	for _, label := range labels {
		low |= sets[label]
	}
	return m.judge.wins(low, labels)
}

// markFrom passes the marks of a state over its steps.
func (m *Monitor) markFrom(s lts.State, labels []lts.Label, targets []lts.State) {
	var now situation
	for i, marks := range m.marks {
		now.marks |= uint64(marks[s]) << (8 * i)
	}
	if now.marks == 0 {
		return
	}
	now.wins = m.wins(labels)
	p := m.planFor(now)
	if p.found {
		m.found, m.foundAt = true, s
		return
	}
	passed, classOf := p.passed, m.classOf
	for i, marks := range m.marks {
		for at, to := range targets {
			fresh := uint8(passed[classOf[labels[at]]]>>(8*i&63)) &^ marks[to]
			if fresh == 0 {
				continue
			}
			marks[to] |= fresh
			m.reached = max(m.reached, to)
			if to < m.visited {
				m.again = append(m.again, to)
			}
		}
	}
}

func (m *Monitor) planFor(now situation) *plan {
	place := (now.marks ^ bits.RotateLeft64(now.wins, 29)) * spread >> 58
	p := m.recent[place]
	if p == nil || p.situation != now {
		if p = m.plans[now]; p == nil {
			p = m.plan(now)
		}
		m.recent[place] = p
	}
	for len(p.passed) < len(m.examples) {
		p.passed = append(p.passed, m.passedOver(p, m.examples[len(p.passed)]))
	}
	return p
}

func (m *Monitor) passedOver(p *plan, label lts.Label) (marks uint64) {
	for _, set := range m.judge.naming(label) {
		marks |= p.named[set]
	}
	for _, way := range p.broad {
		if slices.ContainsFunc(way.sets, func(set int32) bool { return m.judge.has(set, label) }) {
			marks |= way.mark
		}
	}
	return marks
}

// addStep has a mark go over the steps in a set.
func (m *Monitor) addStep(p *plan, set int32, mark uint64) {
	if set >= lowSets && !hasBit(m.judge.excepts, set) {
		if p.named == nil {
			p.named = map[int32]uint64{}
		}
		p.named[set] |= mark
		return
	}
	at := slices.IndexFunc(p.broad, func(way passage) bool { return way.mark == mark })
	if at < 0 {
		at, p.broad = len(p.broad), append(p.broad, passage{mark: mark})
	}
	p.broad[at].sets = append(p.broad[at].sets, set)
}

func (m *Monitor) bitOf(equation int32) uint64 { return 1 << slices.Index(m.marked, equation) }

// mostPlans bounds the plans that are kept, since each state may have a situation of its own.
const mostPlans = 1 << 14

// plan follows the operands that stay in the state.
func (m *Monitor) plan(now situation) *plan {
	p := &plan{situation: now}
	var done uint64
	for todo := now.marks; todo != 0; todo &^= done {
		bit := bits.TrailingZeros64(todo)
		done |= 1 << bit
		e := &m.formula.equations[m.marked[bit]]
		if now.wins>>bit&1 == 1 {
			p.found = p.found || e.Owner == m.seeker
			continue
		}
		stuck := true
		for _, o := range e.operands {
			switch {
			case m.formula.isShallow(&o):
				continue
			case o.actions == sameState:
				todo |= m.bitOf(o.equation)
			default:
				m.addStep(p, o.actions, m.bitOf(o.equation))
			}
			stuck = false
		}
		p.found = p.found || stuck && e.Owner != m.seeker
	}
	if len(m.plans) == mostPlans {
		clear(m.plans)
	}
	m.plans[now] = p
	return p
}

// Again gives a state that has been visited and must be visited once more, if there is one.
func (m *Monitor) Again() (lts.State, bool) {
	if m.found || len(m.again) == 0 {
		return 0, false
	}
	s := m.again[len(m.again)-1]
	m.again = m.again[:len(m.again)-1]
	return s, true
}

// Verdict gives what is certain so far. If one state settled it, that state is given too.
func (m *Monitor) Verdict() (verdict lts.Verdict, at lts.State, settledThere bool) {
	if m.found {
		return verdictFor(m.seeker), m.foundAt, true
	}
	if len(m.again) == 0 && m.visited > m.reached {
		return verdictFor(m.seeker.Opponent()), 0, false
	}
	return lts.Undecided, 0, false
}
