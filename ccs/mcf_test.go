package ccs_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccscheck/ccs"
	"ccscheck/lts"
)

const mcfModel = `P = a.Q + b.P + s(x: {1}).R + c.0; Q = tau.R + b.Q; R = a.P + s(x: {2}).R + r(x: {1}, y: {[2, 3]}).Q;`

// mcfVerdicts are for P.
var mcfVerdicts = map[string]bool{
	"<a>true":                                     true,
	"<s>true":                                     false,
	"<s(1)>true && ![s( 2 )]true => false":        true,
	"<a.tau.r(1,[2,  3])>true":                    true,
	"<a.r(1,[2,3])>true":                          false,
	"<a><!b>true && <a.true>[b]false":             true,
	"[a.!b && !tau]false":                         true,
	"<false>true":                                 false,
	"<false*>true && [a && b]false":               true,
	"<a => b>[true]false":                         true,
	"<a || b*.c>true":                             true,
	"<b+.c>true && <a+c+.a>true":                  true,
	"<!a*.a.tau>true":                             true,
	"[true*]<true>true":                           false,
	"false && false || true":                      true,
	"false => false => false":                     true,
	"nu X. <a>true && <b>X":                       true,
	"mu x. <b>x || <tau>true":                     false,
	"<c> mu X. false || <a>true":                  true,
	"false && nu X. false || true":                true,
	"!nu X. true && false":                        false,
	"nu X. <b>mu X. <b>X":                         false,
	"nu X. mu Y. (<a>X || <!a>Y)":                 true,
	"mu X. nu Y. ([a]X && [!a]Y)":                 false,
	"forall n: Nat. [true*.s(n)]val(n in [1, 2])": true,
	"exists n: Pos, l: List(Nat). <true*.r(n, l)>val(#l == n + 1 && l.1 == 3)":            true,
	"forall n: Nat. val(n < 3) => <true*.s(n)>true":                                       false,
	"forall n: Pos. val(n < 3) => <true*.s(n)>true":                                       true,
	"[!exists n: Nat. s(n)]false || <forall n: Nat. !s(n) && !a && !b>[true]false":        true,
	"nu X(n: Nat = 0). val(n < 2) && [s(1)]X(n + 1) && [s(2)]X(n)":                        true,
	"nu X(n: Nat = 0). val(n < 9) && [s(1) || s(2)]X(n + 1)":                              false,
	"mu X(l: List(Nat) = []). val(l == [2, 1]) || exists n: Nat. <s(n)>X(n |> l)":         true,
	"<s(0 + 1)>true && val(7 div 2 * 2 == 1 && -7 mod 3 == 2 && exp(2, 5) == 32)":         true,
	"val(rtail([1] ++ [2] <| 3) == 1 |> [sqrt(8)] && if(1 > 2, 0, max(1, abs(-4))) == 4)": true,
	"!exists b: Bool. val(b) && false":                                                    false,
	"sort S = struct on(level: Nat)?isOn | off; map N: Nat; f: List(Nat) -> Nat; var x: Nat; l: List(Nat); eqn N = 2; f([]) = 0; f(x |> l) = x + f(l);\n" +
		"form nu X(v: S = on(f([1, 1]))). val(isOn(v) && level(v) == N) && [b]X(v);": true,
	"% why\nform [c] !<true>true; % no newline": true,
}

func TestMCFVerdicts(t *testing.T) {
	model := loadSaved(t, "m.ccs", mcfModel)
	l := exploreText(t, model, "P")
	for formula, want := range mcfVerdicts {
		path := saveFiles(t, "f.mcf", formula)
		if own, stored := satisfiedBy(t, l, model.FormulaFile, path), satisfiedBy(t, l, ccs.LoadFormula, path); own != want || stored != want {
			t.Errorf("%s: got %t of the model and %t of its LTS, wanted %t", formula, own, stored, want)
		}
	}
}

