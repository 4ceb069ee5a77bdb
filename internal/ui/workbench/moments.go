package workbench

// The calls that look into an open history. An event is known by its index, which counts from 0.

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
)

// The most characters of an action in a chart's row, and of an action or a tuple in a list.
const rowWidth, listedWidth = 64, 200

type event struct {
	Index    int    `json:"index"`
	Line     int    `json:"line"`
	Instance string `json:"instance"`
	// Lane indexes the history's lanes.
	Lane int    `json:"lane"`
	Kind string `json:"kind"`
	// Action and the shorter Brief may have gaps. They keep the places where they differ from
	// their neighbours or, at a mismatch, from what was wanted.
	Action   string `json:"action"`
	Brief    string `json:"brief"`
	Mismatch bool   `json:"mismatch"`
}

func (r *recordedRun) eventsAt(indices ...int) []event {
	actions := make([]string, len(indices))
	for i, index := range indices {
		actions[i] = r.texts[r.events[index].action]
	}
	events, listed, brief := []event{}, words.Apart(actions, listedWidth), words.Apart(actions, rowWidth)
	for i, index := range indices {
		e, broken := r.events[index], r.mismatchesAt(index)
		if len(broken) > 0 {
			brief[i] = compareFields(broken[0]).brief()
		}
		events = append(events, event{index, e.line, r.instances[e.lane].String(), int(e.lane), e.kind.String(), listed[i], brief[i], len(broken) > 0})
	}
	return events
}

// page gives the events of the page that an index is on.
func (r *recordedRun) page(index int) ([]event, error) {
	if index < 0 || index >= len(r.events) {
		return nil, fmt.Errorf("the history has no event %d", index+1)
	}
	first := index - index%mostListed
	indices := make([]int, min(mostListed, len(r.events)-first))
	for i := range indices {
		indices[i] = first + i
	}
	return r.eventsAt(indices...), nil
}

type momentRequest struct {
	View string `json:"view"`
	// At is the index of an event.
	At int `json:"at"`
}

func (s *Server) events(_ context.Context, r momentRequest) ([]event, error) {
	return use(&s.runs, r.View, func(run *recordedRun) ([]event, error) { return run.page(r.At) })
}

// A moment is tuple space just after an event, with the page of events that it is on.
type moment struct {
	At     int     `json:"at"`
	Events []event `json:"events"`
	// Action is the event's, whole. Spec names the file that specifies its process, which may not exist.
	Action     string     `json:"action"`
	Spec       string     `json:"spec"`
	Mismatches []mismatch `json:"mismatches"`
	Tuples     int        `json:"tuples"`
	Contents   []pile     `json:"contents"`
	// Waiting lists the oldest requests that have no answer, and Waiters counts them all.
	Waiting []event `json:"waiting"`
	Waiters int     `json:"waiters"`
}

func (s *Server) moment(_ context.Context, r momentRequest) (moment, error) {
	return use(&s.runs, r.View, func(run *recordedRun) (m moment, err error) {
		if m.Events, err = run.page(r.At); err != nil {
			return m, err
		}
		e, waiting := run.events[r.At], run.waitingAfter(r.At)
		m.At, m.Action, m.Spec = r.At, run.texts[e.action], run.instances[e.lane].Process+specSuffix
		m.Mismatches = run.reports(run.mismatchesAt(r.At))
		m.Waiting, m.Waiters = run.eventsAt(waiting[:min(len(waiting), mostListed)]...), len(waiting)
		m.Tuples, m.Contents = run.spaceAfter(r.At)
		tuples := make([]string, len(m.Contents))
		for i, p := range m.Contents {
			tuples[i] = p.Tuple
		}
		for i, short := range words.Apart(tuples, rowWidth) {
			m.Contents[i].Tuple = short
		}
		return m, nil
	})
}

type lineRequest struct {
	View string `json:"view"`
	Line int    `json:"line"`
}

// line gives the event on a line of the history. If that has none, it is the next, or else the last.
func (s *Server) line(_ context.Context, r lineRequest) (event, error) {
	return use(&s.runs, r.View, func(run *recordedRun) (event, error) {
		if len(run.events) == 0 {
			return event{}, fmt.Errorf("the history has no event at line %d", r.Line)
		}
		return run.eventsAt(min(run.indexOf(r.Line), len(run.events)-1))[0], nil
	})
}

type searchRequest struct {
	View string `json:"view"`
	Text string `json:"text"`
	// The search starts with the event From, and goes round the ends of the history.
	From     int  `json:"from"`
	Backward bool `json:"backward"`
}

// A hit is the event At, which is the Rank-th of Matches. All are 0 if nothing matches.
type hit struct {
	At      int `json:"at"`
	Rank    int `json:"rank"`
	Matches int `json:"matches"`
}

func (s *Server) search(ctx context.Context, r searchRequest) (hit, error) {
	return use(&s.runs, r.View, func(run *recordedRun) (hit, error) {
		found, err := run.matching(ctx, r.Text)
		if err != nil || len(found) == 0 {
			return hit{}, err
		}
		rank, exact := slices.BinarySearch(found, r.From)
		if r.Backward && !exact {
			rank += len(found) - 1
		}
		rank %= len(found)
		return hit{found[rank], rank + 1, len(found)}, nil
	})
}

// matching gives the events whose instance and whole action, as in "worker#1 out('task', 2)", have a text, apart
// from case and blanks. The word "mismatch" also finds those that are one.
func (r *recordedRun) matching(ctx context.Context, text string) (found []int, err error) {
	if r.folded == nil {
		for _, each := range r.texts {
			r.folded = append(r.folded, fold(each))
		}
	}
	lanes := make([]string, len(r.instances))
	for i, instance := range r.instances {
		lanes[i] = fold(instance.String())
	}
	wanted, row, poll := []byte(fold(text)), []byte{}, limit.NewPoller(ctx)
	findsMismatches := string(wanted) == "mismatch"
	for i, e := range r.events {
		row = append(append(row[:0], lanes[e.lane]...), r.folded[e.action]...)
		if bytes.Contains(row, wanted) || findsMismatches && len(r.mismatchesAt(i)) > 0 {
			found = append(found, i)
		}
		if err := poll.Spend(1 + len(row)/16); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// fold drops blanks and case, and takes a double quote, which a history's file has, for a single one.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return -1
		case r == '"':
			return '\''
		}
		return unicode.ToLower(r)
	}, text)
}
