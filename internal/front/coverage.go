package front

import (
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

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

// Unfired lists the prefixes that take part in no transition.
func (c Coverage) Unfired() (sites []Site) {
	for _, site := range c.Prefixes {
		if site.Count == 0 {
			sites = append(sites, site)
		}
	}
	return sites
}

// Firings is a coverage with the transitions that it was counted on.
type Firings struct {
	Coverage
	// System is the part that was explored. Several of its labels may have one text.
	System *lts.LTS
	// ByLabel numbers the prefixes that take a step: the same twice, unless it is a handshake.
	ByLabel [][2]uint32
	// Walks holds runs for the prefixes that fire only outside that part.
	Walks [][]lts.Action
}
