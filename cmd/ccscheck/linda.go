package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) lindaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "linda",
		Short: "Debug a Linda program against specifications of its processes",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("linda needs a command: run, check, replay or verify")}
		},
	}
	command.AddCommand(a.lindaRunCommand(), a.lindaCheckCommand(), a.lindaReplayCommand(), a.lindaVerifyCommand())
	return command
}
