package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Model defines agents A0, A1, ... with one parameter x each, and a closed process Main.
type Model struct {
	Agents []*Process
	Main   *Process
}

// A Process is a syntax tree. Op is 0, tau, in, out, +, |, if, sum, par, call, \, / or [.
// Data are "0", "1", a variable, or "1-" and a variable.
type Process struct {
	Op string
	// Names has the port of a prefix, the ports of a set, or the pairs new, old of a relabelling.
	Names []Port
	// Data is the value sent, tested or passed. Variable is the one received or bound.
	Data, Variable string
	// Only, if set, is the one value that an input accepts.
	Only  string
	Agent int
	Parts []*Process
}

// A Port is a channel with indices. The channels v and w carry one value.
type Port struct {
	Channel string
	Indices []string
}

type modelMaker struct {
	*rand.Rand
	agents int
	// wild allows recursion through composition and filters, so the model may be infinite.
	wild bool
}

// NewModel gives a model with guarded recursion. Unless wild is set, it is finite.
func NewModel(r *rand.Rand, wild bool) *Model {
	m := modelMaker{r, 1 + r.IntN(4), wild}
	model := &Model{}
	for range m.agents {
		model.Agents = append(model.Agents, &Process{Op: "+", Parts: []*Process{m.prefix(2, []string{"x"}, true), m.process(2, []string{"x"}, false, true)}})
	}
	model.Main = m.network(2)
	if r.IntN(5) == 0 {
		model.Main = &Process{Op: "+", Parts: []*Process{{Op: "tau", Parts: []*Process{model.Main}}, m.network(1)}}
	}
	return model
}

func (m modelMaker) network(depth int) *Process {
	p := &Process{Op: "call", Agent: m.IntN(m.agents), Data: m.data(nil)}
	if depth > 0 {
		p = &Process{Op: "|", Parts: []*Process{m.network(depth - 1), m.network(m.IntN(depth))}}
	}
	for m.IntN(5) < 1+depth {
		p = m.filter(p, nil)
	}
	return p
}

func (m modelMaker) data(variables []string) string {
	if len(variables) == 0 || m.IntN(3) == 0 {
		return Pick(m.Rand, "0", "1")
	}
	return Pick(m.Rand, "", "", "1-") + Pick(m.Rand, variables...)
}

func (m modelMaker) port(channels, variables []string, wildcards bool) Port {
	p := Port{Channel: Pick(m.Rand, channels...)}
	for p.Channel == "c" && len(p.Indices) < 2 && m.IntN(3) > 0 {
		if wildcards && m.IntN(4) == 0 {
			p.Indices = append(p.Indices, "_")
		} else {
			p.Indices = append(p.Indices, m.data(variables))
		}
	}
	return p
}

func (m modelMaker) filter(body *Process, variables []string) *Process {
	p := &Process{Op: Pick(m.Rand, `\`, `\`, "/", "["), Parts: []*Process{body}}
	if p.Op != "[" {
		for range 1 + m.IntN(2) {
			p.Names = append(p.Names, m.port([]string{"a", "b", "c", "c", "v", "w"}, variables, true))
		}
		return p
	}
	for _, old := range []string{"a", "b", "c", "v"} {
		targets := []string{"a", "b", "c"}
		if old == "v" {
			targets = []string{"w"}
		}
		if m.IntN(2) == 0 || old == "v" && p.Names == nil {
			p.Names = append(p.Names, m.port(targets, variables, false), m.port([]string{old}, variables, false))
		}
	}
	return p
}

func (m modelMaker) prefix(depth int, variables []string, calls bool) *Process {
	p := &Process{Op: Pick(m.Rand, "tau", "in", "in", "in", "out", "out", "out")}
	if p.Op != "tau" {
		p.Names = []Port{m.port([]string{"a", "a", "b", "c", "v", "v", "w"}, variables, false)}
	}
	switch carries := p.Op != "tau" && p.Names[0].Channel >= "v"; {
	case carries && p.Op == "out":
		p.Data = m.data(variables)
	case carries:
		if p.Variable = Pick(m.Rand, "x", "y"); m.IntN(4) == 0 {
			p.Only = m.data(variables)
		}
		variables = append(slices.Clip(variables), p.Variable)
	}
	p.Parts = []*Process{m.process(m.IntN(depth), variables, true, calls)}
	return p
}

func (m modelMaker) process(depth int, variables []string, guarded, calls bool) *Process {
	if depth == 0 {
		if guarded && calls && m.IntN(6) > 0 {
			return &Process{Op: "call", Agent: m.IntN(m.agents), Data: m.data(variables)}
		}
		return &Process{Op: "0"}
	}
	p := &Process{Op: Pick(m.Rand, "prefix", "prefix", "prefix", "prefix", "+", "|", "if", "sum", "par", "filter")}
	calls = calls && (m.wild || p.Op != "|" && p.Op != "par" && p.Op != "filter")
	switch p.Op {
	case "prefix":
		return m.prefix(depth, variables, calls)
	case "filter":
		return m.filter(m.process(m.IntN(depth+1), variables, guarded, calls), variables)
	case "sum", "par":
		p.Variable = Pick(m.Rand, "x", "y")
		p.Parts = []*Process{m.prefix(depth, append(slices.Clip(variables), p.Variable), calls)}
		return p
	}
	p.Data, p.Parts = m.data(variables), []*Process{m.prefix(depth, variables, calls), m.process(depth-1, variables, guarded, calls)}
	return p
}

func (m *Model) String() string {
	text := "chan v, w: 0..1;\n"
	for i, body := range m.Agents {
		text += fmt.Sprintf("A%d(x) = %s;\n", i, body)
	}
	return text + fmt.Sprintf("Main = %s;\n", m.Main)
}

func (p Port) String() string {
	if len(p.Indices) == 0 {
		return p.Channel
	}
	return p.Channel + "[" + strings.Join(p.Indices, ",") + "]"
}

func (p *Process) String() string {
	switch p.Op {
	case "0":
		return "0"
	case "call":
		return fmt.Sprintf("A%d(%s)", p.Agent, p.Data)
	case "+", "|":
		return fmt.Sprintf("(%s %s %s)", p.Parts[0], p.Op, p.Parts[1])
	case "if":
		return fmt.Sprintf("(if %s == 1 then %s else %s)", p.Data, p.Parts[0], p.Parts[1])
	case "sum", "par":
		return fmt.Sprintf("(%s %s in 0..1 . %s)", p.Op, p.Variable, p.Parts[0])
	case "tau", "in", "out":
		return fmt.Sprintf("(%s.%s)", p.action(), p.Parts[0])
	}
	var items []string
	for i, name := range p.Names {
		if p.Op != "[" || i%2 == 0 {
			items = append(items, name.String())
		} else {
			items[i/2] += "/" + name.String()
		}
	}
	if p.Op == "[" {
		return fmt.Sprintf("%s[%s]", p.Parts[0], strings.Join(items, ", "))
	}
	return fmt.Sprintf("%s %s {%s}", p.Parts[0], p.Op, strings.Join(items, ", "))
}

func (p *Process) action() string {
	switch {
	case p.Op == "tau":
		return "tau"
	case p.Op == "out" && p.Data != "":
		return fmt.Sprintf("'%s(%s)", p.Names[0], p.Data)
	case p.Op == "out":
		return fmt.Sprint("'", p.Names[0])
	case p.Only != "":
		return fmt.Sprintf("%s(%s: {%s})", p.Names[0], p.Variable, p.Only)
	case p.Variable != "":
		return fmt.Sprintf("%s(%s)", p.Names[0], p.Variable)
	default:
		return p.Names[0].String()
	}
}