func TestMCFMatchesWholeLabels(t *testing.T) {
	const aut = "des (0,4,2)\n(0,\"Put(d1, f(2, -3))\",1)\n(0,\"a|b\",1)\n(0,\"c(1)|e\",1)\n(0,\"Go\",1)\n"
	stored, err := lts.ReadAut(t.Context(), strings.NewReader(aut), lts.AutOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if !satisfiedBy(t, stored, ccs.LoadFormula, saveFiles(t, "f.mcf", "<Put(d1,f(2,-3))>true && <Go>true && [Put || Put(d1) || a || b || c(1)]false")) {
		t.Error("a stored label was matched wrongly")
	}
	model := loadSaved(t, "m.ccs", "P = 'a.0 + a[1].0 + c[1](x: {2}).0;")
	if !satisfiedBy(t, exploreText(t, model, "P"), model.FormulaFile, saveFiles(t, "f.mcf", "[a || c(2)]false")) {
		t.Error("a model's label was matched wrongly")
	}
}

// An mcfMaker writes formulas with few parentheses, so that precedence decides what they mean.
type mcfMaker struct {
	*rand.Rand
	// binders makes each name new, since mCRL2 refuses some monotone formulas in which one hides another.
	binders int
}

func (m *mcfMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *mcfMaker) chain(operand func() string, operators ...string) string {
	text := operand()
	for range m.IntN(4) {
		text += m.pick(operators...) + operand()
	}
	return text
}

func (m *mcfMaker) action() string {
	return m.pick("", "", "!") + m.pick("", "", "", "", "exists p: Bool. val(p) && ", "forall p: Bool. val(p) || ") + m.pick("a", "b", "c", "tau", "s(1)", "s(2)", "true", "false", "(a || b)", "(!b && !tau)")
}

func (m *mcfMaker) path(depth int) string {
	if m.IntN(2) == 0 {
		return m.action()
	}
	return m.chain(func() string {
		step := m.action()
		if n := m.IntN(6); n == 0 && depth > 0 {
			step = "(" + m.path(depth-1) + ")"
		} else if n == 1 {
			step = m.chain(m.action, " && ", " || ", " => ")
		}
		return step + m.pick("", "", "", "*", "+")
	}, ".", ".", " + ")
}

func (m *mcfMaker) formula(depth int, variables []string) string {
	return m.chain(func() (text string) {
		for range m.IntN(4) {
			switch m.IntN(9) {
			case 7, 8:
				m.binders++
				name := fmt.Sprint("q", m.binders)
				text, variables = text+m.pick("forall ", "exists ")+name+": Bool. ", append(variables, "val("+name+")")
			case 0:
				text += "!"
			case 1, 2:
				text += "<" + m.path(1) + ">"
			case 3, 4:
				text += "[" + m.path(1) + "]"
			default:
				m.binders++
				name := fmt.Sprint(m.pick("V", "v"), m.binders)
				text, variables = text+m.pick("mu ", "nu ")+name+". ", append(variables, name)
			}
		}
		if depth > 0 && m.IntN(5) == 0 {
			return text + "(" + m.formula(depth-1, variables) + ")"
		}
		return text + m.pick(append([]string{"true", "false", "true", "false"}, variables...)...)
	}, " && ", " && ", " || ", " || ", " => ")
}

// mCRL2 reads an .aut file that we wrote. It must refuse the formulas that we refuse, and agree on the rest.
func TestMCFAgreesWithMCRL2(t *testing.T) {
	for _, tool := range []string{"lts2pbes", "pbessolve"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("mCRL2's %s is not on the PATH", tool)
		}
	}
	l := exploreText(t, loadSaved(t, "m.ccs", mcfModel), "P")
	var aut strings.Builder
	if err := l.WriteAut(t.Context(), &aut); err != nil {
		t.Fatal(err)
	}
	var formulas []string
	for formula := range mcfVerdicts {
		formulas = append(formulas, formula)
	}
	for maker := (&mcfMaker{Rand: rand.New(rand.NewPCG(3, 4))}); len(formulas) < 200; {
		formulas = append(formulas, maker.formula(1, nil))
	}
	counts := map[string]int{}
	for _, formula := range formulas {
		path := saveFiles(t, "f.mcf", formula, "p.aut", aut.String(), "d.mcrl2", "act a, b, c, s; s: Nat; r: Nat # List(Nat);")
		run := func(tool string, args ...string) (string, error) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			command := exec.CommandContext(ctx, tool, args...)
			command.Dir = filepath.Dir(path)
			output, err := command.CombinedOutput()
			return strings.TrimSpace(string(output)), cmp.Or(ctx.Err(), err)
		}
		ours, theirs := "refused", "refused"
		_, refusal := ccs.LoadFormula(t.Context(), path)
		if refusal == nil {
			ours = map[bool]string{true: "true", false: "false"}[satisfiedBy(t, l, ccs.LoadFormula, path)]
		}
		said, err := run("lts2pbes", "-q", "-D", "d.mcrl2", "-f", "f.mcf", "p.aut", "p.pbes")
		if err == nil {
			if theirs, err = run("pbessolve", "-q", "p.pbes"); err != nil && !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("%s: pbessolve: %v: %s", formula, err, theirs)
			}
		}
		if errors.Is(err, context.DeadlineExceeded) { // mCRL2 tries the numbers one by one
			counts["no answer"]++
			continue
		}
		if counts[theirs]++; ours != theirs {
			t.Errorf("%s: got %s (%v), and mCRL2 %s (%.200s)", formula, ours, refusal, theirs, said)
		}
	}
	if counts["true"] < 40 || counts["false"] < 40 {
		t.Errorf("too few formulas had a verdict: %v", counts)
	}
	t.Log(counts)
}
