// Philosophers is the dining philosophers. Each needs a room ticket before reaching for a fork,
// and there is one ticket fewer than there are seats, so they cannot all hold one fork.
//
// With -bug there is a ticket each. The folder ticket-each specifies that program,
// and `ccscheck linda verify` finds its deadlock.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"

	"ccscheck/linda"
	"ccscheck/linda/examples/internal/example"
)

//go:embed *.spec
var specs embed.FS

var bug = flag.Bool("bug", false, "put one ticket too many")

const seats, meals = 3, 4

func main() {
	example.Main(linda.Program{"master": master, "philosopher": philosopher}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	for seat := range seats {
		if err := errors.Join(
			space.Out(ctx, linda.Str("fork"), linda.Int(seat)),
			space.Out(ctx, linda.Str("tag"), linda.Int(seat)),
		); err != nil {
			return err
		}
	}
	tickets := seats - 1
	if *bug {
		tickets = seats
	}
	for range tickets {
		if err := space.Out(ctx, linda.Str("ticket")); err != nil {
			return err
		}
	}
	for range seats {
		if err := space.Eval(ctx, "philosopher"); err != nil {
			return err
		}
	}
	for seat := range seats {
		if _, err := space.In(ctx, linda.Str("done"), linda.Int(seat)); err != nil {
			return err
		}
	}
	fmt.Println(seats, "philosophers ate", meals, "meals each")
	return nil
}

func philosopher(ctx context.Context, space linda.Space) error {
	tag, err := space.In(ctx, linda.Str("tag"), linda.AnyInt)
	if err != nil {
		return err
	}
	seat := tag[1].Int()
	needs := []linda.Tuple{
		{linda.Str("ticket")},
		{linda.Str("fork"), linda.Int(seat)},
		{linda.Str("fork"), linda.Int((seat + 1) % seats)},
	}
	for range meals {
		for _, need := range needs {
			if _, err := space.In(ctx, need...); err != nil {
				return err
			}
		}
		// Eat.
		for _, need := range needs {
			if err := space.Out(ctx, need...); err != nil {
				return err
			}
		}
	}
	return space.Out(ctx, linda.Str("done"), linda.Int(seat))
}
