package spec

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"ccscheck/linda"
)

// mostPairs runs a history that the first view allows, and gives the largest that its set becomes.
func mostPairs(t *testing.T, set *Set, history string) (most int) {
	t.Helper()
	f := set.Follow(worker).(follower)
	track := f[0]
	for _, event := range parseHistory(history) {
		if mismatches := f.Observe(event); mismatches != nil || set.Undecided() {
			t.Fatalf("at line %d: mismatches %v, undecided: %t", event.Line, mismatches, set.Undecided())
		}
		most = max(most, len(track.now.pairs))
	}
	return most
}

func TestSetStaysSmall(t *testing.T) {
	const huge = "1000000000000"
	twenty := "var " + series(20, ", ", "A%d") + " : int; process w = "
	for _, c := range []struct {
		name, view, history string
		most                int
	}{
		{"distinct", "random(" + series(200, ".", "out(201 - %d)") + ").NIL", series(200, "; ", "out(%d)"), 1},
		{"equal", "random(" + series(200, ".", "out(int)") + ").NIL", series(200, "; ", "out(%d)"), 1},
		{"value and type", "random(" + series(50, ".", "out(int).out(1).*.out(*)") + ").NIL", series(200, "; ", "out(1)"), 1},
		{"neither beats", "random(" + series(40, ".", "out(1, int).out(int, 1)") + ").NIL", series(80, "; ", "out(1, 1)"), 41},
		{"not and CNT", "random(" + series(20, ".", "not out(0).out(CNT(in(*)))") + ").NIL", series(20, "; ", "out(1); out(0)"), 1},
		{"dead bindings", twenty + "random(" + series(20, ".", "in(?A%d)") + ").NIL", series(20, "; ", "in(?int); got(%d)"), 1},
		{"equal values", twenty + series(20, ".", "in(?A%d)") + ".random(" + series(20, ".", "out(A%d)") + ").NIL",
			series(20, "; ", "in(?int); got(7)") + "; " + series(20, "; ", "out(7)"), 1},
		{"dead variable", "choice (in(?X).w | in(?int).w | in(?X).in(?X).out(X).w | NIL)", series(500, "; ", "in(?int); got(%d)") + "; out(500)", 3},
		{"lower bound", "rep(3,, rep(2,, out(1))).NIL", series(500, "; ", "out(1)"), 3},
		{"huge bounds", "rep(," + huge + ", out(1)).rep(2," + huge + ", out(1)).NIL", series(500, "; ", "out(1)"), 3},
		{"huge nested bounds", "rep(," + huge + ", rep(," + huge + ", out(1))).NIL", series(500, "; ", "out(1)"), 3},
		{"huge deadline", "choice (*.w | *.rep(," + huge + ", *).out(2).NIL)", series(500, "; ", "out(1)") + "; out(2)", 3},
		{"huge lower bound", "rep(,, out(1)).choice (rep(" + huge + ",, out(1)).NIL | NIL)", series(500, "; ", "out(1)"), 2},
		{"diamonds of jumps", "p1 " + diamonds(20_000), "out(1); out(1)", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !strings.HasPrefix(c.view, "var") {
				c.view = "var X : int; process w = " + c.view
			}
			if most := mostPairs(t, load(t, "spec V "+c.view+" endspec"), c.history+"; end"); most > c.most {
				t.Errorf("%d pairs, wanted at most %d", most, c.most)
			}
		})
	}
}

// diamonds gives processes that have 2ⁿ ways from the first to the last.
func diamonds(n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "process p%d = choice (p%d | p%[2]d)\n", i, i+1)
	}
	return text.String() + fmt.Sprintf("process p%d = choice (out(1).w | NIL)", n+1)
}

func TestTuplesOfManyFieldsCompete(t *testing.T) {
	ints := series(70, ", ", "int")
	set := loadBody(t, "choice (out("+ints+", 1).out('A').NIL | out("+ints+", int).NIL)")
	if got := verdict(set, "out("+series(71, ", ", "1")+"); end"); got != "2: out('A')" {
		t.Error(got)
	}
}

