// Meter runs a program and prints its output and cost as JSON.
//
// On Linux a child's peak resident size starts from its parent's. The suite
// holds fonts and tables, which would hide the cost of small runs, so it starts
// everything that it measures through this much smaller program.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"ccscheck/benchmarks/internal/measure"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "meter:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: meter TIMEOUT PROGRAM [ARGUMENT...]")
	}
	timeout, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return json.NewEncoder(os.Stdout).Encode(measure.Run(ctx, timeout, args[1], args[2:]...))
}
