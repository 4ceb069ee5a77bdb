// Package verify decides claims. Claims about the same agent share its state space.
package verify

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Subject is an agent or a stored LTS. The zero Subject is none.
type Subject struct {
	Agent  *ccs.Agent
	Stored *lts.LTS
}

// hasOwnLabels reports whether the labels of s are those that its author wrote.
func (s Subject) hasOwnLabels() bool { return s.Agent == nil || s.Agent.PhraseOf(lts.Action{}) == "" }

// A Claim says that Left satisfies a formula or, if Formula is nil, that it is related to Right.
// A claim with Decide is about no subject.
type Claim struct {
	Title       string
	Expected    bool
	Left, Right Subject
	Formula     func(context.Context) (*mucalc.Formula, error)
	Comparison  bisim.Options
	Decide      func(context.Context, ccs.ExploreOptions) (ccs.Decision, error)
	// Fairer, if not nil, gives the formula that the claim would have with `fairly`.
	Fairer func(context.Context) (*mucalc.Formula, error)
}

// Claims gives the claims of a model.
func Claims(model *ccs.Model) []Claim {
	var claims []Claim
	for _, c := range model.Claims() {
		if c.Decide != nil {
			claims = append(claims, Claim{Title: c.Title, Expected: c.Expected, Decide: c.Decide})
			continue
		}
		claim := Claim{Title: c.Title, Expected: c.Expected, Left: Subject{Agent: c.Left}, Right: Subject{Agent: c.Right}, Comparison: c.Comparison}
		if c.Right == nil {
			claim.Formula, claim.Fairer = c.Expand, c.Fairer()
		}
		claims = append(claims, claim)
	}
	return claims
}

// An Outcome is what became of a claim.
type Outcome struct {
	Verdict lts.Verdict
	// Sizes holds what was explored of the left side and of the right.
	Sizes [2]lts.Size
	Time  time.Duration
	// Stop is the bound that left the claim undecided. Fault is an error in the model.
	Stop, Fault error
	Warnings    []*ccs.Error
	// Notes says how the labels of a stored system were taken, where that bears on the verdict.
	Notes []string
	// Caveats says how threads were stopped in the states that the verdict rests on.
	Caveats   []string
	Evidence  *evidence.Evidence
	Certified bool
	// Method says how a claim was decided, unless only the direct method was asked for or needed.
	Method string
	// Advice lists what to try next for an undecided claim.
	Advice []string
	// Runs says that the claim is about runs, so that only the verdict false has evidence.
	Runs bool

	// cutShort says that a bound on time or work came before the end, and failedAlone that the agent cannot be minimised part by part.
	cutShort, failedAlone bool
}

// Passed reports whether the verdict is the expected one.
func (o Outcome) Passed(c Claim) bool {
	return o.Verdict != lts.Undecided && (o.Verdict == lts.True) == c.Expected
}

// Size adds up both sides.
func (o Outcome) Size() lts.Size {
	return lts.Size{States: o.Sizes[0].States + o.Sizes[1].States, Transitions: o.Sizes[0].Transitions + o.Sizes[1].Transitions}
}

// Options adjusts [Run]. No option changes a verdict, though one may let a bound be reached.
type Options struct {
	Explore ccs.ExploreOptions
	// ExplainFailed asks for evidence when a claim fails, and ExplainPassed when it passes.
	ExplainFailed, ExplainPassed bool
	// ExplainFalse asks for it when a claim is false, even as expected.
	ExplainFalse bool
	Certify      bool
	Method       Method
	// Seed starts random search.
	Seed uint64
	// ClaimTimeout, unless 0, bounds the time of each claim.
	ClaimTimeout time.Duration
	// Decided, unless nil, is given the verdict of the claim with some index as soon as that is known, without evidence.
	Decided func(claim int, o Outcome)
}

type runner struct {
	opts Options
	// In claims, an agent may have given way to one that observes it.
	written, claims []Claim
	// about lists the claims about each agent.
	about    map[*ccs.Agent][]int
	spaces   map[*ccs.Agent]*ccs.Space
	formulas map[int]expansion
	scans    map[*ccs.Agent]*scan
	warned   map[string]bool
	// forRuns holds, by claim, the agent whose space the claim before has left for it.
	forRuns map[int]*ccs.Agent
	// moved holds, by claim, the time spent on it in other turns, less that spent on others in its own.
	moved map[int]time.Duration
	// memories is by the first agent of a claim. early holds the outcomes of short tries, and is nil until those are made.
	memories map[*ccs.Agent]*memory
	early    map[int]Outcome
	// decided holds the verdicts that have been noted.
	decided map[int]Outcome
	// reduced says that the runner is an attempt's, so that its systems are not the agents' own.
	reduced, isShortTry bool
}

