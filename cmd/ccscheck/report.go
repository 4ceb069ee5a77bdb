package main

// The JSON that commands print. These field names are a contract: add, but never change.

import (
	"ccscheck/bisim"
	"ccscheck/internal/verify"
	"ccscheck/lts"
)

type verifyReport struct {
	Checks []checkReport `json:"checks"`
	// Errors holds the faults that kept whole files from being checked.
	Errors []string `json:"errors,omitempty"`
}

type checkReport struct {
	Name     string `json:"name"`
	File     string `json:"file"`
	Expected bool   `json:"expected"`
	outcomeReport
}

type bisimReport struct {
	Relation bisim.Relation `json:"relation"`
	Refines  bool           `json:"refines"`
	outcomeReport
}

type outcomeReport struct {
	Holds       *bool   `json:"holds"`
	States      int     `json:"states"`
	Transitions int     `json:"transitions"`
	Seconds     float64 `json:"seconds"`
	Limit       string  `json:"limit,omitempty"`
	Error       string  `json:"error,omitempty"`
}

type exploreReport struct {
	States      int    `json:"states"`
	Transitions int    `json:"transitions"`
	Deadlocks   int    `json:"deadlocks"`
	Complete    bool   `json:"complete"`
	Limit       string `json:"limit,omitempty"`
}

type examplesReport struct {
	Examples []exampleReport `json:"examples"`
}

type exampleReport struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Path is where the model was copied to.
	Path string `json:"path,omitempty"`
}

func (a *app) checkReport(file string, c verify.Claim, o verify.Outcome) checkReport {
	return checkReport{c.Title, file, c.Expected, a.outcomeReport(o)}
}

func (a *app) outcomeReport(o verify.Outcome) outcomeReport {
	report := outcomeReport{
		States: o.Size().States, Transitions: o.Size().Transitions, Seconds: o.Time.Seconds(),
		Limit: bound(o.Stop), Error: errorText(o.Fault),
	}
	if o.Verdict != lts.Undecided {
		report.Holds = new(o.Verdict == lts.True)
	}
	return report
}
