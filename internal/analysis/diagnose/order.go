package diagnose

// The order of a Mealy machine is the least k such that every word of length k is a preset experiment.
// Take the graph of pairs of distinct states, with an edge for each input on which the two give the same output.
// If an edge merges a pair or lies on a cycle, words of every length fail. Otherwise the order is the number of
// pairs on a longest path. This is Kohavi's testing graph: O(n² k) time for n states and k inputs.

import (
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
)

// An Order is a Length, or the proof that there is none: from the two States, Word gives equal outputs,
// and either Merges them or leads back to the same two.
type Order struct {
	Exists Answer   `json:"exists"`
	Length *int     `json:"length,omitempty"`
	States []string `json:"states,omitempty"`
	Word   []string `json:"word,omitempty"`
	Merges bool     `json:"merges,omitempty"`
}

// A pairFrame is a pair on the path of the search, with s < t, and the input that is being tried.
type pairFrame struct{ s, t, input, longest int32 }

func pairNumber(s, t int32) int { return int(t)*int(t-1)/2 + int(s) }

func (q *Inquiry) order(m *ioa.Machine) Order {
	n := int32(len(m.States))
	if err := q.reserve(4 * pairNumber(0, n)); err != nil {
		return Order{Exists: q.stopped(err)}
	}
	const onPath = -1
	lengths, order := make([]int32, pairNumber(0, n)), int32(0) // a length of 0 is not yet known
	var path []pairFrame
	enter := func(s, t int32) {
		lengths[pairNumber(s, t)], path = onPath, append(path, pairFrame{s: s, t: t})
	}
	for t := range n {
		for s := range t {
			if lengths[pairNumber(s, t)] == 0 {
				enter(s, t)
			}
			for len(path) > 0 {
				top := &path[len(path)-1]
				if err := q.poll.Spend(1); err != nil {
					return Order{Exists: q.stopped(err)}
				} else if int(top.input) == len(m.Inputs) {
					lengths[pairNumber(top.s, top.t)], order = top.longest+1, max(order, top.longest+1)
					path = path[:len(path)-1]
					continue
				}
				x, y := m.Steps[top.s][top.input], m.Steps[top.t][top.input]
				switch low, high := min(x.To, y.To), max(x.To, y.To); {
				case x.Output != y.Output:
					top.input++
				case low == high:
					return noOrder(m, path[len(path)-1:], true)
				case lengths[pairNumber(low, high)] == onPath:
					return noOrder(m, path[slices.IndexFunc(path, func(f pairFrame) bool { return f.s == low && f.t == high }):], false)
				case lengths[pairNumber(low, high)] == 0:
					enter(low, high)
				default:
					top.longest, top.input = max(top.longest, lengths[pairNumber(low, high)]), top.input+1
				}
			}
		}
	}
	return Order{Exists: Yes, Length: new(int(order))}
}

func noOrder(m *ioa.Machine, path []pairFrame, merges bool) Order {
	o := Order{Exists: No, States: []string{m.States[path[0].s], m.States[path[0].t]}, Merges: merges}
	for _, f := range path {
		o.Word = append(o.Word, m.Inputs[f.input])
	}
	return o
}
