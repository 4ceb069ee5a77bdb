// Package examples tests the example programs in its folders, by building and running them.
package examples

import (
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccscheck/linda"
)

var examples = []struct {
	name   string
	answer string
	// invariant checks the history of a correct run, where the answer alone says too little.
	invariant func(*testing.T, []linda.Event)
	// bug has a pattern for each mismatch that -bug causes, in sorted order: instance, view, found, expected.
	// It leaves open only what the schedule decides.
	bug []string
}{
	{
		name: "philosophers", answer: "3 philosophers ate 4 meals each\n", invariant: tableManners,
		bug: []string{`master#1 LaysTheTable out('ticket') eval('philosopher')`},
	},
	{
		name: "readers-writers", answer: strings.Repeat("a reader saw a total of 100\n", 2) + "cash 80, bank 20\n",
		invariant: writersAreAlone,
		bug: []string{
			`writer#1 WritesAlone in('writers', ?int) read('readers', 0)`,
			`writer#2 WritesAlone in('writers', ?int) read('readers', 0)`,
		},
	},
	{
		name: "matrix", answer: product(),
		bug: []string{`worker#_ Multiplies out('cell', 1, 1, 155) out('cell', 1, 1, 154)`},
	},
	{
		name: "primes", answer: fmt.Sprintln(primesBelow(250)),
		bug: []string{`worker#_ Sieves read('prime after', 1, ?int) out('next task', -1)`},
	},
	{
		name: "queens", answer: "10 solutions\n",
		bug: []string{
			`worker#1 Searches out('searched', _) out('solution', _, _, _, _, _)`,
			`worker#2 Searches out('searched', _) out('solution', _, _, _, _, _)`,
			`worker#3 Searches out('searched', _) out('solution', _, _, _, _, _)`,
			`worker#4 Searches out('searched', _) out('solution', _, _, _, _, _)`,
			`worker#5 Searches out('searched', _) out('solution', _, _, _, _, _)`,
		},
	},
	{
		name: "arithmetic", answer: sums,
		bug: []string{`master#1 SetsSums out(1, 43) eval('worker')`},
	},
}

var sums = fmt.Sprintf("5 + 6 = %d\n9 - 2 = %d\n6 * 7 = %d\n17 / 5 = %d\n", 5+6, 9-2, 6*7, 17/5)

