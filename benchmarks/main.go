// Benchmarks measures ccscheck, alone and beside Spin, TLC and mCRL2 where they are on the PATH.
//
//	go run ./benchmarks                     small sizes
//	go run ./benchmarks -full               sizes at which the peers take seconds
//	go run ./benchmarks -only 'spin|late'   the sections whose names match
//
// It prints tables, and writes them as CSV and Markdown with plots of growth.
// It exits with 1 if a run fails or two tools disagree. A missed target is only reported.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	plan     plan
	only     *regexp.Regexp
	ccscheck string
	out      string
	timeout  time.Duration
	verbose  bool
}

func main() {
	o := options{plan: quickPlan()}
	full := flag.Bool("full", false, "use sizes at which the peers take seconds")
	flag.Func("only", "run the sections whose names match `REGEXP`:\n"+sectionNames(o.plan), func(text string) (err error) {
		o.only, err = regexp.Compile(text)
		return err
	})
	flag.StringVar(&o.ccscheck, "ccscheck", "", "measure the program at `PATH` (default: build ./cmd/ccscheck)")
	flag.StringVar(&o.out, "out", filepath.Join("benchmarks", "results"), "write CSV, Markdown and SVG to `DIR`; if empty, write nothing")
	flag.DurationVar(&o.timeout, "timeout", time.Minute, "stop a peer after `DURATION`")
	flag.BoolVar(&o.verbose, "v", false, "print each command as it starts")
	flag.Parse()
	if flag.NArg() > 0 || o.timeout <= 0 {
		flag.Usage()
		os.Exit(2)
	}
	if *full {
		o.plan = fullPlan()
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

// run measures the chosen sections. A row that fails does not stop the others.
func run(ctx context.Context, o options, stdout io.Writer) (err error) {
	chosen := slices.DeleteFunc(o.plan.sections(), func(s section) bool {
		return o.only != nil && !o.only.MatchString(s.name)
	})
	if len(chosen) == 0 {
		return fmt.Errorf("-only %s matches none of %s", o.only, sectionNames(o.plan))
	}
	dir, err := os.MkdirTemp("", "ccscheck-benchmarks-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b, err := newBench(ctx, dir, o)
	if err != nil {
		return err
	}

	r := report{facts: describeRun(ctx, o)}
	if _, err := io.WriteString(stdout, r.heading()); err != nil {
		return err
	}
	for _, s := range chosen {
		t := s.measure(ctx, b)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		t.name = s.name
		r.tables = append(r.tables, t)
		if err := t.writeText(stdout); err != nil {
			return err
		}
		// Saving after each section keeps what an interrupted run has measured.
		if o.out != "" {
			if err := r.save(o.out); err != nil {
				return err
			}
		}
	}
	return r.failure()
}

func sectionNames(p plan) string {
	var names []string
	for _, s := range p.sections() {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ")
}
