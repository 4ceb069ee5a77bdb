// Primes finds the primes below 250. Each worker takes a range from ('next task', n), reads the
// primes that it needs to sieve the range, and puts what is left as a batch. The master collects the
// batches in order and publishes the new primes that later ranges need. The task -1 stops the workers.
//
// With -bug the worker that takes the last range forgets to put that poison task.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccscheck/linda"
	"ccscheck/linda/examples/internal/example"
)

//go:embed *.spec
var specs embed.FS

var bug = flag.Bool("bug", false, "forget the poison task")

const (
	first, grain, limit = 10, 30, 250 // the ranges
	poison              = -1
	workers             = 2
)

func main() {
	example.Main(linda.Program{"master": master, "worker": worker}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	var primes []int
	last := 1
	publish := func(batch string) error {
		for word := range strings.FieldsSeq(batch) {
			p, err := strconv.Atoi(word)
			if err != nil {
				return err
			}
			if last*last < limit {
				if err := space.Out(ctx, linda.Str("prime after"), linda.Int(last), linda.Int(p)); err != nil {
					return err
				}
			}
			primes, last = append(primes, p), p
		}
		return nil
	}
	if err := publish("2 3 5 7"); err != nil {
		return err
	}
	if err := space.Out(ctx, linda.Str("next task"), linda.Int(first)); err != nil {
		return err
	}
	for range workers {
		if err := space.Eval(ctx, "worker"); err != nil {
			return err
		}
	}
	for from := first; from < limit; from += grain {
		batch, err := space.In(ctx, linda.Str("batch"), linda.Int(from), linda.AnyStr)
		if err != nil {
			return err
		}
		if err := publish(batch[2].Str()); err != nil {
			return err
		}
	}
	fmt.Println(primes)
	return nil
}

func worker(ctx context.Context, space linda.Space) error {
	for {
		task, err := space.In(ctx, linda.Str("next task"), linda.AnyInt)
		if err != nil {
			return err
		}
		from := task[1].Int()
		switch {
		case from == poison:
			return space.Out(ctx, task...) // for the next worker
		case from+grain < limit:
			err = space.Out(ctx, linda.Str("next task"), linda.Int(from+grain))
		case !*bug:
			err = space.Out(ctx, linda.Str("next task"), linda.Int(poison))
		}
		if err != nil {
			return err
		}
		if err := sieve(ctx, space, from); err != nil {
			return err
		}
	}
}

// sieve puts the primes of one range, as a string with spaces between them.
func sieve(ctx context.Context, space linda.Space, from int) error {
	var divisors []int
	for p := 1; p*p < from+grain; {
		next, err := space.Read(ctx, linda.Str("prime after"), linda.Int(p), linda.AnyInt)
		if err != nil {
			return err
		}
		p = next[2].Int()
		divisors = append(divisors, p)
	}
	var batch []string
	for n := from; n < from+grain; n++ {
		if !slices.ContainsFunc(divisors, func(p int) bool { return n%p == 0 }) {
			batch = append(batch, strconv.Itoa(n))
		}
	}
	return space.Out(ctx, linda.Str("batch"), linda.Int(from), linda.Str(strings.Join(batch, " ")))
}
