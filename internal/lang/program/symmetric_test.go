package program

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// shapes gives the forms of an expression of each type: Atom, Set, List, Map, Bool, Int, or X for any. Most fit their operands.
var shapes = map[rune][]string{
	'A': {"a", "b", "c", "head(L)", "L[I]", "M[A]", "min(S)", "max(A, A)", "min(L)", "(if B then A else A)", "pair(A, X).left", "(let [v, _] = L . v)"},
	'S': {"s", "Site", "{A, A}", "(S + S)", "(S - {A})", "(S * S)", "keys(M)", "{A for a in S if B}", "{a for a in L}", "{X for b in S}", "subsets(S)", "{c for pair(c, _) in S}", "bag{X for c in S}"},
	'L': {"xs", "[A, A]", "(L + L)", "tail(L)", "take(I, L)", "drop(I, L)", "update(L, I, A)", "[A for a in L if B]", "[X for b in S]", "[X for c in M]", "[X, X]"},
	'M': {"m", "map{a: X for a in S}", "update(M, A, X)", "(M - S)", "map{A: X, A: X}", "map{I: a for a in S}", "map{1: A, 2: A}"},
	'B': {"true", "(A == A)", "(A in S)", "(X == X)", "(X < X)", "(X in X)", "subset(S, S)", "(B or B)", "(not B)", "(exists a in S . B)", "(forall b in S, c in M . B)", "(exists c in L . B)", "(X is [=A, _])", "(exists a in S . a == A or M[a] == A)"},
	'I': {"0", "1", "size(X)", "count(A, L)", "total(bag{I for a in S})", "(X + X)", "abs(X)", "(1 / I)"},
	'X': {"1", "A", "S", "L", "M", "B", "I", "pair(X, X)", "max(X, X)", "(pair(X, X) with (left = X))"},
}

func shapedExpression(r *rand.Rand, kind rune, depth int) string {
	shape := shapes[kind][0]
	if depth > 0 {
		shape = shapes[kind][r.IntN(len(shapes[kind]))]
	}
	if shape == "Site" {
		return shape
	}
	var text strings.Builder
	for _, c := range shape {
		if shapes[c] == nil {
			text.WriteRune(c)
		} else {
			text.WriteString(shapedExpression(r, c, depth-r.IntN(2)-r.IntN(2)))
		}
	}
	return text.String()
}

// Permuting the data of any expression permutes its value, or both are errors.
func TestNothingTellsSymmetricValuesApart(t *testing.T) {
	values := 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		e := shapedExpression(r, rune("ASLMBI"[seed%6]), 3)
		text := "symmetric Site = 3; enum Pair = {pair(left, right)}; P(a, b, c, s, xs, m) = 'out(" + e + ").0;" +
			"Data(a, b, c) = 'out(a, b, c, {a, c}, [b, a, c], map{a: b, b: b}).0;"
		p, err := Load(t.Context(), File{Source: &diag.Source{Text: text}}, Options{})
		if err != nil {
			t.Fatalf("%s: %v", e, err)
		}
		m, sort := NewMachine(t.Context(), p.NewHeap()), p.Symmetrics()[0]
		evaluate := func(indices ...int) (value.Value, error) {
			data, body := p.agents["Data"].Body, p.agents["P"].Body
			env, err := m.EvalAll(data.Proc.(*Prefix).Values, Env{sort.Value(indices[0]), sort.Value(indices[1]), sort.Value(indices[2])}, body.Slots)
			if err != nil {
				t.Fatal(err)
			}
			return m.Eval(body.Proc.(*Prefix).Values[0], env)
		}
		first, fault := evaluate(0, 1, 2)
		for _, images := range [][]int{{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			got, err := evaluate(images...)
			want := m.Heap.Permute(first, func(v value.Value) value.Value {
				_, index := v.Sort()
				return sort.Value(images[index])
			})
			if (err == nil) != (fault == nil) || err == nil && got != want {
				t.Fatalf("%s under %v: got %s, %v; wanted %s, %v", e, images, m.Heap.Text(got), err, m.Heap.Text(want), fault)
			}
		}
		if fault == nil && m.Heap.HoldsSymmetric(first) {
			values++
		}
	}
	if values < 300 {
		t.Errorf("only %d expressions gave symmetric values", values)
	}
}
