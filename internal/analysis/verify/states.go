package verify

// A formula that speaks of states is checked on an agent of its own, whose states carry what it observes.
// That agent's LTS has probes: loops that only say what holds in a state. No outcome shows them.

import (
	"context"
	"slices"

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

func (r *runner) checkObserving(ctx context.Context, c Claim, observing Subject, f *mucalc.Formula, o *Outcome) error {
	c.Left = observing
	own := newRunner([]Claim{c}, r.opts)
	defer own.closeAll()
	own.formulas[0], own.warned = expansion{formula: f}, r.warned
	if r.opts.Compositional {
		o.Method = "explored whole, since the formula speaks of states"
	}
	return own.checkWhole(ctx, 0, f, o)
}

// withoutProbes turns the probes that evidence takes into notes on what holds at its end.
func withoutProbes(ctx context.Context, e *mucalc.Evidence, s Subject, l *lts.LTS, space *ccs.Space) {
	if last := len(e.Trace) - 1; last >= 0 && s.isProbe(e.Trace[last].Label) {
		notes, _ := space.Explain(ctx, e.Trace[last].To, e.Trace[last].Label) // a bound may take them, but not the verdict
		e.Notes, e.Trace = append(e.Notes, notes...), e.Trace[:last]
	}
	e.Strategy = slices.DeleteFunc(e.Strategy, func(step mucalc.StrategyStep) bool { return s.isProbe(step.Label) })
}
