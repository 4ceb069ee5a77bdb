package simplex

// The basic variables that are out of their bounds, in a heap with the shortest row first.
// An entry that no longer holds is dropped when it comes to the top.

import (
	"cmp"
	"container/heap"
)

type pressure struct {
	length int
	of     Var
}

type pressingHeap []pressure

func (h pressingHeap) Len() int      { return len(h) }
func (h pressingHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *pressingHeap) Push(p any)   { *h = append(*h, p.(pressure)) }

func (h pressingHeap) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].length, h[j].length), cmp.Compare(h[i].of, h[j].of)) < 0
}

func (h *pressingHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (s *System) holds(p pressure) bool {
	x := &s.vars[p.of]
	_, outside := x.broken()
	return outside && p.length == len(x.row)
}

// mostPressing gives the basic variable to bring into its bounds next, or -1. By Bland's rule it is the lowest.
func (s *System) mostPressing(bland bool) Var {
	for _, v := range s.suspects {
		x := &s.vars[v]
		if p := (pressure{len(x.row), v}); x.queued != p.length+1 && s.holds(p) {
			x.queued = p.length + 1
			heap.Push(&s.pressing, p)
		}
	}
	s.suspects = s.suspects[:0]
	for len(s.pressing) > 0 && !s.holds(s.pressing[0]) {
		p := heap.Pop(&s.pressing).(pressure)
		if x := &s.vars[p.of]; x.queued == p.length+1 {
			x.queued = 0
		}
	}
	if len(s.pressing) == 0 {
		return -1
	}
	first := s.pressing[0].of
	for i := 1; bland && i < len(s.pressing); i++ {
		if p := s.pressing[i]; p.of < first && s.holds(p) {
			first = p.of
		}
	}
	return first
}
