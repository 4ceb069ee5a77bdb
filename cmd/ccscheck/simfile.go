package main

// The files of traces that sim writes and reads. The field names are a contract: add, but never change.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
)

const (
	traceFormat  = "ccscheck-trace"
	traceVersion = 1
	maxTraceSize = 1 << 30
)

type traceHeader struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Agent   string   `json:"agent"`
	State   string   `json:"state"`
	Trace   []string `json:"trace"`
	Loop    []string `json:"loop,omitempty"`
}

type savedTrace struct {
	traceHeader
	Steps []stepReport `json:"steps,omitempty"`
}

// A traceFile is a saved trace, a report of verify, or a report with one piece of evidence.
type traceFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	evidenceReport

	Checks   []namedEvidence `json:"checks"`
	Evidence *evidenceReport `json:"evidence"`
	Error    string          `json:"error"`
	Errors   []string        `json:"errors"`
}

type namedEvidence struct {
	Name     string          `json:"name"`
	Evidence *evidenceReport `json:"evidence"`
}

func (s *simulator) traceHeader(story *ccs.Story) traceHeader {
	taken := s.run.Taken()
	labels := make([]string, len(taken.Moves))
	for i, m := range taken.Moves {
		labels[i] = m.Label
	}
	stem := len(labels) - taken.Loop
	return traceHeader{traceFormat, traceVersion, s.agent.String(), story.End, labels[:stem], labels[stem:]}
}

func (s *simulator) save(ctx context.Context, name string) error {
	if holdsOtherWork(name) {
		return fmt.Errorf("%s is not a saved trace, so it was not replaced; give another name", name)
	}
	story, err := s.run.Story(ctx)
	if err != nil {
		return err
	}
	if err := outfile.Write(name, func(w io.Writer) error { return writeTrace(ctx, w, s.traceHeader(story), story) }); err != nil {
		return err
	}
	note := fmt.Sprintf("saved %s in %s", count(len(story.Steps), "step"), name)
	if ahead := s.run.Ahead(); ahead > 0 {
		note += ", without the " + count(ahead, "step") + " ahead"
	}
	s.say(note)
	return nil
}

// holdsOtherWork reports whether a file has content that save did not write, such as the model.
func holdsOtherWork(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f, err := os.Open(name)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }() // it was only read
	head, err := io.ReadAll(io.LimitReader(diag.Decode(f), 100))
	return err != nil || !bytes.Contains(head, []byte(`"`+traceFormat+`"`))
}

// writeTrace writes a savedTrace with one step to a line, and never holds all of its text.
func writeTrace(ctx context.Context, w io.Writer, header traceHeader, story *ccs.Story) error {
	var head bytes.Buffer
	if err := writeJSONLine(&head, header); err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	out := &stream{w: buffered}
	out.printf("%s,\"steps\":[\n", bytes.TrimSuffix(head.Bytes(), []byte("}\n")))
	for i, separator := 0, " "; i < len(story.Steps); i, separator = i+1, "," {
		out.printf("%s", separator)
		if err := errors.Join(ctx.Err(), writeJSONLine(out, stepReports(story, i, i+1)[0])); err != nil {
			return err
		}
	}
	out.printf("]}\n")
	return buffered.Flush()
}

// readTraces gives the traces that a file holds. Those of verify have names.
func readTraces(ctx context.Context, name, shownName string) ([]namedEvidence, error) {
	text, err := readTraceText(ctx, name)
	if err != nil {
		return nil, err
	}
	var file traceFile
	err = json.Unmarshal(text, &file)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty; wanted a saved trace, or the output of verify --json", shownName)
	case file.Format != "" && file.Format != traceFormat:
		return nil, fmt.Errorf("%s has the format %s, and not %q", shownName, quoted(file.Format), traceFormat)
	case file.Format != "" && file.Version > traceVersion: // its other fields may have other types
		return nil, fmt.Errorf("%s is a trace of version %d, and this ccscheck reads version %d; use a newer one", shownName, file.Version, traceVersion)
	case err != nil:
		return nil, traceSyntaxError(shownName, text, err)
	case file.Format != "" && file.Version != traceVersion:
		return nil, fmt.Errorf(`%s lacks "version": %d`, shownName, traceVersion)
	case file.Error != "" && file.Evidence == nil:
		return nil, fmt.Errorf("%s holds no trace, but an error: %s", shownName, diag.Printable(file.Error))
	case len(file.Errors) > 0 && len(file.Checks) == 0:
		return nil, fmt.Errorf("%s holds no trace, but an error: %s", shownName, diag.Printable(file.Errors[0]))
	}
	var traces []namedEvidence
	for _, t := range append(file.Checks, namedEvidence{Evidence: file.Evidence}, namedEvidence{Evidence: &file.evidenceReport}) {
		if e := t.Evidence; e != nil && (e.Trace != nil || e.Loop != nil || e.Steps != nil || e.Refusal != nil || e.Diverges) {
			traces = append(traces, t)
		}
	}
	if traces == nil {
		return nil, fmt.Errorf("%s holds no trace; a formula that passes has one with verify --evidence, and a comparison only by traces or failures", shownName)
	}
	return traces, nil
}

func traceSyntaxError(name string, text []byte, err error) error {
	offset, found := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if offset, found = wrong.Offset, "found a JSON "+wrong.Value; wrong.Field != "" {
			found += " as " + wrong.Field
		}
	}
	place := diag.Pos{Source: &diag.Source{Name: name, Text: string(text)}, Offset: int(max(offset-1, 0))}.Place()
	return fmt.Errorf("%s: %s; wanted a saved trace, or the output of verify --json", place, found)
}

// readTraceText reads a file, or standard input. A pipe can block for ever, so ctx ends the wait.
func readTraceText(ctx context.Context, name string) ([]byte, error) {
	var text bytes.Buffer
	read := func() (err error) {
		f := os.Stdin
		if name != "-" {
			if f, err = os.Open(name); err != nil {
				return err
			}
			defer func() { _ = f.Close() }() // it was only read
		}
		for decoded := diag.Decode(f); text.Len() <= maxTraceSize; {
			if _, err := io.CopyN(&text, decoded, 1<<20); errors.Is(err, io.EOF) {
				return limit.Reserve(ctx, 2*uint64(text.Len())) // for what it decodes to
			} else if err != nil {
				return err
			} else if start := bytes.TrimSpace(text.Bytes()[:1<<10]); len(start) > 0 && start[0] != '{' {
				return nil // enough to say what is wrong
			}
			if err := errors.Join(ctx.Err(), limit.Reserve(ctx, uint64(text.Len()))); err != nil {
				return err
			}
		}
		return fmt.Errorf("%s is larger than the limit of %d GiB", name, maxTraceSize>>30)
	}
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return text.Bytes(), err
	}
}
