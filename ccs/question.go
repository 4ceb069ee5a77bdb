package ccs

import (
	"ccscheck/bisim"
	"ccscheck/internal/lang/ground"
	"ccscheck/mucalc"
)

// A Question says what a reduced state space must keep. At most one field is set. With none, it is just which deadlocks can be reached.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Question struct {
	// Formula is asked of the agent that [Agent.For] gives for it.
	Formula *mucalc.Formula
	// Runs is asked of the agent that [Agent.ForRuns] gives.
	Runs *ground.Runs
	// Relation compares the agent with another, as an equivalence or as a preorder.
	Relation bisim.Relation
}
