package graph

import (
	"slices"
	"testing"

	"ccscheck/internal/testkit/random"
)

func TestComponentsAgreeWithReachability(t *testing.T) {
	for seed := range 1000 {
		r := random.New(seed)
		n := 1 + r.IntN(12)
		g, reaches := Graph{First: []uint32{0}}, make([]uint, n)
		for v := range n {
			for range r.IntN(3) {
				g.Targets = append(g.Targets, r.Uint32N(uint32(n)))
			}
			g.First, reaches[v] = append(g.First, uint32(len(g.Targets))), 1<<v
		}
		for range n {
			for v := range uint32(n) {
				for _, to := range g.Out(v) {
					reaches[v] |= reaches[to]
				}
			}
		}
		component, count, err := g.Components(t.Context())
		if err != nil || int(slices.Max(component)) != count-1 {
			t.Fatalf("seed %d: %d components %v (%v)", seed, count, component, err)
		}
		reversed, err := g.Reverse(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for v := range uint32(n) {
			for w := range uint32(n) {
				forth, back := reaches[v]>>w&1 == 1, reaches[w]>>v&1 == 1
				if (component[v] == component[w]) != (forth && back) || forth && component[v] < component[w] {
					t.Fatalf("seed %d: %v has components %v", seed, g, component)
				}
				if slices.Contains(g.Out(v), w) != slices.Contains(reversed.Out(w), v) {
					t.Fatalf("seed %d: %v reversed is %v", seed, g, reversed)
				}
			}
		}
	}
}
