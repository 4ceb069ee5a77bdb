package spec

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ccscheck/linda"
)

const turns = `spec Turns;
var N : int;
process w = in('turn', ?N). out('turn', N + 1). choice (NIL | w)
endspec

spec NeverSpawns;
process w = choice (NIL | eval(*).stuck | *.w);
process stuck = stuck
endspec
`

var file = filepath.Join("dir", "w.spec")

func TestMismatchHasPlaces(t *testing.T) {
	f := load(t, turns).Follow(worker)
	events := parseHistory("in('turn', ?int); got('turn', 4); out('turn', 4)")
	f.Observe(events[0])
	f.Observe(events[1])
	events[1].Tuple[1] = linda.Int(0) // the tuples are the caller's again
	got := f.Observe(events[2])
	events[2].Tuple[1] = linda.Int(0)
	want := []linda.Mismatch{{
		Event: linda.Event{Line: 3, Instance: worker, Kind: linda.Out, Tuple: linda.Tuple{linda.Str("turn"), linda.Int(4)}},
		View:  "Turns", Place: linda.Place{File: file, Line: 1, Column: 6, Text: "spec Turns;"},
		Expected: []linda.Expectation{{Text: "out('turn', 5)", Place: linda.Place{File: file, Line: 3, Column: 29, Text: strings.Split(turns, "\n")[2]}}},
	}}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b linda.Field) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
}

func TestViewsAreIndependent(t *testing.T) {
	set := load(t, turns)
	for history, want := range (histories{
		"in('turn', ?int); got('turn', 4); out('turn', 5); end": "ok",
		"out(1); out(2); eval('w'); out(3); out(4); crash":      "1: in('turn', ?int) and 4:",
		"out(1); crash": "1: in('turn', ?int) and 2: NIL | eval(*) | *",
		"crash":         "1: in('turn', ?int) and 1: NIL | eval(*) | *",
	}) {
		if got := verdict(set, history); got != want {
			t.Errorf("%s: got %q, wanted %q", history, got, want)
		}
	}
	if warnings := set.Warnings(); len(warnings) != 1 || warnings[0].Line != 8 || !strings.Contains(warnings[0].Message, "cycle of jumps") {
		t.Errorf("warnings: %v", warnings)
	}
}

func TestLoadReportsEveryFile(t *testing.T) {
	files := fstest.MapFS{"a.spec": {Data: []byte("spec A process a = b endspec")}, "a-b.spec": {Data: []byte("spec")}}
	_, err := Load(t.Context(), files, ".")
	if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), "a.spec:1:20: ") || !strings.Contains(err.Error(), "a-b.spec:1:5: ") {
		t.Errorf("got %v", err)
	}
	files["a.spec"].Data, files["a-b.spec"].Data = []byte("spec A process a = NIL endspec"), []byte("spec A process a-b = NIL endspec")
	set, err := Load(t.Context(), files, ".")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"a", "a-b"}, set.Processes()); diff != "" {
		t.Error(diff)
	}
}

func TestArithmeticErrorDropsItsPath(t *testing.T) {
	set := load(t, `spec V; var X : int; process w = in(?X). choice (
  out(1 DIV X).NIL
| out(int).out(9223372036854775807 + 1).NIL
| not out(1 MOD X).NIL
| if ((X # 0) AND (2 DIV X = 1) then NIL else read(1).NIL)
| if (3 DIV X = 1 then NIL else NIL))
endspec`)
	warnings := collectWarnings(set)
	for history, want := range (histories{"; out(0); end": "4:", "; end": "3: out(int) | read(1)", "; in(1)": "3: out(int) | read(1)"}) {
		if got := verdict(set, "in(?int); got(0)"+history); got != want {
			t.Errorf("%s: got %q, wanted %q", history, got, want)
		}
	}
	slices.Sort(*warnings)
	if diff := cmp.Diff([]string{
		file + ":2:9: division by zero in 1 DIV 0, so w#1 drops this path",
		file + ":3:36: integer overflow in 9223372036854775807 + 1, so w#1 drops this path",
		file + ":4:13: division by zero in 1 MOD 0, so w#1 drops this path",
		file + ":6:9: division by zero in 3 DIV 0, so w#1 drops this path",
	}, *warnings); diff != "" {
		t.Error(diff)
	}
}

// TestConcurrentFollowers means most under the race detector.
func TestConcurrentFollowers(t *testing.T) {
	set := loadBody(t, "in(?X).choice (out(CNT(*) DIV X).w | out(1).w)")
	warnings := collectWarnings(set)
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			if f := set.Follow(linda.Instance{Process: "other", Number: n}); f != nil {
				t.Errorf("a process with no file has the follower %v", f)
			}
			if got := verdict(set, "in(?int); got(0); out(1); end"); got != "4: in(?int)" {
				t.Error(got)
			}
		})
	}
	group.Wait()
	if len(*warnings) != 2 || (*warnings)[0] != "the process other runs unchecked: there is no other.spec in dir" || set.Undecided() {
		t.Errorf("warnings: %q", *warnings)
	}
}

func TestSenselessEventsReportAtMostOnce(t *testing.T) {
	set := loadBody(t, "choice (in(?X, ?S).out(X, S).w | if (inp(?X) then out(CNT(in(X, ?str))).w else w) | *.w)")
	events := append(parseHistory("in(?int, ?str); inp(?int); out(?int); out; eval; got; got('a'); got(1, 'a'); none; cancel; start; end; crash"),
		linda.Event{}, linda.Event{Kind: 200})
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f, reports := set.Follow(worker), 0
		for range 10 {
			reports += len(f.Observe(events[random.IntN(len(events))]))
		}
		if reports > 1 {
			t.Fatalf("%d reports", reports)
		}
	}
}

func TestExpectedIsBounded(t *testing.T) {
	set := loadBody(t, "choice ("+series(1000, " | ", "out(%d).NIL | out(%[1]d).w")+")")
	want := "1: " + series(maxExpected, " | ", "out(%d)") + " | …"
	if got := verdict(set, "end"); got != want {
		t.Errorf("got %s", got)
	}
}

// series joins a format's texts for 1 to n.
func series(n int, separator, format string) string {
	texts := make([]string, n)
	for i := range texts {
		if texts[i] = format; strings.Contains(format, "%") {
			texts[i] = fmt.Sprintf(format, i+1)
		}
	}
	return strings.Join(texts, separator)
}
