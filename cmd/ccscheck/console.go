package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// A console is standard output and standard error. Colour and progress appear only on a terminal.
type console struct {
	out, err *stream

	started, drawn time.Time
	progressShown  bool
	printedJSON    bool
}

// A stream remembers its first failure, so that printing needs no checks.
type stream struct {
	w                io.Writer
	terminal, colour bool
	err              error
}

func newConsole(stdout, stderr *os.File) *console {
	open := func(f *os.File) *stream {
		terminal := term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
		return &stream{w: f, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
	}
	return &console{out: open(stdout), err: open(stderr), started: time.Now()}
}

func (s *stream) Write(text []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(text)
	}
	return n, s.err
}

func (s *stream) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(s, format, args...) // Write keeps the error
}

// A colour is the parameter of an ANSI escape.
type colour string

const (
	red    colour = "1;31"
	green  colour = "32"
	yellow colour = "33"
	faint  colour = "2"
)

func (c *console) paint(colour colour, text string) string {
	if !c.out.colour {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// printf prints a line of the result.
func (c *console) printf(format string, args ...any) {
	c.clearProgress()
	c.out.printf(format+"\n", args...)
}

// warnf prints a line to standard error.
func (c *console) warnf(format string, args ...any) {
	c.clearProgress()
	c.err.printf(format+"\n", args...)
}

func (c *console) showError(err error) {
	if _, positioned := errors.AsType[*diag.Error](err); positioned {
		c.warnf("%v", err)
	} else {
		c.warnf("ccscheck: %v", err)
	}
}

func (c *console) showWarnings(warnings []*diag.Error) {
	for _, w := range warnings {
		marked := *w
		marked.Message = "warning: " + w.Message
		c.warnf("%v", &marked)
	}
}

// errorText gives an error as one line, for JSON.
func errorText(err error) string {
	if err == nil {
		return ""
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault.Summary()
	}
	return err.Error()
}

func printJSON[Report any](c *console, report Report) error {
	c.clearProgress()
	c.printedJSON = true
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); c.out.err == nil {
		return err
	}
	return nil // reported with every other failure of the stream
}

const progressEvery = 200 * time.Millisecond

func (c *console) progress(size lts.Size) {
	if !c.err.terminal || time.Since(c.started) < progressEvery || time.Since(c.drawn) < progressEvery {
		return
	}
	c.err.printf("\r\x1b[Kexploring: %s", sizeText(size))
	c.drawn, c.progressShown = time.Now(), true
}

func (c *console) clearProgress() {
	if c.progressShown {
		c.err.printf("\r\x1b[K")
		c.progressShown = false
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

func sizeText(size lts.Size) string {
	return count(size.States, "state") + " and " + count(size.Transitions, "transition")
}

func timeText(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
