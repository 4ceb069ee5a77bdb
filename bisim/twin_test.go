package bisim_test

// The slow twins: each relation straight from its definition.

import (
	"slices"

	"ccscheck/bisim"
	"ccscheck/internal/random"
	"ccscheck/lts"
)

// A plain system holds at most 64 states, so that a set of them is a word.
type plain struct {
	steps [][]random.Step // by state
}

type set uint64

func (s set) has(state int) bool { return s>>state&1 == 1 }

// sideBySide gives the systems as one, and the initial state of each.
func sideBySide(systems ...*lts.LTS) (p plain, initial []int) {
	for _, l := range systems {
		offset := len(p.steps)
		initial, p.steps = append(initial, offset+int(l.Initial())), append(p.steps, make([][]random.Step, l.States())...)
		for _, s := range random.Steps(l) {
			p.steps[offset+s.From] = append(p.steps[offset+s.From], random.Step{From: offset + s.From, Label: s.Label, To: offset + s.To})
		}
	}
	return p, initial
}

func (p plain) after(from set, label string) (to set) {
	for state, steps := range p.steps {
		for _, s := range steps {
			if from.has(state) && s.Label == label {
				to |= 1 << s.To
			}
		}
	}
	return to
}

// silently gives what is reached by any number of taus that stay within a set.
func (p plain) silently(from, within set) set {
	for next := from | p.after(from, "tau")&within; next != from; next = from | p.after(from, "tau")&within {
		from = next
	}
	return from
}

func (p plain) weaklyAfter(from set, label string) set {
	if from = p.silently(from, ^set(0)); label == "tau" {
		return from
	}
	return p.silently(p.after(from, label), ^set(0))
}

// diverges reports whether taus can go on for ever from a state, within a set.
func (p plain) diverges(state int, within set) bool {
	current := set(1) << state
	for range p.steps {
		current = p.after(current, "tau") & within
	}
	return current != 0
}

// answers reports whether t can answer a step, given for each state those related to it.
func (p plain) answers(by bisim.Relation, related []set, s random.Step, t int) bool {
	switch by {
	case bisim.Strong:
		return p.after(1<<t, s.Label)&related[s.To] != 0
	case bisim.Weak:
		return p.weaklyAfter(1<<t, s.Label)&related[s.To] != 0
	default:
		return s.Label == "tau" && related[s.To].has(t) || p.after(p.silently(1<<t, ^set(0))&related[s.From], s.Label)&related[s.To] != 0
	}
}

// greatest removes pairs until every step of the first is answered by the second.
func (p plain) greatest(by bisim.Relation, symmetric bool) []set {
	related := slices.Repeat([]set{^set(0)}, len(p.steps))
	for changed := true; changed; {
		changed = false
		for s, steps := range p.steps {
			for t := range p.steps {
				if related[s].has(t) && slices.ContainsFunc(steps, func(step random.Step) bool { return !p.answers(by, related, step, t) }) {
					related[s], changed = related[s]&^(1<<t), true
					if symmetric {
						related[t] &^= 1 << s
					}
				}
			}
		}
	}
	return related
}

// bisimilar gives, for each state, those equivalent to it.
func (p plain) bisimilar(by bisim.Relation) []set {
	if by != bisim.DivBranching {
		return p.greatest(by, true)
	}
	// Divergence is preserved when each state on a silent cycle shows it by a visible loop.
	marked := plain{slices.Clone(p.steps)}
	for s := range p.steps {
		if p.silently(p.after(1<<s, "tau"), ^set(0)).has(s) {
			marked.steps[s] = append(slices.Clip(p.steps[s]), random.Step{From: s, Label: "diverges", To: s})
		}
	}
	return marked.greatest(bisim.Branching, true)
}
