package console

// Errors and warnings are printed as they come, and kept for the reports that programs read.

import (
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
)

// A Problem is an error or a warning. These field names are a contract: add, but never change.
type Problem struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Message  string   `json:"message"`
}

// A Severity is the kind of a problem.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// String gives file:line:column: message, or as much of that as is known.
func (p Problem) String() string {
	return (&diag.Error{Place: diag.Place{File: p.File, Line: p.Line, Column: p.Column}, Message: p.Message}).Summary()
}

// Problems gives all that have been shown, in order.
func (c *Console) Problems() []Problem {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return append([]Problem{}, c.problems...)
}

// Warnings is [Console.Problems] without the errors.
func (c *Console) Warnings() []Problem {
	return slices.DeleteFunc(c.Problems(), func(p Problem) bool { return p.Severity != Warning })
}

func (c *Console) keep(severity Severity, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, f := range diag.Faults(err) {
		c.problems = append(c.problems, Problem{severity, f.File, f.Line, f.Column, f.Message})
	}
}

// ShowError prints an error.
func (c *Console) ShowError(err error) {
	c.keep(Error, err)
	if _, positioned := errors.AsType[*diag.Error](err); positioned {
		c.Warnf("%v", err)
	} else {
		c.Warnf("ccscheck: %v", err)
	}
}

// KeepWarning is for a warning that the caller prints elsewhere. It gives the text.
func (c *Console) KeepWarning(warning error) string {
	c.keep(Warning, warning)
	fault, positioned := errors.AsType[*diag.Error](warning)
	if !positioned || fault.File == "" {
		return "ccscheck: warning: " + diag.Printable(warning.Error())
	}
	marked := *fault
	marked.Message = "warning: " + fault.Message
	return marked.Error()
}

// ShowWarning prints a warning.
func (c *Console) ShowWarning(warning error) { c.Warnf("%s", c.KeepWarning(warning)) }

// ShowWarningf prints a warning that has no place.
func (c *Console) ShowWarningf(format string, args ...any) {
	c.ShowWarning(fmt.Errorf(format, args...))
}

// ShowWarnings prints some warnings.
func (c *Console) ShowWarnings(warnings []*diag.Error) {
	for _, w := range warnings {
		c.ShowWarning(w)
	}
}
