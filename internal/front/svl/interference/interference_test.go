package interference_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/interference"
	"ccscheck/models"
)

func load(t testing.TB, text string, delays ...string) *svl.Program {
	t.Helper()
	f, err := svl.Load(t.Context(), &diag.Source{Name: "t.svl", Text: text}, svl.Options{Delays: delays})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f.Program
}

func analyse(t testing.TB, p *svl.Program) *interference.Result {
	t.Helper()
	r, err := interference.Analyse(t.Context(), p, 1_000_000)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func brief(r *interference.Result) string {
	var parts []string
	for _, p := range r.Pairs {
		parts = append(parts, p.String())
	}
	if f := r.Function; f != nil {
		for _, e := range f.Equations {
			parts = append(parts, e.Variable+"' = "+e.Value)
		}
		if f.Table != nil {
			parts = append(parts, fmt.Sprint(f.Table.Inputs, f.Table.Outputs, f.Table.Rows))
		}
		parts = append(parts, fmt.Sprint("R = ", f.Rely))
	} else if parts == nil {
		return r.Summary()
	}
	return strings.Join(parts, "; ")
}

func TestExamples(t *testing.T) {
	for _, c := range []struct{ model, delays, result, finals string }{
		{"independent", "", "x' = z + 1; y' = z + 2; z' = 2 * z + 3; R = [x y z]", "[1 2 3]"},
		{"race", "", "a and b interfere on x", "[2 0 0] [2 3 0]"},
		{"race", "a<c", "a and b interfere on x", "[2 0 0] [2 3 0]"},
		{"race", "a<b", "x' = x + 1; y' = x + y + 1; R = [x y]", "[2 0 0]"},
		{"race", "b<a", "x' = x + 1; y' = x + y; R = [x y]", "[2 3 0]"},
		{"crossed", "", "a and d interfere on x; b and c interfere on y", "[1 3 3] [2 3 2] [2 3 3]"},
		{"crossed", "a<d c<b", "x' = 2; y' = 3; z' = 3; R = [y]", "[2 3 3]"},
		{"crossed", "b<c", "x' = 2; y' = 3; z' = y; R = [y]", "[2 3 2]"},
		{"crossed", "b<c d<a", "cyclic delays: no run can keep to b < c and d < a", "deadlocks"},
		{"loop", "", "x' = 0; y' = x + y; z' = z == 0; R = [x y z]", "[0 3 1]"},
		{"loop 2", "", "a diverges from x = 1, y = 0", "diverges"},
		{"increments", "", "a and b interfere on x", "[3 2 0]"},
	} {
		t.Run(c.model+" "+c.delays, func(t *testing.T) {
			name, step, changed := strings.Cut(c.model, " ")
			example, err := models.Find("interference/" + name)
			if err != nil {
				t.Fatal(err)
			} else if changed {
				example.Text = strings.Replace(example.Text, "Step = 1", "Step = "+step, 1)
			}
			p := load(t, example.Text, strings.Fields(c.delays)...)
			r := analyse(t, p)
			if diff := cmp.Diff([]string{c.result, c.finals}, []string{brief(r), strings.Join(outcomes(p, declared(p)), " ")}); diff != "" {
				t.Error(diff)
			}
			if r.Function != nil {
				checkFunction(t, p, r.Function)
			}
		})
	}
}

func TestMeanings(t *testing.T) {
	const head = "var x, y: 0..3 wraps, n: 0..3, a[0..1]: 0..3, d: 0..3 dirty, w: 1..3 wraps;\n"
	for code, want := range map[string]string{
		"skip":                                                      "R = []",
		"u: n := n + 1":                                             "u stops with an overflow of n if the program starts from n = 3",
		"if n < 3 then n := n + 1":                                  "n' = if n < 3 then n + 1 else n; R = [n]",
		"u: assert x < 2":                                           "u stops with a failed assertion if the program starts from x = 2",
		"seq(x := 1, assert x < 2)":                                 "x' = 1; R = [x]",
		"u: a[x] := 0":                                              "u stops with an index outside its array if the program starts from x = 2",
		"u: x := 1 / y":                                             "u stops with a division by zero if the program starts from y = 0",
		"u: x := y * 4611686018427387904":                           "u stops with a number beyond 64 bits if the program starts from y = 2",
		"par(a[0] := 1, a[1] := 2)":                                 "a[0]' = 1; a[1]' = 2; R = []",
		"par(u: a[x % 2] := 1, v: y := a[1])":                       "u and v interfere on a[1]",
		"par(u: a[x % 2] := 1, v: a[y % 2] := 1)":                   "u and v interfere on a",
		"par(seq(d := 1, sig(done)), x := y)":                       "x' = y; d' = 1; R = [y]",
		"par(x := 1, x := 1)":                                       "2:13 and 2:21 interfere on x",
		"par(u: { x := 1 }, v: y := x)":                             "u and v interfere on x",
		"if y then par(u: x := 1, v: x := 2)":                       "u and v interfere on x",
		"local t in par(u: t := 1, v: x := t)":                      "u and v interfere on t",
		"local t in x := t":                                         "x' = 0; R = []",
		"w := w + 1":                                                "w' = w + 1; R = [w]",
		"seq(x := x + 1, n := x)":                                   "x' = x + 1; n' = (x + 1) % 4; R = [x]",
		"while n > 0 do { n := n - 1; x := 2 }":                     "x' = if n > 0 then 2 else x; n' = 0; R = [n]",
		"{ local m: 0..4 = n; while m > 1 do m := m - 2; n := m }":  "[n] [n] [[0 0] [1 1] [2 0] [3 1]]; R = [n]",
		"{ x := 0; u: while x > 0 do x := x - 2 }":                  "u diverges from x = 1",
		"{ local j; while j < 2 do { x := x + a[j]; j := j + 1 } }": "x' = x + a[0] + a[1]; R = [x a[0] a[1]]",
		"{ local j = x; u: while j != 0 do j := (j + 2) % 4 }":      "u diverges if the program starts from x = 1",
	} {
		t.Run(code, func(t *testing.T) {
			if got := brief(analyse(t, load(t, head+"program "+code))); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestBounds(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	const countdown = "var x: 0..999999; program while x > 0 do x := x - 1"
	for _, c := range []struct {
		ctx       context.Context
		text      string
		maxStates int
		want      error
	}{
		{t.Context(), countdown, 1000, limit.ErrStates},
		{cancelled, countdown, 0, context.Canceled},
		{limit.WithMemory(t.Context(), 1<<28), "var x: 0..999999999; program while x > 0 do x := x - 1", 0, limit.ErrMemory},
		{t.Context(), "var x, y: 0..999999; program while x > y do x := x - 1", 0, limit.ErrCapacity},
		{t.Context(), "var x, y: 0..999999; program if x < y then x := x + 1", 0, limit.ErrCapacity},
		{t.Context(), "program { local j; while j >= 0 do j := j + 1 }", 1000, limit.ErrStates},
	} {
		if r, err := interference.Analyse(c.ctx, load(t, c.text), c.maxStates); !errors.Is(err, c.want) || r.Verdict != interference.Undecided {
			t.Errorf("%s: got %v and %v, want %v", c.text, r.Verdict, err, c.want)
		}
	}
}

// wide gives a par of some sequences, in which each unit adds to its sequence's own variable.
func wide(branches, length int) string {
	var parts []string
	for i := range branches {
		parts = append(parts, "{"+strings.Repeat(fmt.Sprintf("a[%d] := a[%[1]d] + 1;", i), length)+"}")
	}
	return fmt.Sprintf("var a[0..%d]: 0..9 wraps; program par(%s)", branches-1, strings.Join(parts, ",\n"))
}

func TestAllPairsAreCounted(t *testing.T) {
	r := analyse(t, load(t, "var x: bool; program par(x := 1"+strings.Repeat(", x := 1", 199)+")"))
	if r.PairCount != 200*199/2 || len(r.Pairs) != 1000 {
		t.Errorf("got %d pairs, of which %d are listed", r.PairCount, len(r.Pairs))
	}
}

func BenchmarkUnits(b *testing.B) {
	for _, branches := range []int{100, 1000, 5000} {
		p := load(b, wide(branches, 10))
		b.Run(fmt.Sprint(10*branches), func(b *testing.B) {
			for b.Loop() {
				analyse(b, p)
			}
		})
	}
}
