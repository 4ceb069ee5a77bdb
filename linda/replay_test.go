package linda

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

// racy has workers update a counter without a lock, and take whichever note comes first.
func racy() Program {
	return Program{
		"main": func(ctx context.Context, s Space) error {
			return errors.Join(s.Out(ctx, Str("n"), Int(0)), s.Eval(ctx, "worker"), s.Eval(ctx, "worker"), s.Eval(ctx, "worker"))
		},
		"worker": func(ctx context.Context, s Space) error {
			for range 8 {
				seen, err := s.Read(ctx, Str("n"), AnyInt)
				if err != nil {
					return err
				}
				for range rand.IntN(3) {
					runtime.Gosched()
				}
				note, found, err := s.Inp(ctx, AnyInt)
				if found {
					err = s.Out(ctx, Str("found"), note[0])
				}
				if err := errors.Join(err, s.Out(ctx, seen[1]), second(s.In(ctx, Str("n"), AnyInt)), s.Out(ctx, Str("n"), Int(seen[1].Int()+1))); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// rerun runs a program, as a replay unless the history is "", and gives the new history.
func rerun(t *testing.T, p Program, history string) (string, *Result) {
	t.Helper()
	var recorded bytes.Buffer
	opts := Options{History: &recorded}
	if history != "" {
		opts.Replay = NewHistoryReader("h", strings.NewReader(history))
	}
	result, err := p.Run(t.Context(), "main", opts)
	if err != nil {
		t.Fatal(err)
	}
	return recorded.String(), result
}

func TestARacyRunReplaysTheSameAHundredTimes(t *testing.T) {
	history, _ := rerun(t, racy(), "")
	others := 0
	for range 100 {
		if again, result := rerun(t, racy(), history); again != history || !result.OK() || result.Unfinished {
			t.Fatalf("the replay gives\n%s\n%s\nand the run gave\n%s", again, result, history)
		}
		if free, _ := rerun(t, racy(), ""); free != history {
			others++
		}
	}
	if others < 50 {
		t.Errorf("only %d of 100 free runs differ, so the program is hardly racy", others)
	}
}

func TestEachBeginningOfAHistoryReplays(t *testing.T) {
	history, _ := rerun(t, racy(), "")
	part := ""
	for line := range strings.Lines(history) {
		part += line
		again, result := rerun(t, racy(), part)
		if begun := result.Instances > 0; again != part || !result.OK() || result.Unfinished != (begun && part != history) {
			t.Fatalf("the replay of\n%s\ngives\n%s\n%s", part, again, result)
		}
	}
}

func TestAStuckRunReplaysAsStuck(t *testing.T) {
	p := Program{"main": func(ctx context.Context, s Space) error { return second(s.In(ctx, Int(1))) }}
	history, first := rerun(t, p, "")
	if _, again := rerun(t, p, history); again.String() != first.String() || len(again.Waiting) != 1 {
		t.Errorf("got\n%s\nwant\n%s", again, first)
	}
}

func TestDepartures(t *testing.T) {
	history, _ := rerun(t, Program{"main": putsThree}, "")
	for name, c := range map[string]struct {
		main    Process
		history string
		want    string
	}{
		"another tuple": {func(ctx context.Context, s Space) error { return errors.Join(s.Out(ctx, Int(1)), s.Out(ctx, Int(5))) },
			history, "departure: main#1 leaves the history at line 4\n  recorded  out(2)\n  found     out(5)"},
		"an early end": {func(context.Context, Space) error { return nil }, history, "line 3\n  recorded  out(1)\n  found     end"},
		"a crash":      {func(context.Context, Space) error { return errors.New("oh") }, history, "crash: main#1: oh\ndeparture"},
		"more": {func(ctx context.Context, s Space) error { return errors.Join(putsThree(ctx, s), s.Eval(ctx, "main")) },
			history, "line 6\n  recorded  end\n  found     eval('main')"},
		"a tuple from nowhere": {func(ctx context.Context, s Space) error { return second(s.In(ctx, AnyInt)) },
			historyOf(`start"`, `in","tuple":[{"formal":"int"}]`, `got","tuple":[3]`), "line 4\n  recorded  got (3)\n  found     the space does not hold"},
	} {
		if _, result := rerun(t, Program{"main": c.main}, c.history); result.OK() || !strings.Contains(result.String(), c.want) {
			t.Errorf("%s: got\n%s\nwant %q", name, result, c.want)
		}
	}
}

func TestReplayOfACrashWhileWaiting(t *testing.T) {
	history := historyOf(`start"`, `in","tuple":[1]`, `crash"`)
	again, result := rerun(t, Program{"main": func(ctx context.Context, s Space) error { return second(s.In(ctx, Int(1))) }}, history)
	if again != history || len(result.Crashes) != 1 || result.Departure != nil {
		t.Errorf("got\n%s%s", again, result)
	}
}

func TestReplayOfALoopUntilADeadline(t *testing.T) {
	program := Program{"main": func(ctx context.Context, s Space) error {
		timed, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		for timed.Err() == nil {
			_, _ = s.In(timed, Str("never"))
		}
		return s.Out(ctx, Str("done"))
	}}
	var history bytes.Buffer
	if _, err := program.Run(t.Context(), "main", Options{History: &history}); err != nil {
		t.Fatal(err)
	}
	result, err := program.Run(t.Context(), "", Options{Replay: NewHistoryReader("run.jsonl", &history)})
	if err != nil || !result.OK() {
		t.Error(result, err)
	}
}
