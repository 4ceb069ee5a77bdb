package sim

// The commands that sim obeys.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
)

// Help lists the commands.
const Help = `  NUMBER, LABEL   take a move; a tau also goes by the action behind it
  take LABEL      the same, for a label that is also a command
  back [N]        undo steps
  forward [N]     follow a loaded or undone trace; so do next and an empty line
  end             go to the end of that trace
  random [N]      take steps at random
  reset           go back to the start
  trace           list the steps taken
  state           show the whole state as a process expression
  moves [N]       list the moves, from the Nth on
  save FILE       write the steps taken
  load FILE       read a saved trace, or the JSON of verify or bisim
  help, quit`

// A action obeys a command, given the rest of its line.
type action func(s *Session, ctx context.Context, rest string) error

func actions() map[string]action {
	return map[string]action{
		"take":    withText("a move's number or label", (*Session).take),
		"back":    withCount((*Session).back),
		"forward": withCount((*Session).forward),
		"next":    withCount((*Session).forward),
		"random":  withCount((*Session).random),
		"moves":   withCount((*Session).showMovesFrom),
		"end":     alone(func(s *Session, ctx context.Context) error { return s.forward(ctx, s.run.Ahead()) }),
		"reset":   alone(func(s *Session, ctx context.Context) error { s.run.Back(s.run.At()); return s.show(ctx) }),
		"trace":   alone((*Session).showTrace),
		"state":   alone((*Session).showExpression),
		"save":    withText("a file's name", (*Session).save),
		"load":    withText("a file's name", (*Session).loadAndShow),
		"help":    alone((*Session).help),
		"quit":    alone(func(*Session, context.Context) error { return errQuit }),
		"exit":    alone(func(*Session, context.Context) error { return errQuit }),
	}
}

func alone(do func(*Session, context.Context) error) action {
	return func(s *Session, ctx context.Context, rest string) error {
		if rest != "" {
			return fmt.Errorf("found %s, wanted nothing after the command", words.Quoted(rest))
		}
		return do(s, ctx)
	}
}

func withCount(do func(*Session, context.Context, int) error) action {
	return func(s *Session, ctx context.Context, rest string) error {
		if rest == "" {
			return do(s, ctx, 1)
		}
		n, err := strconv.Atoi(rest)
		if err != nil || n < 1 {
			return fmt.Errorf("found %s, wanted a number from 1 up", words.Quoted(rest))
		}
		return do(s, ctx, n)
	}
}

func withText(wanted string, do action) action {
	return func(s *Session, ctx context.Context, rest string) error {
		if len(rest) >= 2 && rest[0] == rest[len(rest)-1] && strings.ContainsRune(`"'`, rune(rest[0])) {
			rest = rest[1 : len(rest)-1]
		}
		if rest == "" {
			return fmt.Errorf("wanted %s after the command", wanted)
		}
		return do(s, ctx, rest)
	}
}

func (s *Session) obey(ctx context.Context, line string) error {
	line = strings.TrimSpace(line)
	word, rest := line, ""
	if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		word, rest = line[:i], strings.TrimSpace(line[i:])
	}
	_, goesOn := s.run.Next()
	switch {
	case strings.HasPrefix(line, "#"), line == "" && !goesOn && !s.interactive:
		return nil
	case line == "":
		return s.forward(ctx, 1)
	case s.actions[word] != nil:
		return s.actions[word](s, ctx, rest)
	}
	return s.take(ctx, line)
}

func (s *Session) help(context.Context) error {
	for line := range strings.SplitSeq(Help, "\n") {
		s.say(line)
	}
	return nil
}

func (s *Session) take(ctx context.Context, name string) error {
	moves, err := s.run.Moves(ctx)
	if err != nil {
		return err
	}
	i, err := pickMove(moves, name)
	if err != nil {
		return err
	}
	return s.advance(ctx, func() error { return s.run.Take(moves[i]) })
}

