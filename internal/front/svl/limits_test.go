package svl_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
)

// numbered repeats a text, with 1 to n for each @, and the number before for each ^.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "@", fmt.Sprint(i)), "^", fmt.Sprint(i-1)))
	}
	return all.String()
}

func inThread(code string) string { return "var x: 0..3; thread P { " + code + " }" }

// shapes has programs that grow with n: one size is within the limits, and one is past them.
var shapes = []struct {
	name         string
	within, past int
	refusal      string
	text         func(n int) string
}{
	{"blocks", 4000, 6000, "nest", func(n int) string { return inThread(strings.Repeat("{", n) + "x := 1" + strings.Repeat("}", n)) }},
	{"parentheses", 4000, 6000, "nest", func(n int) string { return inThread("x := " + strings.Repeat("(", n) + "x" + strings.Repeat(")", n)) }},
	{"negations", 2000, 6000, "nest", func(n int) string { return inThread("x := " + strings.Repeat("!", n) + "x") }},
	{"sum", 4000, 6000, "nest", func(n int) string { return inThread("x := x" + strings.Repeat(" + x", n)) }},
	{"conjunction", 4000, 6000, "nest", func(n int) string { return inThread("assert x" + numbered(n, " && x != @")) }},
	{"else if", 4000, 6000, "nest", func(n int) string { return inThread(numbered(n, "if x == @ then x := 0 else ") + "skip") }},
	{"loops", 4000, 6000, "nest", func(n int) string { return inThread(strings.Repeat("while x do ", n) + "x := 0") }},
	{"straight line", 20_000, 100_000, "2 MiB", func(n int) string { return inThread(strings.Repeat("x := 1\n", n)) }},
	{"local work", 10_000, 200_000, "1,000,000", func(n int) string {
		return inThread("local j = x;" + strings.Repeat("j := j + 1;", n) + "x := j")
	}},
	{"locals", 1000, 1001, "1,000 locals", func(n int) string { return inThread(numbered(n, "local j@ = x; x := j@;")) }},
	{"threads", 1000, 1001, "1,000 threads", func(n int) string { return fmt.Sprintf("thread P(i in 1..%d) sig(cs) check exclusive cs", n) }},
	{"declared threads", 1000, 1001, "1,000 threads", func(n int) string { return numbered(n, "thread P@ sig(cs)\n") + "check exclusive cs" }},
	{"cells", 10_000, 10_001, "10,000 elements", func(n int) string { return fmt.Sprintf("var a[1..%d]: bool; thread P a[1] := 1", n) }},
	{"variables", 10_000, 10_001, "10,000 elements", func(n int) string { return numbered(n, "var v@: bool;") }},
	{"dirty values", 65_536, 65_537, "65,536 values", func(n int) string { return fmt.Sprintf("var d: 1..%d dirty; thread P d := d", n) }},
	{"claims", 1000, 1001, "1,000 claims", func(n int) string { return inThread("sig(a)") + strings.Repeat("check never a;", n) }},
	{"constants", 2000, 6000, "nest", func(n int) string { return numbered(n, "const c^ = c@ + 1;") + fmt.Sprintf("const c%d = 0", n) }},
	{"chain of macros", 999, 1000, "1,000 macros", func(n int) string {
		return "macro M0 { x := 1 }" + numbered(n, "macro M@ { M^ }") + inThread(fmt.Sprint("M", n))
	}},
}

// allocated counts the bytes that loading a text takes, which unlike its time is the same on every run.
func allocated(t *testing.T, text string) uint64 {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := load(t.Context(), text, nil); err != nil {
		t.Fatal(diag.Shorten(err.Error(), 200))
	}
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func wantRefusal(t *testing.T, text, want string) {
	t.Helper()
	_, err := load(t.Context(), text, nil)
	if got, _, _ := strings.Cut(fmt.Sprint(err), "\n"); !strings.HasPrefix(got, "t.svl:") || !strings.Contains(got, want) {
		t.Errorf("got %s, want a refusal with %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			if quarter, whole := allocated(t, shape.text(shape.within/4)), allocated(t, shape.text(shape.within)); whole > 7*quarter {
				t.Errorf("four times the size takes %d bytes in place of %d", whole, quarter)
			}
			wantRefusal(t, shape.text(shape.past), shape.refusal)
		})
	}
}

func TestExplosions(t *testing.T) {
	for _, row := range []struct{ name, text, refusal string }{
		{"statements", "macro M0 { x := 1 }" + numbered(60, "macro M@ { M^; M^ }") + inThread("M60"), "1,000,000 parts"},
		{"arguments", "macro M0(e) { x := e }" + numbered(60, "macro M@(e) { M^(e + e) }") + inThread("M60(x)"), "1,000,000 parts"},
		{"instances", "thread P(i in 1..9999, j in 1..9999, k in 1..9999) skip", "1,000 threads"},
		{"no instances", "thread P(i in 1..9999, j in 1..9999, k in 1..0) skip", "1,000,000 parts"},
		{"settings", "const A = 0, B = 0; thread P skip check with A in 1..9999, B in 1..9999: assertions", "1,000 claims"},
		{"answers", "thread P(i in 1..1000) iter { sig(a); sig(b) } check a leads to any b", "2 MiB"},
		{"range", "var x: 0..4294967296", "32 bits"},
	} {
		t.Run(row.name, func(t *testing.T) { wantRefusal(t, row.text, row.refusal) })
	}
}
