package scene

// Short names for the components of a state.

import (
	"regexp"
	"strings"
)

// Names gives each component its name, without the arguments that are not needed to tell it from the others.
// So Net({}), Node(1,[]) and Node(2,[]) are Net, Node(1,…) and Node(2,…).
// Copies that only their relabellings tell apart keep the first new name: Var(0)[x/rd, setX/wr] is Var[x/…].
func (s *State) Names() []string {
	sharers := map[string]int{}
	for _, c := range s.Components {
		sharers[agentOf(c.Name)]++
		if brief, isRelabelled := byRelabelling(c.Name); isRelabelled {
			sharers[brief]++
		}
		for _, comma := range commasOf(c.Name) {
			sharers[c.Name[:comma+1]]++
		}
	}
	names := make([]string, len(s.Components))
	for i, c := range s.Components {
		names[i] = briefName(c.Name, sharers)
		if brief, isRelabelled := byRelabelling(names[i]); isRelabelled && sharers[brief] == 1 {
			names[i] = brief
		}
	}
	return names
}

// relabelled matches a call with several relabellings, and holds its agent and the first new name.
var relabelled = regexp.MustCompile(`^([A-Z]\w*)(?:\(.*\))?\[([^/]+)/[^/]*/.*\]$`)

func byRelabelling(name string) (brief string, isRelabelled bool) {
	parts := relabelled.FindStringSubmatch(name)
	if parts == nil {
		return "", false
	}
	return parts[1] + "[" + parts[2] + "/…]", true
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
