package game

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFixpointsKeepTheirNames(t *testing.T) {
	const model = "P = a.P + b.P; Even max= [a]Odd; Odd max= [a]Even and <c>tt; prop Soon[k] = mu Goal . <c[k]>tt or <->Goal;\n"
	for formula, want := range map[string][]string{
		"mu Goal . <c>tt or <a>Goal":   {"mu Goal . <c>tt or <a>Goal"},
		"not nu Stay . <a>Stay":        {"mu ¬Stay . [a]¬Stay"},
		"Even":                         {"nu Even . [a]Odd", "nu Odd . [a]Even and <c>tt"},
		"mu X1 . <b*>(<c>tt or <a>X1)": {"mu X1 . X2", "mu X2 . <c>tt or <a>X1 or <b>X2"},
		"Always(Possibly(<c>tt))":      {"nu Always . Possibly and [-]Always", "mu Possibly . <c>tt or <->Possibly"},
		"exists k in 1..2 . Soon[k]": {
			"mu Goal . <c[1]>tt or <->Goal   (from Soon[k], for k = 1)", "mu Goal#2 . <c[2]>tt or <->Goal#2   (from Soon[k], for k = 2)",
		},
	} {
		if got := turnAfter(t, gameOf(t, model+"check P |= "+formula+";")).Legend; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", formula, got)
		}
	}
}

// lost takes the first choice at each turn, and gives the last prompt with its reasons.
func lost(t *testing.T, g Game) string {
	var choices []int
	for !turnAfter(t, g, choices...).Over {
		choices = append(choices, 0)
	}
	turn := turnAfter(t, g, choices...)
	text := strings.TrimPrefix(turn.Prompt, "You lose. ")
	for _, reason := range turn.Reasons {
		text += "\n" + reason.Text
	}
	return text
}

func TestAGameNamesTheConditionThatEndsIt(t *testing.T) {
	const model = "P = 'out(3).bad.C(1); C(n) = tick.C(n); prop Small[k] = val(k < 2);\n"
	for formula, want := range map[string]string{
		"forall v in 1..3 . ['out(v)]val(v < 3)":                 "The condition val(v < 3) is false, for v = 3.",
		"forall v in 1..3 . ['out(v)]Small[v - 1]":               "The condition val(k < 2) is false, for k = 2.",
		"forall v in 1..3 . ['out(v)]not val(v == 3)":            "The condition not (val(v == 3)) is false, for v = 3.",
		"forall v in 1..3 . ['out(v)](val(v < 2) or val(v > 5))": "The condition val(v < 2) or val(v > 5) is false, for v = 3.",
		"forall v in 1..3 . ['out(v)]exists w in 4..v . <a>tt":   "The condition exists w in 4..v . <a>tt is false, for v = 3.",
		"nu X[n = 0] . val(n < 2) and [-]X[n + 1]":               "The condition val(n < 2) is false, for n = 2.",
		"nu X[n = 0] . [-](val(n < 2) and X[n + 1])":             "The condition val(n < 2) is false, for n = 2.",
		"exists v in 1..3 . <'out(v)>val(v > 2)":                 "The condition val(v > 2) is true, for v = 3.",
		"<a>val(1 > 2)":                                          "The condition val(1 > 2) is false.",
		"<'out>tt and Never({bad})":                              "The checker took bad, and [bad]ff forbids that step.\nNever({bad})",
		"Possibly(<bad>tt)":                                      "The checker took bad, and <bad>tt asks only for such a step.",
		"[a]tt":                                                  "The formula comes down to tt, which every state satisfies.",
		"Always(val(forall c in @C . c.n > 1))":                  "\nforall c in @C . c.n > 1, for c = C(1)",
		"forall k in 1..2 . Always(val(size(@C) != k))":          "In this state, val(size(@C) != k) is false, for k = 1.",
	} {
		text := model + "check P |= " + formula + ";"
		g := gameOf(t, text)
		if proves := g.referee.(*formulaGame).userProves(); proves == newSubject(t, text).holds {
			t.Errorf("%s: the game and the check disagree", formula)
		}
		if got := lost(t, g); !strings.Contains(got, want) {
			t.Errorf("%s: got\n%s", formula, got)
		}
	}
}

func TestChoicesThatWouldReadAlikeAreToldApart(t *testing.T) {
	long := strings.Repeat("<a>", maxText)
	for claim, want := range map[string]string{
		"a.0 |= <b>tt or <b>tt":                         "[at test.ccs:1:14 at test.ccs:1:23]",
		"a.0 |= " + long + "<b>tt or " + long + "<c>tt": "[at test.ccs:1:14 at test.ccs:1:923]",
		`a.(All \ {b}) + a.(All \ {c}) |= <a><d>tt; All = par i in 1..20 . C(i); C(n) = b.C(n) + c.C(n)`: `) \ {c}]`,
	} {
		var details []string
		for _, c := range turnAfter(t, gameOf(t, "check "+claim+";")).Choices {
			details = append(details, c.Detail)
		}
		if !strings.HasSuffix(fmt.Sprint(details), want) {
			t.Errorf("%.40s: got %s", claim, details)
		}
	}
}
