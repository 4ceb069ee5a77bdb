package workbench

// The processes of a model that are worth drawing.

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/ui/editor"
)

// processesOf lists them with the likeliest first: the program of a translated file, then what the claims are about,
// then the file's own agents that no other definition uses, and then the other agents without parameters.
func processesOf(ctx context.Context, surveyed *editor.Analysis, model *ccs.Model) []string {
	processes, seen := []string{}, map[string]bool{"0": true}
	add := func(texts ...string) {
		for _, text := range texts {
			if !seen[text] {
				seen[text], processes = true, append(processes, text)
			}
		}
	}
	agents := model.Agents()
	if model.Translation() != "" {
		add(agents...)
	}
	for _, c := range model.Claims() {
		for _, side := range []*ccs.Agent{c.Left, c.Right} {
			if side == nil || seen[side.String()] {
				continue
			}
			// The text of a claim's side may mean nothing outside that claim.
			if _, err := model.Agent(ctx, side.String()); err == nil {
				add(side.String())
			}
		}
	}
	add(outermost(surveyed, agents)...)
	add(agents...)
	return processes
}

// outermost picks those of some sorted agents that the file defines, and names nowhere else.
func outermost(surveyed *editor.Analysis, agents []string) (names []string) {
	for _, item := range surveyed.Outline() {
		if _, found := slices.BinarySearch(agents, item.Name); !found || item.Kind != survey.Agent {
			continue
		}
		isOutside := func(use editor.Location) bool { return use.Start < item.Start || use.End > item.End }
		if !slices.ContainsFunc(surveyed.References(item.Selection.Start, false), isOutside) {
			names = append(names, item.Name)
		}
	}
	return names
}
