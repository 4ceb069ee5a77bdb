package deadlock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/ccs"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
	"ccscheck/linda/spec"
	"ccscheck/lts"
)

func folder(texts map[string]string) fs.FS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name+".spec"] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// system gives the bodies to the processes main and w.
func system(bodies ...string) fs.FS {
	texts := map[string]string{}
	for i, body := range bodies {
		name := []string{"main", "w"}[i]
		texts[name] = "spec V; var X, Y : int; S : str;\nprocess " + name + " = " + body + "\nendspec"
	}
	return folder(texts)
}

func check(t testing.TB, files fs.FS, main string, bounds Bounds) Result {
	t.Helper()
	model, err := Translate(t.Context(), files, main, Options{Bounds: bounds})
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Check(t.Context(), ccs.ExploreOptions{MaxStates: 100_000})
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict == lts.False {
		confirm(t, files, result)
	}
	return result
}

// laterViews names the views that are not first in their files, and that a trace need not satisfy.
var laterViews = []string{"StaysForFourMeals"}

// confirm plays a deadlock's history against a plain bag, and past the monitor of the first views.
func confirm(t testing.TB, files fs.FS, r Result) {
	t.Helper()
	var bag []linda.Tuple
	asked := map[linda.Instance]linda.Event{} // by each live instance, last
	for _, e := range r.History() {
		last, live := asked[e.Instance]
		if asked[e.Instance] = e; live == (e.Kind == linda.Start) {
			t.Fatalf("%v is outside its instance's life in %v", e, r.History())
		}
		switch at := slices.IndexFunc(bag, e.Tuple.Matches); {
		case e.Kind == linda.Out:
			bag = append(bag, e.Tuple)
		case e.Kind == linda.End:
			delete(asked, e.Instance)
		case e.Kind == linda.Got && (at < 0 || !last.Tuple.Matches(e.Tuple)), e.Kind == linda.None && slices.ContainsFunc(bag, last.Tuple.Matches):
			t.Fatalf("%v is not an answer of the bag %v in %v", e, bag, r.History())
		case e.Kind == linda.Got && (last.Kind == linda.In || last.Kind == linda.Inp):
			bag = slices.Delete(bag, at, at+1)
		}
	}
	for _, e := range asked {
		if e.Kind != linda.In && e.Kind != linda.Read || slices.ContainsFunc(bag, e.Tuple.Matches) {
			t.Fatalf("%v does not wait after %v", e, r.History())
		}
	}
	if len(asked) == 0 || len(asked) != len(r.Waiting) {
		t.Fatalf("%d instances are live, and %d wait", len(asked), len(r.Waiting))
	}
	specs, err := spec.Load(t.Context(), files, "")
	if err != nil {
		t.Fatal(err)
	}
	followers := map[linda.Instance]linda.Follower{}
	for _, e := range r.History() {
		if e.Kind == linda.Start {
			followers[e.Instance] = specs.Follow(e.Instance)
			continue
		}
		for _, m := range followers[e.Instance].Observe(e) {
			if !slices.Contains(laterViews, m.View) {
				t.Fatalf("the monitor refuses %v in %v", e, r.History())
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	const hang = "in('never'). NIL"
	var ins, outs []string
	for i := range 20 {
		ins, outs = append(ins, fmt.Sprintf("in(%d)", i)), append(outs, fmt.Sprintf("out(%d)", i))
	}
	for _, c := range []struct {
		name, main, w string
		want          lts.Verdict
		cause         Cause
		warning       string
	}{
		{name: "all end", main: "NIL", want: lts.True},
		{name: "one waits", main: hang, want: lts.False},
		{name: "the choice is made before the wait", main: "out(1). choice (in(1). NIL | in(2). NIL)", want: lts.False},
		{name: "one runs for ever", main: "eval('w'). " + hang, w: "out(1). in(1). w", want: lts.True},
		{name: "a value beats a type", main: "choice (out(1). NIL | out(int). if (inp(1) then " + hang + " else NIL))", want: lts.True},
		{name: "and does through jumps", main: "choice (one | if (1 < 2 then out(int). if (inp(1) then " + hang + " else NIL) else NIL)); process one = out(1). NIL", want: lts.True},
		{name: "and does in a random", main: "random(out(1). out(int)). in(1). NIL", want: lts.True},
		{name: "neither beats the other", main: "choice (out(1, int). NIL | out(int, 1). if (inp(1, 1) then " + hang + " else NIL))", want: lts.False},
		{name: "positions do not compete", main: "choice (out(7). out(1). NIL | out(7). out(int). if (inp(1) then " + hang + " else NIL))", want: lts.False},
		{name: "an inp may come before an out", main: "eval('w'). out(1). NIL", w: "if (inp(1) then NIL else " + hang + ")", want: lts.False},
		{name: "an inp may see a random half done", main: "eval('w'). random(out(1). out(2)). NIL", w: "in(2). if (inp(1) then NIL else " + hang + ")", want: lts.False},
		{name: "an inp as a step binds nothing", main: "out(1). in(?X). out(2). inp(?X). out(X). in(1). NIL", want: lts.True},
		{name: "a random binds", main: "out(1, 5). out(2, 6). random(in(1, ?X). in(2, ?Y)). out(X + Y). in(11). NIL", want: lts.True},
		{name: "a long random", main: "random(" + strings.Join(outs, ".") + "). " + strings.Join(ins, ".") + ". NIL", want: lts.True},
		{name: "an unseen value", main: "rep(9, 9, out(int, int, int, int, str)). in(?X, ?int, ?int, ?int, ?str). NIL", want: lts.True},
		{name: "a value that is seen later", main: "out(int). in(?X). if (X = 2 then " + hang + " else NIL)", want: lts.False},
		{name: "a value that is counted", main: "out(int). if (CNT(out(2)) = 1 then " + hang + " else NIL)", want: lts.False},
		{name: "an unseen value beats nothing", main: "out(1). in(?X). choice (out(1, str). NIL | out(X, str). in(9). in(2, ?S). out(S). NIL)", want: lts.False},
		{name: "a read may lose its tuple", main: "out(1). eval('w'). in(1). NIL", w: "read(1). NIL", want: lts.False},
		{name: "a read may get a later tuple", main: "out(1). eval('w'). read(?X). if (X = 2 then " + hang + " else NIL)", w: "read(?X). out(2). NIL", want: lts.False},
		{name: "a rep's least", main: "rep(2, 3, out(1)). in(1). in(1). NIL", want: lts.True},
		{name: "a rep's most", main: "out(1). out(1). rep(2, 3, in(1)). NIL", want: lts.False},
		{name: "a count stays finite", main: "out(1). in(1). if (CNT(out(1)) = 0 then " + hang + " else main)", want: lts.True},
		{name: "a count is exact", main: "out(1). in(1). if (40 = CNT(out(*)) then " + hang + " else main)", want: lts.False},
		{name: "a count of data", main: "out(1). out(2). out(2). in(?X). if (CNT(out(X)) = X then NIL else " + hang + ")", want: lts.True},
		{name: "a count in arithmetic", main: "out(1). in(1). if (CNT(out(1)) MOD 2 = 2 then " + hang + " else main)", cause: Largest},
		{name: "a counter", main: "out(0). up; process up = in(?X). out(X + 1). up", cause: Largest},
		{name: "a growing string", main: "out('a'). up; process up = in(?S). out(S + S). up", cause: Largest},
		{name: "a flood", main: "out(1). main", cause: Tuples},
		{name: "endless evals", main: "eval('w'). main", w: hang, cause: Instances},
		{name: "a deadlock beside a bound", main: "choice (eval('w'). main | NIL)", w: hang, want: lts.False},
		{name: "a process with no file", main: "eval('x'). " + hang, cause: Unspecified},
		{name: "any process", main: "eval(str). NIL", w: hang, want: lts.False},
		{name: "no string literal", main: "out(str). in(1). NIL", want: lts.False},
		{name: "a cycle of jumps", main: "eval('w'). " + hang, w: "w", want: lts.True, warning: "neither go on nor end"},
		{name: "a cycle in a choice", main: "choice (main | " + hang + ")", want: lts.False},
		{name: "an error drops a path", main: "choice (out(1 DIV 0). " + hang + " | NIL)", want: lts.True, warning: "drops a path"},
		{name: "OR stops early", main: "if ((1 = 1) OR (1 DIV 0 = 0) then " + hang + " else NIL)", want: lts.False},
		{name: "strings stay text", main: `out('a\'),[\\"; // é', ''). in(?S, ''). in(S, S). NIL`, want: lts.False},
		{name: "control characters", main: "out('\x1b\u202e'). in(?S). if (S < 'a' then in(S + 'b'). NIL else NIL)", want: lts.False},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := system(c.main)
			if c.w != "" {
				files = system(c.main, c.w)
			}
			r := check(t, files, "main", DefaultBounds())
			if r.Verdict != c.want || c.cause != "" && (len(r.Cutoffs) != 1 || r.Cutoffs[0].Cause != c.cause) {
				t.Errorf("got %v with cutoffs %v, want %v %s", r.Verdict, r.Cutoffs, c.want, c.cause)
			}
			if got := fmt.Sprint(r.Warnings); !strings.Contains(got, c.warning) || c.warning == "" && len(r.Warnings) > 0 {
				t.Errorf("got the warnings %s, want %q", got, c.warning)
			}
		})
	}
}

// TestArithmetic compares the model's guarded operators with big integers, at the edges.
func TestArithmetic(t *testing.T) {
	edges := []int64{math.MinInt64, -3074457345618258603, -3074457345618258602, -3, -1, 0, 1, 2, 3, 1 << 62, -1 << 62, math.MaxInt64}
	var claims strings.Builder
	for op, function := range map[syntax.Op]string{syntax.Add: "plus", syntax.Sub: "minus", syntax.Mul: "times", syntax.Div: "div", syntax.Mod: "mod"} {
		for _, x := range edges {
			for _, y := range edges {
				want := "undefined"
				if v, ok := calculate(op, x, y); ok {
					want = v.String()
				}
				fmt.Fprintf(&claims, " + (if %s(%d, %d) != %s then 'wrong('%[1]s', %[2]d, %[3]d).0)", function, x, y, want)
			}
		}
	}
	model, err := Translate(t.Context(), system("NIL"), "main", Options{})
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := ccs.Parse(t.Context(), "m.ccs", model.String(), ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	agent, err := parsed.Agent(t.Context(), "0"+claims.String())
	if err != nil {
		t.Fatal(err)
	}
	if l, err := agent.Explore(t.Context(), ccs.ExploreOptions{}); err != nil {
		t.Error(err)
	} else if l.Transitions() > 0 {
		t.Error(l.Labels())
	}
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		"out(1). *. NIL":          "main.spec:2:24: cannot verify the wildcard `*`",
		"rep(, , in(*)). NIL":     "main.spec:2:24: cannot verify the wildcard `in(*)`",
		"random(not out(1)). NIL": "main.spec:2:23: cannot verify the wildcard `not`",

		"if (inp(*) then NIL else NIL)":                  "main.spec:2:20: cannot verify the wildcard `inp(*)`",
		"out(" + strings.Repeat("int, ", 11) + "1). NIL": "main.spec:2:16: the anonymous actuals here stand for more",
	} {
		_, err := Translate(t.Context(), system(body), "main", Options{Bounds: DefaultBounds()})
		if fault, ok := errors.AsType[*ccs.Error](err); !ok || !strings.HasPrefix(fault.Summary(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func TestNamesOfTheModelAreFree(t *testing.T) {
	files := folder(map[string]string{"start": `spec V; var size, Row[1], Row_1, p, Main : int;
		process start = out(1, 2, 3, 4, 5). in(?size, ?Row[1], ?Row_1, ?p, ?Main). offers;
		process offers = out(size, Row[1], Row_1, p, Main). in(1, 2, 3, 4, 5). NIL endspec`})
	if r := check(t, files, "start", DefaultBounds()); r.Verdict != lts.True {
		t.Errorf("got %v", r.Verdict)
	}
}

func TestStoppedSearchIsUndecided(t *testing.T) {
	model, err := Translate(t.Context(), philosophers(5, 4), "master", Options{Bounds: DefaultBounds()})
	if err != nil {
		t.Fatal(err)
	}
	if r, err := model.Check(t.Context(), ccs.ExploreOptions{MaxStates: 50}); r.Verdict != lts.Undecided || !errors.Is(err, lts.ErrMaxStates) {
		t.Errorf("got %v and %v", r.Verdict, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := model.Check(ctx, ccs.ExploreOptions{}); r.Verdict != lts.Undecided || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", r.Verdict, err)
	}
}

func philosophers(seats, tickets int) fs.FS {
	return folder(map[string]string{
		"master": fmt.Sprintf(`spec Lays; process master =
			rep(%d, %[1]d, out('tag', CNT(eval(*))). out('fork', CNT(eval(*))). eval('philosopher')).
			rep(%d, %[2]d, out('ticket')). NIL endspec`, seats, tickets),
		"philosopher": fmt.Sprintf(`spec Dines; var I : int; process philosopher = in('tag', ?I). dine;
			process dine = choice (NIL | in('ticket'). in('fork', I). in('fork', (I + 1) MOD %d).
				random(out('fork', I). out('fork', (I + 1) MOD %[1]d). out('ticket')). dine) endspec`, seats),
	})
}

func TestPhilosophers(t *testing.T) {
	t.Parallel()
	if r := check(t, philosophers(4, 4), "master", DefaultBounds()); r.Verdict != lts.False || len(r.Waiting) != 4 {
		t.Errorf("with a ticket each: got %v, and %d wait", r.Verdict, len(r.Waiting))
	}
	if r := check(t, philosophers(4, 3), "master", DefaultBounds()); r.Verdict != lts.True {
		t.Errorf("with one fewer: got %v", r.Verdict)
	}
}

// TestExamples also keeps the table of the manual true.
func TestExamples(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/linda-verify.md")
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]lts.Verdict{
		"arithmetic": lts.True, "matrix": lts.True, "philosophers": lts.True, "primes": lts.True, "queens": lts.True, "readers-writers": lts.True,
		"philosophers/ticket-each": lts.False,
	} {
		r := check(t, os.DirFS("../examples/"+dir), "master", DefaultBounds())
		if r.Verdict != want {
			t.Errorf("%s: got %v, want %v", dir, r.Verdict, want)
		}
		verdict := map[lts.Verdict]string{lts.True: "No deadlock", lts.False: "Deadlock"}[want]
		if row := fmt.Sprintf("| `%s` | %s | %d |", dir, verdict, r.Size.States); !strings.Contains(strings.ReplaceAll(string(page), ",", ""), row) {
			t.Errorf("linda-verify.md lacks the row %s", row)
		}
	}
}

func BenchmarkPhilosophers(b *testing.B) {
	for _, seats := range []int{5, 6, 7} {
		b.Run(fmt.Sprint(seats), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(check(b, philosophers(seats, seats-1), "master", DefaultBounds()).Size.States), "states")
			}
		})
	}
}
