package syntax

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/source"
	"ccscheck/internal/testkit/chunked"
)

func parse(text string) (*File, error) {
	decoded, err := source.Decode("w.spec", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Parse(context.Background(), decoded, "w")
}

func TestErrors(t *testing.T) {
	chunked.Run(t, "testdata/errors.txt", func(text string) error {
		_, err := parse(text)
		return err
	})
}

func TestErrorShowsBothPlaces(t *testing.T) {
	_, err := parse("spec V;\nprocess w = NIL;\nprocess w = w\nendspec")
	want := `w.spec:3:9: the process w is defined twice
  process w = w
          ^
w.spec:2:9: it is first defined here
  process w = NIL;
          ^`
	if diff := cmp.Diff(want, fmt.Sprint(err)); diff != "" {
		t.Error(diff)
	}
}

func TestCyclesOfJumps(t *testing.T) {
	for processes, want := range map[string][]int{ // columns
		"w = w":                                      {21},
		"w = a process a = w":                        {21},
		"w = choice (*.w | w) process a = a":         {35, 50},
		"w = if (1 = 1 then NIL else w)":             {45},
		"w = if (inp(1) then w else w)":              nil,
		"w = rep(,, *).w":                            nil,
		"w = choice (a | a) process a = *.w":         nil,
		"w = a process a = choice (b) process b = a": {43},
	} {
		file, err := parse("spec V; process " + processes + " endspec")
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, warning := range file.Warnings {
			got = append(got, warning.Column)
		}
		if !cmp.Equal(got, want) {
			t.Errorf("%s: warnings at %v, wanted %v", processes, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, middle, end string) string {
		return strings.Repeat(open, 6000) + middle + strings.Repeat(end, 6000)
	}
	for _, c := range []struct{ vars, body, want string }{
		{"", nest("choice(", "NIL", ")"), "nesting is deeper"},
		{"", nest("rep(,,", "*", ")") + ".NIL", "nested more deeply than the limit of 100"},
		{"", nest("not ", "*", "") + ".NIL", "nesting is deeper"},
		{"", "out(" + nest("(", "1", ")") + ").NIL", "nesting is deeper"},
		{"", nest("out(CNT(", "*", "))") + ".NIL", "nesting is deeper"},
		{"", "out(" + nest("1+", "1", "") + ").NIL", "more operators than the limit"},
		{"", strings.Repeat("*.", 500_000) + "NIL", "longer than the limit"},
		{"", strings.Repeat(" ", source.MaxSize) + "NIL", "larger than the limit of 8 MiB"},
		{"var " + nest("N,", "N", "") + ":int;", "NIL", "more variables than the limit"},
		{"", nest("out(X).", "NIL", ""), "too many errors"},
	} {
		_, err := parse("spec V; " + c.vars + " process w = " + c.body + " endspec")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30s: got %.200v, wanted %q", c.body, err, c.want)
		}
	}
	if _, err := parse("spec V; process w = " + nest("out(1+1).", "NIL", "") + " endspec"); err != nil {
		t.Errorf("a long body is not a deep one: %v", err)
	}
}

func TestLoad(t *testing.T) {
	view := func(name string) string { return "spec V;\r\n\tprocess " + name + " = out('é').NIL\r\nendspec" }
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(view("wide"))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"bom.spec": "\uFEFF" + view("bom"), "wide.spec": wide, "my-worker.spec": view("my-worker"), "2 a.b.spec": view("'2 a.b'"),
		"notes.txt": "?", "._bom.spec": "?", "old.spec/w.spec": "?",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	loaded, err := Load(t.Context(), files, "dir")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range loaded {
		names = append(names, file.Process+file.Views[0].Start.Body.Steps[0].(*Primitive).Fields[0].Expr.Value.Str())
	}
	if diff := cmp.Diff([]string{"2 a.bé", "bomé", "my-workeré", "wideé"}, names); diff != "" {
		t.Error(diff)
	}

	files["a b.spec"], files["z.spec"] = files["bom.spec"], &fstest.MapFile{}
	files["pipe.spec"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	_, err = Load(t.Context(), files, "dir")
	for _, want := range []string{"dir/a b.spec:1:6: ", "a process 'a b', named", "dir/z.spec:1:1: ", "dir/pipe.spec: not a regular file"} {
		if !strings.Contains(fmt.Sprint(err), filepath.FromSlash(want)) {
			t.Errorf("no %q in %v", want, err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(ctx, files, "dir"); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	missing := filepath.Join(t.TempDir(), "missing")
	if _, err := Load(t.Context(), os.DirFS(missing), missing); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), missing) {
		t.Errorf("for a missing folder: %v", err)
	}
}

// FuzzParse wants a tree, or an error with a position, for any text.
func FuzzParse(f *testing.F) {
	seeds, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		f.Fatal(err)
	}
	for chunk := range strings.SplitSeq(string(seeds), "\n---\n") {
		var lines []string
		for line := range strings.SplitSeq(chunk, "\n") {
			code, _, _ := strings.Cut(line, " ### ")
			lines = append(lines, code)
		}
		f.Add(strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse(text)
		if fault, ok := errors.AsType[*diag.Error](err); file == nil && (!ok || fault.Line == 0) {
			t.Errorf("got %v", err)
		}
	})
}
