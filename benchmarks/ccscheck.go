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

// decide measures a verify command.
func (b *bench) decide(ctx context.Context, args []string) (decided, error) {
	result, err := b.fastest(func() (measure.Result, error) { return b.runOwn(ctx, args) })
	if err != nil {
		return decided{}, err
	}
	s, holds, err := parseVerify(result.Stdout)
	return decided{s, result.Cost, holds, strings.Count(result.Stdout, `"variable":`)}, err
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

func parseVerify(output string) (s size, holds bool, err error) {
	var answer struct {
		Checks []struct {
			size
			Holds *bool `json:"holds"`
		} `json:"checks"`
	}
	if err := json.Unmarshal([]byte(output), &answer); err != nil {
		return s, false, fmt.Errorf("ccscheck's output: %w", err)
	}
	if len(answer.Checks) != 1 || answer.Checks[0].Holds == nil {
		return s, false, errors.New("ccscheck did not decide exactly one claim")
	}
	return answer.Checks[0].size, *answer.Checks[0].Holds, nil
}
