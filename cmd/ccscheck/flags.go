package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
	"ccscheck/verify"
)

// sharedFlags are those that every command takes.
type sharedFlags struct {
	defines       []string
	json, strict  bool
	workers       int
	maxStates     int
	maxMemory     string
	timeout       time.Duration
	silent        silentFlag
	compositional bool
	method        string
	seed          uint64
	claimTimeout  time.Duration

	constants map[string]string
	memory    uint64
}

func (f *sharedFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&f.defines, "define", "D", nil, "replace a constant, as `NAME=EXPR`")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.BoolVar(&f.strict, "strict", false, "exit with 1 if there is a warning, as for a file with no claims")
	flags.IntVar(&f.workers, "workers", 0, "work on `N` threads (default: one for each core)")
	flags.IntVar(&f.maxStates, "max-states", 0, "stop exploring an agent that has more than `N` states")
	flags.StringVar(&f.maxMemory, "max-memory", "", "stop before using more than `SIZE`, such as 8GB (default: half the machine's)")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop the whole command after `DURATION`, such as 90s or 5m")
	flags.BoolVar(&f.compositional, "compositional", false, "short for --method compositional")
	flags.Var(&f.silent, "tau", "the silent actions of .aut files, as a `LIST` of names or labels (default: tau, and i unless a formula names it)")
}

// registerMethod adds the flags of the commands that have a choice of method. Only those that decide claims have all.
func (f *sharedFlags) registerMethod(command *cobra.Command, decidesClaims bool) {
	flags := command.Flags()
	flags.StringVar(&f.method, "method", "", "the `METHOD`: auto (the default), direct, symmetry, partial-order, compositional or random")
	if decidesClaims {
		flags.Uint64Var(&f.seed, "seed", 0, "start random search from the number `N`")
		flags.DurationVar(&f.claimTimeout, "claim-timeout", 0, "stop each claim after `DURATION`")
	}
}

// command makes a command's body, which runs within the bounds of the shared flags, and is awaited as a whole.
func (a *app) command(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return a.reportingCommand(func(ctx context.Context, args []string) error {
		return a.patience.do(ctx, func() error { return run(ctx, args) })
	})
}

// reportingCommand is [app.command] for a body that uses [await] for all its work, and so always comes to print its report.
func (a *app) reportingCommand(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := a.flags.parse(); err != nil {
			return usageError{err}
		}
		ctx := lts.WithMaxMemory(command.Context(), a.flags.memory)
		a.flags.memory = limit.Memory(ctx)
		if a.flags.workers > 0 { // reading, writing and reducing use as many threads as the runtime has
			runtime.GOMAXPROCS(min(a.flags.workers, runtime.GOMAXPROCS(0)))
		}
		if a.flags.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, a.flags.timeout)
			defer cancel()
		}
		defer a.ClearProgress()
		a.patience.left = grace
		err := run(ctx, args)
		if err == nil && a.status != badInput && ctx.Err() == nil { // or else a file may be unread
			for _, entry := range a.flags.silent.unmatched() {
				a.ShowWarningf("--tau %s matches no label of an .aut file", diag.Printable(entry))
			}
		}
		return err
	}
}

func (f *sharedFlags) parse() (err error) {
	if f.workers < 0 || f.maxStates < 0 || f.timeout < 0 {
		return errors.New("--workers, --max-states and --timeout cannot be negative")
	}
	if f.claimTimeout < 0 {
		return errors.New("--claim-timeout cannot be negative")
	}
	if f.compositional && f.method == "" {
		f.method = string(verify.Compositional)
	} else if f.compositional && f.method != string(verify.Compositional) {
		return errors.New("--compositional is a --method; give one of the two")
	}
	if err := verify.Method(f.method).Validate(); err != nil {
		return err
	}
	if f.maxMemory != "" {
		if f.memory, err = humanize.ParseBytes(f.maxMemory); err != nil {
			return fmt.Errorf("--max-memory %s: wanted a size such as 500MB or 8GiB", f.maxMemory)
		}
	}
	f.constants = map[string]string{}
	for _, define := range f.defines {
		name, expr, ok := strings.Cut(define, "=")
		if !ok {
			return fmt.Errorf("-D %s: wanted NAME=EXPR, as in -D N=3", define)
		}
		f.constants[strings.TrimSpace(name)] = expr
	}
	return nil
}

func (a *app) exploreOptions() ccs.ExploreOptions {
	return ccs.ExploreOptions{Workers: a.flags.workers, MaxStates: a.flags.maxStates, Progress: a.Progress}
}

// explain says which bound stopped the work, how far it got, and which flag to raise.
func (f *sharedFlags) explain(err error) string {
	reached := ""
	if stopped, ok := errors.AsType[*lts.StoppedError](err); ok && stopped.Seen.States > 0 {
		reached = " after " + console.Size(stopped.Seen)
	}
	switch limit.Name(err) {
	case "max-states":
		return fmt.Sprintf("stopped%s; raise --max-states (now %d)", reached, f.maxStates)
	case "max-memory":
		if errors.Is(err, limit.ErrAddresses) {
			return fmt.Sprintf("out of memory%s; raise the process's limit (ulimit -v)", reached)
		}
		return fmt.Sprintf("out of memory%s; raise --max-memory (now %s)", reached, humanize.Bytes(f.memory))
	case "timeout":
		return fmt.Sprintf("out of time%s; raise --timeout (now %s)", reached, f.timeout)
	case "claim-timeout":
		return fmt.Sprintf("out of time%s; raise --claim-timeout (now %s)", reached, f.claimTimeout)
	case "walks":
		return fmt.Sprintf("%v; it goes on for longer under --timeout, and takes other runs with --seed", limit.ErrWalks)
	case "interrupt":
		return "interrupted" + reached
	default:
		return fmt.Sprintf("stopped%s: %v", reached, lts.ErrCapacity)
	}
}
