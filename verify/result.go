package verify

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"ccscheck/ccs"
	runner "ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

// A Result is what became of a claim.
type Result struct {
	Title    string
	Expected bool
	Verdict  lts.Verdict
	// Stop is the bound that left the claim undecided. Fault is an error in the model.
	Stop, Fault error
	// Evidence is nil unless it was asked for, and found within the bounds.
	Evidence *Evidence
	// Left and Right are what was explored of each side. Only a comparison has both.
	Left, Right lts.Size
	Time        time.Duration
	Warnings    []*ccs.Error
	// Notes says how the labels of a stored system were taken, where that bears on the verdict.
	Notes []string
	// Caveats says how threads were stopped in the states that the verdict rests on.
	Caveats []string
	// Certified says that the separate checker agreed. If it was asked to and did not run, Uncertified says why.
	Certified   bool
	Uncertified string
	// Method says how the claim was decided, unless only the direct method was asked for or needed.
	Method string
	// Advice lists what to try next, if the claim is undecided.
	Advice []string

	lacksEvidence bool
}

// The parts of evidence. docs/evidence.md describes them.
type (
	// Evidence says why a claim has its verdict. Its fields Reasons, Difference and Run may each be nil.
	// Its method Lines gives it as the command prints it.
	Evidence = evidence.Evidence
	// A Reason is a part of a claim that the verdict rests on, with Text, Position and Values.
	Reason = evidence.Reason
	// A Difference is a bisim.Evidence, which tells two systems apart.
	Difference = evidence.Difference
	// A Path is the Run of some evidence. Of its Steps, the last Loop can repeat for ever, from the state End.
	Path = evidence.Run
	// A Rest is a process or a set of actions that takes no step in the loop of a fair run.
	Rest = evidence.Rest
	// A Step is one transition of a path. It is like a ccs.Step, and has a Number if it counts towards the path's length.
	Step = evidence.Step
)

// A Status says how a claim fared.
type Status int

// The statuses. A claim is Faulty if deciding it met an error in the model.
const (
	Undecided Status = iota
	Passed
	Failed
	Faulty
)

func resultOf(c runner.Claim, o runner.Outcome, opts Options) Result {
	r := Result{
		Title: c.Title, Expected: c.Expected, Verdict: o.Verdict, Stop: o.Stop, Fault: o.Fault, Evidence: o.Evidence,
		Left: o.Sizes[0], Right: o.Sizes[1], Time: o.Time, Warnings: o.Warnings, Caveats: o.Caveats, Certified: o.Certified, Method: o.Method,
		Advice: o.Advice, Notes: o.Notes,
	}
	canExplain := c.Formula != nil && !o.Runs || o.Verdict == lts.False // two related systems have no evidence
	r.lacksEvidence = r.Status() == Failed && o.Evidence == nil && canExplain && opts.Explain != ExplainNone
	switch {
	case !opts.Certify || o.Certified || o.Verdict == lts.Undecided:
	case c.Decide != nil:
		r.Uncertified = "the verdict rests on no state space, so it could not be certified"
	default:
		r.Uncertified = "a bound was reached before the verdict could be certified"
	}
	return r
}

// Status compares the verdict with the expected one.
func (r Result) Status() Status {
	switch {
	case r.Fault != nil:
		return Faulty
	case r.Verdict == lts.Undecided:
		return Undecided
	case (r.Verdict == lts.True) == r.Expected:
		return Passed
	}
	return Failed
}

// Size adds up both sides.
func (r Result) Size() lts.Size {
	return lts.Size{States: r.Left.States + r.Right.States, Transitions: r.Left.Transitions + r.Right.Transitions}
}

// Details gives the lines that the command prints under the verdict: the method, the notes, the caveats and the evidence.
func (r Result) Details() (lines []string) {
	if r.Method != "" {
		lines = append(lines, r.Method)
	}
	if r.Advice != nil {
		lines = append(lines, "next, try "+strings.Join(r.Advice, "; or "))
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	lines = append(lines, r.Caveats...)
	if r.Evidence != nil {
		lines = append(lines, r.Evidence.Lines()...)
	}
	if r.lacksEvidence {
		lines = append(lines, "no evidence was found within the bounds")
	}
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return lines
}

// ErrFailed is in the error of a claim whose verdict is not the expected one.
var ErrFailed = errors.New("failed")

// Err gives nil if the claim passed. Otherwise its error wraps [ErrFailed], Stop or Fault.
func (r Result) Err() error {
	switch r.Status() {
	case Passed:
		return nil
	case Faulty:
		return fmt.Errorf("%q met an error: %w", r.Title, r.Fault)
	case Undecided:
		return fmt.Errorf("%q is undecided: %w", r.Title, r.Stop)
	}
	lines := append([]string{"it is " + r.Verdict.String()}, r.Details()...)
	return fmt.Errorf("%q %w: %s", r.Title, ErrFailed, strings.Join(lines, "\n    "))
}

// A Record is a result in the form that the command's JSON has. These field names are a contract: add, but never change.
type Record struct {
	Holds       *bool            `json:"holds"`
	States      int              `json:"states"`
	Transitions int              `json:"transitions"`
	Seconds     float64          `json:"seconds"`
	Limit       string           `json:"limit,omitempty"`
	Error       string           `json:"error,omitempty"`
	Method      string           `json:"method,omitempty"`
	Advice      []string         `json:"advice,omitempty"`
	Certified   bool             `json:"certified,omitempty"`
	Warnings    []string         `json:"warnings,omitempty"`
	Notes       []string         `json:"notes,omitempty"`
	Caveats     []string         `json:"caveats,omitempty"`
	Evidence    *evidence.Record `json:"evidence,omitempty"`
}

// Record gives the result for encoding as JSON.
func (r Result) Record() Record {
	record := Record{
		States: r.Size().States, Transitions: r.Size().Transitions, Seconds: r.Time.Seconds(), Limit: limit.Name(r.Stop),
		Error: diag.Line(r.Fault), Method: r.Method, Advice: r.Advice, Certified: r.Certified, Caveats: r.Caveats, Evidence: r.Evidence.Record(),
		Notes: r.Notes,
	}
	if r.Verdict != lts.Undecided {
		record.Holds = new(r.Verdict == lts.True)
	}
	for _, w := range r.Warnings {
		record.Warnings = append(record.Warnings, w.Summary())
	}
	return record
}
