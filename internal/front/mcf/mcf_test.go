package mcf_test

import (
	"fmt"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/mcf"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// aut takes transitions such as "0 a(1) 2".
func aut(states int, transitions ...string) string {
	text := fmt.Sprintf("des (0,%d,%d)\n", len(transitions), states)
	for _, t := range transitions {
		text += fmt.Sprintf("(%c,%q,%c)\n", t[0], t[2:len(t)-2], t[len(t)-1])
	}
	return text
}

// decide gives "true", "false" or an error's text.
func decide(t *testing.T, system, formula string) string {
	t.Helper()
	l, err := lts.ReadAut(t.Context(), strings.NewReader(system), lts.AutOptions{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := mcf.Read(t.Context(), &diag.Source{Name: "f.mcf", Text: formula}, true)
	if err != nil {
		return err.Error()
	}
	result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{Certify: true, Explain: []lts.Verdict{lts.True, lts.False}})
	if err != nil {
		return err.Error()
	}
	return result.Verdict.String()
}

func wantOutcomes(t *testing.T, system string, outcomes map[string]string) {
	t.Helper()
	for formula, want := range outcomes {
		if got := decide(t, system, formula); got != want && (want == "true" || want == "false" || !strings.Contains(got, want)) {
			t.Errorf("%s: got %s, wanted %s", formula, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	wantOutcomes(t, aut(3, "0 borrow(1) 1", "0 borrow(2) 2", "1 back(1) 0", "2 back(2) 0"), map[string]string{
		"forall k: Nat. [true*.borrow(k)]<back(k)>true":                                                      "true",
		"nu Z(out: Bool = false). [borrow(1)](val(!out) && Z(true)) && [back(1)]Z(false)":                    "true",
		"forall k: Nat. <borrow(k)>true":                                                                     "false",
		"forall k: Nat. val(k < 3) => <borrow(k)>true":                                                       "false",
		"forall k: Pos. val(k < 3) => <borrow(k)>true":                                                       "true",
		"forall k: Pos. val(k <= 3) => <borrow(k)>true":                                                      "false",
		"forall k: Int. val(k < 3) => <borrow(k)>true || val(k == 0)":                                        "false",
		"exists k: Nat. val(k < 0)":                                                                          "false",
		"exists k: Pos. <borrow(k + 2)>true":                                                                 "false",
		"exists k: Nat. <borrow(k + 2)>true":                                                                 "true",
		"exists i, j, k: Nat. val(i != j && j != k && i != k) && [borrow(i) || borrow(j) || borrow(k)]false": "true",
		"exists i, j, k: Nat. val(i != j && j != k && i != k && i < 2 && j < 2 && k < 2)":                    "false",
		"forall i: Nat. exists j: Nat. val(j == i + 1)":                                                      "true",
		"forall i: Nat. exists j: Nat. val(i == j + 1)":                                                      "false",
		"forall i, j: Nat. [borrow(i).back(j)]val(i * j == i * i)":                                           "true",
		"exists i, j: Nat. val(i < j) && val(j < 9) && val(i * j == 56)":                                     "true",
		"exists k: Nat. val(k > 100 && k < 102 && k != 101)":                                                 "false",
		"forall k: Nat. nu X(n: Int = 0). val(n < 2) && [borrow(k)]X(n + 1) && [back(k)]X(n - 1)":            "true",
		"forall k: Nat. nu X(n: Nat = k). val(n != 77)":                                                      "false",
		"map N: Pos; eqn N = 2; form forall k: Pos. val(k <= N) => <borrow(k)>true;":                         "true",
		"exists k: Nat. val(k < 9) && nu X(l: List(Nat) = [k]). val(head(l) * 7 == 49)":                      "true",
		"nu X(n: Nat = 0). val(n < 5) && forall k: Nat. (val(k < 5) => [true]X(k))":                          "true",
		"nu X(n: Nat = 0). val(n < 5) && forall k: Nat. [true]X(k)":                                          "k cannot be worked out for every k: Nat",
		"exists k: Nat. val(k * k == 49)":                                                                    "1:20: the verdict is not known: k * k cannot be worked out for every k: Nat",
		"forall i: Nat. exists j: Nat. val(i < j)":                                                           "this order cannot be worked out",
		"forall k: Nat. [borrow(k).back(other(k))]false":                                                     "other is not declared",
		"forall k: Nat. [borrow(k).back(N)]false":                                                            "N is not declared",
		"nu X(l: List(Nat) = []). [back(1)]val(head(l) == 1)":                                                "true",
		"nu X(l: List(Nat) = []). [borrow(1)]val(head(l) == 1)":                                              "head(l) has no value for ([])",
		"nu X(n: Nat = 0). val(n < 5) && [borrow(1)]X(n - 1)":                                                "-1 is not of the sort Nat",
		"val(exp(2, 64) > 0)": "has no value",
		"map f: Nat -> Bool; var n: Nat; eqn f(n) = f(n + 1); form val(f(0));": "past the limit",
	})
}

func TestUndeclaredSorts(t *testing.T) {
	wantOutcomes(t, aut(3, "0 get(d1) 1", "0 get(d2) 2", "1 put(frame(d1, true)) 0", "2 put(frame(d2, false)) 0"), map[string]string{
		"forall d: D. [true*.get(d)]<exists b: Bool. put(frame(d, b))>true":    "true",
		"forall d: D. [get(d)]<put(frame(d, true))>true":                       "false",
		"forall d, e: D. [get(d).exists b: Bool. put(frame(e, b))]val(d == e)": "true",
		"forall d: D. [get(d).put(Lost)]false":                                 "true",
		"exists d: D. true":                                                    "true",
		"forall d: D. <get(d)>true":                                            "the sort D is not declared",
		"exists d: D. [get(d)]false":                                           "the sort D is not declared",
		"<exists d: D. !get(d) && (get(d1) && val(d != d2))>true":              "the sort D is not declared",
		"forall d, e: D. [get(d)][true.get(e)]val(d <= e)":                     "has no value",
		"forall d: D. [get(d)]val(d != first)":                                 "first is not declared",
		"sort D = struct d1 | d2; form forall d: D. <get(d)>true;":             "true",
		"sort D = struct d1 | d2 | d3; form forall d: D. <get(d)>true;":        "false",
		"sort D = struct d1 | d2 | more(D); form forall d: D. <get(d)>true;":   "false",
		"sort D = struct d1; form forall d: D. [get(d)]val(d == d1);":          "true",
	})
	wantOutcomes(t, aut(1, "0 a(1) 0", "0 a(x) 0"), map[string]string{
		"exists d: D. <a(d)>val(d == 1)":   "may or may not have the value",
		"forall n: Nat. [a(n)]val(n == 1)": "true",
	})
}

func TestMultiActions(t *testing.T) {
	wantOutcomes(t, aut(2, "0 set(1, true)|wish(1) 1", "1 on(2)|on(3) 0", "1 b|a 1"), map[string]string{
		"forall i: Nat. [exists b: Bool. wish(i)|set(i, b)]val(i == 1)": "true",
		"<exists i: Nat. wish(i)>true":                                  "false",
		"<true.a|b>true && [true.a|a|b]false":                           "true",
		"exists i, j: Nat. <true.on(i)|on(j)>val(i > j)":                "true",
		"exists i: Nat. <true.on(i)|on(i)>true":                         "false",
	})
}

func TestANumberOfMoreThan64BitsIsOnlyCompared(t *testing.T) {
	wantOutcomes(t, aut(1, "0 a(99999999999999999999) 0"), map[string]string{
		"<a(99999999999999999999)>true":    "true",
		"forall n: Nat. [a(n)]val(n < 10)": "the verdict is not known",
	})
}
