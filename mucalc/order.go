package mucalc

// What a formula can see of the order of steps. Here a probe is no step, but a fact about a state,
// so the steps that are taken out of order must leave the probes as they are.

import (
	"slices"

	"ccscheck/mucalc/internal/parity"
)

// An Order is how much a formula can see of the order in which silent steps, and those that it takes for silent, are taken.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Order uint8

// The orders.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
const (
	// SeesRuns is for a formula that asks only whether some run exists.
	SeesRuns Order = iota
	// SeesBranches is for one that div-branching bisimilarity preserves.
	SeesBranches
	SeesEveryStep
)

// Order follows from the shape of f.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) Order() Order {
	if f.start != nil {
		return SeesEveryStep
	}
	w := f.newShapeWalk()
	w.probesAreFacts = true
	switch {
	case w.sight() == seesSteps && (f.preservedBy == "strong" || f.observer != nil):
		return SeesEveryStep
	case w.sight() != seesSteps && w.hasOnePlayer():
		return SeesRuns
	}
	return SeesBranches
}

// isFact reports whether an operand only asks for a probe.
func (w *shapeWalk) isFact(o operand) bool {
	if !w.probesAreFacts || o.actions == sameState || o.equation >= constants {
		return false
	}
	set := w.actions[o.actions]
	return !set.Except && !slices.ContainsFunc(set.Patterns, func(p Pattern) bool { return !p.isProbe() })
}

// hasOnePlayer takes a finished walk. It reports whether one player makes all the choices that lead on, so that a play is
// a run. The other may only end the play.
func (w *shapeWalk) hasOnePlayer() bool {
	chooses := map[parity.Player]bool{}
	for index, e := range w.equations {
		if w.seen[index] && w.leadsOn(&e) {
			chooses[e.Owner] = true
		}
	}
	return len(chooses) <= 1
}

// leadsOn reports whether the owner of an equation picks a step, or picks between operands that both speak of steps.
func (w *shapeWalk) leadsOn(e *equation) bool {
	open := 0
	for _, o := range e.operands {
		if o.actions != sameState && !w.isFact(o) {
			return true
		} else if o.actions == sameState && !w.isOfFacts(o.equation) {
			open++
		}
	}
	return open > 1
}

// isOfFacts reports whether an equation is a boolean combination of facts.
func (w *shapeWalk) isOfFacts(index int32) bool {
	e := &w.equations[index]
	return e.shallow && !slices.ContainsFunc(e.operands, func(o operand) bool {
		return !w.isFact(o) && (o.actions != sameState || !w.isOfFacts(o.equation))
	})
}
