package conform_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/conform"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A visit is a state after some events of a log.
type visit struct {
	state  lts.State
	events int
}

// takenBy gives the transitions of the runs that have just the labels of a log: those between a visit
// that the start reaches and one that reaches the end.
func takenBy(t *testing.T, l *lts.LTS, log []string) map[random.Step]bool {
	t.Helper()
	type arc struct {
		from visit
		step random.Step
	}
	start := visit{l.Initial(), 0}
	arcsTo, ends := map[visit][]arc{start: nil}, []visit{}
	for queue := []visit{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if from.events == len(log) {
			ends = append(ends, from)
		}
		for _, e := range l.Out(from.state) {
			to, label := visit{e.To, from.events}, l.Labels()[e.Label]
			if e.Label != lts.Tau {
				if to.events++; to.events > len(log) || log[from.events] != label {
					continue
				}
			}
			if _, isOld := arcsTo[to]; !isOld {
				queue = append(queue, to)
			}
			arcsTo[to] = append(arcsTo[to], arc{from, random.Step{From: int(from.state), Label: label, To: int(e.To)}})
		}
	}
	if len(ends) == 0 {
		t.Fatalf("%q is no trace", log)
	}
	taken := map[random.Step]bool{}
	for queue := ends; len(queue) > 0; queue = queue[1:] {
		for _, a := range arcsTo[queue[0]] {
			taken[a.step], queue = true, append(queue, a.from)
		}
		delete(arcsTo, queue[0])
	}
	return taken
}

func requireAllTaken(t *testing.T, l *lts.LTS, suite *conform.Suite) {
	t.Helper()
	quotient, err := bisim.Reduce(t.Context(), l, bisim.Options{By: bisim.Weak})
	check(t, err)
	taken := takenBy(t, quotient, nil)
	for _, log := range suite.Logs {
		maps.Copy(taken, takenBy(t, quotient, log))
	}
	if suite.Goal != conform.Transitions || !suite.Complete || len(taken) != quotient.Transitions() || suite.Covered != len(taken) || suite.States != quotient.States() {
		t.Fatalf("%+v takes %d transitions of\n%s", suite, len(taken), random.Text(quotient))
	}
}

func TestSuitesTakeEveryTransition(t *testing.T) {
	for seed := range 150 {
		r := random.New(seed)
		l := random.LTS(r, 12)
		spec, err := conform.Stored(l, conform.Options{})
		check(t, err)
		suite, err := spec.Tests(t.Context())
		check(t, err)
		requireAllTaken(t, l, suite)

		agent := agentOf(t, random.NewModel(r, false).String(), "Main")
		if l, err = agent.Explore(t.Context(), ccs.ExploreOptions{MaxStates: 150}); errors.Is(err, lts.ErrMaxStates) {
			continue
		}
		check(t, err)
		suite, err = conform.Agent(agent, conform.Options{}).Tests(t.Context())
		check(t, err)
		requireAllTaken(t, l, suite)
	}
}

