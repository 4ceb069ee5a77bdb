// Package measure runs a program and reports what the whole process cost.
package measure

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
)

// A Cost is what a process used.
type Cost struct {
	Wall time.Duration
	// Peak is the largest resident size in bytes, or 0 where the system does not tell.
	Peak int64
	// TimedOut says that the process was killed, so that Wall and Peak are lower bounds.
	TimedOut bool
}

// Then gives the cost of running c and afterwards next.
func (c Cost) Then(next Cost) Cost {
	return Cost{c.Wall + next.Wall, max(c.Peak, next.Peak), c.TimedOut || next.TimedOut}
}

// A Result is the outcome of one run.
type Result struct {
	Cost
	// Failure says why the program did not start or exit with 0. A timeout is not a failure.
	Failure        string
	Stdout, Stderr string
}

// Run runs a command, and kills it after the timeout.
func Run(ctx context.Context, timeout time.Duration, name string, args ...string) Result {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, name, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = time.Second

	start := time.Now()
	err := command.Run()
	result := Result{Cost: Cost{Wall: time.Since(start)}, Stdout: stdout.String(), Stderr: stderr.String()}
	if command.ProcessState != nil {
		result.Peak = peak(command.ProcessState)
	}
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		result.Wall, result.TimedOut = timeout, true
	default:
		result.Failure = err.Error()
	}
	return result
}
