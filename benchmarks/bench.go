package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"ccscheck/benchmarks/internal/measure"
)

// repeats is the most times that a command is run.
const repeats = 5

// A bench runs and measures commands in a scratch directory.
type bench struct {
	options
	dir, meter string
}

func newBench(ctx context.Context, dir string, o options) (b *bench, err error) {
	b = &bench{options: o}
	if b.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if b.meter, err = b.build(ctx, "ccscheck/benchmarks/internal/meter"); err != nil {
		return nil, err
	}
	if o.ccscheck == "" {
		b.ccscheck, err = b.build(ctx, "ccscheck/cmd/ccscheck")
	} else if b.ccscheck, err = exec.LookPath(o.ccscheck); err == nil {
		b.ccscheck, err = filepath.Abs(b.ccscheck)
	}
	return b, err
}

func (b *bench) build(ctx context.Context, pkg string) (string, error) {
	program := b.program(filepath.Base(pkg))
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
	}
	return program, nil
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) program(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return b.path(name)
}

func (b *bench) write(name, text string) error {
	return os.WriteFile(b.path(name), []byte(text), 0o644)
}

// once runs a command one time. Running out of time is not an error.
func (b *bench) once(ctx context.Context, timeout time.Duration, argv ...string) (result measure.Result, err error) {
	line := filepath.Base(argv[0]) + " " + strings.Join(argv[1:], " ")
	if b.verbose {
		fmt.Fprintln(os.Stderr, line)
	}
	command := exec.CommandContext(ctx, b.meter, append([]string{timeout.String()}, argv...)...)
	command.Dir = b.dir
	// An interrupt lets the meter end its child, where killing it would not.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Second
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	if err != nil {
		return result, fmt.Errorf("measuring %s: %w", line, err)
	}
	if refuted := argv[0] == b.ccscheck && result.Failure == "exit status 1"; result.Failure != "" && !refuted {
		complaint, _, _ := strings.Cut(strings.TrimSpace(result.Stderr+result.Stdout), "\n")
		return result, fmt.Errorf("%s: %s: %s", line, result.Failure, complaint)
	}
	return result, nil
}

// prepare runs a command whose cost does not count, and which must finish.
func (b *bench) prepare(ctx context.Context, argv ...string) error {
	_, err := b.finish(ctx, argv...)
	return err
}

// finish is once for a command that is no peer's measured run: its limit only guards against a hang.
func (b *bench) finish(ctx context.Context, argv ...string) (measure.Result, error) {
	result, err := b.once(ctx, max(b.timeout, 5*time.Minute), argv...)
	if err == nil && result.TimedOut {
		err = fmt.Errorf("%s did not finish in %s", filepath.Base(argv[0]), result.Wall)
	}
	return result, err
}

// fastest repeats a job while it is short, and gives its fastest run.
func (b *bench) fastest(job func() (measure.Result, error)) (best measure.Result, err error) {
	var spent time.Duration
	for i := range repeats {
		result, err := job()
		if err != nil {
			return result, err
		}
		if i == 0 || result.Wall < best.Wall {
			best = result
		}
		if spent += result.Wall; spent >= b.plan.patience || result.TimedOut {
			break
		}
	}
	return best, nil
}

// peer measures commands that run one after another within one timeout. The output is the last one's.
func (b *bench) peer(ctx context.Context, commands ...[]string) (measure.Result, error) {
	return b.fastest(func() (total measure.Result, err error) {
		for _, argv := range commands {
			before := total.Cost
			total, err = b.once(ctx, b.timeout-before.Wall, argv...)
			total.Cost = before.Then(total.Cost)
			if err != nil || total.TimedOut {
				break
			}
		}
		return total, err
	})
}

// missing says which of the programs are not on the PATH, or gives "" if all are.
func missing(programs ...string) string {
	var absent []string
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			absent = append(absent, program)
		}
	}
	if absent == nil {
		return ""
	}
	return "not on the PATH: " + strings.Join(absent, ", ")
}
