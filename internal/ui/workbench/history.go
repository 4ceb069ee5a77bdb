package workbench

// A Linda history is read and checked once, and then sent a few events at a time.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"ccscheck/linda"
	"ccscheck/linda/spec"
)

func (s *Server) historyRoutes() routes {
	return routes{
		"history": job(s, s.openHistory), "historyVersion": quick(s, s.historyVersion),
		"moment": quick(s, s.moment), "events": quick(s, s.events), "line": quick(s, s.line), "search": quick(s, s.search),
	}
}

// The most that is sent of a history's mismatches and warnings, of its events at a time, and of one moment's tuples and waiting requests.
const mostListed = 200

type historyRequest struct {
	// Source is "served", "sample", or "picked" if Files has the history.
	Source string `json:"source"`
	// Files may have specifications, named *.spec. They join those of the source, and take the place of their namesakes.
	Files    map[string][]byte `json:"files"`
	Replaces string            `json:"replaces"`
}

type openedHistory struct {
	View string `json:"view"`
	Name string `json:"name"`
	// Version is that of historyVersion when a served history was read, and is otherwise "".
	Version string `json:"version"`
	Events  int    `json:"events"`
	// FirstLine and LastLine are those of the first and the last event.
	FirstLine int `json:"firstLine"`
	LastLine  int `json:"lastLine"`
	// Lanes names the instances, in the order of their starts.
	Lanes []string `json:"lanes"`
	// Checked and Unchecked name the processes of the history that have a specification, and those that have none.
	Checked   []string `json:"checked"`
	Unchecked []string `json:"unchecked"`
	// Found counts the mismatches, of which the first are listed.
	Found      int        `json:"found"`
	Mismatches []mismatch `json:"mismatches"`
	// Undecided says that some view was not checked to the end.
	Undecided bool              `json:"undecided"`
	Specs     map[string]string `json:"specs"`
	// Warnings has the first of them, and MoreWarnings counts the rest.
	Warnings     []string `json:"warnings"`
	MoreWarnings int      `json:"moreWarnings"`
}

func (s *Server) openHistory(ctx context.Context, r historyRequest, a *answer[openedHistory]) error {
	s.runs.drop(r.Replaces)
	files, err := s.historyFiles(r)
	if err != nil {
		return err
	}
	defer func() { _ = files.history.Close() }() // it was only read
	opened := openedHistory{
		Name: files.name, Version: files.version, Lanes: []string{}, Checked: []string{}, Unchecked: []string{},
		Specs: map[string]string{}, Warnings: []string{},
	}
	specs, err := opened.loadSpecs(ctx, files.specs)
	if err != nil {
		return err
	}
	run, reader := newRecordedRun(), linda.NewHistoryReader(files.name, files.history)
	reader.Tee(run.add)
	if run.mismatches, err = linda.Check(ctx, reader, knownProcesses{specs, specs.Processes()}); err != nil {
		return err
	}
	if line := reader.Torn(); line > 0 {
		opened.warn(fmt.Errorf("%s:%d:1: the last line is cut short, and is left out", files.name, line))
	}
	opened.describe(run, specs)
	opened.View = s.runs.add(run)
	a.send(opened)
	return nil
}

// knownProcesses is a monitor that has no warning for a process without a specification, since the page lists those.
type knownProcesses struct {
	specs *spec.Set
	names []string // sorted
}

func (k knownProcesses) Follow(instance linda.Instance) linda.Follower {
	if _, known := slices.BinarySearch(k.names, instance.Process); !known {
		return nil
	}
	return k.specs.Follow(instance)
}

func (h *openedHistory) warn(warning error) {
	if firstLine, _, _ := strings.Cut(warning.Error(), "\n"); len(h.Warnings) < mostListed {
		h.Warnings = append(h.Warnings, firstLine)
	} else {
		h.MoreWarnings++
	}
}

func (h *openedHistory) loadSpecs(ctx context.Context, files fstest.MapFS) (*spec.Set, error) {
	specs, err := spec.Load(ctx, files, "")
	if err != nil {
		return nil, err
	}
	specs.Warn = h.warn
	for _, w := range specs.Warnings() {
		h.warn(w)
	}
	for _, process := range specs.Processes() {
		text, decodeErr := revisionOf(files[process+specSuffix].Data)
		h.Specs[process+specSuffix], err = text.Text, errors.Join(err, decodeErr)
	}
	return specs, err
}

func (h *openedHistory) describe(run *recordedRun, specs *spec.Set) {
	if h.Events = len(run.events); h.Events > 0 {
		h.FirstLine, h.LastLine = run.events[0].line, run.events[h.Events-1].line
	}
	met := map[string]bool{}
	for _, instance := range run.instances {
		h.Lanes = append(h.Lanes, instance.String())
		_, specified := h.Specs[instance.Process+specSuffix]
		switch {
		case met[instance.Process]:
		case specified:
			h.Checked = append(h.Checked, instance.Process)
		default:
			h.Unchecked = append(h.Unchecked, instance.Process)
		}
		met[instance.Process] = true
	}
	h.Found, h.Undecided = len(run.mismatches), specs.Undecided()
	h.Mismatches = run.reports(run.mismatches[:min(h.Found, mostListed)])
}
