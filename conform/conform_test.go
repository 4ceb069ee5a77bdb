package conform_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"ccscheck/ccs"
	"ccscheck/conform"
	"ccscheck/lts"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func agentOf(t testing.TB, text, process string) *ccs.Agent {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "model.ccs", text, ccs.Options{})
	check(t, err)
	agent, err := model.Agent(t.Context(), process)
	check(t, err)
	return agent
}

func specOf(t testing.TB, text, process string, maxStates int) *conform.Spec {
	t.Helper()
	return conform.Agent(agentOf(t, text, process), conform.Options{Explore: ccs.ExploreOptions{MaxStates: maxStates}})
}

func checkerOf(t testing.TB, spec *conform.Spec) *conform.Checker {
	t.Helper()
	checker, err := spec.Checker(t.Context())
	check(t, err)
	return checker
}

func feedLog(t testing.TB, spec *conform.Spec, log string) error {
	t.Helper()
	return checkerOf(t, spec).FeedLog(t.Context(), "log", strings.NewReader(log))
}

func requireError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", what, err, want)
	}
}

func TestLabels(t *testing.T) {
	spec := specOf(t, `
		enum Msg = {ack, data(seq: 0..3, body)};
		symmetric Site = 2;
		chan bit: 0..1;
		chan wide, own: 0..1000000000;
		P = any(x).'any(x).P + bit(b).P + wide(n).P + own(n: -1..0).P + pair(x: 1..3, y: 1..x).P + at[1, ack](data(=2, _)).P + bare.P;`, "P", 0)
	for _, c := range []struct{ log, want string }{
		{"any({3, 1, 2})\n ' any ( 1..3 ) ", ""},
		{"any(map{2: ack, 1: \"a # b\"}) # both orders\n'any(map{1:'a # b',2:ack})#", ""},
		{"any(bag{2, 1, 2})\n'any(bag{1,2,2})\nany(007)\n'any(+7)", ""},
		{"any(9223372036854775807)\n\"'any(9223372036854775807)\" # as in an .aut file", ""},
		{"any([Site2, data(1, [true])])\ntau\n'any([Site2,data(1,[true])])\ntau", ""},
		{"at[1, ack](data(2, 5))\nwide(999999999)\nown(-1)\npair(2, 2)\nbit(1)\nbare", ""},
		{"any([1, 2])\n'any([2, 1])", "log:2: the model cannot do 'any([2, 1]), which is event 2\n  it could have done: 'any([1,2])"},
		{"any(\"ack\")\n'any(ack)", "cannot do 'any(ack)"},
		{"# a comment\n\nbit(2)", "log:3: the model cannot do bit(2), which is event 1\n  it could have done: bit(0)  bit(1)  any(x)  "},
		{"wide(-1)", "done: wide(n: 0..1000000000)  any(x)"},
		{"own(1)", "done: own(-1)  own(0)  any(x)"},
		{"pair(1, 2)", "done: pair(1,1)  pair(2,1)  pair(2,2)  pair(3,1)"},
		{"at[1, ack](data(1, 5))", "done: at[1,ack](data(=2, _))  any(x)"},
		{"any(1, 2)", "cannot do"},
		{"'bare", "cannot do"},
		{"any([nack])", "nack is not a value of the model"},
		{"any(Site3)", "Site3 is not a value of the model"},
		{"any(data(4, 0))", "data(4,0) is not a value of the model"},
		{"any(map{1: 1, 1: 2})", "is not a value of the model"},
		{"any(1", "log:1: found any(1, wanted a label"},
		{"any()", "wanted a label"},
		{"any(1]", "wanted a label"},
		{"at[1, ack)(data(2, 5))", "wanted a label"},
		{"any([1,])", "wanted a label"},
		{"any([1 2])", "wanted a label"},
		{`any("a\nb")`, "a backslash may only escape"},
		{`any("\\n\"])")` + "\n" + `"'any('\\n\x22])')" # a "comment"`, ""},
		{"12:00 INFO bare", "wanted a label"},
		{"bare\nb\x00a\x00", "log:2: b\ufffda\ufffd is not text"},
		{"bare\nany(\"" + strings.Repeat("x", 1<<17) + "\")", ""},
		{"bare\n" + strings.Repeat("x", 8<<20+1), "log:2: the line is longer than the limit of 8 MiB"},
	} {
		requireError(t, c.log[:min(len(c.log), 80)], feedLog(t, spec, c.log), c.want)
	}
}

func TestLogsAsTheyAreSaved(t *testing.T) {
	spec := specOf(t, unboundedQueue, "Queue([])", 0)
	const log, want = "in(\"é\")\n\n# next\n'out('é')\n'out(1)", "log:5: the model cannot do 'out(1), which is event 3"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(log, "\n", "\r\n"))
	check(t, err)
	for _, saved := range []string{log, log + "\n", "\ufeff" + log, strings.ReplaceAll(log, "\n", " \r\n"), strings.ReplaceAll(log, "\n", "\r"), wide} {
		requireError(t, saved, feedLog(t, spec, saved), want)
		requireError(t, saved, checkerOf(t, spec).FeedLog(t.Context(), "log", iotest.OneByteReader(strings.NewReader(saved))), want)
	}
}

