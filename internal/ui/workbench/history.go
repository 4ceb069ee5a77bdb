package workbench

// A Linda history is checked once, and then sent a few events at a time.

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"sort"
	"strings"
	"testing/fstest"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/watch"
	"ccscheck/linda"
	"ccscheck/linda/spec"
)

func (s *Server) historyRoutes() routes {
	return routes{"history": job(s, s.openHistory), "moment": quick(s, s.moment)}
}

//go:embed sample
var sample embed.FS

// The most that is sent of a history's mismatches and warnings, and of one moment's events, tuples and waiting requests.
const mostListed = 200

type recordedRun struct{ events []linda.Event }

func (*recordedRun) close() {}

type historyRequest struct {
	// Source is "served", "sample", or "picked" for Files: one history, and specifications named *.spec.
	Source   string            `json:"source"`
	Files    map[string][]byte `json:"files"`
	Replaces string            `json:"replaces"`
}

type openedHistory struct {
	View   string `json:"view"`
	Name   string `json:"name"`
	Events int    `json:"events"`
	// Found counts the mismatches, of which the first are listed.
	Found      int        `json:"found"`
	Mismatches []mismatch `json:"mismatches"`
	// Undecided says that some view was not checked to the end.
	Undecided bool              `json:"undecided"`
	Specs     map[string]string `json:"specs"`
	Warnings  []string          `json:"warnings"`
}

type event struct {
	// Index counts events from 0.
	Index    int    `json:"index"`
	Line     int    `json:"line"`
	Instance string `json:"instance"`
	Kind     string `json:"kind"`
	Action   string `json:"action"`
}

type mismatch struct {
	Event    event         `json:"event"`
	View     string        `json:"view"`
	File     string        `json:"file"`
	Expected []expectation `json:"expected"`
}

type expectation struct {
	Text   string `json:"text"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (r *recordedRun) eventOf(e linda.Event) event {
	index := sort.Search(len(r.events), func(i int) bool { return r.events[i].Line >= e.Line })
	return event{index, e.Line, e.Instance.String(), e.Kind.String(), diag.Shorten(e.Action(), 200)}
}

// historyFiles gives a history, and the folder of its specifications.
func (s *Server) historyFiles(r historyRequest) (name string, content []byte, specs fs.FS, err error) {
	switch {
	case r.Source == "served" && s.served.history:
		content, err = s.served.read()
		return filepath.Base(s.served.path), content, s.served.folder, err
	case r.Source == "sample":
		if specs, err = fs.Sub(sample, "sample"); err == nil {
			content, err = fs.ReadFile(specs, "squares.jsonl")
		}
		return "squares.jsonl", content, specs, err
	}
	picked := fstest.MapFS{}
	for file, data := range r.Files {
		if strings.HasSuffix(file, ".spec") {
			picked[file] = &fstest.MapFile{Data: data}
		} else {
			name, content = file, data
		}
	}
	if len(r.Files) != len(picked)+1 {
		err = errors.New("pick one history, together with the .spec files of its processes")
	}
	return name, content, picked, err
}

func (s *Server) openHistory(ctx context.Context, r historyRequest, a *answer[openedHistory]) error {
	s.runs.drop(r.Replaces)
	name, content, files, err := s.historyFiles(r)
	if err != nil {
		return err
	}
	run, reader := &recordedRun{}, linda.NewHistoryReader(name, bytes.NewReader(content))
	for poll := limit.NewPoller(ctx); err == nil; {
		var e linda.Event
		if e, err = reader.Read(); err == nil {
			run.events, err = append(run.events, e), poll.Spend(256)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	opened := openedHistory{Name: name, Events: len(run.events), Mismatches: []mismatch{}, Specs: map[string]string{}, Warnings: []string{}}
	if line := reader.Torn(); line > 0 {
		opened.warn(fmt.Errorf("%s:%d:1: the last line is cut short, and is left out", name, line))
	}
	if named, _ := fs.Glob(files, "[^.]*.spec"); len(named) > 0 { // the pattern is valid
		if err := opened.check(ctx, run, linda.NewHistoryReader(name, bytes.NewReader(content)), files); err != nil {
			return err
		}
	}
	opened.View = s.runs.add(run)
	a.send(opened)
	return nil
}

func (h *openedHistory) warn(warning error) {
	if firstLine, _, _ := strings.Cut(warning.Error(), "\n"); len(h.Warnings) < mostListed {
		h.Warnings = append(h.Warnings, firstLine)
	}
}

func (h *openedHistory) check(ctx context.Context, run *recordedRun, history *linda.HistoryReader, files fs.FS) error {
	specs, err := spec.Load(ctx, files, "")
	if err != nil {
		return err
	}
	specs.Warn = h.warn
	for _, w := range specs.Warnings() {
		h.warn(w)
	}
	for _, process := range specs.Processes() {
		content, err := fs.ReadFile(files, process+".spec")
		text, decodeErr := revisionOf(content)
		if err := errors.Join(err, decodeErr); err != nil {
			return err
		}
		h.Specs[process+".spec"] = text.Text
	}
	found, err := linda.Check(ctx, history, specs)
	h.Found, h.Undecided = len(found), specs.Undecided()
	for _, m := range found[:min(len(found), mostListed)] {
		listed := mismatch{run.eventOf(m.Event), m.View, m.Place.File, []expectation{}}
		for _, x := range m.Expected {
			listed.Expected = append(listed.Expected, expectation{x.Text, x.Place.Line, x.Place.Column})
		}
		h.Mismatches = append(h.Mismatches, listed)
	}
	return err
}

type momentRequest struct {
	View string `json:"view"`
	// At is the index of an event.
	At int `json:"at"`
}

// A moment is tuple space just after an event, with the page of events that it is on.
type moment struct {
	At       int     `json:"at"`
	Events   []event `json:"events"`
	Tuples   int     `json:"tuples"`
	Contents []pile  `json:"contents"`
	Waiting  []event `json:"waiting"`
}

type pile struct {
	Tuple  string `json:"tuple"`
	Copies int    `json:"copies"`
}

func (s *Server) moment(_ context.Context, r momentRequest) (moment, error) {
	return use(&s.runs, r.View, func(run *recordedRun) (moment, error) {
		m := moment{At: r.At, Events: []event{}, Contents: []pile{}, Waiting: []event{}}
		if r.At < 0 || r.At >= len(run.events) {
			return m, fmt.Errorf("the history has no event %d", r.At+1)
		}
		var state watch.State
		for _, e := range run.events[:r.At+1] {
			state.Apply(e)
		}
		first := r.At - r.At%mostListed
		for _, e := range run.events[first:min(first+mostListed, len(run.events))] {
			m.Events = append(m.Events, run.eventOf(e))
		}
		for text, copies := range state.Contents() {
			if m.Contents = append(m.Contents, pile{diag.Shorten(text, 200), copies}); len(m.Contents) == mostListed {
				break
			}
		}
		waiting := state.Waiting()
		for _, e := range waiting[:min(len(waiting), mostListed)] {
			m.Waiting = append(m.Waiting, run.eventOf(e))
		}
		m.Tuples = state.Tuples
		return m, nil
	})
}
