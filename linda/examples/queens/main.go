// Queens places five queens on a board so that none attacks another. The master puts a board for each
// place of the first queen, and starts a worker for each. When every board has been searched, it
// collects the solutions. A board lists the queens' columns, row by row.
//
// With -bug a worker says that it has searched before it puts its solutions, so the master may miss some.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"slices"

	"ccscheck/linda"
	"ccscheck/linda/examples/internal/example"
)

//go:embed *.spec
var specs embed.FS

var bug = flag.Bool("bug", false, "announce the end of a search before its solutions")

const size = 5

func main() {
	example.Main(linda.Program{"master": master, "worker": worker}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	for column := range size {
		if err := space.Out(ctx, linda.Str("board"), linda.Int(column)); err != nil {
			return err
		}
		if err := space.Eval(ctx, "worker"); err != nil {
			return err
		}
	}
	for column := range size {
		if _, err := space.In(ctx, linda.Str("searched"), linda.Int(column)); err != nil {
			return err
		}
	}
	solution := append(linda.Tuple{linda.Str("solution")}, slices.Repeat(linda.Tuple{linda.AnyInt}, size)...)
	for count := 0; ; count++ {
		_, found, err := space.Inp(ctx, solution...)
		if err != nil {
			return err
		}
		if !found {
			fmt.Println(count, "solutions")
			return nil
		}
	}
}

func worker(ctx context.Context, space linda.Space) error {
	board, err := space.In(ctx, linda.Str("board"), linda.AnyInt)
	if err != nil {
		return err
	}
	searched := linda.Tuple{linda.Str("searched"), board[1]}
	if *bug {
		return errors.Join(space.Out(ctx, searched...), search(ctx, space, board[1:]))
	}
	if err := search(ctx, space, board[1:]); err != nil {
		return err
	}
	return space.Out(ctx, searched...)
}

// search puts every solution that starts with the given queens.
func search(ctx context.Context, space linda.Space, queens linda.Tuple) error {
	if len(queens) == size {
		return space.Out(ctx, append(linda.Tuple{linda.Str("solution")}, queens...)...)
	}
	for column := range size {
		if safe(queens, column) {
			if err := search(ctx, space, append(queens, linda.Int(column))); err != nil {
				return err
			}
		}
	}
	return nil
}

// safe reports whether a queen can stand in the given column of the next row.
func safe(queens linda.Tuple, column int) bool {
	for row, queen := range queens {
		across, down := column-queen.Int(), len(queens)-row
		if across == 0 || across == down || across == -down {
			return false
		}
	}
	return true
}
