package mucalc

// What a formula can see of silent steps follows from the shape of its equations.
//
// Call an equation stable if it has the same value in branching bisimilar states. One
// without modalities is stable if its operands are. One with modalities must be closed:
// it repeats itself after a tau, as in nu X . f and [a]g and [tau]X. It then speaks of all
// that taus can reach, and bisimilar states reach the same classes and take the same visible
// steps from them. Any other step of it that may be a tau must add nothing to that loop.
// If all the equations pass, a winning strategy in one state can be copied in a bisimilar one.
//
// Two things also need divergence to be kept: a loop that its owner wins by going round for
// ever, as in mu X . [tau]X, and an operand that matters only where there is no tau, as <->tt does.

import (
	"slices"
	"sync"

	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A sight is how much a formula can see of silent steps.
type sight uint8

const (
	seesActions sight = iota
	seesDivergence
	seesSteps
)

// PreservedBy names the coarsest bisimilarity that is known to keep the verdict: "branching",
// "div-branching" or "strong". Unless [Builder.PreservedBy] was changed, it follows from the shape of f.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) PreservedBy() string {
	if f.preservedBy != "strong" || f.start != nil || f.observer != nil {
		return f.preservedBy
	}
	return [...]string{"branching", "div-branching", "strong"}[f.sight()]
}

// A shapeWalk visits the equations that must be stable.
type shapeWalk struct {
	*Formula
	hasTau []bool // by action set
	seen   []bool
	stack  []int32
}

func (f *Formula) sight() sight {
	w := shapeWalk{Formula: f, seen: make([]bool, len(f.equations))}
	for _, set := range f.actions {
		w.hasTau = append(w.hasTau, set.HasTau())
	}
	w.require(f.root.equation)
	most := seesActions
	for len(w.stack) > 0 && most != seesSteps {
		index := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		most = max(most, w.judge(index))
	}
	return most
}

func (w *shapeWalk) require(index int32) {
	if !w.seen[index] {
		w.seen[index] = true
		w.stack = append(w.stack, index)
	}
}

func (w *shapeWalk) maySkip(o operand) bool { return o.actions != sameState && w.hasTau[o.actions] }

// judge says what an equation sees if those that it requires are stable.
func (w *shapeWalk) judge(index int32) sight {
	e := &w.equations[index]
	closed := slices.ContainsFunc(e.operands, func(o operand) bool { return o.equation == index && w.maySkip(o) })
	most := seesActions
	if closed && parity.Favoured(e.Priority) == e.Owner {
		most = seesDivergence
	}
	here := map[int32]bool{}
	for _, o := range e.operands {
		if o.actions == sameState {
			here[o.equation] = true
		}
	}
	for _, o := range e.operands {
		to := &w.equations[o.equation]
		switch {
		case o.actions != sameState && !closed:
			return seesSteps
		case w.maySkip(o) && o.equation != index && !here[o.equation] && !w.isPartOfLoop(o.equation, e, here):
			return seesSteps
		case o.actions == sameState && closed && to.Owner != e.Owner && w.isWonByTau(to):
			most = seesDivergence
			for _, inner := range to.operands {
				w.require(inner.equation)
			}
		default:
			w.require(o.equation)
		}
	}
	return most
}

// isPartOfLoop reports whether an equation is a loop of taus like that of e, no further out,
// around nothing but operands that e has here. A weak modality that allows tau ends in one.
func (w *shapeWalk) isPartOfLoop(index int32, e *equation, here map[int32]bool) bool {
	inner := &w.equations[index]
	if inner.Owner != e.Owner || inner.Priority == parity.Neutral || inner.Priority < e.Priority || inner.Priority%2 != e.Priority%2 {
		return false
	}
	return !slices.ContainsFunc(inner.operands, func(o operand) bool {
		if o.actions == sameState {
			return !here[o.equation]
		}
		set := w.actions[o.actions]
		return o.equation != index || set.Except || len(set.Patterns) != 1 || !w.hasTau[o.actions]
	})
}

// isWonByTau reports whether the owner of an equation wins it in any state that has a tau.
func (w *shapeWalk) isWonByTau(e *equation) bool {
	return e.glanceable() && slices.ContainsFunc(e.operands, func(o operand) bool { return o.equation < constants && w.maySkip(o) })
}

// A hider finds the labels that a formula takes for tau.
type hider struct {
	sync.Mutex
	matcher *matcher
	// naming lists the sets that name the latest label, and namingTau those that name tau.
	naming, namingTau []int32
}

// Ignores is [Formula.IgnoresAction] for a label that came as text.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) Ignores(label string) bool { return f.IgnoresAction(label, lts.ParseAction(label)) }

// IgnoresAction reports whether no modality tells a label from tau, so that hiding it cannot change the verdict.
// A formula that is expanded on demand, or speaks of states, ignores none.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) IgnoresAction(label string, action lts.Action) bool {
	if f.start != nil || f.observer != nil {
		return false
	}
	h := f.hider
	h.Lock()
	defer h.Unlock()
	if h.matcher == nil {
		h.matcher = newMatcher(func(set int32, _ lts.Label) { h.naming = append(h.naming, set) })
		for i, set := range f.actions {
			h.matcher.addPatterns(int32(i), set.Patterns)
		}
		h.namingTau = h.setsNaming("tau", lts.Action{})
	}
	return slices.Equal(h.setsNaming(label, action), h.namingTau)
}

func (h *hider) setsNaming(label string, action lts.Action) []int32 {
	h.naming = nil
	h.matcher.match(lts.Tau, label, &action)
	slices.Sort(h.naming)
	return slices.Compact(h.naming)
}
