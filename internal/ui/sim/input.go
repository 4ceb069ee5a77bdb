package sim

// The lines that sim reads: from a script, or from a terminal with editing and history.

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/ui/console"
)

const (
	prompt         = "sim> "
	maxCommandSize = 1 << 20
)

// errQuit is the end of the commands.
var errQuit = errors.New("quit")

type commandReader struct {
	fd       int
	terminal bool
	screen   *console.Stream
	editor   *term.Terminal // nil unless the screen can show editing
	lines    *bufio.Scanner
}

func newCommandReader(from *os.File, screen *console.Stream) *commandReader {
	r := &commandReader{fd: int(from.Fd()), screen: screen}
	var text io.Reader = from
	if r.terminal = term.IsTerminal(r.fd); !r.terminal {
		text = diag.Decode(from)
	} else if screen.Terminal {
		r.editor = term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{from, screen}, prompt)
	}
	r.lines = bufio.NewScanner(text)
	r.lines.Buffer(nil, maxCommandSize)
	return r
}

// read gives the next line, or errQuit. It leaves the terminal as it found it, even if ctx ends first.
func (r *commandReader) read(ctx context.Context) (line string, err error) {
	next := r.scan
	if r.terminal {
		defer func() {
			if err != nil {
				r.screen.Printf("\n")
			}
		}()
	}
	if r.editor != nil {
		cooked, err := term.MakeRaw(r.fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(r.fd, cooked) }() // it fails only if the terminal is gone
		if width, height, err := term.GetSize(r.fd); err == nil && width > 0 {
			_ = r.editor.SetSize(width, height) // the screen keeps the error
		}
		next = r.editor.ReadLine
	} else if r.terminal {
		r.screen.Printf(prompt)
	}
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		line, err := next()
		done <- result{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case read := <-done:
		if errors.Is(read.err, io.EOF) {
			return "", errQuit
		}
		return read.line, read.err
	}
}

func (r *commandReader) scan() (string, error) {
	switch {
	case r.lines.Scan():
		return r.lines.Text(), nil
	case r.lines.Err() == nil:
		return "", io.EOF
	case errors.Is(r.lines.Err(), bufio.ErrTooLong):
		return "", fmt.Errorf("the line is longer than the limit of %d MiB", maxCommandSize>>20)
	}
	return "", r.lines.Err()
}

// IsStdin reports whether reading a file uses up standard input, as /dev/stdin does.
func IsStdin(name string) bool {
	file, err := os.Stat(name)
	stdin, stdinErr := os.Stdin.Stat()
	return err == nil && stdinErr == nil && os.SameFile(file, stdin)
}
