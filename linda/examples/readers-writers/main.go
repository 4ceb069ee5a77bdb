// Readers-writers guards two tuples, cash and bank, with a fair lock. Writers move money from one
// to the other, and readers add them up. Each draws a number at the tail of a queue and waits until
// it is at the head, and then until no writer is active. A writer also waits until no reader is.
//
// With -bug a writer does not wait for the readers, who may then see a wrong total.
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

var bug = flag.Bool("bug", false, "let writers start while readers are active")

const pairs = 2 // of a reader and a writer

func main() {
	example.Main(linda.Program{"master": master, "reader": reader, "writer": writer}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	for _, counter := range []string{"head", "tail", "readers", "writers"} {
		if err := space.Out(ctx, linda.Str(counter), linda.Int(0)); err != nil {
			return err
		}
	}
	if err := errors.Join(
		space.Out(ctx, linda.Str("cash"), linda.Int(100)),
		space.Out(ctx, linda.Str("bank"), linda.Int(0)),
	); err != nil {
		return err
	}
	for range pairs {
		if err := errors.Join(space.Eval(ctx, "reader"), space.Eval(ctx, "writer")); err != nil {
			return err
		}
	}
	for range pairs {
		total, err := space.In(ctx, linda.Str("total"), linda.AnyInt)
		if err != nil {
			return err
		}
		fmt.Println("a reader saw a total of", total[1])
		if _, err := space.In(ctx, linda.Str("paid in")); err != nil {
			return err
		}
	}
	cash, bank, err := balances(ctx, space)
	if err != nil {
		return err
	}
	fmt.Printf("cash %d, bank %d\n", cash, bank)
	return nil
}

func reader(ctx context.Context, space linda.Space) error {
	if err := enter(ctx, space, "readers", "writers"); err != nil {
		return err
	}
	cash, bank, err := balances(ctx, space)
	if err != nil {
		return err
	}
	if _, err := add(ctx, space, "readers", -1); err != nil {
		return err
	}
	return space.Out(ctx, linda.Str("total"), linda.Int(cash+bank))
}

func writer(ctx context.Context, space linda.Space) error {
	rivals := []string{"writers", "readers"}
	if *bug {
		rivals = []string{"writers"}
	}
	if err := enter(ctx, space, "writers", rivals...); err != nil {
		return err
	}
	if _, err := add(ctx, space, "cash", -10); err != nil {
		return err
	}
	if _, err := add(ctx, space, "bank", 10); err != nil {
		return err
	}
	if _, err := add(ctx, space, "writers", -1); err != nil {
		return err
	}
	return space.Out(ctx, linda.Str("paid in"))
}

// enter queues, waits for each rival group to be empty, and joins its own.
func enter(ctx context.Context, space linda.Space, group string, rivals ...string) error {
	turn, err := add(ctx, space, "tail", 1)
	if err != nil {
		return err
	}
	if _, err := space.Read(ctx, linda.Str("head"), linda.Int(turn)); err != nil {
		return err
	}
	for _, rival := range rivals {
		if _, err := space.Read(ctx, linda.Str(rival), linda.Int(0)); err != nil {
			return err
		}
	}
	if _, err := add(ctx, space, group, 1); err != nil {
		return err
	}
	_, err = add(ctx, space, "head", 1)
	return err
}

// add changes a counter, and gives its old value. No one else can see the counter while it is out of the space.
func add(ctx context.Context, space linda.Space, counter string, change int) (int, error) {
	t, err := space.In(ctx, linda.Str(counter), linda.AnyInt)
	if err != nil {
		return 0, err
	}
	return t[1].Int(), space.Out(ctx, t[0], linda.Int(t[1].Int()+change))
}

func balances(ctx context.Context, space linda.Space) (cash, bank int, err error) {
	c, err := space.Read(ctx, linda.Str("cash"), linda.AnyInt)
	if err != nil {
		return 0, 0, err
	}
	b, err := space.Read(ctx, linda.Str("bank"), linda.AnyInt)
	if err != nil {
		return 0, 0, err
	}
	return c[1].Int(), b[1].Int(), nil
}
