package main

// Protocols that keep sets, logs and tables.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccscheck/benchmarks/internal/measure"
)

// A protocol is a built-in model with some constants set, and those of its claims that match a pattern.
type protocol struct{ name, constants, only string }

func (p protocol) String() string {
	text := p.name + " " + p.constants
	if p.only != "" {
		text += ", " + strings.ReplaceAll(p.only, "|", " and ")
	}
	return text
}

func (p protocol) args(command string, more ...string) []string {
	args := []string{command, "example:protocols/" + p.name}
	for constant := range strings.FieldsSeq(p.constants) {
		args = append(args, "-D", constant)
	}
	if p.only != "" {
		args = append(args, "--only", p.only)
	}
	return append(args, more...)
}

func largeProtocols() []protocol {
	return []protocol{
		{"filter", "N=4", "mutual"},
		{"german", "D=15", ""},
		{"paxos", "B=3 C=1", ""},
		{"ring", "N=11", ""},
		{"treiber", "Ops=5 K=3", ""},
		{"twophase", "N=10", ""},
		{"window", "W=3 C=3", "deadlock|queue"},
	}
}

func protocolTable(ctx context.Context, b *bench, jobs []protocol) table {
	t := table{
		title: "Protocols",
		note:  "ccscheck verify, in which every claim must pass. States are the most that one claim needed.",
		columns: []column{
			{"states", ""}, {"one worker", "s"}, {"two workers", "s"}, {"times as fast", ""},
			{"memory with one", "bytes"}, {"memory with two", "bytes"},
		},
	}
	return fill(t, jobs, func(p protocol) ([]cell, error) {
		one, states, err := b.verifyAll(ctx, p.args("verify", "--workers", "1"))
		if err != nil {
			return nil, err
		}
		two, again, err := b.verifyAll(ctx, p.args("verify", "--workers", "2"))
		if err != nil {
			return nil, err
		}
		if !slices.Equal(states, again) {
			return nil, fmt.Errorf("one worker counts %v states, and two count %v", states, again)
		}
		return []cell{
			countCell(slices.Max(states)), timeCell(one), timeCell(two), numberCell(comparison{two, one}.speedUp()),
			memoryCell(one), memoryCell(two),
		}, nil
	})
}

// verifyAll measures a verify command whose claims must all pass, and gives the states of each.
func (b *bench) verifyAll(ctx context.Context, args []string) (cost measure.Cost, states []int64, err error) {
	result, err := b.verifyBy(ctx, "direct", args)
	if err != nil {
		return cost, nil, err
	}
	var answer struct {
		Checks []size `json:"checks"`
	}
	if err := json.Unmarshal([]byte(result.Stdout), &answer); err != nil {
		return cost, nil, fmt.Errorf("ccscheck's output: %w", err)
	}
	if result.Failure != "" || len(answer.Checks) == 0 {
		return cost, nil, errors.New("not every claim passed")
	}
	for _, check := range answer.Checks {
		states = append(states, check.States)
	}
	return result.Cost, states, nil
}