type expansion struct {
	formula *mucalc.Formula
	err     error
}

// Run decides the claims in order, and yields each with its outcome.
func Run(ctx context.Context, claims []Claim, opts Options) iter.Seq2[Claim, Outcome] {
	return func(yield func(Claim, Outcome) bool) {
		r := newRunner(claims, opts)
		defer r.closeAll()
		for i, c := range claims {
			if !yield(c, r.turn(ctx, i)) {
				return
			}
		}
	}
}

func newRunner(claims []Claim, opts Options) *runner {
	opts.Method = cmp.Or(opts.Method, Auto)
	r := &runner{
		memories: map[*ccs.Agent]*memory{}, written: claims,
		opts: opts, claims: slices.Clone(claims), about: map[*ccs.Agent][]int{}, spaces: map[*ccs.Agent]*ccs.Space{},
		formulas: map[int]expansion{}, scans: map[*ccs.Agent]*scan{}, warned: map[string]bool{}, moved: map[int]time.Duration{},
		forRuns: map[int]*ccs.Agent{}, decided: map[int]Outcome{},
	}
	for i, c := range claims {
		for _, agent := range c.agents() {
			r.about[agent] = append(r.about[agent], i)
		}
	}
	return r
}

func (c Claim) agents() (agents []*ccs.Agent) {
	for _, s := range []Subject{c.Left, c.Right} {
		if s.Agent != nil {
			agents = append(agents, s.Agent)
		}
	}
	return agents
}

func (r *runner) run(ctx context.Context, i int) (o Outcome) {
	ctx = r.noting(ctx, i)
	c, started := r.claims[i], time.Now()
	for _, agent := range c.agents() {
		if r.about[agent][0] == i {
			r.warn(&o, agent.Warnings())
		}
	}
	err := cmp.Or(ctx.Err(), r.opts.Method.Validate())
	switch {
	case err != nil:
	case c.Decide != nil:
		err = r.decide(ctx, c, &o)
	case r.opts.Method == Direct:
		err = r.directly(ctx, i, &o)
	case r.opts.Method == Auto:
		err = r.byAnyMethod(ctx, i, &o)
	default:
		err = r.byNamedMethod(ctx, i, r.opts.Method, &o)
	}
	if noted, ok := r.decided[i]; ok && o.Verdict == lts.Undecided && limit.Reached(err) {
		r.adopt(&o, noted)
	}
	if c.Formula != nil {
		r.hintFairly(ctx, c, o.Evidence)
	}
	for _, agent := range c.agents() {
		r.warn(&o, agent.DataWarnings())
	}
	switch {
	case !limit.Reached(err):
		if o.Fault = err; err != nil {
			o.Verdict = lts.Undecided
		}
		if fault, ok := errors.AsType[*ccs.Error](err); ok && !c.Left.hasOwnLabels() {
			fault.Trace = nil
		}
	case o.Verdict == lts.Undecided:
		if o.Stop = err; o.Advice == nil && o.Size().States > 0 {
			o.Advice = r.generalAdvice(c)
		}
	}
	o.Time = time.Since(started)
	return o
}

func (r *runner) directly(ctx context.Context, i int, o *Outcome) error {
	if c := r.claims[i]; c.Formula == nil {
		return r.compareSides(ctx, c, []Subject{c.Left, c.Right}, o)
	}
	return r.check(ctx, i, o)
}

func (r *runner) decide(ctx context.Context, c Claim, o *Outcome) error {
	decision, err := c.Decide(ctx, r.opts.Explore)
	o.Verdict = decision.Verdict
	if slices.Contains(r.explained(c), o.Verdict) {
		o.Evidence = evidence.OfDecision(decision)
	}
	return err
}

// warn adds the warnings that have not been given before.
func (r *runner) warn(o *Outcome, warnings []*ccs.Error) {
	for _, w := range warnings {
		if !r.warned[w.Summary()] {
			r.warned[w.Summary()], o.Warnings = true, append(o.Warnings, w)
		}
	}
}

// explained lists the verdicts of a claim for which evidence is wanted.
func (r *runner) explained(c Claim) (verdicts []lts.Verdict) {
	for _, verdict := range []lts.Verdict{lts.True, lts.False} {
		passes := (verdict == lts.True) == c.Expected
		if passes && r.opts.ExplainPassed || !passes && r.opts.ExplainFailed || verdict == lts.False && r.opts.ExplainFalse {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}
