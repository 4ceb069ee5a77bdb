package editor

// Renaming against its meaning: the renamed model has the same systems, and its references are the edits.

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/models"
)

var effort = flag.Int("effort", 1, "how many times more renames and mutations to try")

// eachModel visits the project's models, in both languages.
func eachModel(t *testing.T, visit func(t *testing.T, a *Analysis, random *rand.Rand)) {
	t.Helper()
	err := fs.WalkDir(models.Files(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".ccs" && !isThreads(name) {
			return err
		}
		text, err := fs.ReadFile(models.Files(), name)
		t.Run(name, func(t *testing.T) {
			a, err := Analyse(t.Context(), name, string(text), Options{Files: models.Files()})
			if err != nil {
				t.Fatal(err)
			}
			visit(t, a, rand.New(rand.NewPCG(1, uint64(len(text)))))
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// sizes gives the counts of the first states and transitions of the agents of some claims.
func sizes(t *testing.T, name string, texts map[string]string) (counts []string) {
	t.Helper()
	model, err := ccs.Parse(t.Context(), name, texts[name], ccs.Options{Files: overlay(models.Files(), texts)})
	if err != nil {
		t.Fatal(err)
	}
	claims := model.Claims()
	for _, c := range claims[:min(len(claims), 2)] {
		system, err := c.Left.Explore(t.Context(), ccs.ExploreOptions{MaxStates: 100, Workers: 1})
		if system == nil {
			t.Fatal(err)
		}
		counts = append(counts, fmt.Sprint(system.States(), system.Transitions()))
	}
	return append(counts, fmt.Sprint(len(claims)))
}

func TestSoundModelsHaveEveryNameResolved(t *testing.T) {
	eachModel(t, func(t *testing.T, a *Analysis, _ *rand.Rand) {
		if a.errorCount() > 0 {
			t.Fatal(a.Problems())
		}
		for _, token := range a.own.Tokens {
			pos := diag.Pos{Source: a.own.Source, Offset: token.Start}
			n, known := a.names().at(pos)
			inFormula := isThreads(a.name) && a.own.StatementAt(token.Start).Kind == survey.Claim
			if (token.Kind == survey.Name || token.Kind == survey.Channel) && !inFormula && (!known || n.Guessed && !isThreads(a.name)) {
				t.Errorf("the name at %s is not resolved", pos.Place())
			}
		}
		for _, item := range a.Outline() {
			if item.Kind == survey.Claim && item.Claims == nil {
				t.Errorf("the claim %s has no index", item.Name)
			}
		}
	})
}

func TestRenamingKeepsTheSystems(t *testing.T) {
	renamed := map[Kind]int{}
	eachModel(t, func(t *testing.T, a *Analysis, random *rand.Rand) {
		names, want := a.names().within(a.own.Source, Range{0, len(a.Text(a.name))}), sizes(t, a.name, a.texts)
		for range min(2**effort, len(names)) {
			n := names[random.IntN(len(names))]
			if _, err := a.Renamable(n.Pos.Offset); err != nil {
				continue
			}
			// A name in use is often refused, but must be harmless if it is not.
			fresh, used := n.Name+"_9", names[random.IntN(len(names))].Name
			for _, spelling := range []string{fresh, used} {
				edits, err := a.Rename(t.Context(), n.Pos.Offset, spelling)
				if err != nil && spelling == fresh {
					t.Errorf("%s: %v", n.Pos.Place(), err)
				}
				if err != nil {
					continue
				}
				renamed[n.Kind]++
				if got := sizes(t, a.name, applied(a.texts, edits)); !slices.Equal(got, want) {
					t.Errorf("%s to %s: got %v, want %v", n.Pos.Place(), spelling, got, want)
				}
				checkReferences(t, a, edits)
			}
		}
	})
	t.Log(renamed)
	if len(renamed) < 8 {
		t.Errorf("too few kinds of name were renamed: %v", renamed)
	}
}

func checkReferences(t *testing.T, a *Analysis, edits []Edit) {
	t.Helper()
	for _, e := range edits {
		isEdited := func(l Location, e Edit) bool { return l == e.Location }
		if e.File == a.name && !slices.EqualFunc(a.References(e.Start, true), edits, isEdited) {
			t.Errorf("the references at %s are not the edits", show(a, e.Location))
		}
	}
}
