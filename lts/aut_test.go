package lts_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func read(t testing.TB, text string, silent ...string) (*lts.LTS, error) {
	return lts.ReadAut(t.Context(), strings.NewReader(text), lts.AutOptions{Name: "x.aut", Silent: silent})
}

func write(t testing.TB, l *lts.LTS) string {
	t.Helper()
	var text strings.Builder
	if err := l.WriteAut(t.Context(), &text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestReadingAsToolsWrite(t *testing.T) {
	const want = "des (0,2,2)\n(0,\"a(1, 2)\",1)\n(1,\"tau\",0)\n"
	for name, text := range map[string]string{
		"clean":           want,
		"free spacing":    "  des( 0 ,2,\t2 )     \n\n ( 0 , \"a(1, 2)\" , 1 ) \n(1,  tau ,0)\n\n",
		"CRLF, no end":    "des (0,2,2)\r\n(0,\"a(1, 2)\",1)\r\n(1,\"i\",0)",
		"byte-order mark": "\ufeff" + want,
		"spelt two ways":  "des (0,3,2)\n(0,\"a(1, 2)\",1)\n(0,a (1,2),1)\n(1,i,0)\n",
		"out of order":    "des (0,3,2)\n(1,i,0)\n(0,\"a(1, 2)\",1)\n(1,tau,0)\n",
		"unreachable":     "des (1,3,4)\n(0,tau,1)\n(1,\"a(1, 2)\",3)\n(3,i,1)\n",
		"sparse":          "des (7,2,4000000000)\n(7,\"a(1, 2)\",3999999999)\n(3999999999,i,7)\n",
	} {
		if l, err := read(t, text); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := write(t, l); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestSilentLabelsCanBeNamed(t *testing.T) {
	l, err := read(t, "des (0,2,1)\n(0,i,0)\n(0,hidden,0)", "hidden")
	if want := "des (0,2,1)\n(0,\"i\",0)\n(0,\"tau\",0)\n"; err != nil || write(t, l) != want {
		t.Errorf("got %v, want\n%s", err, want)
	}
}

var badFiles = map[string]string{
	"":                                         "x.aut:1:1: the file is empty",
	"des (0,1,2)\r(0,a,1)":                     "x.aut:1:12: found a carriage return",
	"digraph {}":                               `x.aut:1:1: found "d", wanted a header`,
	"des (0,1)":                                `x.aut:1:9: found ")", wanted ","`,
	"des (2,0,2)":                              "x.aut:1:6: there is no state 2",
	"des (0,2,2)\n(0,a,1)":                     "x.aut:1:8: the header promises 2 transitions, but the file has 1",
	"des (0,0,2)\n(0,a,1)":                     "x.aut:1:8: the header promises 0 transitions, but the file has 1",
	"des (0,4000000000,4000000000)\n":          "x.aut:1:8: the header promises 4000000000",
	"des (0,1,2)\n(0,a, 2)":                    "x.aut:2:7: there is no state 2",
	"des (0,1,2)\n(0,a,-1)":                    `x.aut:2:6: found "-", wanted a number`,
	"des (0,1,2)\n(0,\"a,1)":                   `x.aut:2:4: the label has no closing "`,
	"des (0,1,2)\n(0,“a”,1)":                   "x.aut:2:4: found a typographic quote",
	"des (0,1,2)\n(0,\"caf\xe9\",1)":           "x.aut:2:4: the label is not UTF-8",
	"des (0,1,2)\n(0,a,1) (1,b,0)":             "x.aut:2:4: cannot tell where this label ends",
	"des (0,1,2)\n(0,\"a\",1)(1,\"b\",0)":      "x.aut:2:4: cannot tell where this label ends",
	"des (0,1,2)\n(0,\"f(x)\",1)(1,\"b\",0)":   "x.aut:2:4: cannot tell where this label ends",
	"des (0,1,2)\n(0,1)":                       `x.aut:2:4: found "1", wanted a label`,
	"des (0,1,2)\n(0,a,1) x":                   `x.aut:2:9: found "x", wanted the end of the line`,
	"des (0 1/2 1,0,2)":                        "x.aut:1:8: probabilistic",
	"des (0,1,3)\n(0,a,1 1/2 2)":               "x.aut:2:8: probabilistic",
	"des (0,1,9999999999)\n(0,a,5000000000)":   "x.aut:2:6: state 5000000000 is past the limit",
	"des (0,1,2)\n(0,a,99999999999999999999)":  "x.aut:2:6: the number has more than 18 digits",
	"des (0,3,2)\n(0,a,1)\n(0,a,0)\n(0,a,2)\n": "x.aut:4:6: there is no state 2",
}

func TestBadFilesAreRefusedWithAPosition(t *testing.T) {
	for text, want := range badFiles {
		if _, err := read(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

var awkwardLabels = []string{`say('"hi"')`, `a\`, `\x22`, `\\x5c"`, `<b>&amp;</b>`, `\N\n`, `a\\b`, `\"`, `s('\\')`, "a, b) (1", " padded ", "é→"}

func awkwardSystem() *lts.LTS {
	var steps []random.Step
	for i, label := range awkwardLabels {
		steps = append(steps, random.Step{From: i, Label: label, To: i + 1})
	}
	return random.Build(steps)
}

func TestLabelsSurviveAut(t *testing.T) {
	text := write(t, awkwardSystem())
	if quotes := strings.Count(text, `"`); quotes != 2*len(awkwardLabels) {
		t.Errorf("a label holds a double quote:\n%s", text)
	}
	if l, err := read(t, text); err != nil || !slices.Equal(l.Labels()[1:], awkwardLabels) {
		t.Errorf("got %v from\n%s", err, text)
	}
}

func TestLabelsSurviveGraphviz(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	var source bytes.Buffer
	if err := awkwardSystem().WriteDot(t.Context(), &source); err != nil {
		t.Fatal(err)
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tjson")
	dot.Stdin = &source
	output, err := dot.Output()
	if err != nil {
		t.Fatal(err)
	}
	var drawing struct {
		Edges []struct {
			Label []struct{ Text string } `json:"_ldraw_"`
		}
	}
	if err := json.Unmarshal(output, &drawing); err != nil {
		t.Fatal(err)
	}
	var drawn []string
	for _, e := range drawing.Edges {
		drawn = append(drawn, e.Label[len(e.Label)-1].Text)
	}
	if !slices.Equal(drawn, awkwardLabels) {
		t.Errorf("Graphviz drew %q", drawn)
	}
}

func TestGraphvizDrawsALongLabelWhole(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	label := strings.Repeat("Ж&", 9000)
	var source bytes.Buffer
	l := random.Build([]random.Step{{From: 0, Label: label, To: 1}, {From: 0, Label: label, To: 2}})
	if err := l.WriteDot(t.Context(), &source); err != nil {
		t.Fatal(err)
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = &source
	output, err := dot.Output()
	if drawn := bytes.Count(output, []byte("Ж&amp;")); err != nil || drawn != 2*9000 {
		t.Errorf("Graphviz drew %d pairs (%v)", drawn, err)
	}
}

func TestAnIncompleteSystemIsNotWrittenAsAut(t *testing.T) {
	if err := random.CutOff(awkwardSystem(), 2).WriteAut(t.Context(), io.Discard); err == nil {
		t.Error("the frontier would have become deadlocks")
	}
}

func largeSystem(states int) *lts.LTS {
	r := random.New(1)
	var steps []random.Step
	for s := range states {
		for _, to := range []int{(s + 1) % states, r.IntN(states), r.IntN(states)} {
			steps = append(steps, random.Step{From: s, Label: random.Pick(r, "tau", "'out[1](2)", "in(1,'a b')"), To: to})
		}
	}
	return random.Build(steps)
}

func TestALargeFileRoundTripsInAnyOrder(t *testing.T) {
	text := write(t, largeSystem(100_000))
	lines := strings.SplitAfter(text, "\n")
	if l, err := read(t, text); err != nil || write(t, l) != text {
		t.Fatalf("the text changed (%v)", err)
	}
	rest := lines[1:]
	random.New(2).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	l, err := read(t, strings.Join(lines, ""))
	if err != nil || !slices.Equal(slices.Sorted(strings.Lines(write(t, l))), slices.Sorted(strings.Lines(text))) {
		t.Fatalf("the transitions changed (%v)", err)
	}
	lines = strings.SplitAfter(text, "\n")
	lines[250_000] = "(1,a,x)\n"
	if _, err := read(t, strings.Join(lines, "")); err == nil || !strings.HasPrefix(err.Error(), "x.aut:250001:6:") {
		t.Errorf("got %v for a fault in line 250001", err)
	}
}

func FuzzReadAut(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	f.Add(write(f, awkwardSystem()))
	f.Add("des (1, 3, 4)\r\n(0, i, 1)\r\n(1, a(1, 2), 3)\r\n(3, \"b\", 1)")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := read(t, text)
		if err != nil {
			return
		}
		again, err := read(t, write(t, l), "tau")
		if err != nil || again.Size() != l.Size() {
			t.Errorf("what we wrote reads differently (%v):\n%s", err, write(t, l))
		}
	})
}

func BenchmarkReadAut(b *testing.B) {
	text := write(b, largeSystem(1_000_000))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := read(b, text); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWriteAut(b *testing.B) {
	l := largeSystem(1_000_000)
	b.SetBytes(int64(len(write(b, l))))
	for b.Loop() {
		if err := l.WriteAut(b.Context(), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
