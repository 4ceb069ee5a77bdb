package scene

// Short names for the components of a state.

import "strings"

// Names gives each component its name, without the arguments that are not needed to tell it from the others.
// So Net({}), Node(1,[]) and Node(2,[]) are Net, Node(1,…) and Node(2,…).
func (s *State) Names() []string {
	sharers := map[string]int{}
	for _, c := range s.Components {
		sharers[agentOf(c.Name)]++
		for _, comma := range commasOf(c.Name) {
			sharers[c.Name[:comma+1]]++
		}
	}
	names := make([]string, len(s.Components))
	for i, c := range s.Components {
		names[i] = briefName(c.Name, sharers)
	}
	return names
}

// agentOf gives a name without its arguments, and without the number of a copy.
func agentOf(name string) string {
	agent, _, _ := strings.Cut(name, "(")
	agent, _, _ = strings.Cut(agent, " #")
	return agent
}

// briefName takes the number of names that have each agent, and each start that ends in a comma.
func briefName(name string, sharers map[string]int) string {
	agent, _, hasArguments := strings.Cut(name, "(")
	if !hasArguments || strings.ContainsAny(agent, ".' [") || agent == "" || agent[0] < 'A' || agent[0] > 'Z' {
		return name
	}
	if sharers[agent] == 1 {
		return agent
	}
	for _, comma := range commasOf(name) {
		if start := name[:comma+1]; sharers[start] == 1 && len(name)-len(start) > len("12)") {
			return start + "…)"
		}
	}
	return name
}

// commasOf gives the offsets of the commas between the arguments of a call.
func commasOf(call string) (commas []int) {
	depth := 0
	for i, character := range call {
		switch character {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return commas
			}
		case ',':
			if depth == 1 {
				commas = append(commas, i)
			}
		}
	}
	return commas
}
