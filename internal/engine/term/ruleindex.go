package term

// A channel with indices may have tens of thousands of rules. A trie of their indices finds
// those that meet a name, in time that depends on the name and on what is found.

import (
	"slices"

	"ccscheck/internal/lang/value"
)

// fewRules is how many rules are quicker to scan than to index.
const fewRules = 8

// A ruleIndex finds rules of one channel, by their places in its list.
type ruleIndex struct {
	rules []rule
	// The trie is nil for few rules. Its root is node 0.
	nodes []ruleNode
	arcs  map[ruleArc]int
}

type ruleNode struct {
	// rule is one more than the place of the first rule with these indices. A later one never applies.
	rule     int
	children []int
}

type ruleArc struct {
	from  int
	index value.Value
}

func indexRules(rules []rule) ruleIndex {
	x := ruleIndex{rules: rules}
	if len(rules) <= fewRules {
		return x
	}
	x.nodes, x.arcs = make([]ruleNode, 1, 1+len(rules)), make(map[ruleArc]int, len(rules))
	for place, r := range rules {
		at := 0
		for _, index := range r.indices {
			next, known := x.arcs[ruleArc{at, index}]
			if !known {
				next, x.nodes = len(x.nodes), append(x.nodes, ruleNode{})
				x.arcs[ruleArc{at, index}] = next
				x.nodes[at].children = append(x.nodes[at].children, next)
			}
			at = next
		}
		if x.nodes[at].rule == 0 {
			x.nodes[at].rule = place + 1
		}
	}
	return x
}

// first gives the place of the first rule, from some place on, that covers the indices, or -1.
// Only from place 0 may the list have two rules with equal indices.
func (x ruleIndex) first(from int, indices []value.Value) int {
	if x.nodes == nil {
		for place := from; place < len(x.rules); place++ {
			if covers(x.rules[place].indices, indices) {
				return place
			}
		}
		return -1
	}
	found := -1
	x.descend(0, indices, false, func(place int) {
		if place >= from && (found < 0 || place < found) {
			found = place
		}
	})
	return found
}

// meeting gives, in order, the rules that match some name whose indices start with a prefix.
func (x ruleIndex) meeting(prefix []value.Value) (rules []rule) {
	if x.nodes == nil {
		for _, r := range x.rules {
			if covers(r.indices[:min(len(r.indices), len(prefix))], prefix) {
				rules = append(rules, r)
			}
		}
		return rules
	}
	var places []int
	x.descend(0, prefix, true, func(place int) { places = append(places, place) })
	slices.Sort(places)
	for _, place := range places {
		rules = append(rules, x.rules[place])
	}
	return rules
}

// descend visits the rules on each path from a node that matches the indices, and perhaps all those beyond its end.
func (x ruleIndex) descend(at int, indices []value.Value, beyond bool, visit func(place int)) {
	if place := x.nodes[at].rule - 1; place >= 0 {
		visit(place)
	}
	if len(indices) == 0 {
		for i := 0; beyond && i < len(x.nodes[at].children); i++ {
			x.descend(x.nodes[at].children[i], nil, true, visit)
		}
		return
	}
	if next, ok := x.arcs[ruleArc{at, indices[0]}]; ok {
		x.descend(next, indices[1:], beyond, visit)
	}
	if next, ok := x.arcs[ruleArc{at, value.Wildcard}]; ok && indices[0] != value.Wildcard {
		x.descend(next, indices[1:], beyond, visit)
	}
}
