package mucalc

// Some formulas need no stored transitions. In a safety formula only the Refuter
// ever has a real choice, and every cycle is the Prover's; so it fails exactly if a
// position in which the Prover is stuck can be reached. A reachability formula is
// the same with the players swapped. The monitor marks each state with the
// equations that are reached there, one bit each, as the search goes by.

import (
	"math/bits"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A Monitor decides a safety or reachability formula from a stream of transitions.
// It needs 8 bytes for each state, or none for an invariant.
// States must be numbered from 0, the initial one.
type Monitor struct {
	formula *Formula
	seeker  parity.Player
	bitOf   []uint64 // by equation; those that are decided where they are used have none
	marked  []int32  // the equation of each bit

	matcher *matcher
	excepts uint64   // the action sets that hold what they do not list
	sets    []uint64 // by label: the action sets that hold it
	plans   map[situation]*watch
	recent  [64]*watch // by a hash of the situation

	// An invariant marks every state alike, and so needs no marks but the first.
	invariant bool
	marks     []uint64  // by state
	reached   lts.State // no state above it has a mark
	visited   lts.State
	again     []lts.State
	found     bool
	foundAt   lts.State
}

// A situation is the equations reached at a state, and the action sets in which it has a step.
type situation struct{ marks, enabled uint64 }

// A watch is what to do in a situation.
type watch struct {
	situation
	found  bool
	steps  []markStep
	silent uint64 // the marks that go over a tau
}

// A markStep passes a mark over the steps in some action sets.
type markStep struct{ sets, mark uint64 }

// NewMonitor gives a monitor for f, or nil if f is not of such a form, or has
// more than 64 action sets or 64 equations that look further than one step.
func NewMonitor(f *Formula) *Monitor {
	m := &Monitor{formula: f, bitOf: make([]uint64, len(f.equations)), plans: map[situation]*watch{}}
	for _, e := range f.equations {
		for _, o := range e.operands {
			if o.equation >= constants && (o.actions != sameState || !f.equations[o.equation].local) {
				m.giveBit(o.equation)
			}
		}
	}
	m.giveBit(f.root.equation)
	if len(m.marked) > 64 || len(f.actions) > 64 {
		return nil
	}
	m.matcher = newMatcher(func(set int32, label lts.Label) {
		m.sets[label] = m.sets[label]&^(1<<set) | ^m.excepts&(1<<set)
	})
	for i, set := range f.actions {
		m.matcher.addPatterns(int32(i), set.Patterns)
		if set.Except {
			m.excepts |= 1 << i
		}
	}
	m.marks = []uint64{m.bitOf[f.root.equation]}
	for _, m.seeker = range []parity.Player{parity.Refuter, parity.Prover} {
		if m.fits() {
			root := f.equations[f.root.equation]
			m.invariant = len(m.marked) == 1 && root.Owner == m.seeker && slices.ContainsFunc(root.operands, func(o operand) bool {
				return o.equation == f.root.equation && o.actions != sameState && f.actions[o.actions].Except && f.actions[o.actions].Patterns == nil
			})
			return m
		}
	}
	return nil
}

func (m *Monitor) giveBit(equation int32) {
	if m.bitOf[equation] == 0 {
		m.bitOf[equation], m.marked = 1<<len(m.marked), append(m.marked, equation)
	}
}

// fits reports whether the seeker has all the choices, and loses every cycle.
func (m *Monitor) fits() bool {
	for _, e := range m.formula.equations {
		if e.local {
			continue
		}
		if e.Priority != parity.Neutral && parity.Favoured(e.Priority) == m.seeker {
			return false
		}
		open := 0
		for _, o := range e.operands {
			if o.actions == sameState && !m.formula.equations[o.equation].local {
				open++
			} else if o.actions != sameState && o.equation >= constants {
				open += 2
			}
		}
		if e.Owner != m.seeker && open > 1 {
			return false
		}
	}
	return true
}

// Visit takes all the transitions of a state. States must come in ascending order,
// except those that [Monitor.Again] asks for. Labels holds the texts known so far;
// those that [Monitor.Learn] has not had are parsed.
func (m *Monitor) Visit(labels []string, s lts.State, edges []lts.Edge) {
	if len(labels) > len(m.sets) {
		m.Learn(lts.NewAlphabet(labels, func(label lts.Label) lts.Action { return lts.ParseAction(labels[label]) }))
	}
	now := situation{marks: m.marks[0]}
	if m.visited = max(m.visited, s+1); m.found || s > m.reached {
		return
	} else if !m.invariant {
		now.marks = m.marks[s]
	}
	var highest lts.State
	for _, e := range edges {
		now.enabled, highest = now.enabled|m.sets[e.Label], max(highest, e.To)
	}
	place := (now.marks ^ bits.RotateLeft64(now.enabled, 29)) * 0x9e3779b97f4a7c15 >> 58
	w := m.recent[place]
	if w == nil || w.situation != now {
		if w = m.plans[now]; w == nil {
			w = m.plan(now)
		}
		m.recent[place] = w
	}
	if w.found {
		m.found, m.foundAt = true, s
		return
	}
	if m.invariant {
		m.reached = max(m.reached, highest)
		return
	}
	for int(highest) >= len(m.marks) {
		m.marks = limit.Append(m.marks, 0)
	}
	label, passed := lts.Tau, w.silent
	for _, e := range edges {
		if e.Label != label {
			label, passed = e.Label, w.passedBy(m.sets[e.Label])
		}
		if fresh := passed &^ m.marks[e.To]; fresh != 0 {
			if m.marks[e.To], m.reached = m.marks[e.To]|fresh, max(m.reached, e.To); e.To < m.visited {
				m.again = append(m.again, e.To)
			}
		}
	}
}

// passedBy gives the marks that go over a step in some action sets.
func (w *watch) passedBy(sets uint64) (marks uint64) {
	for _, step := range w.steps {
		if sets&step.sets != 0 {
			marks |= step.mark
		}
	}
	return marks
}

// Learn takes the labels known so far. Each alphabet must extend the one before.
func (m *Monitor) Learn(alphabet *lts.Alphabet) {
	for len(m.sets) < len(alphabet.Texts()) {
		m.sets = append(m.sets, m.excepts)
	}
	m.matcher.addLabels(alphabet)
}

// plan follows the operands that stay in the state.
func (m *Monitor) plan(now situation) *watch {
	w := &watch{situation: now}
	for todo, done := now.marks, uint64(0); todo != 0; todo &^= done {
		bit := bits.TrailingZeros64(todo)
		done |= 1 << bit
		e := &m.formula.equations[m.marked[bit]]
		var next uint64
		var steps []markStep
		ownerWins, open := false, false
		for _, o := range e.operands {
			switch to := &m.formula.equations[o.equation]; {
			case o.actions != sameState && o.equation < constants:
				ownerWins = ownerWins || now.enabled>>o.actions&1 == 1
			case o.actions != sameState:
				steps, open = append(steps, markStep{1 << o.actions, m.bitOf[o.equation]}), true
			case to.local:
				ownerWins = ownerWins || now.winner(to) == e.Owner
			default:
				next, open = next|m.bitOf[o.equation], true
			}
		}
		if e.Owner == m.seeker && ownerWins || e.Owner != m.seeker && !ownerWins && !open {
			w.found = true
		} else if !ownerWins {
			todo, w.steps = todo|next, append(w.steps, steps...)
		}
	}
	m.plans[now], w.silent = w, w.passedBy(m.sets[lts.Tau])
	return w
}

// winner decides a local equation.
func (s situation) winner(e *equation) parity.Player {
	for _, o := range e.operands {
		if s.enabled>>o.actions&1 == 1 {
			return e.Owner
		}
	}
	return e.Owner.Opponent()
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
