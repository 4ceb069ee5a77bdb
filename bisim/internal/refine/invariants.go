package refine

import (
	"cmp"
	"math"

	"ccscheck/lts"
)

// separateByInvariants splits by two numbers that weakly bisimilar states share and
// that take linear time: the length of the longest weak trace, and the latest label
// that can follow silent steps, with labels ordered by the first state that has them.
// These tell apart the states of long chains, where searching would be quadratic.
func (w *splitter) separateByInvariants(system *lts.Rows) {
	const endless = math.MaxUint32
	longest, open := make([]uint32, system.States), make([]uint32, system.States)
	var finished []lts.State
	for s := range lts.State(system.States) {
		if open[s] = uint32(len(system.Out(s))); open[s] == 0 {
			finished = append(finished, s)
		}
	}
	for i := 0; i < len(finished); i++ {
		silent, visible := w.incoming.of(finished[i])
		for steps, sources := range [][]uint32{silent, visible} {
			for _, from := range sources {
				longest[from] = max(longest[from], longest[finished[i]]+uint32(steps))
				if open[from]--; open[from] == 0 {
					finished = append(finished, lts.State(from))
				}
			}
		}
	}
	order, latest := make([]uint32, len(system.Labels)), make([]uint32, system.States)
	for s := range lts.State(system.States) {
		for _, e := range system.Out(s) {
			if e.Label == lts.Tau {
				latest[s] = max(latest[s], latest[e.To])
			} else {
				order[e.Label] = cmp.Or(order[e.Label], uint32(s)+1)
				latest[s] = max(latest[s], order[e.Label])
			}
		}
		if open[s] > 0 {
			longest[s] = endless
		}
		w.bits[s], w.reached = uint64(longest[s])<<32|uint64(latest[s]+1), append(w.reached, s)
	}
	w.separate()
}
