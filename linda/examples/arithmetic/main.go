// Arithmetic farms out sums. A task is two tuples, (id, operator) and (id, x, y), and its answer is
// (id, value). The poison task (0, 'stop') ends a worker, which puts it back for the next.
// The folder one-worker has further views, which hold with -workers 1.
//
// With -bug the master puts each operator as a character code, and then mistakes that for the answer.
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

var (
	bug     = flag.Bool("bug", false, "put operators as integers")
	workers = flag.Int("workers", 2, "how many workers to start, from 1 to 3")
)

var sums = []struct {
	x        int
	operator rune
	y        int
}{{5, '+', 6}, {9, '-', 2}, {6, '*', 7}, {17, '/', 5}}

func main() {
	example.Main(linda.Program{"master": master, "worker": worker}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	for range *workers {
		if err := space.Eval(ctx, "worker"); err != nil {
			return err
		}
	}
	for i, sum := range sums {
		id, operator := linda.Int(i+1), linda.Str(string(sum.operator))
		if *bug {
			operator = linda.Int(int(sum.operator))
		}
		if err := errors.Join(
			space.Out(ctx, id, operator),
			space.Out(ctx, id, linda.Int(sum.x), linda.Int(sum.y)),
		); err != nil {
			return err
		}
	}
	for i, sum := range sums {
		answer, err := space.In(ctx, linda.Int(i+1), linda.AnyInt)
		if err != nil {
			return err
		}
		fmt.Printf("%d %c %d = %d\n", sum.x, sum.operator, sum.y, answer[1].Int())
	}
	return space.Out(ctx, linda.Int(0), linda.Str("stop"))
}

func worker(ctx context.Context, space linda.Space) error {
	for {
		task, err := space.In(ctx, linda.AnyInt, linda.AnyStr)
		if err != nil {
			return err
		}
		id, operator := task[0], task[1].Str()
		if operator == "stop" {
			return space.Out(ctx, task...)
		}
		operands, err := space.In(ctx, id, linda.AnyInt, linda.AnyInt)
		if err != nil {
			return err
		}
		x, y := operands[1].Int(), operands[2].Int()
		switch operator {
		case "+":
			x += y
		case "-":
			x -= y
		case "*":
			x *= y
		case "/":
			x /= y
		default:
			return fmt.Errorf("unknown operator %q", operator)
		}
		if err := space.Out(ctx, id, linda.Int(x)); err != nil {
			return err
		}
	}
}
