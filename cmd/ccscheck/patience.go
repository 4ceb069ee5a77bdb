package main

// Work that is told to stop may not: a read from a pipe that gives nothing cannot. So work runs
// beside the command, which waits only so long for it, and then reports what is known.

import (
	"context"
	"io"
	"time"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
)

// grace is how long a command waits for its work in all, once that has been told to stop. Printing does not count.
const grace = 3 * time.Second

// patience is what is left of the grace.
type patience struct{ left time.Duration }

// await gives the result of some work. If patience runs out first, it gives the zero result and the error of ctx.
// That work then goes on until the process ends, so no more is started, and nothing that it writes may be read.
func await[Result any](ctx context.Context, p *patience, work func() (Result, error)) (Result, error) {
	type outcome struct {
		result Result
		err    error
	}
	var none Result
	if p.left <= 0 {
		return none, ctx.Err()
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := work()
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
	}
	started := time.Now()
	select {
	case o := <-done:
		p.left = max(1, p.left-time.Since(started))
		return o.result, o.err
	case <-time.After(p.left):
		p.left = 0
		return none, ctx.Err()
	}
}

// do is [await] for work that has no result.
func (p *patience) do(ctx context.Context, work func() error) error {
	_, err := await(ctx, p, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

// writeFile is [outfile.Write] within the command's patience.
func (a *app) writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	err := a.patience.do(ctx, func() error { return outfile.Write(path, write) })
	if limit.Reached(err) {
		a.Warnf("ccscheck: %s was not written", path)
	}
	return err
}
