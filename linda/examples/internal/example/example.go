// Package example is the main function that the example programs share.
package example

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"

	"ccscheck/linda"
	"ccscheck/linda/spec"
)

// Main acts as one instance of the program if `ccscheck linda` started this process. Otherwise it runs
// the whole program as goroutines from the process master, and checks it against the specifications.
// It exits with 1 if anything goes wrong.
func Main(program linda.Program, specs fs.FS) {
	flag.Parse()
	if err := run(context.Background(), program, specs); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, program linda.Program, specs fs.FS) error {
	if linda.Launched() {
		return program.Join(ctx)
	}
	monitor, err := spec.Load(ctx, specs, ".")
	if err != nil {
		return err
	}
	monitor.Warn = func(err error) { fmt.Fprintln(os.Stderr, err) }
	for _, warning := range monitor.Warnings() {
		monitor.Warn(warning)
	}
	result, err := program.Run(ctx, "master", linda.Options{Monitor: monitor})
	if err != nil {
		return err
	}
	if !result.OK() || monitor.Undecided() {
		return errors.New(result.String())
	}
	fmt.Fprintln(os.Stderr, result)
	return nil
}
