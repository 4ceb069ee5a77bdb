// Package console prints results, warnings and progress for the commands.
package console

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw/scene"
	"ccscheck/lts"
)

// A Console is standard output and standard error. Colour and progress appear only on a terminal.
type Console struct {
	Out, Err *Stream

	Started, drawn time.Time
	progressShown  atomic.Bool
	PrintedJSON    bool

	mutex    sync.Mutex
	problems []Problem
	report   *bytes.Buffer
}

// A Stream remembers its first failure, so that printing needs no checks.
type Stream struct {
	mutex            sync.Mutex // work that a command no longer waits for may still warn
	w                io.Writer
	Terminal, colour bool
	Failure          error
}

// New gives the console of two files.
func New(stdout, stderr *os.File) *Console {
	open := func(f *os.File) *Stream {
		terminal := term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
		return &Stream{w: f, Terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
	}
	return &Console{Out: open(stdout), Err: open(stderr), Started: time.Now()}
}

func (s *Stream) Write(text []byte) (n int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Failure == nil {
		n, s.Failure = s.w.Write(text)
	}
	return n, s.Failure
}

// Printf prints text as it is.
func (s *Stream) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(s, format, args...) // Write keeps the error
}

// A Colour is the parameter of an ANSI escape.
type Colour string

// The colours.
const (
	Red    Colour = "1;31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Faint  Colour = "2"
)

// Paint colours some text, if standard output has colour.
func (c *Console) Paint(colour Colour, text string) string {
	if !c.Out.colour {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

var markColours = map[scene.Mark]Colour{scene.Changed: "1;32", scene.Gone: "31", scene.Omitted: Faint}

// PaintMarks gives a user's text, made printable. Its marks are colours if standard output has colour, and else plain characters.
func (c *Console) PaintMarks(text scene.Text) string {
	var painted strings.Builder
	for _, span := range text {
		span.Text = diag.Printable(span.Text)
		if c.Out.colour && span.Mark != scene.Unmarked {
			painted.WriteString(c.Paint(markColours[span.Mark], span.Text))
		} else {
			painted.WriteString(span.String())
		}
	}
	return painted.String()
}

// Printf prints a line of the result.
func (c *Console) Printf(format string, args ...any) {
	c.ClearProgress()
	c.Out.Printf(format+"\n", args...)
}

// Warnf prints a line to standard error.
func (c *Console) Warnf(format string, args ...any) {
	c.ClearProgress()
	c.Err.Printf(format+"\n", args...)
}

const progressEvery = 200 * time.Millisecond

// Progress shows how far an exploration has got, a few times a second.
func (c *Console) Progress(size lts.Size) {
	if !c.Err.Terminal || time.Since(c.Started) < progressEvery || time.Since(c.drawn) < progressEvery {
		return
	}
	c.Err.Printf("\r\x1b[Kexploring: %s", Size(size))
	c.drawn = time.Now()
	c.progressShown.Store(true)
}

// ClearProgress removes what Progress showed.
func (c *Console) ClearProgress() {
	if c.progressShown.Swap(false) {
		c.Err.Printf("\r\x1b[K")
	}
}

// Size gives the states and the transitions of a size.
func Size(size lts.Size) string {
	return words.Count(size.States, "state") + " and " + words.Count(size.Transitions, "transition")
}
