package ccs_test

// The reader keeps a proposition as a call where no name can be captured. Its twin always expands the text.

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A macro gives the text of a formula with all propositions expanded, given such a text for its parameter.
type macro func(argument string) string

// randomMacro gives a formula over the earlier propositions P0, P1, …, as written and as expanded.
func randomMacro(r *rand.Rand, earlier []macro, parameter string, depth int) (string, macro) {
	variable := []string{"X", "Y", "Z"}[r.IntN(3)]
	if depth == 0 {
		return variable, func(argument string) string {
			if variable == parameter {
				return "(" + argument + ")"
			}
			return variable
		}
	}
	text, inner := randomMacro(r, earlier, parameter, depth-1)
	shapes := []string{"<a>%s", "[b]%s", "[-]%s", "min(" + variable + ". %s)", "max(" + variable + ". %s)"}
	shape := shapes[r.IntN(len(shapes))]
	switch choice := r.IntN(4); {
	case choice == 0:
		otherText, other := randomMacro(r, earlier, parameter, r.IntN(depth))
		shape = []string{"(%s & %s)", "(%s | %s)"}[r.IntN(2)]
		return fmt.Sprintf(shape, text, otherText), func(a string) string { return fmt.Sprintf(shape, inner(a), other(a)) }
	case choice == 1 && len(earlier) > 0:
		i := r.IntN(len(earlier))
		return fmt.Sprintf("P%d(%s)", i, text), func(a string) string { return earlier[i](inner(a)) }
	}
	return fmt.Sprintf(shape, text), func(a string) string { return fmt.Sprintf(shape, inner(a)) }
}

func TestWorkbenchPropositionsExpandAsText(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		script := "agent A = a.A + b.B; agent B = a.0 + b.A; prop X = T; prop Y = F; prop Z = <b>T;\n"
		var macros []macro
		for i := range 3 {
			parameter := []string{"X", "Y", "Z"}[r.IntN(3)]
			text, m := randomMacro(r, macros, parameter, 3)
			script += fmt.Sprintf("prop P%d(%s) = %s;\n", i, parameter, text)
			macros = append(macros, m)
		}
		calls, expanded := script, script
		for range 4 {
			text, m := randomMacro(r, macros, "", 4)
			calls += fmt.Sprintf("cp(A, %s);\n", text)
			expanded += fmt.Sprintf("cp(A, %s);\n", m(""))
		}
		if got, want := truthsOf(t, loadSaved(t, "m.cwb", calls)), truthsOf(t, loadSaved(t, "m.cwb", expanded)); got != want {
			t.Fatalf("got %s, wanted %s, for\n%s", got, want, calls)
		}
	}
}
