package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/ui/workbench"
)

const (
	// usualPort is tried first, so that a bookmark or an open page still works.
	usualPort  = 7427
	jobTimeout = 10 * time.Minute
	serveTakes = "serve takes at most one file, or a folder of specifications and then a history"
)

func (a *app) serveCommand() *cobra.Command {
	var port int
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "serve [FILE | DIR HISTORY]",
		Short: "Open the workbench: edit, check, see and play with a model in a browser",
		Long: `Serve the workbench on loopback, and print its address. FILE is a model, or a Linda history named *.jsonl
with its specifications beside it. DIR HISTORY opens a history with DIR/*.spec, as linda check takes them.
--timeout bounds each check, and is 10m unless given.`,
		Example: `  ccscheck serve
  ccscheck serve model.ccs
  ccscheck serve example:bench/scheduler -D N=18
  ccscheck serve specs/run.jsonl
  ccscheck serve specs run.jsonl`,
		PreRun: func(*cobra.Command, []string) {
			timeout, a.flags.timeout = a.flags.timeout, min(a.flags.timeout, 0) // the server itself has no deadline
		},
	}
	command.RunE = a.command(func(ctx context.Context, args []string) error {
		return a.serve(ctx, args, port, command.Flags().Changed("port"), cmp.Or(timeout, jobTimeout))
	})
	command.Flags().IntVar(&port, "port", usualPort, "listen on `PORT`; 0 is any free one, as when the default is taken")
	return command
}

func (a *app) serve(ctx context.Context, args []string, port int, insist bool, timeout time.Duration) error {
	bounds := a.flags
	bounds.timeout = timeout
	opts := workbench.Options{Constants: a.flags.constants, Explore: a.exploreOptions(), Timeout: timeout, Explain: bounds.explain}
	if home, err := os.UserConfigDir(); err == nil { // otherwise the page says that only the browser keeps its drafts
		opts.Drafts = filepath.Join(home, "ccscheck", "drafts")
	}
	switch {
	case len(args) == 1:
		opts.File = args[0]
	case len(args) == 2 && isFolder(args[0]):
		opts.Specs, opts.File = args[0], args[1]
	case len(args) == 2:
		return usageError{fmt.Errorf("%s, and %s is not a folder", serveTakes, args[0])}
	case len(args) > 2:
		return usageError{errors.New(serveTakes)}
	}
	if err := a.checkConstants(ctx, opts); err != nil {
		return err
	}
	server, err := workbench.Listen(port, opts)
	if errors.Is(err, workbench.ErrPortTaken) && !insist {
		server, err = workbench.Listen(0, opts)
	}
	if err != nil {
		return err
	}
	if a.flags.json {
		a.Printf(`{"address": %q}`, server.Address())
	} else {
		a.Printf("%s", server.Address())
	}
	if a.Err.Terminal {
		a.Warnf("Open that address in a browser. Ctrl-C stops the workbench.")
	}
	return server.Serve(ctx)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// checkConstants refuses a -D that the model has no constant for. A fault in its text is left for the editor to show.
func (a *app) checkConstants(ctx context.Context, opts workbench.Options) error {
	if len(a.flags.constants) == 0 {
		return nil
	}
	if opts.File == "" || opts.Specs != "" || extension(opts.File) == ".jsonl" {
		return usageError{errors.New("-D needs a file whose constant it replaces")}
	}
	_, err := ccs.Load(ctx, opts.File, ccs.Options{Constants: a.flags.constants})
	if fault, ok := errors.AsType[*ccs.Error](err); ok && !strings.HasPrefix(fault.File, "-D ") {
		return nil
	}
	return err
}
