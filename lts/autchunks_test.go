package lts_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// mixedLines gives a header and transitions whose numbers and labels have every length.
func mixedLines(seed, count int) []string {
	r := random.New(seed)
	states := []uint32{0}
	for range 40 {
		states = append(states, r.Uint32N(4e9)>>r.IntN(32))
	}
	labels := []string{"i", "tau", `"a"`, "a ", "f(1, 2)", "12345678", `"1,2"`}
	for n := range 30 {
		// These differ in a single byte, wherever it is.
		labels = append(labels, strings.Repeat("x", n+1), strings.Repeat("x", n/2)+"y"+strings.Repeat("x", n-n/2))
	}
	lines := []string{fmt.Sprintf("des (0,%d,4000000000)\n", count)}
	for from := states[0]; len(lines) <= count; from = random.Pick(r, from, random.Pick(r, states...)) {
		format := random.Pick(r, "(%d,%s,%d)\n", "(%d,%s,%d)\n", "(%d, %s, %d)\r\n", "(%09d,%s,%010d)\n", "(%d ,%s,%d)\n\n")
		lines = append(lines, fmt.Sprintf(format, from, random.Pick(r, labels...), random.Pick(r, states...)))
	}
	return lines
}

// The twin is the same file with each line indented, which the scan leaves to the full parser.
func TestTheScanAgreesWithTheParser(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range 1500 {
		runtime.GOMAXPROCS(1 + seed/500)
		r, lines := random.New(seed), mixedLines(seed, 400)
		if seed%4 > 0 {
			i := 200 + r.IntN(200)
			at := r.IntN(len(lines[i]) - 1)
			lines[i] = lines[i][:at] + random.Pick(r, "", "9", "0000000000", "99", " ", ",", "(", ")", "\r", "/", ":", "\xb1") + lines[i][at+r.IntN(2):]
		}
		text := strings.Join(lines, "")
		got, gotErr := read(t, text)
		want, wantErr := read(t, " "+strings.ReplaceAll(text, "\n", "\n "))
		if fault, ok := errors.AsType[*diag.Error](wantErr); ok {
			fault.Column--
			fault.Text = fault.Text[1:]
		}
		if !reflect.DeepEqual(gotErr, wantErr) || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the results differ: %v, and %v", seed, gotErr, wantErr)
		}
	}
}

func TestEveryKindOfReaderGivesTheSame(t *testing.T) {
	text := strings.Join(mixedLines(1, 3000), "")
	want, err := read(t, text)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "x.aut")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	for _, r := range []io.Reader{file, iotest.OneByteReader(strings.NewReader(text)), iotest.DataErrReader(strings.NewReader(text))} {
		if got, err := lts.ReadAut(t.Context(), r, lts.AutOptions{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%T gives another system (%v)", r, err)
		}
	}
	for _, size := range []int{0, 5000} {
		broken := io.MultiReader(strings.NewReader(text[:size]), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := lts.ReadAut(t.Context(), broken, lts.AutOptions{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v from a reader that fails after %d bytes", err, size)
		}
	}
}

func TestLinesMayBeLongerThanAChunkUpToALimit(t *testing.T) {
	withLabel := func(size int) string { return "des (0,2,1)\n(0,a,0)\n(0," + strings.Repeat("b", size) + ",0)\n" }
	if l, err := read(t, withLabel(3<<20)); err != nil || len(write(t, l)) != len(withLabel(3<<20))+len(`""""`) {
		t.Errorf("a long label was not kept (%v)", err)
	}
	if _, err := read(t, withLabel(16<<20)); err == nil || !strings.HasPrefix(err.Error(), "x.aut:3:1: the line is longer") {
		t.Errorf("got %v", err)
	}
}

func TestWritingAgreesWithPrintf(t *testing.T) {
	mixed, err := read(t, strings.Join(mixedLines(2, 3000), ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range []*lts.LTS{mixed, largeSystem(120_000), random.Build(nil)} {
		want := fmt.Appendf(nil, "des (%d,%d,%d)\n", l.Initial(), l.Transitions(), l.States())
		for _, s := range random.Steps(l) {
			want = fmt.Appendf(want, "(%d,\"%s\",%d)\n", s.From, s.Label, s.To)
		}
		if write(t, l) != string(want) {
			t.Errorf("the text of %d states differs", l.States())
		}
	}
}

// A breadth-first numbering is checked on all cores, and must still lose what it has too much of.
func TestAFlawInABreadthFirstNumberingIsTrimmed(t *testing.T) {
	const n = 30_000
	var tree []random.Step
	for s := 1; s < n; s++ {
		tree = append(tree, random.Step{From: (s - 1) / 2, Label: "a", To: s})
	}
	for name, extra := range map[string][]random.Step{
		"none":             nil,
		"repeat":           {tree[25_000]},
		"unreachable":      {{From: n, Label: "a", To: 0}},
		"unreachable loop": {{From: n, Label: "a", To: n + 1}, {From: n + 1, Label: "a", To: n}},
	} {
		if l := random.Build(slices.Concat(tree, extra)); l.States() != n || l.Transitions() != n-1 {
			t.Errorf("%s: got %+v", name, l.Size())
		}
	}
	gap := append(tree[:n-2:n-2], random.Step{From: tree[n-2].From, Label: "a", To: n})
	if l := random.Build(gap); l.States() != n {
		t.Errorf("gap: got %+v", l.Size())
	}
}
