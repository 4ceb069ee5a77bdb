package ccs_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
)

// numbered joins n copies of a format, in which $i counts from 0 and $j from 1.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("$i", fmt.Sprint(i), "$j", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func inParentheses(n int, inner string) string {
	return strings.Repeat("(", n) + inner + strings.Repeat(")", n)
}

// readWhole loads a model and expands its claims' formulas, or expands a formula file.
func readWhole(ctx context.Context, path string) error {
	if strings.HasSuffix(path, ".mcf") {
		_, err := ccs.LoadFormula(ctx, path)
		return err
	}
	model, err := ccs.Load(ctx, path, ccs.Options{})
	if err != nil {
		return err
	}
	for _, claim := range model.Claims() {
		if _, err := claim.Formula(ctx); err != nil {
			return err
		}
	}
	return nil
}

func wantRefusal(t *testing.T, path, bound string) {
	t.Helper()
	err := readWhole(t.Context(), path)
	if fault, ok := errors.AsType[*ccs.Error](err); !ok || fault.Line == 0 || !strings.Contains(fault.Message, "limit of "+bound) {
		t.Errorf("got %.300v, wanted a refusal with a position at the limit of %s", err, bound)
	}
}

func TestNestingInEveryReader(t *testing.T) {
	for _, c := range []struct{ name, around, inner string }{
		{"process.ccs", "P = %s;", "a.0"},
		{"data.ccs", "const N = %s;", "1"},
		{"formula.ccs", "check 0 |= %s;", "tt"},
		{"path.ccs", "check 0 |= <%s>tt;", "a"},
		{"equation.ccs", "X max= %s; check 0 |= X;", "X"},
		{"century.ccs", "proc P = %s", "nil"},
		{"agent.cwb", "agent P = %s;", "0"},
		{"prop.cwb", "checkprop(0, %s);", "T"},
		{"process.caal", caalProject("P = %s;"), "0"},
		{"formula.caal", caalProject("P = 0;", caalFormula("P", "", "%s")), "tt"},
		{"state.mcf", "%s", "true"},
		{"action.mcf", "<!%s>true", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := readWhole(t.Context(), saveFiles(t, c.name, fmt.Sprintf(c.around, inParentheses(200, c.inner)))); err != nil {
				t.Error(err)
			}
			wantRefusal(t, saveFiles(t, c.name, fmt.Sprintf(c.around, inParentheses(1_000_000, c.inner))), "5,000")
		})
	}
}

func TestLongPrefixChainInEveryReader(t *testing.T) {
	chain := "P = " + strings.Repeat("a.", 20_000) + "0"
	for name, text := range map[string]string{"m.ccs": chain, "nc.ccs": "proc " + chain, "m.cwb": "agent " + chain, "m.caal": caalProject(chain)} {
		if states := exploreText(t, loadSaved(t, name, text), "P").States(); states != 20_001 {
			t.Errorf("%s: got %d states, wanted 20001", name, states)
		}
	}
}

func TestLongChainsOfDefinitions(t *testing.T) {
	const n = 2000
	for name, text := range map[string]string{
		"props.ccs":     numbered(n, "prop A$i = A$j and <a>A$j;") + "prop A2000 = tt; check 0 |= not A0;",
		"sets.ccs":      numbered(n, "set A$i = {A$j, A$j};") + "set A2000 = {a}; check 0 |= [A0]ff;",
		"constants.ccs": numbered(n, "const A$i = A$j + 1;") + "const A2000 = 0; check 0 |= val(A0 == 2000);",
		"equations.ccs": numbered(n, "A$i max= [a]A$j and [b]A$j;") + "A2000 min= tt; check 0 |= A0;",
		"block.ccs":     numbered(n, "A$i max= <a>A$j and <b>A$j and A0;") + "A2000 max= A0; P = a.P + b.P; check P |= A7;",
		"props.cwb":     numbered(n, "prop A$i = [a]A$j & [b]A$j;") + "prop A2000 = T; checkprop(0, A0);",
	} {
		if got := truthsOf(t, loadSaved(t, name, text)); got != "T" {
			t.Errorf("%s: got %s, wanted T", name, got)
		}
	}
}

