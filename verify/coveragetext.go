package verify

// Coverage as the command prints it.

import (
	"fmt"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
)

// longestSite bounds the text of a prefix or the name of an agent in a line.
const longestSite = 80

// Summary gives the totals in one line, and says if they are those of only a part.
func (c Coverage) Summary() string {
	share := func(missed, all int, what string) string {
		return fmt.Sprintf("%s of %s %s", humanize.Comma(int64(all-missed)), humanize.Comma(int64(all)), what)
	}
	totals := share(len(c.Unfired()), len(c.Prefixes), "steps and signals taken")
	if len(c.Agents) > 0 || len(c.Prefixes) == 0 {
		totals = share(len(c.Unfired()), len(c.Prefixes), "prefixes fired, ") + share(len(c.Unentered()), len(c.Agents), "agents entered")
	}
	totals += ", in " + words.Count(c.Size.States, "state")
	if !c.Complete() {
		return "only a part was explored: " + totals
	}
	return totals
}

// Lines lists what was not fired, entered or used, under headings.
func (c Coverage) Lines() []string {
	var unfired, unentered, unused []siteLine
	for _, p := range c.Unfired() {
		line := siteLine{p.Position, diag.Shorten(p.Text, longestSite)}
		if p.Agent != "" {
			line.text += " in " + diag.Shorten(p.Agent, longestSite)
		}
		unfired = append(unfired, line)
	}
	for _, a := range c.Unentered() {
		unentered = append(unentered, siteLine{a.Position, diag.Shorten(a.Name, longestSite)})
	}
	for _, a := range c.Unused {
		unused = append(unused, siteLine{a.Position, diag.Shorten(a.Name, longestSite)})
	}
	heading := "never %s:"
	if !c.Complete() {
		heading = "not %s in that part:"
	}
	lines := appendSites(nil, fmt.Sprintf(heading, "fired"), unfired)
	lines = appendSites(lines, fmt.Sprintf(heading, "entered"), unentered)
	return appendSites(lines, "not used by these claims:", unused)
}

type siteLine struct{ position, text string }

func appendSites(lines []string, heading string, sites []siteLine) []string {
	if len(sites) == 0 {
		return lines
	}
	width := 0
	for _, s := range sites {
		width = max(width, utf8.RuneCountInString(s.position))
	}
	lines = append(lines, heading)
	for _, s := range sites {
		lines = append(lines, diag.Printable(fmt.Sprintf("  %-*s  %s", width, s.position, s.text)))
	}
	return lines
}

// A CoverageRecord is a coverage in the form that the command's JSON has. These field names are a contract: add, but never change.
type CoverageRecord struct {
	Complete      bool             `json:"complete"`
	Limit         string           `json:"limit,omitempty"`
	Error         string           `json:"error,omitempty"`
	States        int              `json:"states"`
	Transitions   int              `json:"transitions"`
	PrefixesFired int              `json:"prefixesFired"`
	PrefixesTotal int              `json:"prefixesTotal"`
	AgentsEntered int              `json:"agentsEntered"`
	AgentsTotal   int              `json:"agentsTotal"`
	Prefixes      []PrefixCoverage `json:"prefixes"`
	Agents        []AgentCoverage  `json:"agents"`
	Unused        []AgentCoverage  `json:"unused"`
}

// Record gives the coverage for encoding as JSON.
func (c Coverage) Record() CoverageRecord {
	return CoverageRecord{
		Complete: c.Complete(), Limit: limit.Name(c.Stop), Error: diag.Line(c.Fault), States: c.Size.States, Transitions: c.Size.Transitions,
		PrefixesFired: len(c.Prefixes) - len(c.Unfired()), PrefixesTotal: len(c.Prefixes),
		AgentsEntered: len(c.Agents) - len(c.Unentered()), AgentsTotal: len(c.Agents),
		Prefixes: append([]PrefixCoverage{}, c.Prefixes...),
		Agents:   append([]AgentCoverage{}, c.Agents...),
		Unused:   append([]AgentCoverage{}, c.Unused...),
	}
}
