package lsp

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkEdit measures from sending an edit in the middle of a model of 5,000 lines to receiving its diagnostics.
func BenchmarkEdit(b *testing.B) {
	var model strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&model, "// Stage %d.\nP%[1]d(n) = put(x).P%d(n + x) + if n > 0 then 'get(n).P%[1]d(n - 1);\n", i, (i+1)%2500)
	}
	for _, c := range []struct {
		title, text string
		errors      []string
	}{{"sound", "P1250(n + 1", nil}, {"misspelt", "Gone(n + 1", []string{"Gone"}}, {"broken", "P1250(n + )", []string{"found"}}} {
		b.Run(c.title, func(b *testing.B) {
			s := begin(b)
			s.open("m.ccs", strings.Replace(model.String(), "P1250(n + x", c.text, 1))
			s.expect("m.ccs", c.errors...)
			change := s.about("m.ccs")
			change["contentChanges"] = []object{{"range": s.find("m.ccs", c.text), "text": c.text}}
			for b.Loop() {
				clear(s.shown)
				s.tell("textDocument/didChange", change)
				s.await("m.ccs", c.errors...)
			}
		})
	}
}
