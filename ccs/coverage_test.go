package ccs_test

// Coverage against the interpreter of twin_test.go. That runs a copy of the model in which each agent, and what follows each
// prefix, has one more alternative: a flag, on a channel of its own. A flag is never taken, and is raised if some state offers it.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/front"
	"ccscheck/internal/testkit/random"
)

func withFlag(name string, p *process) *process {
	flag := &process{Op: "in", Names: []random.Port{{Channel: "flag " + name}}, Parts: []*process{{Op: "0"}}}
	return &process{Op: "+", Parts: []*process{flag, p}}
}

// flagged names a prefix by its agent, and its place among the prefixes of that.
func flagged(agent string, body *process) *process {
	prefixes := 0
	var rewrite func(p *process) *process
	rewrite = func(p *process) *process {
		q, name := *p, fmt.Sprint(agent, " ", prefixes)
		isPrefix := p.Op == "tau" || p.Op == "in" || p.Op == "out"
		if isPrefix {
			prefixes++
		}
		q.Parts = nil
		for _, part := range p.Parts {
			q.Parts = append(q.Parts, rewrite(part))
		}
		if isPrefix {
			q.Parts[0] = withFlag(name, q.Parts[0])
		}
		return &q
	}
	return withFlag(agent, rewrite(body))
}

// raisedFlags also reports whether it explored every state.
func raisedFlags(drawn *random.Model, most int) (raised map[string]bool, whole bool) {
	model := &random.Model{Main: flagged("Main", drawn.Main)}
	for i, body := range drawn.Agents {
		model.Agents = append(model.Agents, flagged(fmt.Sprint("A", i), body))
	}
	raised, seen := map[string]bool{}, map[string]bool{}
	pending := []*process{model.Main}
	for ; len(pending) > 0 && len(seen) < most; pending = pending[1:] {
		for _, m := range twinMoves(model, pending[0]) {
			if name, isFlag := strings.CutPrefix(m.port.Channel, "flag "); isFlag {
				raised[name] = true
			} else if text := m.target.String(); !seen[text] {
				seen[text], pending = true, append(pending, m.target)
			}
		}
	}
	return raised, len(pending) == 0
}

// coveredFlags says, of each flag that a coverage lists, whether it is raised.
func coveredFlags(c front.Coverage) map[string]bool {
	flags, prefixes := map[string]bool{}, map[string]int{}
	for _, agent := range c.Agents {
		flags[agent.Text] = agent.Count > 0
	}
	slices.SortFunc(c.Prefixes, func(a, b front.Site) int { return a.Pos.Offset - b.Pos.Offset })
	for _, p := range c.Prefixes {
		flags[fmt.Sprint(p.Agent, " ", prefixes[p.Agent])] = p.Count > 0
		prefixes[p.Agent]++
	}
	return flags
}

func TestCoverageAgreesWithMilnersRules(t *testing.T) {
	const seeds, most = 400, 60
	var whole, merged, unfired, unentered int
	for seed := range seeds {
		drawn := random.NewModel(random.New(seed), false)
		for i := range drawn.Agents {
			drawn.Agents[i] = drawn.Agents[i%(1+seed%3)] // so that equal text stands in several places
		}
		for strings.Count(drawn.Main.String(), "A") > 2 { // the interpreter is slow
			drawn.Main = drawn.Main.Parts[0]
		}
		drawn.Main = &process{Op: `\`, Names: []random.Port{{Channel: "a"}, {Channel: "v"}}, Parts: []*process{drawn.Main}}
		want, isWhole := raisedFlags(drawn, most)
		if !isWhole {
			continue
		}
		agent := agentOf(t, drawn.String(), "Main")
		coverage, size, err := agent.Cover(t.Context(), ccs.ExploreOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, drawn)
		}
		got := coveredFlags(coverage)
		for name := range want {
			if !got[name] {
				t.Fatalf("seed %d: %s is missed\n%s", seed, name, drawn)
			}
		}
		for name, isRaised := range got {
			switch {
			case isRaised && !want[name]:
				t.Fatalf("seed %d: no run has %s\n%s", seed, name, drawn)
			case isRaised:
			case strings.Contains(name, " "):
				unfired++
			default:
				unentered++
			}
		}
		plain, err := agent.Count(t.Context(), ccs.ExploreOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if plain.States < size.States {
			merged++
		}
		whole++
	}
	if whole < seeds/4 || merged < 10 || unfired < 10 || unentered < 10 {
		t.Errorf("only %d whole models, %d that merge text, %d unfired prefixes and %d unentered agents", whole, merged, unfired, unentered)
	}
}
