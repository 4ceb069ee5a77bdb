package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccscheck/benchmarks/internal/measure"
)

// A size counts a state graph.
type size struct {
	States      int64 `json:"states"`
	Transitions int64 `json:"transitions"`
}

func (s size) String() string {
	return fmt.Sprintf("%d states and %d transitions", s.States, s.Transitions)
}

// A counted is a run of ccscheck explore.
type counted struct {
	size
	measure.Cost
}

func (c counted) nanosATransition() float64 { return float64(c.Wall) / float64(c.Transitions) }
func (c counted) bytesATransition() float64 { return float64(c.Peak) / float64(c.Transitions) }
func (c counted) bytesAState() float64      { return float64(c.Peak) / float64(c.States) }

// A decided is a run of ccscheck verify on one claim.
type decided struct {
	size
	measure.Cost
	holds bool
	// method is empty if no other than direct exploration was tried.
	method string
	// steps counts the reads and writes in the evidence about a program of threads.
	steps int
}

func (b *bench) runOwn(ctx context.Context, args []string) (measure.Result, error) {
	return b.finish(ctx, append([]string{b.ccscheck, "--json"}, args...)...)
}

// count measures an explore command.
func (b *bench) count(ctx context.Context, args []string) (counted, error) {
	result, err := b.fastest(func() (measure.Result, error) { return b.runOwn(ctx, args) })
	if err != nil {
		return counted{}, err
	}
	s, err := parseExplore(result.Stdout)
	return counted{s, result.Cost}, err
}

// countBothWays measures an explore command on all cores and with one worker, whose counts must agree.
func (b *bench) countBothWays(ctx context.Context, args []string) (all, one counted, err error) {
	all, err = b.count(ctx, args)
	if err != nil {
		return all, one, err
	}
	one, err = b.count(ctx, slices.Concat(args, []string{"--workers", "1"}))
	if err == nil && one.size != all.size {
		err = fmt.Errorf("one worker counts %s, and all count %s", one.size, all.size)
	}
	return all, one, err
}

// sizeOf runs an explore command whose cost does not count.
func (b *bench) sizeOf(ctx context.Context, args []string) (size, error) {
	result, err := b.runOwn(ctx, args)
	if err != nil {
		return size{}, err
	}
	return parseExplore(result.Stdout)
}

// decide measures a verify command that explores directly, and so measures the engine.
func (b *bench) decide(ctx context.Context, args []string) (decided, error) {
	return b.decideBy(ctx, "direct", args)
}

func (b *bench) decideBy(ctx context.Context, method string, args []string) (decided, error) {
	result, err := b.verifyBy(ctx, method, args)
	if err != nil {
		return decided{}, err
	}
	d, err := parseVerify(result.Stdout)
	d.Cost, d.steps = result.Cost, strings.Count(result.Stdout, `"variable":`)
	return d, err
}

func (b *bench) verifyBy(ctx context.Context, method string, args []string) (measure.Result, error) {
	args = slices.Concat(args, []string{"--method", method})
	return b.fastest(func() (measure.Result, error) { return b.runOwn(ctx, args) })
}

func parseExplore(output string) (size, error) {
	var answer struct {
		size
		Complete bool `json:"complete"`
	}
	if err := json.Unmarshal([]byte(output), &answer); err != nil {
		return size{}, fmt.Errorf("ccscheck's output: %w", err)
	}
	if !answer.Complete {
		return size{}, errors.New("ccscheck did not explore every state")
	}
	return answer.size, nil
}

func parseVerify(output string) (decided, error) {
	var answer struct {
		Checks []struct {
			size
			Holds  *bool  `json:"holds"`
			Method string `json:"method"`
		} `json:"checks"`
	}
	if err := json.Unmarshal([]byte(output), &answer); err != nil {
		return decided{}, fmt.Errorf("ccscheck's output: %w", err)
	}
	if len(answer.Checks) != 1 || answer.Checks[0].Holds == nil {
		return decided{}, errors.New("ccscheck did not decide exactly one claim")
	}
	check := answer.Checks[0]
	return decided{size: check.size, holds: *check.Holds, method: check.Method}, nil
}