func product() string {
	a, b := [2][3]int{{1, 2, 3}, {4, 5, 6}}, [3][2]int{{7, 8}, {9, 10}, {11, 12}}
	var p [2][2]int
	for i := range a {
		for k := range b {
			for j := range b[k] {
				p[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return fmt.Sprintf("%v\n%v\n", p[0], p[1])
}

func primesBelow(limit int64) (primes []int64) {
	for n := range limit {
		if big.NewInt(n).ProbablyPrime(0) { // exact below 2⁶⁴
			primes = append(primes, n)
		}
	}
	return primes
}

// tableManners checks that the room never holds all three philosophers, and that each eats four times.
func tableManners(t *testing.T, history []linda.Event) {
	inRoom, forks := 0, map[linda.Instance]int{}
	for _, e := range history {
		switch action := e.Action(); {
		case e.Instance.Process != "philosopher":
		case action == "got ('ticket')":
			inRoom++
		case action == "out('ticket')":
			inRoom--
		case strings.HasPrefix(action, "got ('fork'"):
			forks[e.Instance]++
		}
		if inRoom > 2 {
			t.Errorf("line %d: %d philosophers are in the room", e.Line, inRoom)
		}
	}
	if got := slices.Collect(maps.Values(forks)); !slices.Equal(got, []int{8, 8, 8}) {
		t.Errorf("forks picked up: %v; want 8 for each of three", forks)
	}
}

// writersAreAlone checks that no one else touches the money between a writer's first and last use of it.
func writersAreAlone(t *testing.T, history []linda.Event) {
	var users []linda.Instance
	for _, e := range history {
		if len(e.Tuple) > 0 && (e.Tuple[0].Str() == "cash" || e.Tuple[0].Str() == "bank") {
			users = append(users, e.Instance)
		}
	}
	users = slices.Compact(users)
	writers := slices.DeleteFunc(slices.Clone(users), func(i linda.Instance) bool { return i.Process != "writer" })
	if len(writers) != 2 {
		t.Errorf("the money was used in turn by %v; want each writer once", users)
	}
}

func TestCorrectRuns(t *testing.T) {
	for _, example := range examples {
		t.Run(example.name+"/goroutines", func(t *testing.T) {
			wantClean(t, run(t, example.name), example.answer)
		})
		t.Run(example.name+"/processes", func(t *testing.T) {
			got, history := serve(t, example.name, example.name)
			wantClean(t, got, example.answer)
			if example.invariant != nil {
				example.invariant(t, readHistory(t, history))
			}
		})
	}
}

func wantClean(t *testing.T, got outcome, answer string) {
	t.Helper()
	clean := regexp.MustCompile("^" + regexp.QuoteMeta(answer) + `\d+ instances, .*: no mismatch\n$`)
	if got.status != 0 || !clean.MatchString(got.stdout+got.stderr) {
		t.Errorf("want no report, and the answer\n%sgot %v", answer, got)
	}
}

func TestPlantedBugs(t *testing.T) {
	for _, example := range examples {
		t.Run(example.name+"/goroutines", func(t *testing.T) {
			wantMismatches(t, run(t, example.name, "-bug"), example.bug...)
		})
		t.Run(example.name+"/processes", func(t *testing.T) {
			got, history := serve(t, example.name, example.name, "-bug")
			wantMismatches(t, got, example.bug...)
			wantMismatches(t, run(t, "ccscheck", "linda", "check", example.name, history), example.bug...)

			events := readHistory(t, history)
			for _, m := range mismatchReport.FindAllStringSubmatch(got.stdout+got.stderr, -1) {
				line, err := strconv.Atoi(m[3])
				check(t, err)
				if event := events[line-2].String(); event != m[1]+" "+m[4] {
					t.Errorf("line %d of the history is %s, but the report says\n%s", line, event, m[0])
				}
			}
		})
	}
}

var mismatchReport = regexp.MustCompile(`mismatch: (\S+) breaks view (\S+) .* at line (\d+) .*\n +found +(.*)\n +expected +(.*?) +at `)

// wantMismatches compares the reports, each up to its first expectation, with patterns in which _ is a digit.
func wantMismatches(t *testing.T, got outcome, patterns ...string) {
	t.Helper()
	output := got.stdout + got.stderr
	var reports []string
	for _, m := range mismatchReport.FindAllStringSubmatch(output, -1) {
		reports = append(reports, strings.Join([]string{m[1], m[2], m[4], m[5]}, " "))
	}
	slices.Sort(reports)
	want := strings.Join(patterns, "\n")
	same := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "_", `\d`) + "$").MatchString(strings.Join(reports, "\n"))
	if got.status != 1 || !same || strings.Count(output, "mismatch: ") != len(patterns) || strings.Contains(output, "crash: ") {
		t.Errorf("want exit status 1 and only the mismatches\n%s\ngot %v", want, got)
	}
}

func TestWorkersWaitForTheForgottenPoison(t *testing.T) {
	got := run(t, "primes", "-bug")
	for _, want := range []string{"worker#1 waits for in('next task', ?int)", "worker#2 waits for in('next task', ?int)"} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("want %q; got %v", want, got)
		}
	}
}

func TestViewsOfOneWorker(t *testing.T) {
	got, _ := serve(t, "arithmetic/one-worker", "arithmetic", "-workers", "1")
	wantClean(t, got, sums)

	// With the bug, the worker sees only the poison task.
	got, _ = serve(t, "arithmetic/one-worker", "arithmetic", "-workers", "1", "-bug")
	wantMismatches(t, got,
		`master#1 SetsSums out(1, 43) out(1, '+')`,
		`worker#1 AddsAtLeastOnce out(0, 'stop') in(0, ?int, ?int)`,
		`worker#1 SomeAnswerIs11 end out(int, 11)`)
}
