package verify

// Coverage: the parts of a model that no run of its claims' agents uses.

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"ccscheck/ccs"
	runner "ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front"
	"ccscheck/lts"
)

// A Coverage says which prefixes fire, and which agents are entered, in the runs of the agents that some claims are about.
// Each list is in the order of positions. docs/coverage.md has the definitions.
type Coverage struct {
	// Agents lists those that the claims call, directly or through others. Prefixes lists the prefixes of their definitions.
	Agents   []AgentCoverage
	Prefixes []PrefixCoverage
	// Unused lists the other agents of the claims' own files.
	Unused []AgentCoverage
	// Size adds up what was explored.
	Size lts.Size
	// Stop is the first bound, and Fault the first error in a model, that cut an exploration short.
	// With either, what has not fired or been entered may yet do so.
	Stop, Fault error
}

// An AgentCoverage says whether an agent is entered. Its Position is the file:line:column of its definition.
type AgentCoverage struct {
	Position string `json:"position"`
	Name     string `json:"name"`
	Entered  bool   `json:"entered"`
}

// A PrefixCoverage says how many transitions a prefix takes part in. In a program of threads it is a step or a signal, and has no Agent.
type PrefixCoverage struct {
	Position    string `json:"position"`
	Text        string `json:"text"`
	Agent       string `json:"agent,omitempty"`
	Transitions int    `json:"transitions"`
}

// Cover explores each agent that the claims are about, as `verify --coverage` does. It decides no claim.
// Of the options, only Explore counts.
func Cover(ctx context.Context, claims []Claim, opts Options) Coverage {
	var c Coverage
	agents, prefixes, unused := siteTotals{}, siteTotals{}, siteTotals{}
	explored := map[*ccs.Agent]bool{}
	for _, claim := range claims {
		for _, subject := range []runner.Subject{claim.question.Left, claim.question.Right} {
			if subject.Agent == nil || explored[subject.Agent] {
				continue
			}
			explored[subject.Agent] = true
			found, size, err := subject.Agent.Cover(ctx, opts.Explore)
			c.add(subject.Agent, size, err)
			agents.add(found.Agents)
			prefixes.add(found.Prefixes)
			unused.add(found.Unused)
		}
	}
	for _, s := range agents.sorted() {
		c.Agents = append(c.Agents, AgentCoverage{s.place.String(), s.text, agents[s] > 0})
	}
	for _, s := range prefixes.sorted() {
		c.Prefixes = append(c.Prefixes, PrefixCoverage{s.place.String(), s.text, s.agent, prefixes[s]})
	}
	for _, s := range unused.sorted() {
		if _, isUsed := agents[s]; !isUsed {
			c.Unused = append(c.Unused, AgentCoverage{Position: s.place.String(), Name: s.text})
		}
	}
	return c
}

// add takes in how the exploration of one agent went.
func (c *Coverage) add(agent *ccs.Agent, size lts.Size, err error) {
	c.Size.States += size.States
	c.Size.Transitions += size.Transitions
	c.Size.Deadlocks += size.Deadlocks
	if limit.Reached(err) {
		c.Stop = cmp.Or(c.Stop, err)
		return
	}
	if fault, ok := errors.AsType[*ccs.Error](err); ok && agent.PhraseOf(lts.Action{}) != "" {
		fault.Trace = nil // its labels are those of a translation
	}
	c.Fault = cmp.Or(c.Fault, err)
}

// Complete reports whether every agent was explored whole.
func (c Coverage) Complete() bool { return c.Stop == nil && c.Fault == nil }

// Unfired lists the prefixes that take part in no transition.
func (c Coverage) Unfired() []PrefixCoverage {
	return slices.DeleteFunc(slices.Clone(c.Prefixes), func(p PrefixCoverage) bool { return p.Transitions > 0 })
}

// Unentered lists the agents that the claims call, and that no run enters.
func (c Coverage) Unentered() []AgentCoverage {
	return slices.DeleteFunc(slices.Clone(c.Agents), func(a AgentCoverage) bool { return a.Entered })
}

// A site is the same for one piece of text under every setting of the constants, and in each file that imports it.
type site struct {
	place       diag.Place
	text, agent string
}

type siteTotals map[site]int

func (t siteTotals) add(sites []front.Site) {
	for _, s := range sites {
		place := s.Pos.Place()
		place.Text = "" // a line may be long, and would be hashed for each of its sites
		t[site{place, s.Text, s.Agent}] += s.Count
	}
}

func (t siteTotals) sorted() []site {
	return slices.SortedFunc(maps.Keys(t), func(a, b site) int {
		return cmp.Or(cmp.Compare(a.place.File, b.place.File), a.place.Line-b.place.Line, a.place.Column-b.place.Column,
			cmp.Compare(a.agent, b.agent), cmp.Compare(a.text, b.text))
	})
}
