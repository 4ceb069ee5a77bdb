package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/ui/lsp"
	"ccscheck/verify"
)

const editorTimeout = time.Minute

func (a *app) lspCommand() *cobra.Command {
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Be a language server for an editor",
		Long: `Speak the Language Server Protocol on standard input and output, for .ccs and .svl files. An editor starts this command.
--timeout bounds each run of claims, and is 1m unless given.`,
		Example: `  ccscheck lsp
  ccscheck lsp --timeout 5m --max-memory 4GB`,
		PreRun: func(*cobra.Command, []string) {
			timeout, a.flags.timeout = a.flags.timeout, min(a.flags.timeout, 0) // the server itself has no deadline
		},
	}
	command.RunE = a.command(func(ctx context.Context, args []string) error {
		return a.lsp(ctx, args, cmp.Or(timeout, editorTimeout))
	})
	command.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	return command
}

func (a *app) lsp(ctx context.Context, args []string, timeout time.Duration) error {
	if len(args) > 0 || len(a.flags.constants) > 0 {
		return usageError{errors.New("lsp takes no file and no -D; the editor gives it the texts")}
	}
	if a.Err.Terminal {
		a.Warnf("Waiting for an editor's messages. Ctrl-C stops the server.")
	}
	bounds := a.flags
	bounds.timeout = timeout
	err := lsp.Serve(ctx, os.Stdin, a.Out, lsp.Options{
		Explore: ccs.ExploreOptions{Workers: a.flags.workers, MaxStates: a.flags.maxStates},
		Method:  verify.Method(a.flags.method), Timeout: timeout, Explain: bounds.explain,
	})
	if errors.Is(err, lsp.ErrAbandoned) { // the protocol asks for status 1
		a.Warnf("ccscheck: %v", err)
		a.note(failed)
		return nil
	}
	return err
}
