package linda

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// actions runs a program, and gives its events as text.
func actions(t *testing.T, p Program, opts Options) ([]string, *Result) {
	t.Helper()
	var events []string
	opts.Observe = func(e Event) { events = append(events, e.String()) }
	result, err := p.Run(t.Context(), "main", opts)
	if err != nil {
		t.Fatal(err)
	}
	return events, result
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func second[First any](_ First, err error) error { return err }

func TestEachPrimitive(t *testing.T) {
	events, result := actions(t, Program{"main": func(ctx context.Context, s Space) error {
		tuple := Tuple{Str("it's"), Int(1)}
		err := s.Out(ctx, tuple...)
		tuple[1] = Int(2) // the space has its own copy
		copied, _ := s.Read(ctx, AnyStr, AnyInt)
		copied[1] = Int(3)
		_, wrongType, _ := s.Readp(ctx, AnyInt, AnyInt)
		_, found, _ := s.Inp(ctx, Str("it's"), Int(1))
		if wrongType || !found {
			return errors.New("wrong answer")
		}
		return errors.Join(err, s.Out(ctx), second(s.In(ctx)))
	}}, Options{})
	wantLines(t, events, "main#1 start", `main#1 out('it\'s', 1)`, "main#1 read(?str, ?int)", `main#1 got ('it\'s', 1)`,
		"main#1 readp(?int, ?int)", "main#1 none", `main#1 inp('it\'s', 1)`, `main#1 got ('it\'s', 1)`,
		"main#1 out()", "main#1 in()", "main#1 got ()", "main#1 end")
	if !result.OK() || result.String() != "1 instance, 12 events, 0 tuples left: no mismatch" {
		t.Errorf("got %s", result)
	}
}

func TestARunInWhichAllWaitEnds(t *testing.T) {
	told := make(chan error, 3)
	waitFor := func(name string) Process {
		return func(ctx context.Context, s Space) error {
			told <- second(s.In(ctx, Str(name), AnyInt))
			return errors.New("this is not recorded")
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour) // the run's own deadline does not hide the wait
	defer cancel()
	result, err := Program{"a": waitFor("x"), "b": waitFor("y"), "main": func(ctx context.Context, s Space) error {
		return errors.Join(s.Eval(ctx, "b"), s.Eval(ctx, "a"), s.Eval(ctx, "a"), s.Out(ctx, Str("x"), Str("no")))
	}}.Run(ctx, "main", Options{})
	if err != nil || result.OK() || len(result.Crashes) > 0 {
		t.Fatalf("got %s, %v", result, err)
	}
	var waiting []string
	for _, e := range result.Waiting {
		waiting = append(waiting, e.String())
		if err := <-told; !errors.Is(err, ErrOver) {
			t.Errorf("a waiting request gave %v", err)
		}
	}
	wantLines(t, waiting, "a#1 in('x', ?int)", "a#2 in('x', ?int)", "b#1 in('y', ?int)")
}

func timesOut(ctx context.Context, s Space) error {
	brief, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	if _, err := s.In(brief, AnyInt); !errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("got %w", err)
	}
	return s.Out(ctx, Int(1))
}

func TestARequestWithADeadlineIsNotStuck(t *testing.T) {
	var history bytes.Buffer
	events, result := actions(t, Program{"main": timesOut}, Options{History: &history})
	wantLines(t, events, "main#1 start", "main#1 in(?int)", "main#1 cancel", "main#1 out(1)", "main#1 end")
	if !result.OK() || result.Tuples != 1 {
		t.Errorf("got %s", result)
	}
	again, _ := actions(t, Program{"main": timesOut}, Options{Replay: NewHistoryReader("h", &history)})
	wantLines(t, again, events...)
}

func TestCrashes(t *testing.T) {
	_, result := actions(t, Program{
		"worker": func(context.Context, Space) error { panic("oh") },
		"main": func(ctx context.Context, s Space) error {
			return errors.Join(s.Eval(ctx, "worker"), s.Eval(ctx, "wroker"), errors.New("gave up"))
		},
	}, Options{})
	for _, want := range []string{"crash: main#1: gave up", "crash: worker#1: panic: oh", "no process wroker; did you mean worker?"} {
		if !strings.Contains(result.String(), want) {
			t.Errorf("%q is not in\n%s", want, result)
		}
	}
}

func TestBadRequestsAreRefusedUnrecorded(t *testing.T) {
	var refusals []string
	events, _ := actions(t, Program{"main": func(ctx context.Context, s Space) error {
		for _, err := range []error{
			s.Out(ctx, Int(1), AnyStr), s.Out(ctx, Str("\xff")), s.Out(ctx, make(Tuple, 4097)...),
			s.Out(ctx, Str(strings.Repeat("x", 1<<20)), Str("x")), s.Eval(ctx, "a\nb"),
		} {
			refusals = append(refusals, fmt.Sprint(err))
		}
		return nil
	}}, Options{})
	wantLines(t, events, "main#1 start", "main#1 end")
	wantLines(t, refusals, "field 2 of out is the formal ?str; wanted a value", "field 1 of out is not UTF-8 text",
		"out has more fields than the limit of 4,096", "out has more text than the limit of 1 MiB",
		`"a\nb" is not a process name: wanted 1 to 255 bytes of text on one line`)
}

// forbid is a monitor that allows all but one action.
type forbid string

func (f forbid) Follow(Instance) Follower { return f }

func (f forbid) Observe(e Event) []Mismatch {
	if e.Action() != string(f) {
		return nil
	}
	return []Mismatch{{View: "V", Place: Place{File: "m.spec", Line: 1, Column: 6},
		Expected: []Expectation{{"out(int)", Place{File: "m.spec", Line: 2, Column: 3}}, {"NIL", Place{File: "m.spec", Line: 3, Column: 1}}}}}
}

func putsThree(ctx context.Context, s Space) error {
	return errors.Join(s.Out(ctx, Int(1)), s.Out(ctx, Int(2)), s.Out(ctx, Int(3)))
}

func TestBothModes(t *testing.T) {
	_, result := actions(t, Program{"main": putsThree}, Options{Monitor: forbid("out(2)")})
	wantLines(t, strings.Split(result.String(), "\n"),
		"mismatch: main#1 breaks view V (m.spec:1:6) at line 4 of the history",
		"  found     out(2)",
		"  expected  out(int)  at m.spec:2:3",
		"        or  NIL       at m.spec:3:1",
		"1 instance, 5 events, 3 tuples left: 1 mismatch")

	var history bytes.Buffer
	events, result := actions(t, Program{"main": putsThree}, Options{Monitor: forbid("out(2)"), Stop: true, History: &history})
	wantLines(t, events, "main#1 start", "main#1 out(1)", "main#1 out(2)")
	if result.Tuples != 1 || len(result.Crashes) > 0 || len(result.Mismatches) != 1 || !result.Mismatches[0].Event.Refused {
		t.Errorf("got %s", result)
	}
	checked, err := Check(t.Context(), NewHistoryReader("h", bytes.NewReader(history.Bytes())), forbid("out(2)"))
	if err != nil || len(checked) != 1 || checked[0].String() != result.Mismatches[0].String() {
		t.Errorf("checking the history gives %v, %v", checked, err)
	}
	again, result := actions(t, Program{"main": putsThree}, Options{Replay: NewHistoryReader("h", &history)})
	if wantLines(t, again, events...); result.Tuples != 1 {
		t.Errorf("the replay gives %s", result)
	}
}

type fullAfter int

func (n *fullAfter) Write(line []byte) (int, error) {
	if *n--; *n < 0 {
		return 0, io.ErrShortWrite
	}
	return len(line), nil
}

func TestAHistoryThatCannotBeWrittenEndsTheRun(t *testing.T) {
	for lines := range 30 {
		disk := fullAfter(lines)
		if _, err := racy().Run(t.Context(), "main", Options{History: &disk}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("after %d lines: got %v", lines, err)
		}
	}
}

func TestCancellingARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	result, err := Program{"main": func(own context.Context, s Space) error {
		cancel()
		<-own.Done()
		return s.Out(own, Int(1))
	}}.Run(ctx, "main", Options{})
	if !errors.Is(err, context.Canceled) || result.Events != 1 {
		t.Errorf("got %s, %v", result, err)
	}
}

