package watch

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"ccscheck/internal/base/diag"
	"ccscheck/linda"
)

// A Screen keeps a picture of a run at the foot of a terminal, with other output scrolling above it.
// It is safe for concurrent use.
type Screen struct {
	terminal io.Writer
	size     func() (width, height int)
	stop     func()

	mu      sync.Mutex
	state   State
	recent  []linda.Event
	changed bool
	drawn   int    // the lines of the picture that are on the terminal
	above   []byte // output that has yet to be shown
}

const (
	frameEvery = 100 * time.Millisecond
	maxRows    = 8 // in each part of the picture
	// maxAbove is how much output waits for the next frame, or for the end of its line.
	maxAbove = 1 << 16
)

// Open starts to draw on a terminal. The writer must keep its own errors.
func Open(terminal io.Writer, size func() (width, height int)) *Screen {
	s := &Screen{terminal: terminal, size: size}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for frames := time.Tick(frameEvery); ; {
			select {
			case <-frames:
				s.mu.Lock()
				s.draw()
				s.mu.Unlock()
			case <-done:
				return
			}
		}
	})
	s.stop = func() {
		close(done)
		drawing.Wait()
	}
	return s
}

// Close draws the last picture, and leaves it standing.
func (s *Screen) Close() {
	s.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endLine()
	s.draw()
}

// Observe takes the run's next event.
func (s *Screen) Observe(e linda.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Apply(e)
	s.recent, s.changed = append(s.recent[max(0, len(s.recent)-maxRows+1):], e), true
}

// Write shows text above the picture, a whole line at a time.
func (s *Screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.above, s.changed = append(s.above, text...), true
	if len(s.above) > maxAbove {
		if !bytes.Contains(s.above, []byte("\n")) {
			s.endLine()
		}
		s.draw()
	}
	return len(text), nil
}

func (s *Screen) endLine() {
	if n := len(s.above); n > 0 && s.above[n-1] != '\n' {
		s.above, s.changed = append(s.above, '\n'), true
	}
}

func (s *Screen) draw() {
	if !s.changed {
		return
	}
	var text bytes.Buffer
	if s.drawn > 0 {
		fmt.Fprintf(&text, "\x1b[%dF\x1b[J", s.drawn) // back to the top of the picture, and erase it
	}
	whole := bytes.LastIndexByte(s.above, '\n') + 1
	text.Write(s.above[:whole])
	s.above = s.above[whole:]
	lines := s.picture(s.size())
	// Wide characters must not wrap, or the next frame would miss the top.
	text.WriteString("\x1b[?7l" + strings.Join(lines, "\n") + "\n\x1b[?7h")
	s.drawn, s.changed = len(lines), false
	_, _ = s.terminal.Write(text.Bytes())
}

func (s *Screen) picture(width, height int) []string {
	rows := max(1, min(maxRows, (height-4)/3))
	var lines []string
	add := func(words ...string) { lines = append(lines, diag.Shorten(strings.Join(words, " "), max(width, 20))) }

	add("── space:", diag.Count(s.state.Tuples, "tuple"))
	shown, left := 0, s.state.Tuples
	for tuple, copies := range s.state.Contents() {
		if shown++; shown == rows && copies < left {
			add("  ", fmt.Sprintf("… and %d more", left))
			break
		}
		if left -= copies; copies > 1 {
			tuple = fmt.Sprintf("%d × %s", copies, tuple)
		}
		add("  ", tuple)
	}

	add("── requests")
	for _, e := range s.recent[max(0, len(s.recent)-rows):] {
		add("  ", Line(e))
	}

	waiting := s.state.Waiting()
	add("── waiting:", fmt.Sprint(len(waiting)), "of", diag.Count(s.state.Live(), "live instance"))
	for i, e := range waiting {
		if i == rows-1 && len(waiting) > rows {
			add("  ", fmt.Sprintf("… and %d more", len(waiting)-i))
			break
		}
		add("  ", Line(e))
	}
	return lines
}

// Line writes an event after its line in the history.
func Line(e linda.Event) string { return fmt.Sprintf("%4d  %s", e.Line, diag.Shorten(e.String(), 500)) }
