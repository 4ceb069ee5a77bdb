package counting

// The constraints. x[t] counts a transition, and e[s] is 1 if a component ends in the state s. Every factor is 1 or -1,
// and no count has an upper bound, so nothing is assumed about the length of the run.

import (
	"fmt"
	"slices"

	"ccscheck/internal/solve/simplex"
)

// A Question says which deadlocks count.
type Question struct {
	// ExcuseEnd leaves out the state in which every component has ended.
	ExcuseEnd bool
	// Within, unless nil, lists states of one component, which must be in one of them.
	Within []int
}

// A row is a constraint on a sum, with a name for the reader.
type row struct {
	name  string
	terms []simplex.Term
	simplex.Bounds
}

// An offer is the states in which one component can take one side of a channel, and so cannot end if a partner waits.
type offer struct {
	component, part int
	ends            []simplex.Var
}

// Constraints are those of a question about a network. x[t] is the variable t.
type Constraints struct {
	*Network
	sides [][2][]int
	// end has the variable e of each state, or -1 where a transition needs no partner. endOf is its inverse, after the x.
	end    []simplex.Var
	endOf  []int
	offers [][2][]offer
	// rows holds all but the exclusions, which can be too many to list, and the cuts that only one branch of a search has.
	rows []row
}

func exactly(n int64) simplex.Bounds { return simplex.Bounds{Low: n, High: n} }
func atLeast(n int64) simplex.Bounds { return simplex.Bounds{Low: n, High: simplex.NoHigh} }
func atMost(n int64) simplex.Bounds  { return simplex.Bounds{Low: simplex.NoLow, High: n} }

func plus(terms []simplex.Term, factor int64, vars ...simplex.Var) []simplex.Term {
	for _, v := range vars {
		if v >= 0 {
			terms = append(terms, simplex.Term{Var: v, Factor: factor})
		}
	}
	return terms
}

// endsIn gives the sum of e over some states.
func (c *Constraints) endsIn(states []int) (terms []simplex.Term) {
	for _, s := range states {
		terms = plus(terms, 1, c.end[s])
	}
	return terms
}

// Constrain writes the constraints.
func Constrain(n *Network, q Question) *Constraints {
	c := &Constraints{Network: n, sides: n.sides(), end: make([]simplex.Var, len(n.States)), offers: make([][2][]offer, len(n.Channels))}
	flows := make([][]simplex.Term, len(n.States))
	for i, t := range n.Transitions {
		if t.Channel == Alone {
			c.end[t.From] = -1
		}
		if t.From != t.To {
			flows[t.From], flows[t.To] = plus(flows[t.From], 1, simplex.Var(i)), plus(flows[t.To], -1, simplex.Var(i))
		}
	}
	var ended []int
	for s, state := range n.States {
		if c.end[s] == 0 {
			c.end[s], c.endOf = simplex.Var(len(n.Transitions)+len(c.endOf)), append(c.endOf, s)
		}
		starts := int64(0)
		if n.Components[state.Component].Start == s {
			starts = 1
		}
		if c.rows = append(c.rows, row{c.stateName("flow", s), plus(flows[s], 1, c.end[s]), exactly(starts)}); state.Ended {
			ended = append(ended, s)
		}
	}
	for channel, sides := range c.sides {
		var terms []simplex.Term
		for side, transitions := range sides {
			for _, t := range transitions {
				terms = plus(terms, int64(2*side-1), simplex.Var(t))
			}
			c.offers[channel][side] = c.offersOf(transitions)
		}
		c.rows = append(c.rows, row{fmt.Sprintf("meet%d.%s", channel, n.Channels[channel]), terms, exactly(0)})
	}
	if q.ExcuseEnd {
		c.rows = append(c.rows, row{"not_all_ended", c.endsIn(ended), atMost(int64(len(n.Components) - 1))})
	}
	if q.Within != nil {
		c.rows = append(c.rows, row{"waiting", c.endsIn(q.Within), exactly(1)})
	}
	return c
}

func (c *Constraints) offersOf(transitions []int) (offers []offer) {
	places, listed := map[int]int{}, map[int]bool{}
	for _, i := range transitions {
		t := c.Transitions[i]
		if c.end[t.From] < 0 || listed[t.From] {
			continue
		}
		component := c.States[t.From].Component
		at, known := places[component]
		if !known {
			at, places[component], offers = len(offers), len(offers), append(offers, offer{component: component, part: t.Part})
		}
		offers[at].ends, listed[t.From] = append(offers[at].ends, c.end[t.From]), true
	}
	return offers
}

// exclusion says that two partners do not both end ready to meet.
func (c *Constraints) exclusion(channel int, in, out offer) row {
	return row{fmt.Sprintf("apart%d_%d_%d.%s", channel, out.component, in.component, c.Channels[channel]), plus(nil, 1, slices.Concat(in.ends, out.ends)...), atMost(1)}
}

func (c *Constraints) stateName(prefix string, s int) string {
	return fmt.Sprintf("%s%d.%s", prefix, s, c.Components[c.States[s].Component].Name)
}

// Variables counts the variables.
func (c *Constraints) Variables() int { return len(c.Transitions) + len(c.endOf) }

// Rows counts the constraints.
func (c *Constraints) Rows() int {
	rows := len(c.rows)
	for _, offers := range c.offers {
		inputs := map[int]int{} // by part
		for _, in := range offers[0] {
			inputs[in.part]++
		}
		for _, out := range offers[1] {
			rows += len(offers[0]) - inputs[out.part]
		}
	}
	return rows
}
