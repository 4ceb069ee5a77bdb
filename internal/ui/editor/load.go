package editor

import (
	"context"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
)

// patience bounds the loading of a model, whose constants may take any time to evaluate.
const patience = 3 * time.Second

// maxAgents bounds the agents of claims whose channels are looked at, since each may reach the whole model.
const maxAgents = 20

// load loads the model as a command would, and numbers its claims.
func (a *Analysis) load(ctx context.Context) (faults, warnings []*diag.Error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	model, err := ccs.Parse(ctx, a.name, a.own.Source.Text, ccs.Options{Files: overlay(a.files, a.texts)})
	if limit.Reached(err) {
		message := "the model takes too long or too much memory to load, so only its syntax and its names are checked here"
		return nil, append(a.model.Warnings, &diag.Error{Message: message})
	}
	if err != nil {
		return diag.Faults(err), a.model.Warnings
	}
	warnings, a.claims = model.Warnings(), map[string][]int{}
	seen := map[*ccs.Agent]bool{nil: true}
	for i, c := range model.Claims() {
		a.claims[c.Position()] = append(a.claims[c.Position()], i)
		for _, agent := range []*ccs.Agent{c.Left, c.Right} {
			if !seen[agent] && len(seen) <= maxAgents && !isThreads(a.name) {
				seen[agent], warnings = true, append(warnings, agent.Warnings()...)
			}
		}
	}
	return nil, warnings
}
