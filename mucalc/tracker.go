package mucalc

import "ccscheck/lts"

// A Tracker is a [Monitor] for one run at a time. It keeps nothing of the states that it has seen.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Tracker struct {
	monitor *Monitor
	present *plan
}

// Marks are the equations that a run has reached. With none left, no way of going on can settle the formula.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Marks uint64

// FirstMarks are those of the empty run.
const FirstMarks Marks = 1

// NewTracker gives a tracker for f, or nil if f has no monitor.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func NewTracker(f *Formula) *Tracker {
	m := NewMonitor(f)
	if m == nil {
		return nil
	}
	m.invariant = false // that short cut is for whole searches
	return &Tracker{monitor: m}
}

// Learn takes the labels known so far. Each alphabet must extend the one before.
func (t *Tracker) Learn(alphabet *lts.Alphabet) { t.monitor.Learn(alphabet) }

// Settles reports whether a run settles the formula, given its marks and the labels of its last state's steps.
func (t *Tracker) Settles(marks Marks, labels []lts.Label) bool {
	t.present = t.monitor.planFor(situation{uint64(marks), t.monitor.wins(labels)})
	return t.present.found
}

// After gives the marks of the run that [Tracker.Settles] last had, after one more step.
func (t *Tracker) After(label lts.Label) Marks {
	return Marks(t.present.passed[t.monitor.classOf[label]])
}