// firedBy gives the positions of the prefixes that some run with the start of a log takes, by the plain rules.
func firedBy(t *testing.T, w *ccs.Walker, log []string, fired map[string]bool) (isWhole bool) {
	t.Helper()
	seen, conforms := map[visit]bool{{}: true}, false
	for queue := []visit{{}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		conforms = conforms || from.events == len(log)
		if len(seen) > 500 {
			return false
		}
		moves, err := w.Moves(t.Context(), from.state)
		check(t, err)
		for _, m := range moves {
			to := visit{m.To, from.events}
			if m.Label != "tau" {
				if to.events++; to.events > len(log) || log[from.events] != m.Label {
					continue
				}
			}
			for _, party := range []*ccs.Party{m.Sender, m.Receiver} {
				if party != nil {
					fired[party.Position] = true
				}
			}
			if !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	if !conforms {
		t.Fatalf("%q is no trace", log)
	}
	return true
}

// The walker takes equal text in two places for one state, so each prefix here has a continuation of its own.
func TestSuitesFireThePrefixesThatTheyClaim(t *testing.T) {
	compared := 0
	for seed := range 80 {
		r := random.New(seed)
		var text strings.Builder
		var positions []string
		const agents, prefixes = 4, 3
		for i := range agents {
			fmt.Fprintf(&text, "A%d(n) = 0\n", i)
			for j := range prefixes {
				action := random.Pick(r, "a", "b", "'a", "tau", "c", "'c", "d", "'d")
				fmt.Fprintf(&text, "+ if n > %d then\n%s.A%d(n + %d)\n", r.IntN(12)-8, action, r.IntN(agents), 1+i*prefixes+j)
				positions = append(positions, fmt.Sprintf("model.ccs:%d:1", strings.Count(text.String(), "\n")))
			}
			text.WriteString(";\n")
		}
		agent := agentOf(t, text.String(), `(A0(0) | A1(0)) \ {c, d}`)
		suite, err := conform.Agent(agent, conform.Options{Explore: ccs.ExploreOptions{MaxStates: 60}}).Tests(t.Context())
		check(t, err)
		w, err := agent.Walker(t.Context())
		check(t, err)
		fired, isWhole := map[string]bool{}, suite.Goal == conform.Prefixes
		for _, log := range append(suite.Logs, nil) {
			isWhole = isWhole && firedBy(t, w, log, fired)
		}
		if !isWhole {
			continue
		}
		compared++
		claimed := suite.Total - len(suite.Unfired)
		found := 0
		for _, position := range positions {
			if fired[position] && !slices.ContainsFunc(suite.Unfired, func(p conform.Prefix) bool { return p.Position == position }) {
				found++
			}
		}
		if found != claimed || suite.Covered != claimed || suite.Complete != (suite.Unfired == nil) {
			t.Fatalf("seed %d: %+v fires %v in\n%s", seed, suite, fired, &text)
		}
	}
	if compared < 10 {
		t.Errorf("only %d suites were compared", compared)
	}
}

func TestGeneratedLogsOfTheGalleryConform(t *testing.T) {
	for _, c := range [][2]string{
		{"classic/abp", "Protocol"}, {"classic/abp", "Lossy"}, {"protocols/window", "Sys"}, {"bench/scheduler", "Sys"},
		{"threads/peterson", "Main"}, {"threads/bakery", "Main"},
	} {
		var first *conform.Suite
		for workers := 1; workers <= 2; workers++ {
			spec, err := conform.Load(t.Context(), "example:"+c[0], c[1], conform.Options{Explore: ccs.ExploreOptions{MaxStates: 3000, Workers: workers}})
			check(t, err)
			suite, err := spec.Tests(t.Context())
			check(t, err)
			if first != nil {
				if !reflect.DeepEqual(first, suite) {
					t.Errorf("%s: the suite depends on the workers", c)
				}
				continue
			}
			first = suite
			for _, log := range suite.Logs {
				if err := feedLog(t, spec, strings.Join(log, "\n")); err != nil || suite.Events() == 0 {
					t.Errorf("%s: %v, with %d events", c, err, suite.Events())
				}
			}
		}
	}
}

func TestWalksFindDeepPrefixes(t *testing.T) {
	spec := specOf(t, "P(n, m) = up.P(n + 1, m) + down.P(0, m + 1) + if n == 200 then top.0;", "P(0, 0)", 100)
	suite, err := spec.Tests(t.Context())
	check(t, err)
	last := suite.Logs[len(suite.Logs)-1]
	if !suite.Complete || suite.Covered != 3 || last[len(last)-1] != "top" {
		t.Errorf("got %+v", suite)
	}
	check(t, feedLog(t, spec, strings.Join(last, "\n")))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func TestWriteReplacesOnlyItsOwnLogs(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "logs")
	large, small := &conform.Suite{Logs: [][]string{{"a"}, {"b"}, {"c"}}}, &conform.Suite{Logs: [][]string{{"d"}}}
	paths, err := large.Write(folder)
	check(t, err)
	kept, last := filepath.Join(folder, "kept.log"), readFile(t, paths[2])
	check(t, os.WriteFile(kept, []byte(last), 0o666))

	check(t, os.WriteFile(paths[2], []byte(last+"# mine\n"), 0o666))
	_, err = small.Write(folder)
	requireError(t, "an edited log", err, "test-003.log is not a generated log, or has been edited")
	if !strings.HasSuffix(readFile(t, paths[0]), "\na\n") || !strings.HasSuffix(readFile(t, paths[2]), "# mine\n") {
		t.Error("the folder was changed")
	}

	renamed := filepath.Join(folder, "test-100.log")
	check(t, os.Remove(paths[2]))
	check(t, os.WriteFile(renamed, []byte(last), 0o666))
	_, err = small.Write(folder)
	requireError(t, "a renamed log", err, "test-100.log is not a generated log")
	check(t, os.Remove(renamed))

	check(t, os.WriteFile(paths[2], []byte(strings.ReplaceAll(last, "\n", "\r\n")), 0o666))
	_, err = small.Write(folder)
	check(t, err)
	left, err := filepath.Glob(filepath.Join(folder, "*"))
	check(t, err)
	if !slices.Equal(left, []string{kept, paths[0]}) || !strings.HasSuffix(readFile(t, paths[0]), "\nd\n") {
		t.Errorf("got %q", left)
	}
}
