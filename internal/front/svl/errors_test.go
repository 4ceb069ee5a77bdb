package svl_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/chunked"
)

// load reads a program as far as `verify` does before it explores.
func load(ctx context.Context, text string, constants map[string]string) (*ccs.Model, error) {
	model, err := ccs.Parse(ctx, "t.svl", text, ccs.Options{Constants: constants})
	if err != nil {
		return nil, err
	}
	for _, claim := range model.Claims() {
		if _, err := claim.Expand(ctx); err != nil && !errors.Is(err, ccs.ErrRuns) {
			return nil, err
		}
	}
	return model, nil
}

func errorFiles(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("got the files %v: %v", paths, err)
	}
	return paths
}

func TestErrors(t *testing.T) {
	for _, path := range errorFiles(t) {
		chunked.Run(t, path, func(text string) error {
			_, err := load(t.Context(), text, nil)
			return err
		})
	}
}

func TestErrorsOfferNoGeneratedName(t *testing.T) {
	for _, formula := range []string{"[[Inner]]ff", "[[cs[Thread]]]ff", "Cel", "Mian", "<raed>tt", "Never({writ})"} {
		_, err := load(t.Context(), "var x: bool; thread P { x := x; sig(cs) } check |= "+formula, nil)
		if err == nil || strings.Contains(err.Error(), "did you mean") {
			t.Errorf("%s: got %v, want an error without a suggestion", formula, err)
		}
	}
}

func TestBadConstants(t *testing.T) {
	const text = "enum Slow, Fast; const Size = 2, Mode = Slow; var x[1..Size]: bool;"
	for _, row := range []struct{ name, value, want string }{
		{"size", "3", "t.svl has no constant size; did you mean Size?"},
		{"Slow", "1", "Slow is a member of an enum in t.svl, and cannot be set"},
		{"Mode", "fast", "-D Mode:1:1: unknown name fast; wanted a variable or a constant; did you mean Fast?"},
		{"Size", "", "-D Size:1:1: found the end of the file, wanted an expression"},
		{"Size", "3x", `-D Size:1:1: found "3x", wanted a whole number`},
		{"Size", "1.5", `-D Size:1:2: found "."`},
		{"Size", "3;", `-D Size:1:2: found ";"`},
		{"Size", "Size + 1", "-D Size:1:1: the constant Size depends on itself"},
		{"Size", "x[1]", "-D Size:1:1: x is a variable"},
		{"Size", "0", "t.svl:1:53: the range 1..0 is empty"},
	} {
		if _, err := load(t.Context(), text, map[string]string{row.name: row.value}); err == nil || !strings.HasPrefix(err.Error(), row.want) {
			t.Errorf("-D %s=%s: got %v, want %s", row.name, row.value, err, row.want)
		}
	}
}
