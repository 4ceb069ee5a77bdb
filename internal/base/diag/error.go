package diag

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a fault at a place in a user's file.
type Error struct {
	Place
	Message string
	// Related points at other places that belong to the fault.
	Related []*Error
	// Trace holds the actions that lead to a fault found while exploring.
	// It is nil for a fault found earlier, and empty for one in the initial state.
	Trace []string

	offset int
}

// OffsetOf gives that of the error's place in its file, if it was made from a [Pos]. Otherwise it gives 0.
func OffsetOf(e *Error) int { return e.offset }

// Errorf makes an error at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Place: pos.Place(), Message: fmt.Sprintf(format, args...), offset: pos.Original().Offset}
}

// RunawayErrorf is [Errorf] for a recursion that takes no step and does not end, or not soon enough.
func RunawayErrorf(pos Pos, format string, args ...any) *Error {
	if pos.Source != nil && pos.Source.Reword != nil {
		return Errorf(pos, "%s", pos.Source.Reword(fmt.Sprintf(format, args...)))
	}
	return Errorf(pos, format, args...)
}

// Also adds a related place and returns e.
func (e *Error) Also(pos Pos, message string) *Error {
	e.Related = append(e.Related, Errorf(pos, "%s", message))
	return e
}

// Summary gives the first line of the error: file:line:column: message.
func (e *Error) Summary() string {
	if e.File == "" {
		return Printable(e.Message)
	}
	return Printable(e.String() + ": " + e.Message)
}

// traceEnds is how many steps are shown at each end of a long trace.
const traceEnds = 25

// Error gives the summary, the source line with a caret, related places and the trace.
func (e *Error) Error() string {
	text := e.Summary() + e.excerpt()
	for _, other := range e.Related {
		text += "\n" + other.Error()
	}
	switch n := len(e.Trace); {
	case e.Trace == nil:
	case n == 0:
		text += "\n  in the initial state"
	case n > 3*traceEnds:
		text += fmt.Sprintf("\n  after the trace: %s … %d more … %s", steps(e.Trace[:traceEnds]), n-2*traceEnds, steps(e.Trace[n-traceEnds:]))
	default:
		text += "\n  after the trace: " + steps(e.Trace)
	}
	return text
}

func steps(labels []string) string {
	return Printable(strings.Join(labels, " . "))
}

// Line gives an error as one line, or "" for nil.
func Line(err error) string {
	if err == nil {
		return ""
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return fault.Summary()
	}
	return err.Error()
}
