package linda

// This file reads and writes histories. docs/linda-commands.md defines the format.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

const (
	historyFormat  = "linda-history"
	historyVersion = 1
)

type historyHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type historyLine struct {
	Process wireText `json:"process"`
	Event   string   `json:"event"`
	Tuple   Tuple    `json:"tuple,omitzero"`
	Refused bool     `json:"refused,omitzero"`
}

// A HistoryWriter writes events as a history. Each line is one Write, so a crash spoils at most the last.
type HistoryWriter struct {
	encoder *json.Encoder
	begun   bool
}

// NewHistoryWriter makes a writer that adds no buffer to w.
func NewHistoryWriter(w io.Writer) *HistoryWriter {
	return &HistoryWriter{encoder: json.NewEncoder(w)}
}

// Begin writes the header, unless it is written already.
func (h *HistoryWriter) Begin() error {
	if h.begun {
		return nil
	}
	h.begun = true
	return h.encoder.Encode(historyHeader{historyFormat, historyVersion})
}

// Write adds e as the next line. It calls Begin first.
func (h *HistoryWriter) Write(e Event) error {
	if err := h.Begin(); err != nil {
		return err
	}
	line := historyLine{Process: wireText(e.Instance.name()), Event: e.Kind.String(), Refused: e.Refused}
	if e.Kind.hasTuple() {
		line.Tuple = e.Tuple.present()
	}
	return h.encoder.Encode(line)
}

// name is [Instance.String] with every character kept.
func (i Instance) name() string { return i.Process + "#" + strconv.Itoa(i.Number) }

func parseInstance(name string) (Instance, error) {
	if at := strings.LastIndexByte(name, '#'); at >= 0 {
		number, err := strconv.Atoi(name[at+1:])
		if i := (Instance{name[:at], number}); err == nil && number >= 0 && i.name() == name {
			return i, checkName(i.Process)
		}
	}
	return Instance{}, fmt.Errorf(`found the process %q; wanted a name and a number, such as "worker#1"`, diag.Shorten(name, 40))
}

// A HistoryReader reads a history, and checks that each event fits the life of its instance.
type HistoryReader struct {
	name  string
	lines *bufio.Scanner
	line  int
	begun bool
	torn  int
	err   error
	// last has each instance's latest event.
	last map[Instance]lastEvent
	tee  func(Event)
}

type lastEvent struct {
	Event
	took bool // it is the Got of an In or an Inp
}

// NewHistoryReader makes a reader whose errors call the history name.
func NewHistoryReader(name string, r io.Reader) *HistoryReader {
	return &HistoryReader{name: name, lines: lineScanner(diag.Decode(r)), last: map[Instance]lastEvent{}}
}

// Torn gives the number of a last line that was cut short and so ignored, or 0.
func (h *HistoryReader) Torn() int { return h.torn }

// Tee makes h show each event that it reads to see, which must not change its tuple.
func (h *HistoryReader) Tee(see func(Event)) { h.tee = see }

// Read gives the next event, or io.EOF after the last whole line.
func (h *HistoryReader) Read() (e Event, err error) {
	if h.err == nil {
		e, h.err = h.read()
	}
	if h.err == nil && h.tee != nil {
		h.tee(e)
	}
	return e, h.err
}

func (h *HistoryReader) read() (Event, error) {
	for h.lines.Scan() {
		h.line++
		text := h.lines.Bytes()
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case !h.begun:
			if err := checkHeader(text); err != nil {
				return Event{}, h.fault(text, err)
			}
			h.begun = true
		case text[len(text)-1] != '\n' && cutShort(text):
			h.torn = h.line
		default:
			e, err := parseEvent(text)
			if e.Line = h.line; err == nil {
				err = h.fit(e)
			}
			if err != nil {
				return Event{}, h.fault(text, err)
			}
			return e, nil
		}
	}
	switch err := h.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		h.line++
		return Event{}, h.fault(nil, errLongLine)
	case err != nil:
		return Event{}, err
	case !h.begun:
		return Event{}, fmt.Errorf("%s is empty; wanted a history", h.name)
	}
	return Event{}, io.EOF
}

// cutShort reports whether text is the beginning of a JSON value, perhaps with the zeros that a crash leaves in a file.
func cutShort(text []byte) bool {
	err := json.NewDecoder(bytes.NewReader(bytes.TrimRight(text, "\x00"))).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || err == nil && text[len(text)-1] == 0
}