func TestReadingLimits(t *testing.T) {
	for _, c := range []struct{ name, text, bound string }{
		{"tokens.ccs", "P = 0" + strings.Repeat("+0", 500_000), "1,000,000 words"},
		{"tokens.cwb", strings.Repeat(";", 1_000_001), "1,000,000 words"},
		{"prefixes.ccs", "P = " + strings.Repeat("a.", 100_001) + "0", "100,000"},
		{"operators.ccs", "prop A = " + strings.Repeat("not ", 100_000) + "tt", "100,000 operators"},
		{"signs.ccs", "const A = " + strings.Repeat(strings.Repeat("-", 3000)+"(", 2) + "1))", "5,000"},
		{"binders.mcf", strings.Repeat("nu X. ", 10_000) + "X", "5,000"},
		{"captures.ccs", "P = " + numbered(2100, "a(x$i).") + "'b(" + numbered(2100, "x$i,") + "0).0", "2,000,000"},
		{"members.ccs", numbered(1500, "set A$i = {a$i, A$j};") + "set A1500 = {};", "1,000,000 members"},
		{"growing.cwb", "agent C(P) = up.C(down.P); agent Zero = C(0);", "50,000 instances"},
		{"written.cwb", "relabel R = [" + strings.Repeat("a", 1<<20) + "/b]; agent P = 0" + strings.Repeat("[R]", 40), "8 MiB"},
		{"pattern.ccs", "P = c(" + strings.Repeat("[", 6000) + strings.Repeat("]", 6000) + ").0", "5,000"},
		{"lets.ccs", "const A = " + strings.Repeat("let x = 1 . ", 6000) + "x", "5,000"},
		{"quantifiers.ccs", "const A = " + strings.Repeat("forall x in {} . ", 6000) + "true", "5,000"},
		{"implications.ccs", "const A = " + strings.Repeat("true => ", 6000) + "true", "5,000"},
		{"subsets.ccs", "const A = subsets(1..100)", "4,000,000 elements"},
		{"enum.ccs", "enum E = {e(a: 1..3000, b: 1..3000)}; const A = size(E)", "4,000,000 elements"},
		{"map.ccs", "const A = map{k: 0 for k in 1..2000001}", "4,000,000 elements"},
		{"fields.ccs", "enum E = {e(a)}; fun f(n, x) = if n == 0 then x else f(n - 1, e(e(x))); const A = f(60000, 0)", "100,000"},
		// The calls alone are within their limit, but each stands deep in a pattern.
		{"pinned.ccs", "fun f(n) = n == 0 or [[[[[[[[true]]]]]]]] is [[[[[[[[=f(n - 1)]]]]]]]]; const A = f(60000)", "500,000 operations"},
		{"settings.ccs", "const N = 1; check with N in 1..1001: 0 |= tt", "1,000 claims"},
		{"variants.ccs", "const N = 1; P = 0" + strings.Repeat("+0", 2000) + "; check with N in 1..1000: 0 |= tt", "2,000,000"},
		{"deep.caal", strings.Repeat("[", 1_000_000), "10,000"},
	} {
		t.Run(c.name, func(t *testing.T) { wantRefusal(t, saveFiles(t, c.name, c.text), c.bound) })
	}
	t.Run("imports", func(t *testing.T) {
		var files []string
		for i := range 1002 {
			files = append(files, fmt.Sprint(i, ".ccs"), fmt.Sprintf(`import "%d.ccs";`, i+1))
		}
		wantRefusal(t, saveFiles(t, files...), "1,000")
	})
	t.Run("size", func(t *testing.T) {
		err := readWhole(t.Context(), saveFiles(t, "m.ccs", strings.Repeat(" ", 8<<20+1)))
		if err == nil || !strings.HasSuffix(err.Error(), "m.ccs: the file is larger than the limit of 8 MiB") {
			t.Errorf("got %v", err)
		}
	})
}

// A patience is a context that is cancelled when it has been asked too often.
type patience struct {
	context.Context
	left int
}

func (p *patience) Err() error {
	if p.left--; p.left < 0 {
		return context.Canceled
	}
	return nil
}

// Wherever reading is cancelled, that is the error, and not a fault in the file or a partial model.
func TestReadingStopsAtAnyPoint(t *testing.T) {
	chain := strings.Repeat("a.", 600) + "0;"
	formula := strings.Repeat("<a>", 300)
	for _, files := range [][]string{
		{"m.ccs", `import "lib.cwb"; X max= ` + formula + "X; check P |= X;", "lib.cwb", "agent P = " + chain},
		{"m.caal", caalProject("P = "+chain, caalFormula("P", "X max= "+formula+"X", "X"))},
		{"f.mcf", formula + "true"},
	} {
		path := saveFiles(t, files...)
		for allowed := 0; ; allowed++ {
			ctx := &patience{context.WithoutCancel(t.Context()), allowed}
			err := readWhole(ctx, path)
			if ctx.left >= 0 && err == nil && allowed > 5 {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, cancelled at check %d: got %v", files[0], allowed, err)
			}
		}
	}
}

func TestReadingKeepsToTheMemoryBound(t *testing.T) {
	err := readWhole(limit.WithMemory(t.Context(), 1), saveFiles(t, "m.ccs", "P = 0"+strings.Repeat("+0", 200_000)))
	if !errors.Is(err, limit.ErrMemory) {
		t.Errorf("got %v, wanted %v", err, limit.ErrMemory)
	}
}
