package ccs

// Partial-order reduction: which questions allow it, and which steps each can see.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ccscheck/bisim"
	"ccscheck/internal/engine/ample"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A partialOrder is what a question needs of a reduced space.
type partialOrder struct {
	// sees takes one of the actions that a step goes by.
	sees   func(lts.Action) bool
	linear bool
	// behind says that a tau also goes by the action behind it.
	behind bool
}

// ByPartialOrder gives an agent with the same answer to q, whose states keep only some of their transitions: where the order
// of steps that q cannot see makes no difference, one order stands for all. Each of its paths is one of a's, and if it is finite
// it meets a fault of the model if a does. The error is an [UnfitError] if q can see that order.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) ByPartialOrder(ctx context.Context, q Question) (*Agent, error) {
	order, err := orderFor(ctx, q)
	if err != nil {
		return nil, err
	}
	sees := order.sees
	order.sees = func(action lts.Action) bool { return sees(action) || a.CaveatOf(action) != "" }
	reduced := *a
	reduced.order = order
	return &reduced, nil
}

func orderFor(ctx context.Context, q Question) (*partialOrder, error) {
	switch {
	case q.Formula != nil:
		return orderForFormula(ctx, q.Formula)
	case q.Runs != nil:
		return orderForRuns(q.Runs)
	case q.Relation != "":
		return orderForRelation(q.Relation)
	}
	return &partialOrder{sees: func(lts.Action) bool { return false }, linear: true}, nil
}

func orderForFormula(ctx context.Context, f *mucalc.Formula) (*partialOrder, error) {
	// Only the whole of a formula shows what it cannot see.
	const mostOperators = 200_000
	whole, err := f.Expanded(ctx, mostOperators)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(&UnfitError{"the formula cannot be expanded whole, so it may see the order of any steps"}))
	}
	order := whole.Order()
	if order == mucalc.SeesEveryStep {
		return nil, &UnfitError{"the formula may count silent steps, or ask what is possible between two of them"}
	}
	sees := func(action lts.Action) bool { return !whole.TakesForTau(action.String(), action) }
	return &partialOrder{sees: sees, linear: order == mucalc.SeesRuns}, nil
}

func orderForRuns(r *ground.Runs) (*partialOrder, error) {
	sees := func(action lts.Action) bool {
		names := lts.NewAlphabet([]string{"tau", action.String()}, func(label lts.Label) lts.Action { return [...]lts.Action{{}, action}[label] })
		return mucalc.SetsOf(r.Steps, names)[1] != nil
	}
	switch {
	case r.Processes.Assumed || len(r.Groups) > 0:
		return nil, &UnfitError{"fairness depends on the steps that partial order leaves out"}
	case slices.ContainsFunc(r.Steps, func(set []mucalc.Pattern) bool { return mucalc.Actions{Patterns: set}.HasTau() }):
		return nil, &UnfitError{"the formula names tau, so it sees every silent step"}
	case !r.Formula.IgnoresIdling():
		return nil, &UnfitError{"the formula may count the steps that it does not name, as next does"}
	}
	return &partialOrder{sees: sees, linear: true, behind: true}, nil
}

func orderForRelation(r bisim.Relation) (*partialOrder, error) {
	order := &partialOrder{sees: func(action lts.Action) bool { return action.Direction != lts.Silent }}
	switch r {
	case bisim.WeakTrace, bisim.Failures, bisim.FailuresDivergences:
		order.linear = true
	case bisim.DivBranching, bisim.Branching, bisim.Weak, bisim.WeakSimulation:
	case bisim.Congruence: // a first state that loses a step keeps a tau, after which all is as before
	default:
		return nil, &UnfitError{fmt.Sprintf("the relation %s sees every silent step", r)}
	}
	return order, nil
}

func (o *partialOrder) options(heap *value.Heap) ample.Options {
	sees := func(d term.Detail) bool {
		action, behind := d.Action.Structure(heap), d.Behind.Structure(heap)
		switch {
		case action.Direction != lts.Silent:
			return o.sees(action)
		case !o.behind || behind.Direction == lts.Silent:
			return false
		}
		output := behind
		output.Direction = lts.Output
		return o.sees(behind) || d.Handshake && o.sees(output)
	}
	return ample.Options{Sees: sees, Linear: o.linear}
}