func TestHalfALineIsNoEvent(t *testing.T) {
	log := io.MultiReader(strings.NewReader("ab\na"), iotest.ErrReader(context.DeadlineExceeded))
	err := checkerOf(t, specOf(t, "P = ab.P;", "P", 0)).FeedLog(t.Context(), "log", log)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAStreamDepartsBeforeItEnds(t *testing.T) {
	log, writer := io.Pipe()
	defer func() { check(t, log.Close()) }()
	go func() { _, _ = io.WriteString(writer, "in(1)\r\n'out(2)\r") }() // and the stream stays open
	requireError(t, "stream", checkerOf(t, specOf(t, unboundedQueue, "Queue([])", 0)).FeedLog(t.Context(), "log", log), "log:2: the model cannot")
}

func TestEndlessSilentSteps(t *testing.T) {
	spec := specOf(t, "Up(n) = tau.Up(n + 1) + a.Up(0) + keep.Kept(n); Kept(n) = b.Kept(n) + 'say(n).Up(0);", "Up(0)", 2000)
	check(t, feedLog(t, spec, strings.Repeat("a\n", 600)+"keep\n"+strings.Repeat("b\n", 10)+"'say(20)\na"))
	if err := feedLog(t, spec, "keep\n'say(1000000)"); !errors.Is(err, conform.ErrSilentSteps) || !errors.Is(err, lts.ErrMaxStates) {
		t.Errorf("a run that is out of reach: got %v", err)
	}
}

func TestAFaultIsFinal(t *testing.T) {
	checker := checkerOf(t, specOf(t, "P = in(x).'out(6 / x).P;", "P", 0))
	for _, label := range []string{"in(2)", "'out(3)"} {
		check(t, checker.Feed(t.Context(), label))
	}
	for _, label := range []string{"in(0)", "in(1)"} {
		if fault, ok := errors.AsType[*ccs.Error](checker.Feed(t.Context(), label)); !ok || fault.Message != "division by zero" || checker.Events() != 2 {
			t.Errorf("%s: got %v after %d events", label, fault, checker.Events())
		}
	}
}

func TestGoroutinesShareAChecker(t *testing.T) {
	checker := checkerOf(t, specOf(t, "P(i) = up[i].down[i].P(i);", "par i in 0..3 . P(i)", 0))
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			for range 50 {
				if err := errors.Join(checker.Feed(t.Context(), fmt.Sprintf("up[%d]", i)), checker.Feed(t.Context(), fmt.Sprintf("down[%d]", i))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if checker.Events() != 400 {
		t.Errorf("got %d events", checker.Events())
	}
}

func TestMemoryDoesNotGrowWithTheLog(t *testing.T) {
	checker := checkerOf(t, specOf(t, unboundedQueue, "Queue([])", 0))
	inUse := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, padding := inUse(), strings.Repeat("x", 2000)
	for i := range 10_000 { // 20 MB of different strings
		check(t, checker.FeedLog(t.Context(), "log", strings.NewReader(fmt.Sprintf("in('%d%s')\n'out('%[1]d%[2]s')", i, padding))))
	}
	if grown := inUse() - before; grown > 10<<20 || checker.Events() != 20_000 {
		t.Errorf("%d events kept %d bytes", checker.Events(), grown)
	}
}

func TestStoredLabels(t *testing.T) {
	const aut = "des (0, 5, 5)\n(0, \"r(d1, {2, 1})\", 1)\n(1, tau, 2)\n(2, \"b|a\", 3)\n(3, \"G !1 #2\", 4)\n(4, \"#\", 0)\n"
	l, err := lts.ReadAut(t.Context(), bytes.NewReader([]byte(aut)), lts.AutOptions{})
	check(t, err)
	spec, err := conform.Stored(l, conform.Options{})
	check(t, err)
	err = feedLog(t, spec, "r(d1,{1,2})\na | b\n\"G !1 #2\"\n\"#\"\nr(d2)")
	if d, ok := errors.AsType[*conform.Departure](err); !ok || d.Event != 5 || !slices.Equal(d.Offered, []string{"r(d1, {2, 1})"}) {
		t.Errorf("got %v", err)
	}
	suite, err := spec.Tests(t.Context())
	check(t, err)
	paths, err := suite.Write(t.TempDir())
	check(t, err)
	checker := checkerOf(t, spec)
	check(t, checker.FeedLog(t.Context(), "log", strings.NewReader(readFile(t, paths[0]))))
	if checker.Events() != 4 {
		t.Errorf("the generated log has %d events", checker.Events())
	}
}

func storedSpec(t *testing.T, label string) *conform.Spec {
	t.Helper()
	b := lts.NewBuilder(t.Context())
	b.Add(0, b.Label(label), 1)
	b.Add(1, b.Label("end"), 2)
	l, err := b.Build(0)
	check(t, err)
	spec, err := conform.Stored(l, conform.Options{})
	check(t, err)
	return spec
}

func TestAnyStoredLabelCanBeLogged(t *testing.T) {
	for _, label := range []string{"", "tau ", " a", "a(1) b ", "a\nb", "a\rb", `"a"`, `a" # "b #`, `\x22 #`, `\x22`, `# \`, "\ufeffa"} {
		spec := storedSpec(t, label)
		suite, err := spec.Tests(t.Context())
		check(t, err)
		paths, err := suite.Write(t.TempDir())
		check(t, err)
		requireError(t, label, feedLog(t, spec, readFile(t, paths[0])), "")
	}
}

func TestSpellingsOfStoredLabels(t *testing.T) {
	for _, c := range []struct{ label, log, want string }{
		{"s({1, 2})|t('x')", `t("x") | s({2,1})`, ""},
		{`say("a # b")`, `"say("a # b")"`, ""},
		{"G !1", `"G !1" # the "first"`, ""},
		{"a ", "a", "cannot do"},
		{"a(1)", "a(1]", "cannot do"},
		{`a("x\ny")`, `a("xny")`, "cannot do"},
	} {
		requireError(t, c.log, feedLog(t, storedSpec(t, c.label), c.log), c.want)
	}
}
