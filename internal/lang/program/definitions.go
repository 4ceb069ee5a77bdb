package program

// The agents and prefixes of a program, as a report on them needs them.

import (
	"cmp"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
)

// A Definition is an agent, with the position of its name and the prefixes that are written in it.
type Definition struct {
	*Agent
	Pos      diag.Pos
	Prefixes []*Prefix
	// IsCalled says that the text of the process that was asked about calls it, directly or through other agents.
	IsCalled bool
}

// Definitions lists all the agents of p, by name.
func (p *Program) Definitions(process *Body) []Definition {
	called := map[*Agent]bool{}
	for pending := []*Body{process}; len(pending) > 0; pending = pending[1:] {
		eachProc(pending[0].Proc, func(proc Proc) {
			if call, isCall := proc.(*Call); isCall && !called[call.Agent] {
				called[call.Agent], pending = true, append(pending, call.Agent.Body)
			}
		})
	}
	var all []Definition
	for _, agent := range p.agents {
		d := Definition{Agent: &agent.Agent, Pos: agent.pos, IsCalled: called[&agent.Agent]}
		eachProc(agent.Body.Proc, func(proc Proc) {
			if prefix, isPrefix := proc.(*Prefix); isPrefix {
				d.Prefixes = append(d.Prefixes, prefix)
			}
		})
		all = append(all, d)
	}
	slices.SortFunc(all, func(a, b Definition) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// eachProc visits a process and all that is written in it.
func eachProc(root Proc, visit func(Proc)) {
	for pending := []Proc{root}; len(pending) > 0; pending = pending[1:] {
		visit(pending[0])
		switch p := pending[0].(type) {
		case *Prefix:
			pending = append(pending, p.Next.Proc)
		case *If:
			pending = append(pending, p.Then, p.Else)
		case *Compose:
			pending = append(pending, p.Parts...)
		case *Over:
			pending = append(pending, p.Body)
		case *Filtered:
			pending = append(pending, p.Body)
		}
	}
}

// Text gives the action of p as it was written.
func (p *Prefix) Text() string {
	next := p.Next.text
	return strings.TrimRight(next.unit.Text(p.Pos.Offset, next.from, nil), ". ")
}
