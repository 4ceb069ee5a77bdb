package front

import "ccscheck/internal/base/diag"

// A Coverage says which parts of a model's text the runs of one agent use.
type Coverage struct {
	// Agents lists those that the agent's text calls, directly or through others. Prefixes lists the prefixes of their definitions.
	Agents, Prefixes []Site
	// Unused lists the other agents of the model's own file.
	Unused []Site
}

// A Site is a prefix, or the name in an agent's definition.
type Site struct {
	Pos  diag.Pos
	Text string
	// Agent is the one whose definition has the prefix, if its author wrote one.
	Agent string
	// Count is how many transitions a prefix takes part in. For an agent it is 1 if that was entered.
	Count int
}
