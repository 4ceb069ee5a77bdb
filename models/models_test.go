package models_test

import (
	"regexp"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/source"
	"ccscheck/lts"
	"ccscheck/models"
)

// forEachModel runs a subtest for each built-in model, named as after "example:".
func forEachModel(t *testing.T, test func(t *testing.T, name string)) {
	for _, example := range models.All() {
		name := strings.TrimPrefix(example.Name, models.Prefix)
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

// libraries are the models that only hold definitions for others.
var libraries = map[string]bool{"linda/linda": true, "linda/lindad": true}

func TestEveryClaimPasses(t *testing.T) {
	forEachModel(t, func(t *testing.T, name string) {
		if strings.HasSuffix(name, ".ioa") { // these have no claims; the tests of internal/analysis/diagnose hold their answers
			text, err := source.Read(t.Context(), nil, "example:"+name)
			if err == nil {
				_, err = ioa.Parse(t.Context(), text)
			}
			if err != nil {
				t.Error(err)
			}
			return
		}
		model, err := ccs.Load(t.Context(), "example:"+name, ccs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		claims := verify.Claims(model)
		if len(claims) == 0 && !libraries[name] {
			t.Error("the model has no claims")
		}
		for claim, o := range verify.Run(t.Context(), claims, verify.Options{}) {
			if !o.Passed(claim) {
				t.Errorf("%s: got %v, want %v (fault: %v, stop: %v)", claim.Title, o.Verdict, claim.Expected, o.Fault, o.Stop)
			}
		}
	})
}

// `ccscheck examples` prints the first line of each model.
func TestFirstLineIsASummary(t *testing.T) {
	sentence := regexp.MustCompile(`^// [A-Z][^.]*\.$`)
	forEachModel(t, func(t *testing.T, name string) {
		example, err := models.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		line, _, _ := strings.Cut(example.Text, "\n")
		if !sentence.MatchString(line) || len(line) > 80 {
			t.Errorf("got %q, want a comment of one sentence and at most 80 characters", line)
		}
	})
}

// The comments of some models offer a constant that puts a fault in.
func TestFaultyVariantsFail(t *testing.T) {
	for _, variant := range []struct{ model, constant, claim string }{
		{"classic/peterson", "Polite", "mutual exclusion"},
		{"bench/philosophers", "Fixed", "deadlock"},
	} {
		t.Run(variant.model, func(t *testing.T) {
			opts := ccs.Options{Constants: map[string]string{variant.constant: "false"}}
			model, err := ccs.Load(t.Context(), "example:"+variant.model, opts)
			if err != nil {
				t.Fatal(err)
			}
			verdicts := map[string]string{}
			for claim, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
				verdicts[claim.Title] = o.Verdict.String()
			}
			if got := verdicts[variant.claim]; got != "false" {
				t.Errorf("%s: got %q, want false", variant.claim, got)
			}
		})
	}
}

// A protocol's seeded bug is refuted at a size of its own. Without the bug, the same claim must hold at that size.
func TestSeededBugsAloneBreakTheirClaims(t *testing.T) {
	for _, name := range []string{"german", "paxos", "raft", "ring", "treiber", "twophase", "window"} {
		t.Run(name, func(t *testing.T) {
			example, err := models.Find("protocols/" + name)
			if err != nil {
				t.Fatal(err)
			}
			mended := strings.ReplaceAll(example.Text, "with Bug = true", "with Bug = false")
			model, err := ccs.Parse(t.Context(), name+".ccs", mended, ccs.Options{})
			if err != nil {
				t.Fatal(err)
			}
			all := verify.Claims(model)
			seeded := all[len(all)-1:]
			if seeded[0].Expected || mended == example.Text {
				t.Fatal("the last claim does not refute a seeded bug")
			}
			for claim, o := range verify.Run(t.Context(), seeded, verify.Options{}) {
				if o.Verdict != lts.True {
					t.Errorf("%s: got %v without the bug (fault: %v, stop: %v)", claim.Title, o.Verdict, o.Fault, o.Stop)
				}
			}
		})
	}
}
