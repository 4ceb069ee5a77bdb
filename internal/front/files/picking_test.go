package files_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/files"
	"ccscheck/verify"
)

func statuses(t *testing.T, name, text string) (all []string) {
	t.Helper()
	model, err := ccs.Parse(t.Context(), name, text, ccs.Options{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for result := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
		title, _, _ := strings.Cut(model.Claims()[len(all)].Title, " (cannot be read: ")
		all = append(all, fmt.Sprint(title, result.Verdict, result.Status()))
	}
	return all
}

// The properties draw their equations from a few names, so that those clash, are missing, or hide a predefined prop.
func TestTheTextOfAProjectHasItsVerdicts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	name := func() string { return pick("X", "X", "X", "X_2", "P", "DeadlockFree") }
	process := func() string { return pick("P", "P", "Q", "Q", "X", "Gone", "") }
	property := func() string {
		comment := pick("", "", `a "b" \ c */`, "d\ne")
		if random.IntN(4) == 0 {
			return fmt.Sprintf(`{"className": %q, "options": {"type": %q, "firstProcess": %q, "secondProcess": %q, "comment": %q}}`,
				pick("Bisimulation", "Simulation", "TraceInclusion", "Other"), pick("strong", "weak"), process(), process(), comment)
		}
		names, definitions := []string{name(), name()}[:1+random.IntN(2)], ""
		for _, defined := range names {
			definitions += defined + pick(" max= ", " min= ") + pick("<a>", "[-]", "< <aX> >", "<a") + pick(append(names, names[0], name())...) + pick(";", " or F; * why\n")
		}
		return fmt.Sprintf(`{"className": "HML", "options": {"process": %q, "definitions": %q, "topFormula": %q, "comment": %q}}`,
			process(), definitions, pick(names[0], names[0], name()), comment)
	}
	for range 100 {
		processes := "setL = {b}; P = a.P; X = aX.X;\nQ = a.0" + pick(";", "", " * end", ";\r\n* end;")
		project := fmt.Sprintf(`{"ccs": %q, "properties": [%s, %s, %s, %s]}`, processes, property(), property(), property(), property())
		text, err := files.ProjectText(t.Context(), nil, &diag.Source{Name: "p.caal", Text: project})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := statuses(t, "p.ccs", text), statuses(t, "p.caal", project); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q for\n%s\n%s", got, want, project, text)
		}
	}
}

func TestNoClaimOfATimedProjectPasses(t *testing.T) {
	const project = `{"inputMode": "TCCS", "ccs": "P = a.P;", "properties": [{"className": "HML", "options": {"process": "P", "topFormula": "tt"}}]}`
	text, err := files.ProjectText(t.Context(), nil, &diag.Source{Name: "p.caal", Text: project})
	if err != nil || !strings.HasPrefix(text, "// This project is in timed CCS") {
		t.Fatalf("got %q, %v", text, err)
	}
	unread := strings.Replace(strings.Replace(project, "TCCS", "CCS", 1), `"process": "P"`, `"process": "P", "definitions": "?"`, 1)
	if got, want := statuses(t, "p.ccs", text), statuses(t, "p.caal", unread); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
