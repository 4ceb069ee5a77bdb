package mucalc

// A fixpoint with data has an instance for each value, and often only the system bounds
// those that matter. So a builder may defer the bodies of fixpoints. A few are built at once,
// and if that is all of them, the formula is an ordinary one. Otherwise each check starts a
// builder of its own, and its game builds a body when it first has a vertex there.
//
// If the system does not bound them either, the game is cut off at a limit. What lies beyond
// is unknown, like a frontier, so a verdict that is still given holds whatever it is.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A TooLargeError says that a formula has grown past a limit. A deferred body may
// return one, and a check then fails only if the bodies so far do not settle it.
type TooLargeError struct{ Err error }

func (e *TooLargeError) Error() string { return e.Err.Error() }
func (e *TooLargeError) Unwrap() error { return e.Err }

// Defer is like [Builder.Define], but calls body only when it is needed. It may add to the
// builder, and must define or defer each fixpoint that it adds. See [OnDemand].
func (b *Builder) Defer(fixpoint Node, body func() (Node, error)) {
	b.nodes[fixpoint].body = body
	b.deferred = append(b.deferred, fixpoint)
}

// force builds a deferred body.
func (b *Builder) force(fixpoint Node) error {
	body, err := b.nodes[fixpoint].body()
	if err == nil {
		b.nodes[fixpoint].body = nil
		b.Define(fixpoint, body)
	}
	return err
}

// OnDemand gives a formula whose deferred bodies are built only as far as a system reaches
// them. An error in any other is never reported. Start makes the formula in a new builder,
// whose bodies work within the bounds of the context. It is called again for each check.
func OnDemand(ctx context.Context, start func(context.Context) (*Builder, Node, error)) (*Formula, error) {
	b, root, err := start(ctx)
	if err != nil {
		return nil, err
	}
	if b.Observer != nil { // a system must be given all its probes at once
		return b.Build(ctx, root)
	}
	// Up to 64 bodies might fit in a monitor, however large they are.
	const fewBodies, mostBodies, mostNodes = 64, 1000, 50_000
	for built := 0; len(b.deferred) > 0 && built < mostBodies && (built < fewBodies || b.Len() < mostNodes); built++ {
		err := b.force(b.deferred[0])
		if limit.Reached(err) {
			return nil, err
		}
		if err != nil {
			break
		}
		b.deferred = b.deferred[1:]
	}
	if len(b.deferred) == 0 {
		return b.Build(ctx, root)
	}
	return b.unexpanded(start), nil
}

// unexpanded gives a formula that is one pending equation, with the action sets that b has so far.
func (b *Builder) unexpanded(start func(context.Context) (*Builder, Node, error)) *Formula {
	return &Formula{
		start: start, actions: b.actions, preservedBy: b.PreservedBy, named: b.Named,
		equations: []equation{constantEquation(True), constantEquation(False), pendingEquation(0)},
		root:      operand{actions: sameState, equation: constants},
	}
}

// Expanded gives f with all its bodies built, unless that meets an error or takes more
// than some number of nodes. For a formula that is not expanded on demand, that is f.
func (f *Formula) Expanded(ctx context.Context, mostNodes int) (*Formula, error) {
	if f.start == nil {
		return f, nil
	}
	b, root, err := f.start(ctx)
	for ; err == nil && len(b.deferred) > 0; b.deferred = b.deferred[1:] {
		if b.Len() > mostNodes {
			return nil, &TooLargeError{fmt.Errorf("the formula has more than %d operators", mostNodes)}
		}
		err = b.force(b.deferred[0])
	}
	if err != nil {
		return nil, err
	}
	return b.Build(ctx, root)
}

var errTooManyPositions = &TooLargeError{errors.New("the formula's instances meet the states in more than the limit of " +
	"4,000,000 pairs and 64 for each state; if a fixpoint counts what the model does not bound, " +
	"bound it with a condition on its left, as in val(n < 9) and X[n + 1]")}

// eachGame builds ever larger games of f on l, until decide returns true or an error.
// Only a formula that is expanded on demand has more than one. Decide must free those that it does not keep.
func eachGame(ctx context.Context, l *lts.LTS, f *Formula, decide func(*game) (bool, error)) error {
	const glimpse, mostPositions, mostForEachState = 1 << 14, 4_000_000, 64
	bounds := []int{glimpse, mostPositions + mostForEachState*l.States()}
	var cut error
	for _, most := range bounds {
		g, err := newGame(ctx, l, f, most)
		if err != nil {
			return err
		}
		cut = g.cut
		if done, err := decide(g); done || err != nil || cut == nil {
			return err
		}
		if !errors.Is(cut, errTooManyPositions) {
			return cut
		}
	}
	// The limit on pairs is for formulas that never end, and this one may.
	whole, err := f.Expanded(ctx, math.MaxInt)
	if limit.Reached(err) {
		return err
	} else if err != nil {
		return cut
	}
	return eachGame(ctx, l, whole, decide)
}

// admit reports whether a vertex of an equation may have its edges, and builds the equation if it is pending.
func (g *game) admit(ctx context.Context, v int, index int32) (bool, error) {
	e := &g.formula.equations[index]
	switch {
	case e.shallow:
		return true, nil
	case v > g.mostVertices && g.cut == nil:
		g.cut = errTooManyPositions
		return false, nil
	case v > g.mostVertices || e.pending && g.cut != nil:
		return false, nil
	case !e.pending:
		return true, nil
	case int(g.stateOf[v]) >= g.lts.Explored():
		return false, nil // the state's steps may show that the instance is not reached
	}
	err := g.makeRoom(ctx)
	if err == nil {
		err = g.growing.fill(index)
	}
	if _, tooLarge := errors.AsType[*TooLargeError](err); tooLarge {
		g.cut = err
		return false, nil
	}
	g.members.addSets(g.formula.actions)
	g.indices = lengthen(g.indices, len(g.formula.equations))
	g.forgetLooks()
	err = cmp.Or(err, g.members.matcher.err)
	return err == nil, err
}

// makeRoom grows the large arrays of a formula within the memory bound, before append would do so past it.
func (g *game) makeRoom(ctx context.Context) (err error) {
	b, f := g.growing.Builder, g.formula
	if b.nodes, err = limit.Extend(ctx, b.nodes, len(b.nodes)/16); err != nil {
		return err
	}
	f.equations, err = limit.Extend(ctx, f.equations, len(f.equations)/16)
	return err
}
