package workbench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/internal/ui/watch"
	"ccscheck/linda"
)

// randomEvents gives a history whose answers need not be tuples that were put.
func randomEvents(r *rand.Rand, count int) (events []linda.Event) {
	latest := make([]linda.Event, 4)
	for line := 2; len(events) < count; line++ {
		lane := r.IntN(len(latest))
		last := latest[lane]
		e := linda.Event{Line: line, Instance: last.Instance, Tuple: linda.Tuple{linda.Str("("), linda.Int(r.IntN(4))}}
		switch {
		case last.Kind == 0 || last.Kind == linda.Crash || last.Refused:
			e.Kind, e.Instance = linda.Start, linda.Instance{Process: "p", Number: line}
		case last.Kind == linda.In || last.Kind == linda.Read:
			e.Kind = random.Pick(r, linda.Got, linda.Got, linda.Cancel, linda.Crash)
		case last.Kind == linda.Inp:
			e.Kind = random.Pick(r, linda.Got, linda.None)
		case last.Kind == linda.Got && r.IntN(5) == 0:
			e.Kind = linda.Return
		default:
			e.Kind, e.Refused = random.Pick(r, linda.Out, linda.Out, linda.In, linda.Inp, linda.Read), r.IntN(12) == 0
		}
		latest[lane], events = e, append(events, e)
	}
	return events
}

func TestARecordingAgreesWithTheLiveView(t *testing.T) {
	for seed := range 50 {
		events, run, live := randomEvents(random.New(seed), 100), newRecordedRun(), watch.State{}
		for _, e := range events {
			run.add(e)
		}
		for at, e := range events {
			live.Apply(e)
			tuples, piles := run.spaceAfter(at)
			got, want := []string{fmt.Sprint(tuples)}, []string{fmt.Sprint(live.Tuples)}
			for _, p := range piles {
				got = append(got, fmt.Sprint(p.Tuple, p.Copies))
			}
			for tuple, copies := range live.Contents() {
				want = append(want, fmt.Sprint(tuple, copies))
			}
			for _, index := range run.waitingAfter(at) {
				got = append(got, events[index].String())
			}
			for _, request := range live.Waiting() {
				want = append(want, request.String())
			}
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, after line %d: got %q, want %q", seed, e.Line, got, want)
			}
		}
	}
}

func TestAMismatchMarksTheFieldsThatDiffer(t *testing.T) {
	long := strings.Repeat("x", 100)
	for _, c := range []struct {
		found  linda.Tuple
		wanted []string
		want   string
	}{
		{linda.Tuple{linda.Str("a, 'b)"), linda.Int(1)}, []string{`out('a, \'b)', 2)`}, `out('a, \'b)', «1») [out('a, \'b)', «2»)]`},
		{linda.Tuple{linda.Int(1), linda.Int(2)}, []string{"out(int, str)"}, "out(1, «2») [out(int, «str»)]"},
		{linda.Tuple{linda.Int(1)}, []string{"NIL", "in(2)", "not out(*)"}, "out(1) [NIL in(2) not out(*)]"},
		{linda.Tuple{linda.Int(1)}, []string{"out(2, 2)", "out(1, 2)"}, "out(1) [out(«2», «2») out(1, «2»)]"},
		{linda.Tuple{}, []string{"out(1)"}, "out() [out(«1»)]"},
		{
			linda.Tuple{linda.Str(long + "1" + long)}, []string{"out('" + long + "2" + long + "')"},
			"out(«'xxxxxxxxxxxxxxxxxx…xxxxxxxxx1xxxxxxxxx…») [out(«'xxxxxxxxxxxxxxxxxx…xxxxxxxxx2xxxxxxxxx…»)]",
		},
	} {
		m := linda.Mismatch{Event: linda.Event{Kind: linda.Out, Tuple: c.found}}
		for _, text := range c.wanted {
			m.Expected = append(m.Expected, linda.Expectation{Text: text})
		}
		if got := compareFields(m); fmt.Sprint(got.found, got.wanted) != c.want {
			t.Errorf("got %s %s, want %s", got.found, got.wanted, c.want)
		}
	}
}

func TestMismatchesPastThoseListedAreMarkedAndFound(t *testing.T) {
	history := counting(2)
	for i := range mostListed + 5 {
		history += fmt.Sprintf(`{"process":"idler#%d","event":"start"}`+"\n"+`{"process":"idler#%[1]d","event":"out","tuple":[1]}`+"\n", i+1)
	}
	s := serve(t, Options{File: folder(t, "run.jsonl", history, "idler.spec", "spec Idles; process idler = NIL endspec")})
	opened, _ := ask[openedHistory](t, s, "history", historyRequest{Source: "served"})
	last, _ := ask[hit](t, s, "search", searchRequest{View: opened.View, Text: "Mismatch", From: -1, Backward: true})
	if last != (hit{opened.Events - 1, opened.Found, mostListed + 5}) || len(opened.Mismatches) != mostListed {
		t.Fatalf("the last of %d mismatches is %+v", opened.Found, last)
	}
	now, _ := ask[moment](t, s, "moment", momentRequest{opened.View, last.At})
	if len(now.Mismatches) != 1 || !now.Events[len(now.Events)-1].Mismatch {
		t.Errorf("got %+v", now.Mismatches)
	}
}

func TestAServedHistoryMayBeLargerThanAPickedOne(t *testing.T) {
	blank := strings.Repeat(" ", 1<<20) + "\n"
	s := serve(t, Options{File: folder(t, "run.jsonl", counting(2)+strings.Repeat(blank, maxUpload>>20))})
	if opened, failure := ask[openedHistory](t, s, "history", historyRequest{Source: "served"}); opened.Events != 3 {
		t.Errorf("got %d events, and %q", opened.Events, failure)
	}
}

func BenchmarkAMomentOfAMillionEvents(b *testing.B) {
	run := newRecordedRun()
	for _, e := range randomEvents(random.New(1), 1_000_000) {
		run.add(e)
	}
	for b.Loop() {
		run.spaceAfter(len(run.events) - 1)
		run.waitingAfter(len(run.events) - 1)
	}
}
