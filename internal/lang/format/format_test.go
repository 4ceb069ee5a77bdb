package format

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ownOptions gives the options of a text that imports nothing.
func ownOptions(t testing.TB, text string) syntax.Options {
	t.Helper()
	outline, err := syntax.Skim(t.Context(), &diag.Source{Text: text}, true)
	check(t, err)
	opts := syntax.Options{Fields: map[string]bool{}, Parameters: map[string]bool{}}
	for _, field := range outline.Fields {
		opts.Fields[field] = true
	}
	for _, agent := range outline.Observed {
		for _, name := range outline.Params[agent] {
			opts.Parameters[name] = true
		}
	}
	return opts
}

func formatted(t testing.TB, text string, opts syntax.Options) string {
	t.Helper()
	result, err := Source(t.Context(), &diag.Source{Text: text}, func(*diag.Source) (syntax.Options, error) { return opts, nil })
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, diag.Shorten(text, 2000))
	}
	return result
}

func styleCases(t testing.TB) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/style.txtar")
	check(t, err)
	return archive.Files
}

func TestStyle(t *testing.T) {
	files := styleCases(t)
	for i := 0; i < len(files); i += 2 {
		want := string(files[i+1].Data)
		for _, file := range files[i : i+2] {
			if diff := cmp.Diff(want, formatted(t, string(file.Data), ownOptions(t, want))); diff != "" {
				t.Errorf("%s:\n%s", file.Name, diff)
			}
		}
	}
}

func TestRefusesAResultThatReadsDifferently(t *testing.T) {
	source := &diag.Source{Name: "m.ccs", Text: "A=0;\nP = sum m in s.f.a.0;"}
	_, err := Source(t.Context(), source, func(version *diag.Source) (syntax.Options, error) {
		return syntax.Options{Fields: map[string]bool{"f": version == source}}, nil
	})
	if err == nil || !strings.Contains(err.Error(), "m.ccs:2:15: not formatted") {
		t.Errorf("got %v", err)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Source(ctx, &diag.Source{Text: large(99_000)["prefixes"]}, func(*diag.Source) (syntax.Options, error) { return syntax.Options{}, nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// large gives texts with chains of length n, and nesting that is a twentieth as deep.
func large(n int) map[string]string {
	return map[string]string{
		"prefixes":     "P=" + strings.Repeat("a.", n) + "0",
		"binders":      "P=" + strings.Repeat("sum i in S.\n", n) + "0",
		"alternatives": "P=" + strings.Repeat("a.0+ // why\n", n) + "0",
		"brackets":     "P=" + strings.Repeat("a.(\nb.0\n+", n/20) + "0" + strings.Repeat("\n)", n/20),
		"conditionals": "P=" + strings.Repeat("if x then\n", n/20) + "0" + strings.Repeat("\nelse 0", n/20),
	}
}

func TestResultIsLinearInTheText(t *testing.T) {
	for name, text := range large(10_000) {
		if size := len(formatted(t, text, syntax.Options{})); size > 20*len(text) {
			t.Errorf("%s: %d bytes became %d", name, len(text), size)
		}
	}
}

func BenchmarkSource(b *testing.B) {
	for name, text := range large(99_000) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				formatted(b, text, syntax.Options{})
			}
		})
	}
}
