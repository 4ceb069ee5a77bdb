package ccs_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/testkit/chunked"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// saveFiles writes pairs of a name and a text to a new folder, and gives the path of the first.
func saveFiles(t testing.TB, pairs ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(folder, pair[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(pair[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, pairs[0])
}

func loadSaved(t *testing.T, pairs ...string) *ccs.Model {
	t.Helper()
	model, err := ccs.Load(t.Context(), saveFiles(t, pairs...), ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// truthsOf gives T or F for each claim.
func truthsOf(t *testing.T, model *ccs.Model) (truths string) {
	t.Helper()
	for claim, outcome := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
		if err := errors.Join(outcome.Fault, outcome.Stop); err != nil {
			t.Fatalf("%s: %v", claim.Title, err)
		}
		truths += map[lts.Verdict]string{lts.True: "T", lts.False: "F"}[outcome.Verdict]
	}
	return truths
}

func exploreText(t *testing.T, model *ccs.Model, process string) *lts.LTS {
	t.Helper()
	agent, err := model.Agent(t.Context(), process)
	if err != nil {
		t.Fatal(err)
	}
	l, err := agent.Explore(t.Context(), ccs.ExploreOptions{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// satisfiedBy expands a formula, given as text or as a file's name, and decides it.
func satisfiedBy(t *testing.T, l *lts.LTS, expand func(context.Context, string) (*mucalc.Formula, error), formula string) bool {
	t.Helper()
	f, err := expand(t.Context(), formula)
	if err != nil {
		t.Fatal(err)
	}
	result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdict == lts.True
}

func TestFormatRefusals(t *testing.T) {
	for _, name := range []string{"script.cwb", "century.ccs", "pseuco.ccs", "project.caal"} {
		chunked.Run(t, "testdata/refusals/"+name+".txt", func(text string) error {
			model, err := ccs.Parse(t.Context(), name, text, ccs.Options{})
			if err != nil {
				return err
			}
			var all []error
			for _, claim := range model.Claims() {
				_, err := claim.Formula(t.Context())
				all = append(all, err)
			}
			return errors.Join(all...)
		})
	}
	chunked.Run(t, "testdata/refusals/formula.mu.txt", func(text string) error {
		_, err := ccs.LoadFormula(t.Context(), saveFiles(t, "f.mu", text))
		return err
	})
	chunked.Run(t, "testdata/refusals/formula.mcf.txt", func(text string) error {
		_, err := ccs.LoadFormula(t.Context(), saveFiles(t, "f.mcf", text))
		return err
	})
}

// In each sample, P does a and then 'b.
var savedSamples = map[string]string{
	"m.ccs":  "* déjà vu\nP = a.Q;\nQ = 'b.0;\n",
	"nc.ccs": "* déjà vu\nset S = {c}\nproc P = a.Q \\ S\nproc Q = 'b.nil\n",
	"m.cwb":  "* déjà vu\nagent P = a.Q;\nagent Q = 'b.0;\n",
	"m.caal": "{\"title\": \"déjà vu\",\n\"ccs\": \"* déjà vu\\r\\nP = a.Q;\\r\\nQ = 'b.0;\"}\n",
}

var waysOfSaving = map[string]func(string) string{
	"plain":           func(s string) string { return s },
	"byte-order mark": func(s string) string { return "\ufeff" + s },
	"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
	"CR":              strings.NewReplacer("\n", "\r").Replace,
	"tabs":            strings.NewReplacer("\n", "\t\n\t").Replace,
	"Latin-1":         strings.NewReplacer("é", "\xe9", "à", "\xe0").Replace,
	"no last newline": strings.TrimSpace,
	"UTF-16": func(s string) string {
		var saved []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
			saved = append(saved, byte(unit), byte(unit>>8))
		}
		return string(saved)
	},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for way, save := range waysOfSaving {
		for name, text := range savedSamples {
			t.Run(way+"/"+name, func(t *testing.T) {
				path := "my files/" + strings.ToUpper(name)
				parsed, err := ccs.Parse(t.Context(), name, save(text), ccs.Options{})
				if err != nil {
					t.Fatal(err)
				}
				imported := loadSaved(t, "main.ccs", `import "`+path+`";`, path, save(text))
				own := saveFiles(t, "f.txt", save("* déjà vu\n<a><'b>[-]ff\n"))
				foreign := saveFiles(t, "a b.MCF", save("% déjà vu\n<a.true>[true]false\n"))
				for _, model := range []*ccs.Model{parsed, imported, loadSaved(t, path, save(text))} {
					l := exploreText(t, model, "P")
					if !satisfiedBy(t, l, model.FormulaFile, own) || !satisfiedBy(t, l, ccs.LoadFormula, foreign) {
						t.Error("P is not a.'b.0")
					}
				}
			})
		}
	}
}

func TestRunTimeErrorPointsIntoTheOwnFile(t *testing.T) {
	for name, c := range map[string]struct {
		text         string
		line, column int
	}{
		"m.caal": {"{\n\"ccs\": \"P = a.Q;\\nQ = 0[x/a, y/a];\"}", 2, 24},
		"m.ccs":  {"proc P = t.Q\nproc Q = nil[x/a, y/a]", 2, 13},
	} {
		agent, err := loadSaved(t, name, c.text).Agent(t.Context(), "P")
		if err == nil {
			_, err = agent.Explore(t.Context(), ccs.ExploreOptions{})
		}
		fault, ok := errors.AsType[*ccs.Error](err)
		if !ok || filepath.Base(fault.File) != name || fault.Line != c.line || fault.Column != c.column ||
			fault.Text != strings.Split(c.text, "\n")[c.line-1] {
			t.Errorf("got %v, wanted an error at %s:%d:%d", err, name, c.line, c.column)
		}
	}
}

func TestImportTakesNoClaims(t *testing.T) {
	model := loadSaved(t, "main.ccs", `import "a.cwb"; import "b.caal"; import "c.ccs"; import "main.ccs"; check t.A + B + C |= <t><a>Can and <b>tt and <tau>tt;`,
		"a.cwb", "agent A = a.a.0; prop Can = <a>T; eq(A, 0);",
		"b.caal", `{"ccs": "B = b.0;", "properties": [{"className": "HML"}]}`,
		"c.ccs", "proc C = t.nil")
	if got := truthsOf(t, model); got != "T" {
		t.Errorf("got %s, wanted T", got)
	}
}

func TestLoadNamesWhatAFileIs(t *testing.T) {
	for name, want := range map[string]string{
		t.TempDir():                            "is a folder",
		saveFiles(t, "x.AUT", "des (0,0,1)"):   "is a stored LTS",
		saveFiles(t, "x.mcf", "true"):          "is a formula",
		saveFiles(t, "x.ccs", "P\x00=\x000"):   "zero byte",
		saveFiles(t, "x.ccs", `import ".";`):   "x.ccs:1:8: cannot import",
		saveFiles(t, "x.cwb", `input "x.cwb"`): "inputs itself",
	} {
		if _, err := ccs.Load(t.Context(), name, ccs.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, wanted %q", name, err, want)
		}
	}
}

func TestReplacedConstants(t *testing.T) {
	const text = "const M = 2; const N = 1 / 0; check 0 |= val(N == 4);"
	for given, want := range map[string]string{
		"M * 2": "", "": "-D N:1:1: found the end of the text", "N": "depends on itself", "K": "-D N:1:1: unknown name K", "1; P = 0": `found ";"`,
	} {
		model, err := ccs.Parse(t.Context(), "m.ccs", text, ccs.Options{Constants: map[string]string{"N": given}})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || err == nil && truthsOf(t, model) != "T" {
			t.Errorf("N=%s: got %v, wanted %q", given, err, want)
		}
	}
}
