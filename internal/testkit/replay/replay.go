// Package replay follows the run of some evidence on the agent itself, as sim and the workbench do.
package replay

import (
	"context"
	"fmt"

	"ccscheck/ccs"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

// Story tells a run again. It gives an error unless the run is one of the agent, and its loop closes.
func Story(ctx context.Context, agent *ccs.Agent, run *evidence.Run) (*ccs.Story, error) {
	walker, err := agent.Walker(ctx)
	if err != nil {
		return nil, err
	}
	var steps []ccs.Step
	for _, step := range run.Steps {
		steps = append(steps, step.ToFollow())
	}
	moves, err := walker.Follow(ctx, steps)
	if err != nil {
		return nil, err
	}
	states := []lts.State{0}
	for _, m := range moves {
		states = append(states, m.To)
	}
	if states[len(moves)] != states[len(moves)-run.Loop] {
		return nil, fmt.Errorf("the loop does not close: %v", states)
	}
	return walker.Tell(ctx, moves)
}
