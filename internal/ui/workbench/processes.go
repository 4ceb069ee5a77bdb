package workbench

// The processes of a model that are worth drawing.

import (
	"context"
	"slices"
	"sort"

	"ccscheck/ccs"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/ui/editor"
)

// processesOf lists them with the likeliest first: the program of a translated file, then what the claims are about,
// then the file's own agents that no other leads to, and then the other agents without parameters.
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
	if model.Translation() != "" && hasMoves(ctx, model, agents[0]) {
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
	for _, name := range outermost(surveyed) {
		if _, hasNoParameters := slices.BinarySearch(agents, name); hasNoParameters {
			add(name)
		}
	}
	add(agents...)
	return processes
}

// hasMoves is false for the program of a file that only compares fragments.
func hasMoves(ctx context.Context, model *ccs.Model, process string) bool {
	agent, err := model.Agent(ctx, process)
	if err != nil {
		return false
	}
	walker, err := agent.Walker(ctx)
	if err != nil {
		return false
	}
	moves, err := walker.Moves(ctx, 0)
	return err != nil || len(moves) > 0
}

// outermost gives the agents that a file defines and that no other leads to, in its order. Of some that call each other, it gives the first.
func outermost(surveyed *editor.Analysis) (names []string) {
	items := slices.DeleteFunc(surveyed.Outline(), func(item editor.Item) bool { return item.Kind != survey.Agent })
	calls, own := make([][]int, len(items)), surveyed.Files()[0]
	for callee, item := range items {
		for _, use := range surveyed.References(item.Selection.Start, false) {
			caller := sort.Search(len(items), func(i int) bool { return items[i].End > use.Start })
			if use.File == own && caller < len(items) && items[caller].Start <= use.Start {
				calls[caller] = append(calls[caller], callee)
			}
		}
	}
	// A search starts from each agent that no earlier search has met. One that meets an earlier start takes its place.
	met, isStart := make([]bool, len(items)), make([]bool, len(items))
	for start := range items {
		if met[start] {
			continue
		}
		met[start] = true
		for stack := []int{start}; len(stack) > 0; {
			callees := calls[stack[len(stack)-1]]
			stack = stack[:len(stack)-1]
			for _, callee := range callees {
				isStart[callee] = false
				if !met[callee] {
					met[callee], stack = true, append(stack, callee)
				}
			}
		}
		isStart[start] = true
	}
	for i, item := range items {
		if isStart[i] {
			names = append(names, item.Name)
		}
	}
	return names
}
