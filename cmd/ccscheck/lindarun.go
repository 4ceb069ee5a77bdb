package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/ui/console"
	"ccscheck/internal/ui/watch"
	"ccscheck/linda"
)

type runFlags struct {
	history, onMismatch, listen string
	watch                       bool
	delay                       time.Duration
}

func (f *runFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.history, "history", "", "record the run in a `FILE`")
	command.Flags().BoolVar(&f.watch, "watch", false, "show the space, the requests and who waits, live")
	command.Flags().DurationVar(&f.delay, "delay", 0, "pause for `DURATION` after each event, such as 200ms")
}

func (a *app) lindaRunCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run DIR MAIN -- COMMAND...",
		Short: "Run a Linda program, and check each request against DIR/*.spec",
		Example: `  ccscheck linda run specs master -- ./primes
  ccscheck linda run specs master --history run.jsonl --on-mismatch stop -- python3 primes.py`,
		Args: commandAfterDash("linda run needs a folder of specifications and a process"),
		RunE: a.command(func(ctx context.Context, args []string) error {
			if flags.onMismatch != "report" && flags.onMismatch != "stop" {
				return usageError{fmt.Errorf("--on-mismatch %s: wanted report or stop", flags.onMismatch)}
			}
			if args[1] == "" {
				return usageError{errors.New("the name of the main process is empty")}
			}
			opts := linda.ServeOptions{Options: linda.Options{Stop: flags.onMismatch == "stop"}, Main: args[1], Command: args[2:]}
			return a.lindaServe(ctx, args[0], opts, flags)
		}),
	}
	flags.register(command)
	command.Flags().StringVar(&flags.onMismatch, "on-mismatch", "report", "`WHAT` to do at a mismatch: report and go on, or stop the instance")
	command.Flags().StringVar(&flags.listen, "listen", "", "serve at an `ADDRESS`: a socket's path, or HOST:PORT on loopback (default: a private socket)")
	return command
}

func (a *app) lindaReplayCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:     "replay DIR HISTORY -- COMMAND...",
		Short:   "Run a Linda program again, in the order of a recorded history",
		Example: `  ccscheck linda replay specs run.jsonl --watch --delay 300ms -- ./primes`,
		Args:    commandAfterDash("linda replay needs a folder of specifications and a history"),
		RunE: a.command(func(ctx context.Context, args []string) error {
			if outfile.Replaces(flags.history, args[1]) {
				return usageError{errors.New("--history would overwrite the history that is replayed")}
			}
			return a.withHistory(ctx, args[1], func(history *linda.HistoryReader) error {
				return a.lindaServe(ctx, args[0], linda.ServeOptions{Options: linda.Options{Replay: history}, Command: args[2:]}, flags)
			})
		}),
	}
	flags.register(command)
	return command
}

func commandAfterDash(needs string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if command.ArgsLenAtDash() != 2 || len(args) < 3 {
			return usageError{errors.New(needs + ", then -- and the command that runs an instance")}
		}
		return nil
	}
}

// lindaServe runs a program against the specifications in dir, and reports on it.
func (a *app) lindaServe(ctx context.Context, dir string, opts linda.ServeOptions, flags runFlags) error {
	if err := checkHistoryName(flags.history, dir, opts.Command); err != nil {
		return err
	}
	specs, err := a.loadSpecs(ctx, dir)
	if err != nil {
		return err
	}
	listener, cleanUp, err := listenAt(flags.listen)
	if err != nil {
		return err
	}
	defer cleanUp()
	if flags.listen != "" {
		a.Warnf("ccscheck: tuple space is at %s", listener.Addr())
	}
	history := &lateFile{name: flags.history}
	if flags.history != "" {
		opts.History = history
	}
	opts.Monitor, opts.Quota = specs, int64(min(a.flags.memory/8, 1<<30))
	// Instances have process groups of their own, and so cannot read the terminal.
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		opts.Stdin = os.Stdin
	}
	view := a.showRun(ctx, &opts, flags)
	specs.Warn = func(warning error) { view.print(view.err, a.KeepWarning(warning)) }
	result, err := linda.Serve(ctx, listener, opts)
	view.close()
	if err = errors.Join(err, history.Close()); err != nil && !limit.Reached(err) && result.Events == 0 {
		return err
	}

	a.noteFindings(!result.OK(), specs)
	if a.flags.json {
		return errors.Join(err, console.PrintJSON(a.Console, newRunReport(result, err)))
	}
	a.Printf("%s", result.Ending())
	return err
}

// listenAt listens at the address or, given none, in a folder that only this user can enter.
func listenAt(address string) (listener net.Listener, cleanUp func(), err error) {
	cleanUp = func() {}
	if address == "" {
		dir, err := os.MkdirTemp("", "linda-")
		if err != nil {
			return nil, nil, err
		}
		address, cleanUp = filepath.Join(dir, "space"), func() { _ = os.RemoveAll(dir) } // it holds only the socket
	}
	if listener, err = linda.Listen(address); err != nil {
		cleanUp()
	}
	return listener, cleanUp, err
}

// A lateFile is made at its first write, so that a run that cannot start leaves an earlier file alone.
type lateFile struct {
	name string
	file *os.File
}

func (f *lateFile) Write(text []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = outfile.Create(f.name); err != nil {
			return 0, err
		}
	}
	return f.file.Write(text)
}

func (f *lateFile) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}

// A runView prints what a run says as it goes, from any goroutine.
type runView struct {
	mu       sync.Mutex
	out, err io.Writer
	screen   *watch.Screen
}

// showRun sends the run's reports, events and output to where the flags want them.
func (a *app) showRun(ctx context.Context, opts *linda.ServeOptions, flags runFlags) *runView {
	v := &runView{out: a.Out, err: a.Err}
	opts.Stdout, opts.Stderr = os.Stdout, os.Stderr
	if a.flags.json { // standard output is for the JSON alone
		v.out, opts.Stdout = a.Err, os.Stderr
	} else {
		opts.Report = func(m linda.Mismatch) { v.print(v.out, m.String()) }
	}
	show := func(linda.Event) {}
	switch {
	case flags.watch && a.Out.Terminal && a.Err.Terminal && !a.flags.json:
		v.screen = watch.Open(a.Out, terminalSize)
		v.out, v.err, opts.Stdout, opts.Stderr, show = v.screen, v.screen, v.screen, v.screen, v.screen.Observe
	case flags.watch:
		show = func(e linda.Event) { v.print(v.out, watch.Line(e)) }
	case flags.delay <= 0:
		return v
	}
	opts.Observe = func(e linda.Event) {
		if show(e); flags.delay > 0 {
			select {
			case <-time.After(flags.delay):
			case <-ctx.Done():
			}
		}
	}
	return v
}

func terminalSize() (width, height int) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		return 80, 24
	}
	return width, height
}

func (v *runView) print(w io.Writer, line string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	_, _ = io.WriteString(w, line+"\n") // the streams keep their errors
}

func (v *runView) close() {
	if v.screen != nil {
		v.screen.Close()
	}
}
