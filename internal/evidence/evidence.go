// Package evidence holds the one account of why a verdict is what it is. The text, the JSON, the charts,
// trace files, sim and the workbench are all drawn from it, so they cannot disagree.
//
// Most evidence has a [Run]: some transitions from the initial state, of which the last few may be a loop.
// Each transition is a [Step], but not each counts. Take this run of a program of threads:
//
//	1  P  busy = 0      a step that counts has a number
//	   P  has a turn    an internal one is only there to be replayed, and no view shows it
//	2  P  busy := 1
//	   P  sig(cs)       a signal is shown, but has no number
//
// It has four transitions, shows three, and its length is 2. In a model of CCS every step counts.
package evidence

import (
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// Evidence says why a claim has its verdict.
type Evidence struct {
	Verdict lts.Verdict
	// Reasons names the parts of the claim that the verdict rests on, outermost first.
	Reasons []Reason
	// Difference is nil unless two systems were compared.
	Difference *Difference
	// Run is nil if no path shows the verdict. With a Difference, it is a path behind that one's trace.
	Run *Run
	// Strategy holds the transitions that settle the rest from the end of Run, where no single path will do.
	// Truncated says that there are more than are listed.
	Strategy  []Branch
	Truncated bool
	// Rests lists what takes no step in the loop of a run that is assumed to be fair.
	Rests []Rest
	// Hint, if not empty, names an assumption of fairness that leaves the run out.
	Hint string
}

// A Reason is a part of a claim, with the values of its variables. Position is its file:line:column.
type Reason struct {
	Text, Position string
	Values         []mucalc.Binding
}

// A Difference tells two systems apart.
type Difference struct {
	bisim.Evidence
	// Phrases, if not nil, is Trace in the terms of a file that was translated.
	Phrases []string
}

// A Branch is a transition of a strategy. Chosen says that the winner picks it; otherwise the loser may try it.
type Branch struct {
	From   lts.State `json:"from"`
	Label  string    `json:"label"`
	To     lts.State `json:"to"`
	Chosen bool      `json:"chosen"`
}

// OfFormula gives the evidence for a formula's verdict on a system. The teller may be nil.
func OfFormula(verdict lts.Verdict, found *mucalc.Evidence, l *lts.LTS, tell Teller) *Evidence {
	e := &Evidence{Verdict: verdict, Truncated: found.Truncated}
	e.Run = OfEdges(l, slices.Concat(found.Trace, found.Loop), len(found.Loop), tell)
	for _, note := range found.Notes {
		e.Reasons = append(e.Reasons, Reason{note.Text, note.Position, note.Values})
	}
	for _, step := range found.Strategy {
		e.Strategy = append(e.Strategy, Branch{step.From, l.Labels()[step.Label], step.To, step.Chosen})
	}
	return e
}

// OfDecision gives the evidence for a verdict that needed no state space.
func OfDecision(d ccs.Decision) *Evidence {
	return &Evidence{Verdict: d.Verdict, Reasons: []Reason{{Text: d.Reason, Position: d.Position}}}
}
