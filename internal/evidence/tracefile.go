package evidence

// The files of traces that sim writes and reads. The field names are a contract: add, but never change.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/words"
)

const (
	traceFormat  = "ccscheck-trace"
	traceVersion = 1
	maxTraceSize = 1 << 30
)

// A Saved is a run as a trace file has it. State is where its last step leads.
type Saved struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Agent   string   `json:"agent"`
	State   string   `json:"state"`
	Trace   []string `json:"trace"`
	Loop    []string `json:"loop,omitempty"`
	Steps   []Step   `json:"steps,omitempty"`
}

// Save gives the file of a story of an agent, whose last few steps are a loop.
func Save(agent *ccs.Agent, story *ccs.Story, loop int) Saved {
	run := OfStory(story)
	run.Loop = loop
	return Saved{traceFormat, traceVersion, agent.String(), story.End, labelsOf(run.Stem()), labelsOf(run.Round()), run.Steps}
}

// A traceFile is a saved trace, a report of verify, or a report with one piece of evidence.
type traceFile struct {
	Format string `json:"format"`
	// Version is a number in a saved trace. In a report it is the program's, as text.
	Version json.RawMessage `json:"version"`
	Record

	Checks   []Named  `json:"checks"`
	Evidence *Record  `json:"evidence"`
	Error    string   `json:"error"`
	Errors   []string `json:"errors"`
}

// A Named is the evidence of a claim, with its title. A saved trace has none.
type Named struct {
	Name     string  `json:"name"`
	Evidence *Record `json:"evidence"`
}

// WriteFile writes a trace file. It replaces no file but another trace.
func (s Saved) WriteFile(ctx context.Context, name string) error {
	if holdsOtherWork(name) {
		return fmt.Errorf("%s is not a saved trace, so it was not replaced; give another name", name)
	}
	return outfile.Write(name, func(w io.Writer) error { return s.write(ctx, w) })
}

// holdsOtherWork reports whether a file has content that WriteFile did not write, such as the model.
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

// write puts one step on each line, and never holds all of the text.
func (s Saved) write(ctx context.Context, w io.Writer) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	steps := s.Steps
	s.Steps = nil
	if err := encoder.Encode(s); err != nil {
		return err
	}
	text.Truncate(text.Len() - len("}\n"))
	text.WriteString(",\"steps\":[\n")
	separator := " "
	for _, step := range steps {
		text.WriteString(separator)
		separator = ","
		err := errors.Join(ctx.Err(), encoder.Encode(step))
		if err == nil && text.Len() > 1<<16 {
			_, err = text.WriteTo(w)
		}
		if err != nil {
			return err
		}
	}
	text.WriteString("]}\n")
	_, err := text.WriteTo(w)
	return err
}

// ReadTraces gives the traces that a file holds. Those of verify have names.
func ReadTraces(ctx context.Context, name, shownName string) ([]Named, error) {
	text, err := readTraceText(ctx, name)
	if err != nil {
		return nil, err
	}
	var file traceFile
	err = json.Unmarshal(text, &file)
	version, _ := strconv.Atoi(string(file.Version)) // 0 is no version
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty; wanted a saved trace, or the output of verify --json", shownName)
	case file.Format != "" && file.Format != traceFormat:
		return nil, fmt.Errorf("%s has the format %s, and not %q", shownName, words.Quoted(file.Format), traceFormat)
	case file.Format != "" && version > traceVersion: // its other fields may have other types
		return nil, fmt.Errorf("%s is a trace of version %d, and this ccscheck reads version %d; use a newer one", shownName, version, traceVersion)
	case err != nil:
		return nil, traceSyntaxError(shownName, text, err)
	case file.Format != "" && version != traceVersion:
		return nil, fmt.Errorf(`%s lacks "version": %d`, shownName, traceVersion)
	case file.Error != "" && file.Evidence == nil:
		return nil, fmt.Errorf("%s holds no trace, but an error: %s", shownName, diag.Printable(file.Error))
	case len(file.Errors) > 0 && len(file.Checks) == 0:
		return nil, fmt.Errorf("%s holds no trace, but an error: %s", shownName, diag.Printable(file.Errors[0]))
	}
	var traces []Named
	for _, t := range append(file.Checks, Named{Evidence: file.Evidence}, Named{Evidence: &file.Record}) {
		if e := t.Evidence; e != nil && (e.Trace != nil || e.Loop != nil || e.Steps != nil || e.Refusal != nil || e.Diverges) {
			e.dropTurns()
			traces = append(traces, t)
		}
	}
	if traces == nil {
		return nil, fmt.Errorf("%s holds no trace; a formula that passes has one with verify --evidence, and a comparison only if a trace tells its sides apart", shownName)
	}
	return traces, nil
}

func traceSyntaxError(name string, text []byte, err error) error {
	offset, found := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, found = syntax.Offset, "the file is not JSON: "+parsing.JSONError{Syntax: syntax}.Error()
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
