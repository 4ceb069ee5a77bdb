package verify

// A formula that speaks of states is checked on an agent whose states carry what it observes, which such claims share.
// That agent's LTS has probes: loops that only say what holds in a state. No outcome shows them.

import (
	"context"
	"slices"
	"time"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// observing gives the subject to explore for f.
func (s Subject) observing(f *mucalc.Formula) Subject {
	if s.Agent == nil {
		return s
	}
	return Subject{Agent: s.Agent.For(f)}
}

func (s Subject) isProbe(label lts.Label) bool {
	return s.Agent != nil && label != lts.Tau && int(label) <= s.Agent.Probes()
}

func (s Subject) probesIn(l *lts.LTS) (count int) {
	if s.Agent == nil || s.Agent.Probes() == 0 {
		return 0
	}
	last := lts.Label(s.Agent.Probes())
	for _, e := range l.Rows().Edges {
		if e.Label != lts.Tau && e.Label <= last {
			count++
		}
	}
	return count
}

// checkStates decides claim i, whose formula speaks of states.
func (r *runner) checkStates(ctx context.Context, i int, f *mucalc.Formula, o *Outcome) error {
	if c := r.claims[i]; c.Left.observing(f) != c.Left {
		r.regroup(ctx, i)
	}
	err := r.checkWhole(ctx, i, f, o)
	c := r.claims[i]
	if o.Verdict != lts.Undecided || len(r.about[c.Left.Agent]) == 1 || ctx.Err() != nil {
		return err
	}
	// The fault, or the states that were too many, may be another claim's.
	r.close(c.Left.Agent)
	c.Left = r.written[i].Left.observing(f)
	alone := newRunner([]Claim{c}, r.opts)
	defer alone.closeAll()
	alone.formulas[0], alone.warned = expansion{formula: f}, r.warned
	return alone.checkWhole(ctx, 0, f, o)
}

// regroup gives claim i, and the later ones about its agent that speak of states, one agent that observes all that they do.
func (r *runner) regroup(ctx context.Context, i int) {
	plain, later := r.claims[i].Left.Agent, r.claimsFrom(i)
	var group []int
	var formulas []*mucalc.Formula
	for _, other := range later[:min(len(later), 1+mostAhead)] {
		if r.claims[other].Formula == nil {
			continue
		}
		started := time.Now()
		if f, err := r.formula(ctx, other); err == nil && f.Observer() != nil {
			group, formulas = append(group, other), append(formulas, f)
		}
		r.chargeSince(started, i, other)
	}
	observing := plain.For(formulas...)
	for _, member := range group {
		r.claims[member].Left.Agent = observing
	}
	r.about[observing] = group
	r.about[plain] = slices.DeleteFunc(r.about[plain], func(other int) bool { return slices.Contains(group, other) })
	if len(later) == len(group) {
		r.close(plain)
	}
}

// withoutProbes turns the probes that evidence takes into notes on what holds at its end.
func withoutProbes(ctx context.Context, e *mucalc.Evidence, s Subject, space *ccs.Space) {
	if last := len(e.Trace) - 1; last >= 0 && s.isProbe(e.Trace[last].Label) {
		notes, _ := space.Explain(ctx, e.Trace[last].To, e.Trace[last].Label) // a bound may take them, but not the verdict
		e.Notes, e.Trace = append(e.Notes, notes...), e.Trace[:last]
	}
	e.Strategy = slices.DeleteFunc(e.Strategy, func(step mucalc.StrategyStep) bool { return s.isProbe(step.Label) })
}
