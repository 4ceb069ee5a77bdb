package main

// The JSON that commands print. These field names are a contract: add, but never change.

import (
	"ccscheck/bisim"
	"ccscheck/lts"
	"ccscheck/verify"
)

type verifyReport struct {
	Checks []checkReport `json:"checks"`
	// Errors holds the faults that kept whole files from being checked.
	Errors []string `json:"errors,omitempty"`
	// Coverage is that of all the files together.
	Coverage *verify.CoverageRecord `json:"coverage,omitempty"`
}

type checkReport struct {
	Name     string `json:"name"`
	File     string `json:"file"`
	Expected bool   `json:"expected"`
	verify.Record
}

type bisimReport struct {
	Relation bisim.Relation `json:"relation"`
	Refines  bool           `json:"refines"`
	verify.Record
}

type allReport struct {
	Relations []relationReport `json:"relations"`
	// Certified counts verdicts, each direction as one.
	Certified int `json:"certified,omitempty"`
}

type relationReport struct {
	Relation bisim.Relation `json:"relation"`
	Holds    *bool          `json:"holds"`
	// Directions, for a preorder, says whether the left refines the right, and the right the left.
	Directions []*bool `json:"directions,omitempty"`
}

// errorReport is printed when a command fails before it has a report of its own.
type errorReport struct {
	Error string `json:"error"`
}

type exploreReport struct {
	States      int    `json:"states"`
	Transitions int    `json:"transitions"`
	Deadlocks   int    `json:"deadlocks"`
	Complete    bool   `json:"complete"`
	Limit       string `json:"limit,omitempty"`
	Method      string `json:"method,omitempty"`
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

// holds gives nil for an undecided verdict.
func holds(v lts.Verdict) *bool {
	if v == lts.Undecided {
		return nil
	}
	return new(v == lts.True)
}
