package sim

// What sim prints. The field names are a contract: add, but never change.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
	"ccscheck/internal/ui/console"
)

const shownMoves, shownWalk = 40, 20

type stateReport struct {
	Step       int                  `json:"step"`
	Length     int                  `json:"length"`
	Last       *evidence.Step       `json:"last,omitempty"`
	State      string               `json:"state"`
	Components []evidence.Component `json:"components"`
	Moves      []moveReport         `json:"moves"`
	Deadlock   bool                 `json:"deadlock"`
	Next       int                  `json:"next,omitempty"`
	Ahead      int                  `json:"ahead,omitempty"`
	Loop       *loopReport          `json:"loop,omitempty"`
	Seed       *uint64              `json:"seed,omitempty"`
}

type moveReport struct {
	evidence.Step
	Error string `json:"error,omitempty"`
}

type loopReport struct {
	After int `json:"after"`
	Steps int `json:"steps"`
}

// say prints lines of text. With --json they go to standard error.
func (s *Session) say(lines ...string) {
	for _, line := range lines {
		if s.opts.JSON {
			s.Warnf("%s", diag.Printable(line))
		} else {
			s.Printf("%s", diag.Printable(line))
		}
	}
}

// steps gives the moves of the story from one up to another, with the numbers that verify gives them.
func (s *Session) steps(story *ccs.Story, from, to int) []evidence.Step {
	return evidence.StepsOf(story.Steps[from:to], story.Components, s.run.Length(from))
}

// stepLines lists the moves from one up to here. It shows internal ones only if there are no others.
func (s *Session) stepLines(story *ccs.Story, from int) []string {
	steps := s.steps(story, from, s.run.At())
	shown := evidence.Shown(steps)
	if len(shown) == 0 {
		shown = steps
	}
	return evidence.StepLines(shown, story.Components)
}

func (s *Session) stepsAhead() int {
	return s.run.Length(s.run.At()+s.run.Ahead()) - s.run.Length(s.run.At())
}

// offers gives the moves at the end of a story as steps, and the names that it has for their parties.
func offers(story *ccs.Story, moves []ccs.Move) (steps []evidence.Step, names []string) {
	for _, running := range story.Running {
		names = append(names, story.Components[running.Component])
	}
	for _, m := range moves {
		steps = append(steps, evidence.StepOf(m.Step, names))
	}
	return steps, names
}

func (s *Session) show(ctx context.Context) error { return s.showAfter(ctx, s.run.At()) }

// showAfter shows the steps since an earlier one, the state, and its moves.
func (s *Session) showAfter(ctx context.Context, earlier int) error {
	before, err := s.run.SceneBefore(ctx)
	if err != nil {
		return err
	}
	story, err := s.run.Story(ctx)
	if err != nil {
		return err
	}
	moves, err := s.run.Moves(ctx)
	if limit.Reached(err) {
		return err
	}
	if s.opts.JSON {
		if err == nil {
			console.PrintJSONLine(s.Console, s.stateReport(story, moves))
		}
		return err
	}
	at, where := s.run.At(), "at the start"
	if at > 0 {
		where = "after " + words.Count(s.run.Length(at), "step")
	}
	if at-earlier > shownWalk {
		s.say(fmt.Sprintf("took %s, ending with:", words.Count(s.run.Length(at)-s.run.Length(earlier), "step")))
	} else if at > earlier {
		s.say("took:")
	}
	s.say(s.stepLines(story, max(earlier, at-shownWalk))...)
	for _, line := range evidence.StateLines(where, before, story.Scene) {
		s.Printf("%s", s.PaintMarks(line))
	}
	if err == nil {
		s.showMoves(story, moves, 0)
		s.showAhead(moves)
	}
	s.say("")
	return err
}

func (s *Session) showMoves(story *ccs.Story, moves []ccs.Move, from int) {
	if len(moves) == 0 && !s.agent.CanDeadlock() {
		s.say("no move is left")
		return
	} else if len(moves) == 0 {
		s.Printf("%s: no move is possible", s.Paint(console.Red, "deadlock"))
		return
	}
	s.say("moves:")
	to := min(from+shownMoves, len(moves))
	offered, names := offers(story, moves[from:to])
	for i := range offered {
		offered[i].Number = from + i + 1
	}
	for i, lines := range evidence.LinesOfEach(offered, names) {
		if fault := moves[from+i].Fault; fault != nil {
			lines[len(lines)-1] += "  error: " + diag.Shorten(diag.Line(fault), evidence.ShownWidth)
		}
		s.say(lines...)
	}
	if to < len(moves) {
		s.say(fmt.Sprintf("       … %s more; `moves %d` lists the next", words.Count(len(moves)-to, "move"), to+1))
	}
}

func (s *Session) showAhead(moves []ccs.Move) {
	next := slices.IndexFunc(moves, s.run.IsNext) + 1
	before, length := s.run.Loop()
	switch ahead := s.run.Ahead(); {
	case next == 0:
	case length > 0 && s.run.At() == before:
		s.say(fmt.Sprintf("the loop of %s starts here, with move %d", words.Count(s.run.Length(before+length)-s.run.Length(before), "step"), next))
	case length > 0 && ahead == 0:
		s.say(fmt.Sprintf("back at the start of the loop; move %d goes round again", next))
	default:
		s.say(fmt.Sprintf("the trace goes on with move %d; %s ahead", next, words.Count(s.stepsAhead(), "step")))
	}
}

func (s *Session) stateReport(story *ccs.Story, moves []ccs.Move) stateReport {
	at := s.run.At()
	report := stateReport{
		Step: at, Length: s.run.Length(at), State: story.End, Components: evidence.EndOf(story).Components, Moves: []moveReport{},
		Deadlock: len(moves) == 0, Next: slices.IndexFunc(moves, s.run.IsNext) + 1, Ahead: s.run.Ahead(),
	}
	if at > 0 {
		report.Last = &s.steps(story, at-1, at)[0]
	}
	offered, _ := offers(story, moves)
	for i, step := range offered {
		report.Moves = append(report.Moves, moveReport{step, diag.Line(moves[i].Fault)})
	}
	if before, length := s.run.Loop(); length > 0 {
		report.Loop = &loopReport{before, length}
	}
	if s.dice != nil {
		report.Seed = &s.opts.Seed
	}
	return report
}

func (s *Session) showMovesFrom(ctx context.Context, first int) error {
	if s.opts.JSON {
		return s.show(ctx)
	}
	story, err := s.run.Story(ctx)
	if err != nil {
		return err
	}
	moves, err := s.run.Moves(ctx)
	if err == nil && first > max(len(moves), 1) {
		err = fmt.Errorf("there is no move %d: the state has %s", first, words.Count(len(moves), "move"))
	}
	if err == nil {
		s.showMoves(story, moves, first-1)
	}
	return err
}

func (s *Session) showExpression(ctx context.Context) error {
	if s.opts.JSON {
		return s.show(ctx)
	}
	story, err := s.run.Story(ctx)
	if err == nil {
		s.say(story.End)
	}
	return err
}

func (s *Session) showTrace(ctx context.Context) error {
	if s.opts.JSON {
		saved, err := s.saved(ctx)
		if err == nil {
			console.PrintJSONLine(s.Console, saved)
		}
		return err
	}
	story, err := s.run.Story(ctx)
	switch {
	case err != nil:
		return err
	case len(story.Steps) == 0:
		s.say("no step has been taken")
	default:
		s.say(s.stepLines(story, 0)...)
	}
	return nil
}
