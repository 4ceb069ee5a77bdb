package counting

// Two reasons why a solution is no run. Each is a fixed point, found in at most one pass for each state.

import (
	"slices"

	"ccscheck/internal/solve/simplex"
)

// partners says which parts have a transition with some property on each side of each channel. Two are enough.
type partners [][2][]int

func (c *Constraints) partnersWith(property func(i int, t Transition) bool) partners {
	p := make(partners, len(c.Channels))
	for i, t := range c.Transitions {
		if t.Channel == Alone || !property(i, t) {
			continue
		}
		if parts := &p[t.Channel][t.side()]; len(*parts) < 2 && !slices.Contains(*parts, t.Part) {
			*parts = append(*parts, t.Part)
		}
	}
	return p
}

// allow reports whether a transition needs no partner, or has one among p.
func (p partners) allow(t Transition) bool {
	return t.Channel == Alone || slices.ContainsFunc(p[t.Channel][1-t.side()], func(part int) bool { return part != t.Part })
}

// trap gives a set of empty states that holds some component at the start and that no move leaves empty, or nil.
func (c *Constraints) trap(isEmpty func(state int) bool) (trap []int) {
	in := make([]bool, len(c.States))
	for s := range in {
		in[s] = isEmpty(s)
	}
	for shrinks := true; shrinks; {
		shrinks = false
		leaving := c.partnersWith(func(_ int, t Transition) bool { return !in[t.To] })
		for _, t := range slices.Backward(c.Transitions) {
			if in[t.From] && !in[t.To] && leaving.allow(t) {
				in[t.From], shrinks = false, true
			}
		}
	}
	if !slices.ContainsFunc(c.Components, func(k Component) bool { return in[k.Start] }) {
		return nil
	}
	for s, holds := range in {
		if holds {
			trap = append(trap, s)
		}
	}
	return trap
}

// unentered finds the states that the used transitions cannot lead to. If some used transition starts or ends there, it gives
// all that do. Every run takes none of those, or else one of the entries, none of which is used.
func (c *Constraints) unentered(isUsed func(t int) bool) (inside, entries []simplex.Var) {
	reached := make([]bool, len(c.States))
	for _, k := range c.Components {
		reached[k.Start] = true
	}
	for grows := true; grows; {
		grows = false
		ready := c.partnersWith(func(i int, t Transition) bool { return reached[t.From] && isUsed(i) })
		for i, t := range c.Transitions {
			if reached[t.From] && !reached[t.To] && isUsed(i) && ready.allow(t) {
				reached[t.To], grows = true, true
			}
		}
	}
	// The first move to enter has a transition that enters. If that one is used, its partner is not.
	lonely := c.partnersWith(func(i int, t Transition) bool { return reached[t.From] && !reached[t.To] && isUsed(i) })
	possible, broken := c.partnersWith(func(_ int, t Transition) bool { return reached[t.From] }), false
	for i, t := range c.Transitions {
		if !reached[t.From] || !reached[t.To] {
			inside, broken = append(inside, simplex.Var(i)), broken || isUsed(i)
		}
		if reached[t.From] && !isUsed(i) && (!reached[t.To] && possible.allow(t) || t.Channel != Alone && lonely.allow(t)) {
			entries = append(entries, simplex.Var(i))
		}
	}
	if !broken {
		return nil, nil
	}
	return inside, entries
}
