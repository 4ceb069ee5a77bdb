package ccs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"ccscheck/bisim"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Claim is a `check` or a `refute` statement. Package verify decides claims of every kind.
type Claim struct {
	// Title is the claim's title or, without one, its text.
	Title string
	// Expected is true for `check` and false for `refute`.
	Expected bool
	// Constants holds those that the claim sets with `with`, as [Options.Constants] would. Its agents and its formula have them already.
	Constants map[string]string
	Left      *Agent
	// Right is nil if Left must satisfy [Claim.Formula]. Otherwise the two must be related as Comparison says.
	Right      *Agent
	Comparison bisim.Options
	// Runs says that the formula follows `ltl`. [Claim.Formula] then gives [ErrRuns], unless the claim is about threads.
	Runs bool
	// Decide is not nil for a claim that is about no agent, such as `reduces`, and gives its verdict. Left is then the agent 0.
	Decide func(context.Context, ExploreOptions) (Decision, error)

	pos     diag.Pos
	formula *program.Property
	fault   error
	written front.Claim
}

// Position gives the file:line:column at which the claim starts, or "" if it has no place in a file.
func (c Claim) Position() string { return c.pos.Place().String() }

// ErrRuns is in the error of each function that would give a formula of the mu-calculus, when the
// formula follows `ltl`. Package verify takes such an error in the place of a formula, and decides it.
var ErrRuns = ground.ErrRuns

// Claims gives the claims of the model's own file, in source order.
func (m *Model) Claims() []Claim {
	written := m.front.Claims(len(m.program.Claims))
	claims := make([]Claim, len(written))
	for i, w := range written {
		if w.Decide != nil {
			claims[i] = Claim{Title: w.Title, Expected: w.Expected, Left: m.idle, Decide: decider(w.Decide), pos: w.Pos}
			continue
		}
		c := m.program.Claims[w.Index]
		claims[i] = Claim{Title: c.Title, Expected: c.Expected, Left: m.agent(c.Program, c.Left), formula: c.Formula, fault: c.Fault, written: w, pos: c.Pos}
		claims[i].Constants = maps.Clone(c.Constants)
		claims[i].Runs = c.Formula != nil && c.Formula.Runs != nil
		if c.Right != nil {
			claims[i].Right = m.agent(c.Program, c.Right)
			claims[i].Comparison = bisim.Options{By: bisim.Relation(c.Relation), Refines: c.Refines}
		}
	}
	return claims
}

// Formula expands the formula of the claim. It gives nil for a claim that compares two agents.
// For one that has Decide, or a claim of a program of threads that has Runs, it decides the claim
// without a bound on states, and gives tt or ff.
//
// A property of a CAAL project that cannot be read does not spoil the rest. It is
// a claim about the agent 0, and this method gives its error.
func (c Claim) Formula(ctx context.Context) (*mucalc.Formula, error) {
	f, err := c.Expand(ctx)
	if runs, ok := errors.AsType[*ground.RunsError](err); ok && c.written.Generated {
		return c.verdictOfRuns(ctx, runs)
	}
	return f, err
}

// Annotated is [Claim.Formula] for a game, which shows the formula part by part: its fixpoints have
// their names, and its constants the conditions that they stand for.
func (c Claim) Annotated(ctx context.Context) (*mucalc.Formula, error) {
	f, err := c.Formula(ctx)
	if err != nil || c.formula == nil || c.Decide != nil || c.written.Generated {
		return f, err
	}
	return ground.Annotated(ctx, c.formula)
}

// Expand is [Claim.Formula], but gives [ErrRuns] for every claim that has Runs.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (c Claim) Expand(ctx context.Context) (*mucalc.Formula, error) {
	switch {
	case c.Decide != nil:
		decision, err := c.Decide(ctx, ExploreOptions{})
		if err != nil {
			return nil, err
		}
		return decision.formula(ctx)
	case c.formula == nil:
		return nil, c.fault
	case c.written.Generated:
		return ground.WithoutNotes(ctx, c.formula)
	case c.written.Labels != nil:
		return c.formulaWithinLabels(ctx)
	}
	return ground.Formula(ctx, c.formula)
}

// formulaWithinLabels refuses an action that no thread has in its code. A misspelt signal would pass Never.
func (c Claim) formulaWithinLabels(ctx context.Context) (*mucalc.Formula, error) {
	f, err := ground.Formula(ctx, c.formula)
	if runs, ok := errors.AsType[*ground.RunsError](err); ok {
		return nil, cmp.Or(c.strangerToRuns(ctx, runs), err)
	}
	if err != nil {
		return nil, err
	}
	if strangers := ActionWarnings(f, append(c.written.Labels(), "tau"), true, nil); len(strangers) > 0 {
		return nil, strangers[0]
	}
	return f, nil
}

// strangerToRuns gives the error for such an action in an `ltl` formula or its assumptions, or nil.
func (c Claim) strangerToRuns(ctx context.Context, written *ground.RunsError) error {
	runs, err := written.Expand(ctx)
	if err != nil {
		return err
	}
	patterns := slices.Concat(runs.Steps...)
	for _, g := range runs.Groups {
		patterns = append(patterns, g.Set...)
	}
	if strangers := RunsWarnings(patterns, lts.NewAlphabet(append(c.written.Labels(), "tau"), nil), true, nil); len(strangers) > 0 {
		return strangers[0]
	}
	return nil
}
