package lts

import (
	"context"
	"fmt"

	"ccscheck/internal/base/limit"
)

// The bounds that stop a computation. Test for them with errors.Is. A
// computation also stops with the error of its context.
var (
	// ErrMaxStates means that the state space is larger than the caller allowed.
	ErrMaxStates = limit.ErrStates
	// ErrMaxMemory means that the process would pass the bound of [WithMaxMemory].
	ErrMaxMemory = limit.ErrMemory
	// ErrCapacity means that states or transitions outgrew their 32-bit numbers.
	ErrCapacity = limit.ErrCapacity
)

// WithMaxMemory makes every operation of this module that runs under the
// returned context stop with [ErrMaxMemory] when the whole process would hold
// more than the given bytes. Without it, or with 0, the bound is half the
// memory of the machine or the container.
func WithMaxMemory(ctx context.Context, bytes uint64) context.Context {
	return limit.WithMemory(ctx, bytes)
}

// A StoppedError says how far an exploration got before a bound stopped it.
type StoppedError struct {
	// Cause is one of this package's bounds, or the error of the context.
	Cause error
	Seen  Size
}

func (e *StoppedError) Error() string {
	return fmt.Sprintf("stopped after %d states and %d transitions: %v", e.Seen.States, e.Seen.Transitions, e.Cause)
}

// Unwrap gives the cause.
func (e *StoppedError) Unwrap() error { return e.Cause }