func (h *HistoryReader) fault(text []byte, err error) error {
	column := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		column = max(1, len(bytes.Runes(text[:syntax.Offset])))
	}
	place := diag.Place{File: h.name, Line: h.line, Column: column, Text: string(bytes.TrimRight(text, "\r\n"))}
	return &diag.Error{Place: place, Message: err.Error()}
}

func checkHeader(text []byte) error {
	header, err := decodeLine[historyHeader](text)
	switch {
	case err != nil && bytes.ContainsRune(bytes.TrimSpace(text), '\r'):
		return errors.New("the lines end in bare carriage returns; save the file with line feeds")
	case err != nil || header.Format != historyFormat:
		return errors.New(`this is not a history: wanted the line {"format":"linda-history","version":1}`)
	case header.Version != historyVersion:
		return fmt.Errorf("the history has version %d, and this ccscheck reads version %d", header.Version, historyVersion)
	}
	return nil
}

func parseEvent(text []byte) (e Event, err error) {
	line, err := decodeLine[historyLine](text)
	if err != nil {
		return e, err
	}
	if e.Instance, err = parseInstance(string(line.Process)); err != nil {
		return e, err
	}
	kind, known := kindNamed(line.Event)
	switch {
	case !known:
		return e, fmt.Errorf("found the event %q; wanted one of %s", diag.Shorten(line.Event, 40), strings.Join(kindNames[1:], ", "))
	case line.Refused && !kind.IsRequest():
		return e, fmt.Errorf("%s is not a request, so it cannot be refused", kind)
	case kind.hasTuple() && line.Tuple == nil:
		return e, fmt.Errorf("%s needs a tuple", kind)
	case kind.hasTuple():
		e.Tuple, err = line.Tuple, checkTuple(kind, line.Tuple)
	}
	e.Kind, e.Refused = kind, line.Refused
	return e, err
}

// fit checks that e can follow its instance's last event.
func (h *HistoryReader) fit(e Event) error {
	last, started := h.last[e.Instance]
	isAnswer := e.Kind == Got || e.Kind == None || e.Kind == Cancel
	switch {
	case e.Kind == Start && started:
		return fmt.Errorf("%s has started already", e.Instance)
	case e.Kind != Start && !started:
		return fmt.Errorf("%s has not started", e.Instance)
	case last.Kind == End || last.Kind == Crash || last.Refused:
		return fmt.Errorf("%s came to its end at line %d", e.Instance, last.Line)
	case isAnswer && !last.Kind.asks():
		return fmt.Errorf("%s has no request for %s to answer", e.Instance, e.Kind)
	case !isAnswer && last.Kind.asks() && e.Kind != Crash:
		return fmt.Errorf("%s still waits for the answer to line %d", e.Instance, last.Line)
	case e.Kind == Got && !last.Tuple.Matches(e.Tuple), e.Kind == None && last.Kind.waits(), e.Kind == Cancel && !last.Kind.waits():
		return fmt.Errorf("%s cannot answer %s at line %d", brief(e), brief(last.Event), last.Line)
	case e.Kind == Return && (!last.took || !slices.Equal(last.Tuple, e.Tuple)):
		return fmt.Errorf("%s returns a tuple that it did not just take", e.Instance)
	}
	e.Tuple = slices.Clone(e.Tuple) // the caller owns the original
	h.last[e.Instance] = lastEvent{e, e.Kind == Got && last.Kind.takes()}
	return nil
}

// Check runs the monitor over the rest of a history. With an error, it gives the mismatches before it.
func Check(ctx context.Context, history *HistoryReader, monitor Monitor) ([]Mismatch, error) {
	var found []Mismatch
	followers := map[Instance]Follower{}
	poll := limit.NewPoller(ctx)
	for {
		e, err := history.Read()
		if err == nil {
			err = poll.Spend(256)
		}
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return found, err
		}
		if e.Kind == Start {
			followers[e.Instance] = monitor.Follow(e.Instance)
		} else if follower := followers[e.Instance]; follower != nil && e.Kind != Return {
			for _, m := range follower.Observe(e) {
				m.Event = e
				found = append(found, m)
			}
		}
		if e.Kind == End || e.Kind == Crash || e.Refused {
			delete(followers, e.Instance)
		}
	}
}
