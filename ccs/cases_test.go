package ccs_test

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/lts"
)

// The verdicts in these files were computed by an independent interpreter, unless a file says otherwise.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*.ccs")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		model, err := ccs.Load(t.Context(), file, ccs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for claim, outcome := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
			if !outcome.Passed(claim) {
				t.Errorf("%s: %s is %v (%v)", file, claim.Title, outcome.Verdict, errors.Join(outcome.Fault, outcome.Stop))
			}
		}
	}
}

func TestQuotientSizes(t *testing.T) {
	text, err := os.ReadFile("testdata/cases/sizes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		if testing.Short() && len(row[3]) > 5 {
			continue
		}
		constants := map[string]string{}
		for _, define := range strings.Fields(row[2]) {
			name, expr, _ := strings.Cut(define, "=")
			constants[name] = expr
		}
		l := exploreExample(t, row[0], row[1], constants)
		var got []string
		for _, by := range []bisim.Relation{bisim.Strong, bisim.Branching, bisim.Weak} {
			quotient, err := bisim.Reduce(t.Context(), l, bisim.Options{By: by})
			if err != nil {
				t.Fatal(err)
			}
			if got = append(got, strconv.Itoa(quotient.States())); by == bisim.Strong {
				got = append(got, strconv.Itoa(quotient.Transitions()))
			}
		}
		if !slices.Equal(got, row[3:]) {
			t.Errorf("%v: got %v", row, got)
		}
	}
}

func exampleAgent(t testing.TB, name, process string, constants map[string]string) *ccs.Agent {
	t.Helper()
	model, err := ccs.Load(t.Context(), "example:"+name, ccs.Options{Constants: constants})
	if err != nil {
		t.Fatal(err)
	}
	agent, err := model.Agent(t.Context(), process)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func exploreExample(t testing.TB, name, process string, constants map[string]string) *lts.LTS {
	t.Helper()
	l, err := exampleAgent(t, name, process, constants).Explore(t.Context(), ccs.ExploreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestStatesAreTermsInNormalForm(t *testing.T) {
	for text, want := range map[string]int{
		`P = a.P`:                                              1,
		`P = a.b.0 + c.b.0`:                                    3,
		`P = c(x: 1..9).done.P`:                                2,
		`P = par i in 1..30 . job.0`:                           31,
		`P = (a.P) \ {b}`:                                      1,
		`P = (job.'next.0 | next.P) \ {next}`:                  2,
		`P = a.P[b/a, a/b]`:                                    2,
		`P = a.((P \ {c})[d/e] / {f})`:                         2,
		`P = go.(a.0 | b.0) + go.((a.0 | 0) | b.0)`:            5,
		`P = Q(0); Q(n) = if n < 999 then up.Q(n + 1) + tau.P`: 1000,
	} {
		size, err := agentOf(t, text, "P").Count(t.Context(), ccs.ExploreOptions{MaxStates: 5000})
		if err != nil || size.States != want {
			t.Errorf("%s: got %d states (%v), want %d", text, size.States, err, want)
		}
	}
}

func TestAFaultNeedsAMoveThatFires(t *testing.T) {
	const text = `Stack(xs) = push(x).Stack([x] + xs) + pop.Stack(tail(xs));
		Good = (Stack([]) | 'push(1).'pop.done.0) \ {push, pop};
		Bad = (Stack([]) | 'push(1).'pop.done.'pop.0) \ {push, pop};`
	if _, err := agentOf(t, text, "Good").Count(t.Context(), ccs.ExploreOptions{}); err != nil {
		t.Errorf("Good: %v", err)
	}
	_, err := agentOf(t, text, "Bad").Count(t.Context(), ccs.ExploreOptions{})
	fault, ok := errors.AsType[*ccs.Error](err)
	if !ok || fault.Line != 1 || !slices.Equal(fault.Trace, []string{"tau", "tau", "done", "tau"}) {
		t.Errorf("Bad: got %v", err)
	}
}
