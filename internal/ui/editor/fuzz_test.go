package editor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/models"
)

// askAll asks every question at an offset, and checks that each answer lies in its text.
func askAll(t *testing.T, name, text string, at int) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Fatalf("at %d of %q", at, text)
		}
	}()
	a, err := Analyse(t.Context(), name, text, Options{Files: models.Files()})
	if err != nil {
		t.Fatal(err)
	}
	inside := func(r, around Range) {
		if r.Start < around.Start || r.End < r.Start || r.End > around.End {
			t.Errorf("%v is outside %v", r, around)
		}
	}
	whole := Range{0, len(text)}
	if _, err := ccs.Parse(t.Context(), name, text, ccs.Options{Files: models.Files()}); (err != nil) != (a.errorCount() > 0) {
		t.Errorf("loading gives %v, but the problems are %v", err, a.Problems())
	}
	for _, p := range a.Problems() {
		inside(p.Range, whole)
	}
	for _, l := range append(a.Definition(at), a.References(at, true)...) {
		inside(l.Range, Range{0, len(a.Text(l.File))})
	}
	for items := a.Outline(); len(items) > 0; items = append(items[1:], items[0].Children...) {
		inside(items[0].Range, whole)
		inside(items[0].Selection, items[0].Range)
	}
	rest := whole
	for _, token := range a.Tokens() {
		inside(token.Range, rest)
		rest.Start = token.End
		if h, found := a.Hover(token.Start); found && h.Head == "" {
			t.Errorf("the hover at %v has no head", token)
		}
	}
	word, _, err := a.Complete(t.Context(), at)
	if err != nil {
		t.Error(err)
	}
	inside(word, whole)
	edits, _ := a.Rename(t.Context(), at, "Zz")
	checkReferences(t, a, edits)
	if formatted, err := a.Format(t.Context()); err != nil && formatted != "" {
		t.Errorf("got both %q and %v", formatted, err)
	}
}

var insertions = strings.Fields(`; ( ) { } [ ] < > . , = := : " ' @ * /* // _ X x 0 é § if in with sum check const enum thread local sig |= ltl`)

// mutate cuts a text short at a place, or changes it there.
func mutate(text string, random *rand.Rand) (mutant string, at int) {
	at = random.IntN(len(text) + 1)
	other := min(at+random.IntN(20), len(text))
	switch random.IntN(4) {
	case 0:
		return text[:at], at
	case 1:
		return text[:at] + text[other:], at
	case 2:
		return text[:other] + text[at:], at
	}
	return text[:at] + " " + insertions[random.IntN(len(insertions))] + " " + text[at:], at
}

func TestNoMutantMakesAQuestionFail(t *testing.T) {
	eachModel(t, func(t *testing.T, a *Analysis, random *rand.Rand) {
		for range 4 * *effort {
			text, at := mutate(a.Text(a.name), random)
			for random.IntN(3) == 0 {
				text, at = mutate(text, random)
			}
			askAll(t, a.name, text, at)
		}
	})
}

var samples = map[string]string{
	"a.ccs": `import "example:classic/abp"; enum E = {e, m(f: 1..2)}; const K = [x for x in E if x is m(=1)]; /* c */ set L = {'c(_), "d"};
P(n) = c(m(v)).let w = m(v).f . P(n = w) \ L; X max= <<-L>>X; check "t" with k in 1..2: P(k) |= ltl always @P(1) assuming fair L;`,
	"a.svl": `const N = 2; var b[1..N]: bool; macro M(s, S) { local j = 0; l: sig(s); S } context C(k) { par reads b[i] for i in 1..k }
thread P(i in 1..N) owns b[i] { M(cs, b[i] := j) } check with N = 3: exclusive cs[P]; check skip refines skip in C(1); check |= <<cs>>tt`,
}

func TestNoPrefixMakesAQuestionFail(t *testing.T) {
	for name, text := range samples {
		for end := range len(text) + 1 {
			askAll(t, name, text[:end], end)
		}
	}
}

func FuzzQuestions(f *testing.F) {
	for name, text := range samples {
		f.Add(isThreads(name), text, len(text)/2)
	}
	f.Fuzz(func(t *testing.T, threads bool, text string, at int) {
		name := "a.ccs"
		if threads {
			name = "a.svl"
		}
		askAll(t, name, text, at)
	})
}

func TestNoMutantOfASampleMakesAQuestionFail(t *testing.T) {
	for name, sample := range samples {
		random := rand.New(rand.NewPCG(2, 3))
		for range 150 * *effort {
			text, at := mutate(sample, random)
			for random.IntN(2) == 0 {
				text, at = mutate(text, random)
			}
			askAll(t, name, text, at)
		}
	}
}

func TestEndlessFaultsAreCutShort(t *testing.T) {
	const n = 6000
	for _, text := range []string{
		strings.Repeat("P = a.\n", n), "P = " + strings.Repeat("(", n), strings.Repeat("§", n), "P = " + strings.Repeat("Q + ", n) + "0;",
		"svl:thread P " + strings.Repeat("{", n), "svl:thread P {" + strings.Repeat("x = 1;", n), "svl:thread P {" + strings.Repeat("x := 1;", n) + "}",
		"svl:" + strings.Repeat("var;", n),
	} {
		if a, _ := analyse(t, text); a.errorCount() == 0 || a.errorCount() > maxProblems {
			t.Errorf("%.20q… has %d errors", text, a.errorCount())
		}
	}
}

func TestLineEndsAndMarksChangeNothing(t *testing.T) {
	told := func(name, text string) (all []string) {
		a, err := Analyse(t.Context(), name, text, Options{Files: models.Files()})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range a.Problems() {
			all = append(all, show(a, Location{name, p.Range})+p.Message)
		}
		for _, token := range a.Tokens() {
			all = append(all, show(a, Location{name, token.Range})+token.Kind.String())
		}
		return all
	}
	for name, sample := range samples {
		plain := "const A = \n" + sample + "\ncheck )\n"
		for _, text := range []string{"\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"), strings.TrimSpace(plain)} {
			if got, want := told(name, text), told(name, plain); !slices.Equal(got, want) {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}
