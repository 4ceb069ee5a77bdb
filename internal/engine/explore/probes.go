package explore

import (
	"sort"

	"ccscheck/lts"
)

// A Probe is a transition from the state of a row to itself, which only says something of that state.
// The size of a search leaves it out.
type Probe struct {
	Row   int
	Label lts.Label
}

// AddProbes puts some probes, which are in the order of their rows, at the ends of those.
func (b *Batch) AddProbes(probes []Probe) {
	width, end := b.Targets.Width, len(b.Labels)
	b.probes = append(b.probes, probes...)
	b.Labels = append(b.Labels, make([]lts.Label, len(probes))...)
	b.Targets.Words = append(b.Targets.Words, make([]uint64, width*len(probes))...)
	for row := len(b.Ends) - 1; len(probes) > 0; row-- {
		shift, start := len(probes), int(b.Ends[row])
		b.Ends[row] += uint32(shift)
		if probes[shift-1].Row != row {
			continue
		}
		copy(b.Labels[start+shift:], b.Labels[start:end])
		copy(b.Targets.Words[(start+shift)*width:], b.Targets.Words[start*width:end*width])
		end = start
		for key := b.States.At(row); len(probes) > 0 && probes[len(probes)-1].Row == row; probes = probes[:len(probes)-1] {
			b.Labels[start+len(probes)-1] = probes[len(probes)-1].Label
			b.Targets.Set(start+len(probes)-1, key)
		}
	}
}

// steps counts the transitions that are not probes.
func (b *Batch) steps() int {
	return len(b.Labels) - sort.Search(len(b.probes), func(i int) bool { return b.probes[i].Row >= len(b.Ends) })
}
