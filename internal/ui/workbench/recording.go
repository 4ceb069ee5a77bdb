package workbench

// A history in memory. Its texts and instances are numbered, so that tuple space at any
// event is a pass over small integers. Package watch follows the same rules event by event.

import (
	"cmp"
	"slices"
	"strings"

	"ccscheck/internal/base/limit"
	"ccscheck/linda"
)

type recordedRun struct {
	events    []recordedEvent
	instances []linda.Instance
	// texts holds each different action and tuple once.
	texts []string
	// folded has them as a search reads them, once there has been one.
	folded []string
	// mismatches is in the order of the lines.
	mismatches []linda.Mismatch

	laneOf map[linda.Instance]int32
	textOf map[string]int32
	// While events are added: the kind of each lane's latest, and the copies of each tuple in the space.
	latest []linda.Kind
	copies []int32
}

type recordedEvent struct {
	line         int
	lane, action int32
	// The event adds change to the copies of a tuple: 1, 0 or -1.
	tuple  int32
	change int8
	kind   linda.Kind
	// waits says that it is a request that waits for its answer.
	waits bool
}

func newRecordedRun() *recordedRun {
	return &recordedRun{laneOf: map[linda.Instance]int32{}, textOf: map[string]int32{}}
}

func (*recordedRun) close() {}

func (r *recordedRun) number(text string) int32 {
	number, known := r.textOf[text]
	if !known {
		number = int32(len(r.texts))
		r.textOf[text], r.texts, r.copies = number, append(r.texts, text), append(r.copies, 0)
	}
	return number
}

// add takes the next event of a history, whose reader has checked that it fits.
func (r *recordedRun) add(e linda.Event) {
	if e.Kind == linda.Start {
		r.laneOf[e.Instance] = int32(len(r.instances))
		r.instances, r.latest = append(r.instances, e.Instance), append(r.latest, linda.Start)
	}
	next := recordedEvent{line: e.Line, lane: r.laneOf[e.Instance], action: r.number(e.Action()), kind: e.Kind}
	action, request := r.texts[next.action], r.latest[next.lane]
	switch {
	case e.Refused:
	case e.Kind == linda.In, e.Kind == linda.Read:
		next.waits = true
	case e.Kind == linda.Out, e.Kind == linda.Return:
		next.tuple, next.change = r.number(action[strings.IndexByte(action, '('):]), 1
	case e.Kind == linda.Got && (request == linda.In || request == linda.Inp):
		// A history need not show where its tuples came from.
		if next.tuple = r.number(action[strings.IndexByte(action, '('):]); r.copies[next.tuple] > 0 {
			next.change = -1
		}
	}
	r.copies[next.tuple] += int32(next.change)
	r.latest[next.lane], r.events = e.Kind, limit.Append(r.events, next)
}

// indexOf gives the index of the first event that is on a line or after it.
func (r *recordedRun) indexOf(line int) int {
	index, _ := slices.BinarySearchFunc(r.events, line, func(e recordedEvent, line int) int { return cmp.Compare(e.line, line) })
	return index
}

func (r *recordedRun) mismatchesAt(index int) []linda.Mismatch {
	byLine := func(m linda.Mismatch, line int) int { return cmp.Compare(m.Event.Line, line) }
	first, _ := slices.BinarySearchFunc(r.mismatches, r.events[index].line, byLine)
	end, _ := slices.BinarySearchFunc(r.mismatches, r.events[index].line+1, byLine)
	return r.mismatches[first:end]
}

// A pile is the copies of one tuple. Put is the index of the latest event that put one.
type pile struct {
	Tuple  string `json:"tuple"`
	Copies int    `json:"copies"`
	Put    int    `json:"put"`
}

// spaceAfter counts the tuples that are there after an event, and lists the newest piles.
func (r *recordedRun) spaceAfter(index int) (tuples int, piles []pile) {
	copies := make([]int32, len(r.texts))
	for _, e := range r.events[:index+1] {
		copies[e.tuple] += int32(e.change)
		tuples += int(e.change)
	}
	piles = []pile{}
	for put := index; put >= 0 && len(piles) < mostListed; put-- {
		if e := r.events[put]; e.change > 0 && copies[e.tuple] > 0 {
			piles = append(piles, pile{r.texts[e.tuple], int(copies[e.tuple]), put})
			copies[e.tuple] = 0
		}
	}
	return tuples, piles
}

// waitingAfter gives the indices of the requests that have no answer after an event, oldest first.
func (r *recordedRun) waitingAfter(index int) (waiting []int) {
	met := make([]bool, len(r.instances))
	for i, e := range slices.Backward(r.events[:index+1]) {
		if e.waits && !met[e.lane] {
			waiting = append(waiting, i)
		}
		met[e.lane] = true
	}
	slices.Reverse(waiting)
	return waiting
}
