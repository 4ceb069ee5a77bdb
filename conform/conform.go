// Package conform ties a model to its implementation, as `ccscheck conform` and `ccscheck tests` do. Both are built on it.
//
// An event is a label, such as in(1) or 'out(1). Some events conform to an agent if they are one of its weak traces:
// some run of the agent has just those visible labels, in that order. A test feeds them as they happen:
//
//	spec, err := conform.Load(t.Context(), "queue.ccs", "Queue([])", conform.Options{})
//	...
//	checker, err := spec.Checker(t.Context())
//	...
//	if err := checker.Feed(t.Context(), "in(1)"); err != nil {
//		t.Fatal(err)
//	}
//
// [Spec.Tests] goes the other way, and gives logs to run an implementation under.
// The context bounds the time, and lts.WithMaxMemory the memory.
//
// The structs of this package gain fields, so name the fields that you set.
package conform

import (
	"context"
	"errors"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// Options adjusts a [Spec]. The zero Options is the commands without flags.
type Options struct {
	// Load is for reading the file; its Constants are the command's -D. Only [Load] reads one.
	Load ccs.Options
	// Explore holds --workers and --max-states. A checker holds at most that many states at once, and [Spec.Tests] explores
	// at most that many. Without it, each gives up after some seconds' work, which is counted and not timed.
	Explore ccs.ExploreOptions
}

// A Spec is what logs are held to: an agent, or a stored LTS. Its methods are safe for concurrent use.
type Spec struct {
	agent   *ccs.Agent
	stored  *lts.LTS
	explore ccs.ExploreOptions
}

// Load reads a model as [ccs.Load] does, and gives the spec of a process expression.
func Load(ctx context.Context, file, process string, opts Options) (*Spec, error) {
	model, err := ccs.Load(ctx, file, opts.Load)
	if err != nil {
		return nil, err
	}
	agent, err := model.Agent(ctx, process)
	if err != nil {
		return nil, err
	}
	return Agent(agent, opts), nil
}

// Agent gives the spec of an agent, which may have endlessly many states.
func Agent(agent *ccs.Agent, opts Options) *Spec { return &Spec{agent: agent, explore: opts.Explore} }

// Stored gives the spec of an LTS, which must be complete.
func Stored(l *lts.LTS, opts Options) (*Spec, error) {
	if !l.Complete() {
		return nil, errors.New("conform: the LTS was cut off at a bound")
	}
	return &Spec{stored: l, explore: opts.Explore}, nil
}