func TestMemoryDoesNotGrow(t *testing.T) {
	set := load(t, turns+`
spec Counts; process w = choice (in(*).w | if (CNT(in(*)) = CNT(out('turn', int)) + 1 then out(*).w else NIL)) endspec
spec Overlaps; var N, Dead : int;
process w = choice (rep(2,, random(in(str, ?Dead).out(*))).w | in('turn', ?N).out(str, N + 1).w | in(str, ?N).rep(1, 1000000000, *).w) endspec`)
	f := set.Follow(worker)
	events := parseHistory("in('turn', ?int); got('turn', 0); out('turn', 1)")
	n := 0
	rounds := func(count int) {
		for range count {
			n++
			events[1].Tuple[1], events[2].Tuple[1] = linda.Int(n), linda.Int(n+1)
			for _, event := range events {
				if mismatches := f.Observe(event); mismatches != nil {
					t.Fatal(mismatches)
				}
			}
		}
	}
	rounds(100)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	rounds(500_000)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 64<<10 || set.Undecided() {
		t.Errorf("a million requests allocated %d bytes; undecided: %t", allocated, set.Undecided())
	}
}

func TestLimitsGiveNoVerdict(t *testing.T) {
	const remembers = "choice (in(?int).w | in(?X).a) process a = choice (in(?int).a | out(X).NIL)"
	history := series(100, "; ", "in(?int); got(%d)") + "; " + series(100, "; ", "out(%d)")
	for _, c := range []struct {
		body   string
		limits limits
		want   string
	}{
		{remembers, limits{50, 50, 0, 0}, "it has more than the limit of 50 paths at once"},
		{remembers, limits{1000, 50, 10, 0}, "it has had more than the limit of 50 paths for 10 requests"},
		{"in(?X).if (CNT(out(X)) = 0 then rep(,, *).NIL else NIL)", limits{50, 50, 0, 2048}, "the values that its CNTs tell apart take more than the limit of 2.0 KiB"},
	} {
		set := load(t, "spec V; var X : int; process w = "+c.body+" endspec spec Other; process w = choice (not eval(*).w) endspec")
		set.views["w"][0].limits = c.limits
		warnings := collectWarnings(set)
		got := verdict(set, history+"; eval('w'); crash")
		if want := "301: not eval(*) and 302:"; got != want || !set.Undecided() {
			t.Errorf("got %q, wanted %q; undecided: %t", got, want, set.Undecided())
		}
		if want := file + ":1:6: the view V no longer checks w#1: " + c.want; len(*warnings) != 1 || (*warnings)[0] != want {
			t.Errorf("got %q, wanted %q", *warnings, want)
		}
	}
	set := loadBody(t, remembers)
	if got := verdict(set, series(500, "; ", "in(?int); got(%d)")+"; out(250); end"); got != "ok" || set.Undecided() {
		t.Errorf("below the limits: %s; undecided: %t", got, set.Undecided())
	}
}

// BenchmarkRequest gives the time for a request with its answer, through one view.
func BenchmarkRequest(b *testing.B) {
	turn := "in('turn', ?int); got('turn', 4); out('turn', 5)"
	for _, c := range []struct{ name, body, history string }{
		{"sequence", "in('turn', ?X).out('turn', X + 1).choice (NIL | w)", turn},
		{"wildcards", "choice (NIL | eval(*).a | *.w) process a = a", turn},
		{"choice of 5", "choice (" + series(4, " | ", "in('other', %d).w") + " | in('turn', ?X).out('turn', X + 1).w)", turn},
		{"rep", "rep(, 1000000000000, in('turn', ?X).out('turn', X + 1)).NIL", turn},
		{"CNT", "in('turn', ?X).if (CNT(in(*)) > CNT(out('turn', X + 1)) then out(*).w else NIL)", turn},
		{"random of 20", "random(" + series(20, ".", "out(%d)") + ").w", series(20, "; ", "out(%d)")},
		{"random of 20 equal", "random(" + series(20, ".", "out(int)") + ").w", series(20, "; ", "out(%d)")},
		{"random of 20 overlapping", "random(" + series(10, ".", "out(1, int).out(int, 1)") + ").w", series(20, "; ", "out(1, 1)")},
		{"random of 20 at worst", "random(" + series(20, ".", "not out(%d)") + ").w", series(20, "; ", "out(0)")},
	} {
		b.Run(c.name, func(b *testing.B) {
			set := loadBody(b, c.body)
			f, events := set.Follow(worker), parseHistory(c.history)
			b.ReportAllocs()
			for b.Loop() {
				for _, event := range events {
					if mismatches := f.Observe(event); mismatches != nil || set.Undecided() {
						b.Fatal(mismatches)
					}
				}
			}
			requests := b.N * (len(events) - strings.Count(c.history, "got"))
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(requests), "ns/request")
		})
	}
}
