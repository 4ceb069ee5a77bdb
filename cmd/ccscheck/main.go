// Ccscheck is a model checker for value-passing CCS and the modal mu-calculus.
// docs/commands.md describes its commands.
package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/release"
	"ccscheck/internal/base/source"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
	"ccscheck/internal/ui/junit"
)

// A status is an exit code. With several claims, the worst wins.
type status int

const (
	passed    status = 0
	failed    status = 1
	badInput  status = 2
	undecided status = 3
)

var severity = map[status]int{passed: 0, undecided: 1, failed: 2, badInput: 3}

// An app holds what the commands share.
type app struct {
	*console.Console
	flags    sharedFlags
	status   status
	patience patience
	junit    *junit.Report
}

func (a *app) note(s status) {
	if severity[s] > severity[a.status] {
		a.status = s
	}
}

func main() {
	ctx := untilSignalled()
	// Under `ulimit -v`, collect garbage before it takes the room that is left.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(limit.AddressesLeft()/8*7)))
	limit.DelayFirstCollection()
	a := &app{Console: console.New(os.Stdout, os.Stderr)}
	os.Exit(int(a.run(ctx, os.Args[1:])))
}

func (a *app) run(ctx context.Context, args []string) status {
	root := &cobra.Command{
		Use:   "ccscheck",
		Short: "Check value-passing CCS models against mu-calculus formulas and against each other",
		Long: `ccscheck expands agents into transition systems, checks formulas on them and decides equivalences.

Exit status: 0 passed or related, 1 failed or not related, 2 bad input or usage, 3 undecided.`,
		Example: `  ccscheck verify example:linda/thesis
  ccscheck bisim example:bench/buffers Sys 'Queue([])' -D N=5
  ccscheck explore example:bench/scheduler Sys -D N=10
  ccscheck examples my-models`,
		Version:       release.Version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	a.flags.register(root)
	root.AddCommand(a.verifyCommand(), a.bisimCommand(), a.exploreCommand(), a.interferenceCommand(), a.diagnoseCommand(), a.simCommand(), a.proveCommand(), a.conformCommand(), a.testsCommand(), a.serveCommand(), a.lspCommand(), a.fmtCommand(), a.examplesCommand(), a.lindaCommand())
	root.SetArgs(args)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	command, err := root.ExecuteContextC(ctx)
	if err != nil {
		err = source.Reword(err)
		a.fail(err)
		if a.flags.json && !a.PrintedJSON {
			_ = console.PrintJSON(a.Console, errorReport{diag.Line(err)}) // a string always encodes
		}
		if _, ok := errors.AsType[usageError](err); ok || command == root {
			a.Warnf("Run '%s --help' for usage.", command.CommandPath())
		}
	}
	a.FinishJSON(a.flags.constants)
	if n := len(a.Warnings()); a.flags.strict && n > 0 {
		a.note(failed)
		a.Warnf("ccscheck: --strict fails on %s", words.Count(n, "warning"))
	}
	if failure := a.Out.Failure; failure != nil && !errors.Is(err, failure) {
		a.fail(failure)
	}
	return a.status
}

// A usageError is a fault in the command line itself.
type usageError struct{ error }

// fail reports an error, or a bound that stopped the work.
func (a *app) fail(err error) {
	if limit.Reached(err) {
		a.note(undecided)
		a.Warnf("ccscheck: undecided: %s", a.flags.explain(err))
		return
	}
	a.note(badInput)
	a.ShowError(err)
}