func BenchmarkInAndOut(b *testing.B) {
	result, err := Program{"main": func(ctx context.Context, s Space) error {
		err := s.Out(ctx, Str("count"), Int(7), Int(0))
		for b.Loop() && err == nil {
			var got Tuple
			if got, err = s.In(ctx, Str("count"), Int(7), AnyInt); err == nil {
				err = s.Out(ctx, got...)
			}
		}
		return err
	}}.Run(b.Context(), "main", Options{})
	if err != nil || !result.OK() {
		b.Fatal(result, err)
	}
}

func TestACancelledRequestIsNotStuck(t *testing.T) {
	for range 200 {
		cancels, waits := make(chan context.CancelFunc, 1), make(chan struct{})
		result, err := Program{
			"main": func(ctx context.Context, s Space) error {
				err := s.Eval(ctx, "w")
				<-waits
				(<-cancels)()
				return errors.Join(err, second(s.In(ctx, Str("done"))))
			},
			"w": func(ctx context.Context, s Space) error {
				own, cancel := context.WithCancel(ctx)
				cancels <- cancel
				_, _ = s.In(own, Str("never"))
				return s.Out(ctx, Str("done"))
			},
		}.Run(t.Context(), "main", Options{Observe: func(e Event) {
			if e.String() == "w#1 in('never')" {
				close(waits)
			}
		}})
		if err != nil || !result.OK() {
			t.Fatal(result, err)
		}
	}
}
