package main

// What sim prints. The field names are a contract: add, but never change.

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

const shownMoves, shownWalk = 40, 20

type simStateReport struct {
	Step       int               `json:"step"`
	Last       *stepReport       `json:"last,omitempty"`
	State      string            `json:"state"`
	Components []componentReport `json:"components"`
	Moves      []simMoveReport   `json:"moves"`
	Deadlock   bool              `json:"deadlock"`
	Next       int               `json:"next,omitempty"`
	Ahead      int               `json:"ahead,omitempty"`
	Loop       *simLoopReport    `json:"loop,omitempty"`
	Seed       *uint64           `json:"seed,omitempty"`
}

type simMoveReport struct {
	stepReport
	Error string `json:"error,omitempty"`
}

type simLoopReport struct {
	After int `json:"after"`
	Steps int `json:"steps"`
}

func writeJSONLine[Report any](w io.Writer, report Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

func printJSONLine[Report any](c *console, report Report) {
	c.printedJSON = true
	_ = writeJSONLine(c.out, report) // reports always encode, and the stream keeps its own error
}

// say prints lines of text. With --json they go to standard error.
func (s *simulator) say(lines ...string) {
	for _, line := range lines {
		if s.flags.json {
			s.warnf("%s", diag.Printable(line))
		} else {
			s.printf("%s", diag.Printable(line))
		}
	}
}

// numberedSteps gives the steps of a story from one up to another, as verify prints them.
func numberedSteps(story *ccs.Story, from, to int) []string {
	p := pathOf(story, story.Steps[from:to])
	return stepLines(p, p.Trace, from)
}

// stepReports gives the steps of a story from one up to another, as verify reports them.
func stepReports(story *ccs.Story, from, to int) []stepReport {
	var report evidenceReport
	report.addStory(&ccs.Story{}, &ccs.Story{Components: story.Components, Steps: story.Steps[from:to]})
	return report.Steps
}

// offers gives the moves at the end of a story as steps, with the names that it has for their parties.
func offers(story *ccs.Story, moves []ccs.Move) *ccs.Story {
	offered := &ccs.Story{}
	for _, running := range story.Running {
		offered.Components = append(offered.Components, story.Components[running.Component])
	}
	for _, m := range moves {
		offered.Steps = append(offered.Steps, m.Step)
	}
	return offered
}

func (s *simulator) show(ctx context.Context) error { return s.showAfter(ctx, s.run.At()) }

// showAfter shows the steps since an earlier one, the state, and its moves.
func (s *simulator) showAfter(ctx context.Context, earlier int) error {
	story, err := s.run.Story(ctx)
	if err != nil {
		return err
	}
	moves, err := s.run.Moves(ctx)
	if limit.Reached(err) {
		return err
	}
	if s.flags.json {
		if err == nil {
			printJSONLine(s.console, s.stateReport(story, moves))
		}
		return err
	}
	at, where := s.run.At(), "at the start"
	if at > 0 {
		where = "after " + count(at, "step")
	}
	if at-earlier > shownWalk {
		s.say(fmt.Sprintf("took %s, ending with:", count(at-earlier, "step")))
	} else if at > earlier {
		s.say("took:")
	}
	s.say(numberedSteps(story, max(earlier, at-shownWalk), at)...)
	s.say(stateLines(where, story)...)
	if err == nil {
		s.showMoves(story, moves, 0)
		s.showAhead(moves)
	}
	s.say("")
	return err
}

func (s *simulator) showMoves(story *ccs.Story, moves []ccs.Move, from int) {
	if len(moves) == 0 && !s.agent.CanDeadlock() {
		s.say("no move is left")
		return
	} else if len(moves) == 0 {
		s.printf("%s: no move is possible", s.paint(red, "deadlock"))
		return
	}
	s.say("moves:")
	to := min(from+shownMoves, len(moves))
	for i, line := range numberedSteps(offers(story, moves[:to]), from, to) {
		if fault := moves[from+i].Fault; fault != nil {
			line += "  error: " + diag.Shorten(errorText(fault), shownWidth)
		}
		s.say(line)
	}
	if to < len(moves) {
		s.say(fmt.Sprintf("       … %s more; `moves %d` lists the next", count(len(moves)-to, "move"), to+1))
	}
}

func (s *simulator) showAhead(moves []ccs.Move) {
	next := slices.IndexFunc(moves, s.run.IsNext) + 1
	before, length := s.run.Loop()
	switch ahead := s.run.Ahead(); {
	case next == 0:
	case length > 0 && s.run.At() == before:
		s.say(fmt.Sprintf("the loop of %s starts here, with move %d", count(length, "step"), next))
	case length > 0 && ahead == 0:
		s.say(fmt.Sprintf("back at the start of the loop; move %d goes round again", next))
	default:
		s.say(fmt.Sprintf("the trace goes on with move %d; %s ahead", next, count(ahead, "step")))
	}
}

func (s *simulator) stateReport(story *ccs.Story, moves []ccs.Move) simStateReport {
	at := s.run.At()
	report := simStateReport{
		Step: at, State: story.End, Components: []componentReport{}, Moves: []simMoveReport{},
		Deadlock: len(moves) == 0, Next: slices.IndexFunc(moves, s.run.IsNext) + 1, Ahead: s.run.Ahead(),
	}
	if at > 0 {
		report.Last = &stepReports(story, at-1, at)[0]
	}
	for _, running := range story.Running {
		report.Components = append(report.Components, componentReport{story.Components[running.Component], running.State})
	}
	for i, step := range stepReports(offers(story, moves), 0, len(moves)) {
		report.Moves = append(report.Moves, simMoveReport{step, errorText(moves[i].Fault)})
	}
	if before, length := s.run.Loop(); length > 0 {
		report.Loop = &simLoopReport{before, length}
	}
	if s.dice != nil {
		report.Seed = &s.seed
	}
	return report
}

func (s *simulator) showMovesFrom(ctx context.Context, first int) error {
	if s.flags.json {
		return s.show(ctx)
	}
	story, err := s.run.Story(ctx)
	if err != nil {
		return err
	}
	moves, err := s.run.Moves(ctx)
	if err == nil && first > max(len(moves), 1) {
		err = fmt.Errorf("there is no move %d: the state has %s", first, count(len(moves), "move"))
	}
	if err == nil {
		s.showMoves(story, moves, first-1)
	}
	return err
}

func (s *simulator) showExpression(ctx context.Context) error {
	if s.flags.json {
		return s.show(ctx)
	}
	story, err := s.run.Story(ctx)
	if err == nil {
		s.say(story.End)
	}
	return err
}

func (s *simulator) showTrace(ctx context.Context) error {
	story, err := s.run.Story(ctx)
	switch {
	case err != nil:
		return err
	case s.flags.json:
		printJSONLine(s.console, savedTrace{s.traceHeader(story), stepReports(story, 0, len(story.Steps))})
	case len(story.Steps) == 0:
		s.say("no step has been taken")
	default:
		s.say(numberedSteps(story, 0, len(story.Steps))...)
	}
	return nil
}
