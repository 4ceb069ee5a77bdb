package ioa

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/testkit/chunked"
	"ccscheck/models"
)

func read(t *testing.T, text string) ([]Definition, error) {
	return Parse(t.Context(), &diag.Source{Name: "test.ioa", Text: text})
}

func TestErrors(t *testing.T) {
	chunked.Run(t, "testdata/errors.txt", func(text string) error {
		_, err := read(t, text)
		return err
	})
}

func TestSpellingsMeanTheSame(t *testing.T) {
	want := []Definition{{Name: "P", System: Alone(&Automaton{
		Name: "P", States: []string{"A", "B"}, Actions: []Action{{"a", Output}, {"r", Input}, {"s", Input}},
		Out: [][]Edge{{{0, 1}, {1, 0}, {2, 0}}, {{1, 0}, {2, 1}}},
	})}}
	for _, text := range []string{
		"automaton P { input r s; A a B, A r A, B r A, A s A, B s B }",
		"automaton P\r\n{\r\n\tinputs r, s\r\n\tA a B,\r\n\tany r A; any s same // rest\r\n};",
		`automaton "P" { any r same, B r A, "A" /* twice */ "a" B, A a B, any s same; states A, B; input s r; output a; initial A }`,
	} {
		got, err := read(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestLimits(t *testing.T) {
	var states, rules, parts, names strings.Builder
	for i := range 2001 {
		fmt.Fprintf(&states, " s%d", i)
		fmt.Fprintf(&rules, "any a%d same\n", i)
		fmt.Fprintf(&parts, "automaton P%d { states A }\n", i)
		fmt.Fprintf(&names, " x P%d", i)
	}
	for want, text := range map[string]string{
		"limit of 4000000 transitions": "automaton P { states" + states.String() + "\n" + rules.String() + "}",
		"limit of 100 components":      parts.String() + "system S =" + names.String()[2:],
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the %s", err, want)
		}
	}
}

// Whatever is read can be composed, drawn, and written so that it reads back the same.
func FuzzParse(f *testing.F) {
	f.Add(`automaton "any" { internal "\n"; input "a.b"; "same" "\n" "", any "a.b" "\"" } automaton x { x.y "a.b" é } system S = "any" x x`)
	for _, example := range models.All() {
		if strings.HasSuffix(example.File, ".ioa") {
			f.Add(example.Text)
		}
	}
	content, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		f.Fatal(err)
	}
	for chunk := range strings.SplitSeq(regexp.MustCompile(" ### .*").ReplaceAllString(string(content), ""), "\n---\n") {
		f.Add(chunk)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := read(t, text)
		for _, d := range all {
			if d.System == nil {
				continue
			}
			systems := []*System{d.System}
			if product, err := d.System.Product(t.Context(), false, 100); err == nil {
				systems = append(systems, Alone(product))
			}
			for _, s := range systems {
				var written strings.Builder
				if err := s.Write(&written); err != nil {
					t.Fatal(err)
				}
				again, err := read(t, written.String())
				if err != nil {
					t.Fatalf("%v\n%s", err, &written)
				}
				if diff := cmp.Diff(s.Components, again[len(again)-1].System.Components, cmpopts.EquateEmpty()); diff != "" {
					t.Fatal(diff)
				}
			}
			if err := d.System.WriteSVG(t.Context(), io.Discard); err != nil && !strings.Contains(err.Error(), "write a .dot") {
				t.Fatal(err)
			}
		}
	})
}
