// Package ltl checks formulas of linear temporal logic on the fair runs of a transition system.
//
// A run goes on for ever, or reaches a deadlock and then stays there, with steps that have no label.
// The formula is negated and becomes an automaton, which accepts the runs that break it. The search
// then looks for a loop in the product of the two that is accepting and fair.
//
// Take "always (wait => eventually enter)". Its negation is "eventually (wait and always not enter)".
// A state of the automaton is a set of obligations, and this one has two:
//
//	{eventually (wait and always not enter)}   may stay, with a promise to stop waiting, or go on if wait holds
//	{always not enter}                         stays unless enter holds, and promises nothing
//
// A loop is accepting if no promise is made on all of its moves. So only the second state can have one,
// and is a part by itself. The vertices of the product in that part are split into strongly connected
// components, and each is held against the assumptions of fairness.
package ltl

// An Op is an operator.
type Op uint8

// The operators. And without parts is true, and Or without parts is false.
const (
	And Op = iota
	Or
	Not
	// Step holds if the step that is taken has the atom, and State if the state before that step has it.
	Step
	State
	Next
	Always
	Eventually
	// Until holds if its second part holds now or later, and its first at each moment before that.
	Until
)

// A Formula is a tree, as its author wrote it. Atoms of steps and atoms of states are numbered apart.
type Formula struct {
	Op    Op
	Atom  int32
	Parts []*Formula
}

// Apply gives the formula with an operator that is not an atom.
func Apply(op Op, parts ...*Formula) *Formula { return &Formula{Op: op, Parts: parts} }

// Constant gives true or false.
func Constant(holds bool) *Formula {
	if holds {
		return Apply(And)
	}
	return Apply(Or)
}
