package svl_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/translate"
	"ccscheck/internal/lang/program"
	"ccscheck/models"
)

// FuzzLoad wants a placed error or else a translation that is a model. Only CCS judges the user's formulas.
func FuzzLoad(f *testing.F) {
	f.Add(slides)
	f.Add(`var x, y: 0..3 wraps; program par(a: x := x / y, local t in seq(b: t := x, c: atomic y := t % 2)); delay a < b; check finally x == 1`)
	f.Add(`var x[0..1]: -1..1 dirty = [1, 0], n: 0..9; overseer O watches x { n := n + 1; sig(seen) }
		thread P(i in {0, 1}) owns x[i] { local a[0..1]: bool; a[i] := x[i]; x[1 - i] := -a[0]; assert not n > 1 }
		group (P(0), n), P(1); check never seen, overflow; check terminates`)
	for _, example := range models.All() {
		if strings.HasSuffix(example.File, ".svl") && len(example.Text) < 2000 {
			f.Add(example.Text)
		}
	}
	for _, path := range errorFiles(f) {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for chunk := range strings.SplitSeq(regexp.MustCompile(" ### .*").ReplaceAllString(string(content), ""), "\n---\n") {
			f.Add(chunk)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := svl.Load(t.Context(), &diag.Source{Name: "t.svl", Text: text}, svl.Options{})
		if err == nil {
			_, err = translate.Read(t.Context(), program.File{Source: file.Source}, front.Options{})
		}
		if err != nil {
			if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Line == 0 {
				t.Fatalf("an error has no position: %v", err)
			}
			return
		}
		hasFormula := slices.ContainsFunc(file.Claims, func(c *svl.Claim) bool { return c.Kind == svl.Satisfies })
		if _, err := ccs.Parse(t.Context(), "t.svl", text, ccs.Options{}); err != nil && !hasFormula {
			t.Fatalf("the translation is no model: %v", err)
		}
	})
}
