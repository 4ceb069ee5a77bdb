package limit

import (
	"context"
	"errors"
)

// Name gives the name that JSON has for the bound behind err, or "" if err is nil.
func Name(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, ErrStates):
		return "max-states"
	case errors.Is(err, ErrMemory):
		return "max-memory"
	case errors.Is(err, ErrWalks):
		return "walks"
	case errors.Is(err, ErrClaimTime):
		return "claim-timeout"
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, context.Canceled):
		return "interrupt"
	default:
		return "capacity"
	}
}
