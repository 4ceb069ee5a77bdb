//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestClosedPipeIsAnError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	requireWriteError(t, writer, "broken pipe")
}

func TestFullDiskIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	requireWriteError(t, full, "no space left")
}

// requireWriteError runs commands that would succeed with a standard output that fails, and then closes it.
func requireWriteError(t *testing.T, stdout *os.File, want string) {
	t.Helper()
	for _, line := range []string{
		"verify example:bench/buffers",
		"verify example:bench/buffers --json",
		"bisim example:bench/buffers Sys Sys",
		"explore example:bench/buffers Sys",
		"examples",
	} {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), "ccscheck", strings.Fields(line)...)
		command.Stdout, command.Stderr = stdout, &stderr
		if err := command.Run(); command.ProcessState.ExitCode() != 2 || strings.Count(stderr.String(), want) != 1 {
			t.Errorf("%s: got %v and %q, want exit status 2 and %q once", line, err, stderr.String(), want)
		}
	}
	if err := stdout.Close(); err != nil {
		t.Error(err)
	}
}
