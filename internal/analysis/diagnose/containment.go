package diagnose

// L(s) is the set of action sequences possible from s. In a deterministic automaton, L(s) escapes L(t) if s has an
// action that t lacks, or one that leads the two to a pair that escapes. All pairs are decided together, backwards
// from those of the first kind: O(n² k) time and n² bits for n states and k actions.

import (
	"cmp"
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
)

// A containment holds the pairs of states (s, t) for which L(s) is not contained in L(t).
type containment struct {
	states  int
	escapes [][]uint64
}

func (c *containment) within(s, t int32) bool {
	return c.escapes[s][t>>6]>>(t&63)&1 == 0
}

func (c *containment) mark(s, t int32) {
	c.escapes[s][t>>6] |= 1 << (t & 63)
}

// cover gives the first other state whose language contains that of s, or equals it if so asked. It gives -1 for none.
func (c *containment) cover(s int32, equal bool) int32 {
	for t := range int32(c.states) {
		if t != s && c.within(s, t) && (!equal || c.within(t, s)) {
			return t
		}
	}
	return -1
}

func (q *Inquiry) containment(out [][]ioa.Edge) (*containment, error) {
	n := len(out)
	if err := q.reserve(n * n / 8); err != nil {
		return nil, err
	}
	c, into := &containment{n, make([][]uint64, n)}, sources(out)
	for s := range c.escapes {
		c.escapes[s] = make([]uint64, n/64+1)
		if err := q.poll.Spend(n / 64); err != nil {
			return nil, err
		}
	}
	var stack [][2]int32
	for s := range int32(n) {
		for t := range int32(n) {
			if c.within(s, t) && !offers(out[t], out[s]) {
				c.mark(s, t)
				stack = append(stack, [2]int32{s, t})
			}
			for len(stack) > 0 {
				left, right := into[stack[len(stack)-1][0]], into[stack[len(stack)-1][1]]
				stack = stack[:len(stack)-1]
				work := 1 + len(left) + len(right)
				for _, l := range left {
					for len(right) > 0 && right[0].Action < l.Action {
						right = right[1:]
					}
					for i := 0; i < len(right) && right[i].Action == l.Action; i++ {
						if work++; c.within(l.To, right[i].To) {
							c.mark(l.To, right[i].To)
							stack = append(stack, [2]int32{l.To, right[i].To})
						}
					}
				}
				if err := q.poll.Spend(work); err != nil {
					return nil, err
				}
			}
		}
		if err := q.poll.Spend(n); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// sources turns the transitions round. Each state's are in the order of their actions.
func sources(out [][]ioa.Edge) [][]ioa.Edge {
	into := make([][]ioa.Edge, len(out))
	for from, edges := range out {
		for _, e := range edges {
			into[e.To] = append(into[e.To], ioa.Edge{Action: e.Action, To: int32(from)})
		}
	}
	for _, edges := range into {
		slices.SortFunc(edges, func(x, y ioa.Edge) int { return cmp.Compare(x.Action, y.Action) })
	}
	return into
}

// offers reports whether some transitions have every action of others.
func offers(edges, wanted []ioa.Edge) bool {
	for _, w := range wanted {
		for len(edges) > 0 && edges[0].Action < w.Action {
			edges = edges[1:]
		}
		if len(edges) == 0 || edges[0].Action != w.Action {
			return false
		}
	}
	return true
}

// A Property holds of all pairs of distinct states, or fails for the two States.
type Property struct {
	Holds  Answer   `json:"holds"`
	States []string `json:"states,omitempty"`
}

// noneCovered says whether no state's language is contained in another's, or equal to it.
func (q *Inquiry) noneCovered(a *ioa.Automaton, c *containment, equal bool) Property {
	if c == nil {
		return Property{Holds: Undecided}
	}
	for s, name := range a.States {
		if t := c.cover(int32(s), equal); t >= 0 {
			return Property{No, []string{name, a.States[t]}}
		} else if err := q.poll.Spend(c.states / 8); err != nil {
			return Property{Holds: q.stopped(err)}
		}
	}
	return Property{Holds: Yes}
}

func withoutInputs(a *ioa.Automaton) [][]ioa.Edge {
	local := make([][]ioa.Edge, len(a.Out))
	for s, out := range a.Out {
		local[s] = slices.DeleteFunc(slices.Clone(out), func(e ioa.Edge) bool { return a.Actions[e.Action].Kind == ioa.Input })
	}
	return local
}
