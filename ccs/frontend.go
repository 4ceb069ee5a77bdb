package ccs

// What a model and its agents learn from their front end.

import (
	"context"
	"slices"

	"ccscheck/internal/front"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Deed is a step in the terms of a file that was translated, such as a program of threads.
type Deed struct {
	// Thread takes the step, and Position is its file:line:column.
	Thread, Position string
	// Kind is read, write, begin-write or end-write, which have a Variable and a Value; enter or leave,
	// for an atomic section; signal; overflow or error, which stop the thread; or internal.
	Kind            string
	Variable, Value string
	// Text says it all but the thread, as in "b[2] := 1".
	Text string
}

// IsStep reports whether d counts towards the length of a run. Signals, stops and what is internal do not.
func (d *Deed) IsStep() bool { return d.Variable != "" || d.Kind == "enter" || d.Kind == "leave" }

// A Decision is the verdict on a claim that needs no state space, with the reason for it.
type Decision struct {
	Verdict lts.Verdict
	// Position is the file:line:column of the claim.
	Reason, Position string
}

// Translation gives the model in CCS that a program of threads stands for. For any other model it gives "".
func (m *Model) Translation() string {
	translation := m.front.Translation()
	if !translation.Printable {
		return ""
	}
	return translation.Source.Text
}

// Agents gives the names of the agents that have no parameters, sorted. Of a program of threads it gives only Main.
func (m *Model) Agents() []string {
	entries := m.front.Translation().Entries
	if entries != nil {
		return slices.Clone(entries)
	}
	return m.program.Agents()
}

// PhraseOf gives an action in the terms of the file that was translated, as "sig(cs)" for one of a program of threads.
// It gives "" if the action is the author's own.
func (a *Agent) PhraseOf(action lts.Action) string { return a.front.Phrase(action) }

// Phrase is [Agent.PhraseOf] for a label that came as text.
func (a *Agent) Phrase(label string) string { return a.PhraseOf(lts.ParseAction(label)) }

// CaveatOf gives "" unless an action marks a thread as stopped. Then it gives what a verdict should mention
// if it rests on a state with that action. A comparison is to take such an action as tau.
func (a *Agent) CaveatOf(action lts.Action) string { return a.front.Caveat(action) }

// Caveat is [Agent.CaveatOf] for a label that came as text.
func (a *Agent) Caveat(label string) string { return a.CaveatOf(lts.ParseAction(label)) }

// CanDeadlock reports whether a state without moves is a deadlock.
// It is not for threads, which have no move only when all have ended or stay at a signal.
func (a *Agent) CanDeadlock() bool { return !a.front.Translation().Rests }

// IsThreads reports whether the agent is one of a program of threads.
//
// Deprecated: Ask for what is needed: [Step.Deed], [Story.Facts], [Agent.PhraseOf] or [Agent.CanDeadlock].
func (a *Agent) IsThreads() bool { return !a.CanDeadlock() }

// decider gives [Claim.Decide] for a claim that the front end decides.
func decider(decide func(context.Context, int) (front.Decision, error)) func(context.Context, ExploreOptions) (Decision, error) {
	return func(ctx context.Context, opts ExploreOptions) (Decision, error) {
		decision, err := decide(ctx, opts.MaxStates)
		return Decision(decision), err
	}
}

// formula gives tt or ff, with a note that says why.
func (d Decision) formula(ctx context.Context) (*mucalc.Formula, error) {
	b, constant := mucalc.NewBuilder(), mucalc.False
	if d.Verdict == lts.True {
		constant = mucalc.True
	}
	note := mucalc.Note{Text: d.Reason, Position: d.Position}
	return b.Build(ctx, b.Note(constant, func() mucalc.Note { return note }))
}
