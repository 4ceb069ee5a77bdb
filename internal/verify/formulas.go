package verify

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/limit"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Path is the evidence for a formula, with what is needed to show it.
type Path struct {
	*mucalc.Evidence
	Labels  []string
	Initial lts.State
	// Story tells the trace, and LoopStory the trace and one round of the loop. A stored LTS has neither.
	Story, LoopStory *ccs.Story
}

type scan struct {
	ccs.Finding
	err error
}

func (r *runner) formula(ctx context.Context, i int) (*mucalc.Formula, error) {
	e, ok := r.formulas[i]
	if !ok {
		e.formula, e.err = r.claims[i].Formula(ctx)
		r.formulas[i] = e
	}
	return e.formula, e.err
}

func (r *runner) check(ctx context.Context, i int, o *Outcome) error {
	c := r.claims[i]
	f, err := r.formula(ctx, i)
	if err != nil {
		return err
	}
	if r.opts.Compositional {
		if done, err := r.checkByParts(ctx, c, f, o); done {
			return err
		}
	}
	if s, ok := r.scan(ctx, i); ok {
		return r.useScan(ctx, c, f, s, o)
	}
	return r.checkStored(ctx, c, f, o)
}

func (r *runner) checkStored(ctx context.Context, c Claim, f *mucalc.Formula, o *Outcome) error {
	var last *lts.LTS
	err := r.inStages(ctx, []Subject{c.Left}, o, func(parts []*lts.LTS) (bool, error) {
		last = parts[0]
		err := r.solve(ctx, c, f, last, r.spaces[c.Left.Agent], o)
		return o.Verdict != lts.Undecided, err
	})
	if last != nil {
		r.warn(o, ccs.ActionWarnings(f, last.Labels(), last.Complete(), c.Left.Agent))
	}
	return err
}

// solve checks a formula on one LTS. The space, if there is one, is where it came from.
func (r *runner) solve(ctx context.Context, c Claim, f *mucalc.Formula, l *lts.LTS, space *ccs.Space, o *Outcome) error {
	result, err := mucalc.Check(ctx, l, f, mucalc.Options{Explain: r.explained(c), Certify: r.opts.Certify})
	o.Verdict, o.Certified = result.Verdict, result.Certified
	if e := result.Evidence; e != nil {
		o.Path = &Path{Evidence: e, Labels: l.Labels(), Initial: l.Initial()}
		if space != nil {
			// Without its story, as after a bound has closed the space, a path is still evidence.
			o.Path.Story, _ = space.Tell(ctx, e.Trace)
			if o.Path.LoopStory = o.Path.Story; o.Path.Story != nil && len(e.Loop) > 0 {
				o.Path.LoopStory, _ = space.Tell(ctx, slices.Concat(e.Trace, e.Loop))
			}
		}
	}
	return err
}

// scan decides all the claims about an agent together, without storing transitions, if none needs them.
func (r *runner) scan(ctx context.Context, i int) (scan, bool) {
	agent := r.claims[i].Left.Agent
	if s, ok := r.scanned[i]; ok || agent == nil || r.about[agent][0] != i || r.opts.Certify || r.opts.ExplainPassed {
		return s, ok
	}
	// Expanding formulas ahead holds them all in memory, so it is done for a few only.
	const mostScanned = 200
	var formulas []*mucalc.Formula
	for _, other := range r.about[agent] {
		if r.claims[other].Formula == nil || len(formulas) == mostScanned {
			return scan{}, false
		}
		f, err := r.formula(ctx, other)
		if err != nil || mucalc.NewMonitor(f) == nil {
			return scan{}, false
		}
		formulas = append(formulas, f)
	}
	findings, err := agent.Scan(ctx, formulas, r.opts.Explore)
	for at, other := range r.about[agent] {
		r.scanned[other] = scan{findings[at], err}
	}
	return r.scanned[i], true
}

func (r *runner) useScan(ctx context.Context, c Claim, f *mucalc.Formula, s scan, o *Outcome) (err error) {
	defer func() { o.Sizes[0] = s.Seen }()
	if s.Labels != nil || limit.Reached(s.err) {
		r.warn(o, ccs.ActionWarnings(f, s.Labels, s.Complete, c.Left.Agent))
	}
	if s.Verdict == lts.Undecided {
		return s.err
	}
	if slices.Contains(r.explained(c), s.Verdict) {
		// A witness is one path. It is too little if the formula needs a longer way to the same state.
		if s.Witness != nil && s.Seen.States > firstStage*stageLead {
			l, _ := s.Witness.Explore(ctx, 0) // it always reports the bound at which it ends
			err = r.solve(ctx, c, f, l, s.Witness, o)
		}
		if o.Path == nil && err == nil {
			err = r.checkStored(ctx, c, f, o)
		}
	}
	if o.Verdict = s.Verdict; o.Path == nil && s.Seen.States > firstStage*stageLead {
		return nil // the search for evidence may have gone further, and what it met there does not count
	}
	return err
}
