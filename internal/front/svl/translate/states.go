package translate

// The model's states, in the program's terms.

import (
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/front"
	"ccscheck/lts"
)

// State gives a fact for each thread, and then one for all the variables.
func (m *model) State(s front.State) front.Description {
	facts := [][]string{}
	var variables []string
	for _, p := range s.Processes() {
		c := m.Component(p)
		switch {
		case m.places[p.Agent()] != nil:
			c.State[0] = c.Name + " " + c.State[0]
			facts = append(facts, c.State)
		case len(c.State) == 0:
		case p.Agent() == "Cell" || p.Agent() == "Dirty":
			variables = append(variables, c.Name+" = "+c.State[0])
		default:
			variables = append(variables, c.State...)
		}
	}
	if variables != nil {
		facts = append(facts, variables)
	}
	described := front.Description{Facts: facts}
	described.Text = strings.Join(described.FactTexts(), "; ")
	return described
}

// Component knows the places of routines, and the agents of memory.ccs by the order of their parameters.
func (m *model) Component(p front.Process) front.Component {
	agent, args := p.Agent(), p.Args()
	switch {
	case m.places[agent] != nil:
		return m.places[agent].component(args)
	case agent == "Cell":
		return front.Component{Name: cellName(args[0]), State: []string{args[1].String()}, Passive: true}
	case agent == "Dirty":
		return front.Component{Name: cellName(args[0]), State: []string{valueText(args[4], args[3].Int != 0)}, Passive: true}
	case agent == "Delay":
		return front.Component{Name: "delay " + args[0].String(), Passive: true}
	case agent == "Memory" && m.systems[args[0].Text] != nil:
		return front.Component{Name: "memory", State: m.systems[args[0].Text].cells(args[4].Items, args[5].Items), Passive: true}
	}
	text := p.String()
	return front.Component{Name: text, State: []string{text}}
}

// cells lists the cells of the one process that holds them all.
func (s *system) cells(writers, rows []lts.Value) []string {
	var cells []string
	for k, v := range s.variables[:min(len(s.variables), len(writers), len(rows))] {
		names, row := v.Cells(), rows[k].Items
		for i := range min(len(names), len(row)) {
			beingWritten := slices.ContainsFunc(writers[k].Items, lts.Value{Int: int64(i)}.Matches)
			cells = append(cells, names[i].String()+" = "+valueText(row[i], beingWritten))
		}
	}
	return cells
}

func valueText(value lts.Value, beingWritten bool) string {
	if beingWritten {
		return "being written"
	}
	return value.String()
}

func (p *place) component(args []lts.Value) front.Component {
	c := front.Component{Name: p.name, State: []string{p.where}}
	params := len(p.params())
	if params > 0 {
		c.Name += "(" + joinValues(args[:params]) + ")"
	}
	if p.where != "ended" {
		c.State[0] = strings.TrimSpace(p.where + " on line " + strconv.Itoa(p.pos.Place().Line))
	}
	for i, v := range p.variables {
		value := args[params+i].String()
		from, temporary := p.system.readFrom[v]
		if !temporary {
			c.State = append(c.State, v.Text+" = "+value)
		} else if from != "" {
			c.State = append(c.State, "has read "+value+" from "+from)
		}
	}
	return c
}