// pickMove finds a move by its number, else by its label, else by the action behind a tau.
func pickMove(moves []ccs.Move, name string) (int, error) {
	if n, err := strconv.Atoi(name); err == nil || errors.Is(err, strconv.ErrRange) {
		if len(moves) == 0 {
			return 0, errors.New("there is no move: this is a deadlock")
		} else if n < 1 || n > len(moves) {
			return 0, fmt.Errorf("there is no move %s: the state has %s", diag.Shorten(name, 60), words.Count(len(moves), "move"))
		}
		return n - 1, nil
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	labelled, hidden, wanted := []int{}, []int{}, squeeze(name)
	known := slices.Sorted(maps.Keys(actions()))
	for i, m := range moves {
		if squeeze(m.Label) == wanted {
			labelled = append(labelled, i)
		} else if m.Hidden != "" && squeeze(m.Hidden) == wanted {
			hidden = append(hidden, i)
		}
		if i < shownMoves {
			known = append(known, m.Label, m.Hidden)
		}
	}
	if len(labelled) == 0 {
		labelled = hidden
	}
	if len(labelled) == 0 {
		return 0, fmt.Errorf("%s is neither a command nor a move of this state%s", words.Quoted(name), diag.Suggest(name, slices.Values(known)))
	}
	if len(labelled) > 1 {
		var numbers []string
		for _, i := range labelled[:min(len(labelled), shownMoves)] {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
		return 0, fmt.Errorf("%s names %s; give a number: %s", words.Quoted(name), words.Count(len(labelled), "move"), diag.Shorten(strings.Join(numbers, ", "), 60))
	}
	return labelled[0], nil
}

func (s *Session) back(ctx context.Context, n int) error {
	if s.run.At() == 0 {
		s.say("this is the start")
		return nil
	}
	s.run.Back(n)
	return s.show(ctx)
}

func (s *Session) forward(ctx context.Context, n int) error {
	if _, goesOn := s.run.Next(); !goesOn {
		s.say("no step lies ahead")
		return nil
	}
	return s.advance(ctx, func() error { return s.run.Forward(ctx, n) })
}

func (s *Session) random(ctx context.Context, n int) error {
	if s.dice == nil {
		if !s.opts.Seeded {
			s.opts.Seed = rand.Uint64N(1_000_000)
			s.say(fmt.Sprintf("walking with --seed %d", s.opts.Seed))
		}
		s.dice = rand.New(rand.NewPCG(s.opts.Seed, 0))
	}
	return s.advance(ctx, func() error { return s.run.Random(ctx, n, s.dice) })
}

// advance takes some steps, and shows them and the state that they reach, even if a fault stops them.
func (s *Session) advance(ctx context.Context, steps func() error) error {
	before := s.run.At()
	err := steps()
	if limit.Reached(err) || err != nil && s.run.At() == before {
		return err
	}
	if showErr := s.showAfter(ctx, before); showErr != nil {
		return showErr
	}
	return err
}

func (s *Session) loadAndShow(ctx context.Context, name string) error {
	if name == "-" || IsStdin(name) {
		return errors.New("load cannot read standard input; use --trace -")
	}
	if err := s.Load(ctx, name); err != nil {
		return err
	}
	return s.show(ctx)
}

func (s *Session) saved(ctx context.Context) (evidence.Saved, error) {
	story, err := s.run.Story(ctx)
	if err != nil {
		return evidence.Saved{}, err
	}
	return evidence.Save(s.agent, story, s.run.Taken().Loop), nil
}

func (s *Session) save(ctx context.Context, name string) error {
	saved, err := s.saved(ctx)
	if err == nil {
		err = saved.WriteFile(ctx, name)
	}
	if err != nil {
		return err
	}
	note := fmt.Sprintf("saved %s in %s", words.Count(evidence.Length(saved.Steps), "step"), name)
	if s.run.Ahead() > 0 {
		note += ", without the " + words.Count(s.stepsAhead(), "step") + " ahead"
	}
	s.say(note)
	return nil
}
